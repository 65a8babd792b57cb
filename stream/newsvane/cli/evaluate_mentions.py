"""`newsvane evaluate mentions`: Tables 2 and 3 of Steinberger et al."""

import argparse
from pathlib import Path

from newsvane.cli.figures import show_figures
from newsvane.errors import NewsvaneError
from newsvane.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "labels", type=Path, nargs="+", metavar="FILE", help="labelled mentions, as JSON Lines"
    )
    parser.add_argument(
        "--names",
        type=Path,
        metavar="FILE",
        help="group mentions by the names in this translation of the labels",
    )
    parser.add_argument(
        "--project",
        type=Path,
        nargs="+",
        default=[],
        metavar="FILE",
        help="also carry the labels by entity id to these translations, which have a line per record",
    )


def run(args: argparse.Namespace, settings: Settings) -> int:
    from newsvane.analyzer import Analyzer
    from newsvane.evaluation.labelled import language_of_file, read_labelled
    from newsvane.evaluation.mentions import accuracy, aggregated, names_from, predict
    from newsvane.evaluation.projection import gold_labels, project
    from newsvane.lexicon.sentences import read_parallel

    analyzer = Analyzer.from_settings(settings)
    sets = [read_labelled(path, settings.language) for path in args.labels]
    naming = read_labelled(args.names, None) if args.names else None
    named = [(labelled, names_from(naming, labelled) if naming else labelled.names) for labelled in sets]
    if args.project:
        if len(sets) > 1:
            raise NewsvaneError("--project takes its labels from one file")
        gold = gold_labels(analyzer, sets[0])
        for path, lines in zip(args.project, read_parallel(*args.project), strict=True):
            if len(lines) != len(sets[0].articles):
                raise NewsvaneError(
                    f"{path} has {len(lines)} lines for {len(sets[0].articles)} labelled records"
                )
            projected = project(analyzer, gold, lines, language_of_file(path, None), path.name)
            if not projected.labels:
                raise NewsvaneError(f"{path} names none of the labelled entities")
            named.append((projected, projected.names))

    by_mention, by_entity = [], []
    for labelled, names in named:
        found = predict(analyzer, labelled)
        by_mention.append(accuracy(labelled, found))
        by_entity += aggregated(labelled, found, names, settings)
    show_figures("mentions", by_mention, turned=True)
    show_figures("entities", by_entity)
    return 0
