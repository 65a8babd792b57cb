"""`newsvane lexicon import-wikidata`: an entity list from a result of the Wikidata query service."""

import argparse
from pathlib import Path

from newsvane.errors import NewsvaneError
from newsvane.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="RESULT", help="as downloaded: CSV, TSV or JSON")
    parser.add_argument("target", type=Path, metavar="ENTITIES", help="a new CSV file to use with --entities")
    parser.add_argument(
        "--type",
        choices=("person", "organization", "country", "concept"),
        help="for rows that have no ?type",
    )


def run(args: argparse.Namespace, settings: Settings) -> int:
    from newsvane.lexicon.entity_rows import write_entities
    from newsvane.lexicon.wikidata import read_query_result

    if args.target.exists():
        raise NewsvaneError(f"{args.target} exists: remove it, or name another file")
    rows, nameless = read_query_result(args.source, args.type or "")
    if not rows:
        raise NewsvaneError(f"{args.source} holds no item with a name")
    with args.target.open("x", encoding="utf-8", newline="") as file:
        write_entities(file, rows)
    print(f"{args.target}: {len(rows)} entities" + f"; left out {nameless} without a name" * bool(nameless))
    return 0
