"""`newsvane evaluate subjectivity`: Tables 3 and 7 of Mihalcea et al."""

import argparse
from pathlib import Path

from newsvane.cli.figures import show_figures
from newsvane.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "labels", type=Path, nargs="+", metavar="FILE", help="a table of sentence and label (SUBJ or OBJ)"
    )


def run(args: argparse.Namespace, settings: Settings) -> int:
    from newsvane.analyzer import Analyzer
    from newsvane.evaluation.labelled import language_of_file
    from newsvane.evaluation.subjectivity import compare
    from newsvane.lexicon.sentences import read_labelled_sentences

    analyzer = Analyzer.from_settings(settings)
    for path in args.labels:
        language = language_of_file(path, settings.language)
        records = compare(analyzer.engine(language), read_labelled_sentences(path))
        show_figures(
            "subjectivity", [{"file": path.name, "language": language} | r for r in records], turned=True
        )
    return 0
