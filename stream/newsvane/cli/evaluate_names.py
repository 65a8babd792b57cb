"""`newsvane evaluate names`: how well persons and organisations are found."""

import argparse
from pathlib import Path

from newsvane.cli.figures import show_figures
from newsvane.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files",
        type=Path,
        nargs="+",
        metavar="FILE",
        help="IOB2, or JSON Lines of articles with `gold` spans",
    )


def run(args: argparse.Namespace, settings: Settings) -> int:
    from newsvane.analyzer import Analyzer
    from newsvane.evaluation.names import name_figures

    analyzer = Analyzer.from_settings(settings)
    show_figures(
        "names", [row for path in args.files for row in name_figures(analyzer, path, settings.language)]
    )
    return 0
