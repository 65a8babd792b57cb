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

    analyzer, records = Analyzer.from_settings(settings), []
    for language in sorted(analyzer.languages - {"en"}):
        english, translated = read_corpora(args.stems, language)
        if english:
            labels = own_labels(analyzer, english, "en"), own_labels(analyzer, translated, language)
            records.append(agreement(f"en / {language}", *labels))
    if not records:
        raise NewsvaneError(f"found no translation, such as {args.stems[0]}.de")
    show_figures("agreement", records)
    return 0
