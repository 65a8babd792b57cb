"""`newsvane lexicon translate`: subjectivity clues for another language."""

import argparse
from pathlib import Path

from newsvane.cli.subcommands import add_destination, destination, language_argument
from newsvane.errors import NewsvaneError
from newsvane.lexicon.tables import SHIPPED
from newsvane.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("target", type=language_argument, metavar="LANGUAGE", help="the language's code")
    parser.add_argument(
        "dictionaries",
        type=Path,
        nargs="+",
        metavar="DICTIONARY",
        help="from English, the main one first: a table, a dictd .index file or a folder of wordnets",
    )
    parser.add_argument(
        "--clues",
        type=Path,
        default=SHIPPED / "en/clues.tsv",
        metavar="FILE",
        help="English clues (default: shipped)",
    )
    parser.add_argument(
        "--corpus",
        type=Path,
        nargs="+",
        default=[],
        metavar="FILE",
        help="text in the language; a phrase that was translated word by word must be in it three times",
    )
    add_destination(parser)


def run(args: argparse.Namespace, settings: Settings) -> int:
    from newsvane.lexicon.build.clues import read_clues, write_clues
    from newsvane.lexicon.build.dictionaries import open_dictionary
    from newsvane.lexicon.build.translate import translate
    from newsvane.lexicon.sentences import read_parallel

    dictionaries = [open_dictionary(path, "en", args.target) for path in args.dictionaries]
    corpus = [line for path in args.corpus for line in read_parallel(path)[0]]
    if not (clues := translate(read_clues(args.clues), dictionaries, corpus, args.target)):
        raise NewsvaneError("no clue is in the dictionaries: their first column must be English")
    path = destination(args.into, args.target) / "clues.tsv"
    print(f"{path}: {write_clues(path, clues)} clues")
    return 0
