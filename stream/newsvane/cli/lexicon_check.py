"""`newsvane lexicon check`: the file and line of each mistake in the dictionaries."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from newsvane.cli.output import printable
from newsvane.errors import NewsvaneError
from newsvane.settings import Settings

if TYPE_CHECKING:
    from newsvane.lexicon.vocabulary import Vocabulary


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", nargs="?", metavar="DIR", help="dictionaries (default: --lexicons, or the shipped ones)"
    )


def run(args: argparse.Namespace, settings: Settings) -> int:
    from newsvane.articles import language_code
    from newsvane.lexicon.check import check_language
    from newsvane.lexicon.entities import EntityLists, entity_files
    from newsvane.lexicon.read import language_folders
    from newsvane.lexicon.tables import SHIPPED

    root = Path(args.folder or settings.lexicons or SHIPPED)
    folders = language_folders(root)
    if only := language_code(settings.language):
        if only not in folders:
            raise NewsvaneError(f"{root} has no dictionary for {only}")
        folders = {only: folders[only]}
    shipped = entity_files(root)
    entities = EntityLists(shipped, Path(settings.entities) if settings.entities else None)
    errors = warnings = 0
    for language, folder in folders.items():
        listed = entities.listed(language)
        for finding in check_language(folder, language, listed, settings.profile, _vocabulary(language)):
            print(printable(str(finding)))
            errors, warnings = errors + finding.is_mistake, warnings + (not finding.is_mistake)
    print(f"checked {', '.join(folders)}; errors: {errors}, warnings: {warnings}")
    return 1 if errors else 0


def _vocabulary(language: str) -> "Vocabulary | None":
    try:
        from newsvane.lexicon.vocabulary import Vocabulary
    except ModuleNotFoundError:
        print(
            f"{language}: to try wildcards on frequent words, pip install 'newsvane[build]'", file=sys.stderr
        )
        return None
    return Vocabulary(language)
