"""`newsvane evaluate parallel`: how alike the same mentions are scored in translations of one text."""

import argparse
from pathlib import Path

from newsvane.cli.figures import show_figures
from newsvane.errors import NewsvaneError
from newsvane.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "stems",
        type=Path,
        nargs="+",
        metavar="STEM",
        help="a corpus in STEM.en and STEM.LANGUAGE, a sentence a line",
    )


def run(args: argparse.Namespace, settings: Settings) -> int:
    from newsvane.analyzer import Analyzer
    from newsvane.evaluation.mentions import agreement
    from newsvane.evaluation.projection import own_labels, read_corpora

    analyzer = Analyzer.from_settings(settings)
    texts = read_corpora(args.stems, sorted(analyzer.languages))
    english = own_labels(analyzer, texts.pop("en"), "en")
    records = [
        agreement(f"en / {language}", english, own_labels(analyzer, lines, language))
        for language, lines in texts.items()
        if any(lines)
    ]
    if not records:
        raise NewsvaneError(f"found no translation, such as {args.stems[0]}.de")
    show_figures("agreement", records)
    return 0
