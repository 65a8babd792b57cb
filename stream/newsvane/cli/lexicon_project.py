"""`newsvane lexicon project`: a subjectivity classifier from a parallel corpus, as in Mihalcea et al."""

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from newsvane.cli.subcommands import add_destination, destination, language_argument
from newsvane.errors import NewsvaneError
from newsvane.settings import Settings

if TYPE_CHECKING:
    from newsvane.analysis.arrays import Ints

SETTINGS = ("weak_clues",)
_TEACHERS = ("shipped", "high-precision", "high-coverage", "encoder")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", type=language_argument, metavar="LANGUAGE", help="the language's code")
    parser.add_argument("english", type=Path, metavar="ENGLISH", help="English text, one sentence per line")
    parser.add_argument(
        "translation", type=Path, metavar="TRANSLATION", help="the same lines in the language"
    )
    parser.add_argument(
        "--teacher", choices=_TEACHERS, default="shipped", help="what labels the English (default: shipped)"
    )
    parser.add_argument(
        "--labels",
        type=Path,
        nargs="+",
        metavar="FILE",
        help="labelled sentences for the encoder to learn from",
    )
    parser.add_argument("--cut-off", type=float, default=0.3, help="for feature selection (default: 0.3)")
    add_destination(parser)


def run(args: argparse.Namespace, settings: Settings) -> int:
    from newsvane.analysis.subjectivity import OBJECTIVE, SUBJECTIVE
    from newsvane.lexicon.build.bayes import naive_bayes, write_classifier
    from newsvane.lexicon.read import read_lexicon
    from newsvane.lexicon.sentences import bags, read_parallel

    if not 0 <= args.cut_off < 1:
        raise NewsvaneError("--cut-off is at least 0 and below 1")
    if (args.teacher == "encoder") != bool(args.labels):
        raise NewsvaneError("--teacher encoder and --labels go together")
    english, translation = read_parallel(args.english, args.translation)
    labels = _labels(args, settings, english)
    lexicon = read_lexicon(args.into / args.target, args.target)
    classifier = naive_bayes(bags(lexicon, translation), labels, args.cut_off)
    path = destination(args.into, args.target) / "subjectivity.tsv"
    write_classifier(path, classifier)
    print(
        f"{path}: {len(classifier.weights)} words, from {(labels == SUBJECTIVE).sum()} subjective "
        f"and {(labels == OBJECTIVE).sum()} objective sentences"
    )
    return 0


def _labels(args: argparse.Namespace, settings: Settings, english: list[str]) -> "Ints":
    from newsvane.analysis.engine import Engine
    from newsvane.analysis.lexicon import PAPER
    from newsvane.lexicon.build import teachers
    from newsvane.lexicon.build.encoder import Encoder
    from newsvane.lexicon.read import read_lexicon
    from newsvane.lexicon.sentences import read_labelled_sentences

    if args.teacher == "encoder":
        teacher = teachers.EncoderTeacher(Encoder(), [read_labelled_sentences(path) for path in args.labels])
        return teachers.labels_of(teacher.probabilities(english) > 0.5)
    # English clues of the user's own, such as MPQA's, stand in for the shipped ones.
    engine = Engine(read_lexicon(Path(settings.lexicons or args.into) / "en", "en"), [], PAPER)
    if args.teacher == "shipped":
        return teachers.shipped(engine, english)
    label = teachers.high_precision if args.teacher == "high-precision" else teachers.high_coverage
    return label(engine, english, settings.weak_clues)
