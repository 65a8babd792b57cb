"""`newsvane evaluate agreement`: Table 1 of Steinberger et al."""

import argparse
from pathlib import Path

from newsvane.cli.figures import show_figures
from newsvane.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("first", type=Path, metavar="FILE", help="labelled mentions, as JSON Lines")
    parser.add_argument("second", type=Path, metavar="FILE", help="other labels for the same mentions")


def run(args: argparse.Namespace, settings: Settings) -> int:
    from newsvane.evaluation.labelled import read_labelled
    from newsvane.evaluation.mentions import agreement

    # Nothing is analysed, so the language plays no part.
    first, second = (read_labelled(path, "en") for path in (args.first, args.second))
    labels = (dict(zip(labelled.keys, labelled.labels, strict=True)) for labelled in (first, second))
    show_figures("agreement", [agreement(f"{first.name} / {second.name}", *labels)], turned=True)
    return 0
