"""`newsvane lexicon merge`: sentiment.tsv and context.tsv from the triangulated list and its corrections."""

import argparse
from pathlib import Path

from newsvane.errors import NewsvaneError
from newsvane.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "folder", type=Path, metavar="DIR", help="dictionaries; those with a corrections.tsv are rewritten"
    )


def run(args: argparse.Namespace, settings: Settings) -> int:
    from newsvane.lexicon.build.merge import merge
    from newsvane.lexicon.build.weights import write_rows
    from newsvane.lexicon.lists import MASTER, master_values

    folders = [path.parent for path in sorted(args.folder.glob("*/corrections.tsv"))]
    if not folders:
        raise NewsvaneError(f"no language in {args.folder} has a corrections.tsv")
    own_master = args.folder / "en" / "corrections.tsv"
    master = master_values(own_master if own_master.exists() else MASTER)
    for folder, rows in [(folder, merge(folder, master)) for folder in folders]:
        write_rows(folder, rows)
        # Its parameters were fitted to the weights that have just been replaced.
        (folder / "news.toml").unlink(missing_ok=True)
        print(f"{folder}: {sum(row.value != 0 for row in rows)} sentiment terms")
    return 0
