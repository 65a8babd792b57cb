"""`newsvane lexicon fit`: the `news` profile's weights and parameters, from labelled mentions."""

import argparse
import shutil
from pathlib import Path

from newsvane.errors import NewsvaneError
from newsvane.lexicon.tables import SHIPPED
from newsvane.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "labels", type=Path, nargs="+", metavar="FILE", help="labelled mentions, as JSON Lines"
    )
    parser.add_argument(
        "--output",
        type=Path,
        required=True,
        metavar="DIR",
        help="a new folder, or the one given as --lexicons",
    )
    parser.add_argument(
        "--parallel",
        type=Path,
        nargs="+",
        default=[],
        metavar="STEM",
        help="carry the English weights to every other language, calibrated on STEM.en and STEM.LANGUAGE",
    )


def run(args: argparse.Namespace, settings: Settings) -> int:
    from newsvane.evaluation.labelled import read_labelled
    from newsvane.lexicon.build.profiles import FEWEST_LABELS, fit_folder
    from newsvane.lexicon.read import language_folders

    source, output = Path(settings.lexicons or SHIPPED), args.output
    sets = [read_labelled(path, settings.language) for path in args.labels]
    known = language_folders(source)
    for labelled in sets:
        if labelled.language not in known:
            raise NewsvaneError(
                f"{source} has no dictionary for {labelled.language}, the language of {labelled.name}"
            )
        if len(labelled.labels) < FEWEST_LABELS:
            raise NewsvaneError(f"{labelled.name} has under {FEWEST_LABELS} labels, too few to learn from")
    if args.parallel and "en" not in known:
        raise NewsvaneError(f"--parallel needs an English dictionary in {source}")
    if output.resolve() != source.resolve():
        if output.exists() and any(output.iterdir()):
            raise NewsvaneError(f"{output} is not empty; to refit it in place, give it as --lexicons too")
        shutil.copytree(source, output, dirs_exist_ok=True)

    for message in fit_folder(output, sets, args.parallel, settings.entities):
        print(message, flush=True)
    return 0
