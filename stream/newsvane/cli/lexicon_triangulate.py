"""`newsvane lexicon triangulate`: a sentiment list for a third language."""

import argparse
from pathlib import Path

from newsvane.cli.subcommands import language_argument
from newsvane.errors import NewsvaneError
from newsvane.lexicon.tables import SHIPPED
from newsvane.settings import Settings

_SOURCES = {"english": "en", "spanish": "es"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "target", type=language_argument, metavar="LANGUAGE", help="the third language's code"
    )
    parser.add_argument(
        "--output", type=Path, required=True, metavar="FILE", help="such as my/sv/sentiment.tsv"
    )
    for name, code in _SOURCES.items():
        parser.add_argument(
            f"--{name}",
            type=Path,
            default=SHIPPED / code / "corrections.tsv",
            metavar="FILE",
            help=f"{name.title()} list with the columns term and value (default: the shipped one)",
        )
        parser.add_argument(
            f"--from-{name}",
            type=Path,
            nargs="+",
            required=True,
            metavar="DICTIONARY",
            help=f"from {name.title()}: a two-column table, a dictd .index file or a folder of wordnets",
        )
    parser.add_argument(
        "--min-frequency", type=float, default=0, metavar="N", help="keep words used N times per million"
    )


def run(args: argparse.Namespace, settings: Settings) -> int:
    from newsvane.lexicon.build.dictionaries import open_dictionary
    from newsvane.lexicon.build.triangulate import frequent, triangulate, write_triangulated
    from newsvane.lexicon.lists import read_entries

    english, spanish = (
        (
            read_entries(getattr(args, name)),
            [open_dictionary(path, code, args.target) for path in getattr(args, f"from_{name}")],
        )
        for name, code in _SOURCES.items()
    )
    agreed = triangulate(english, spanish)
    rows = frequent(agreed, args.target, args.min_frequency) if args.min_frequency else list(agreed.values())
    if not rows:
        raise NewsvaneError(
            f"no word came through both routes: check that each dictionary leads to {args.target}"
        )
    write_triangulated(args.output, rows)
    print(f"{args.output}: {len(rows)} terms")
    return 0
