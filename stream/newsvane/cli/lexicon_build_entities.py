"""`newsvane lexicon build-entities`: make the shipped entity lists, and the lists of name words, again."""

import argparse
from pathlib import Path

from newsvane.cli.subcommands import add_destination
from newsvane.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--wikidata",
        type=Path,
        metavar="FILE",
        help="check ids against this table of qid, type, language and name (default: keep the shipped ids)",
    )
    add_destination(parser)


def run(args: argparse.Namespace, settings: Settings) -> int:
    from newsvane.lexicon.build.entities import companies, countries
    from newsvane.lexicon.build.name_words import write_name_words
    from newsvane.lexicon.entity_rows import write_entities
    from newsvane.lexicon.read import language_folders
    from newsvane.lexicon.tables import SHIPPED, read_table
    from newsvane.lexicon.wikidata import checked_ids

    source, languages = SHIPPED / "entities", sorted(language_folders(SHIPPED))
    lists = {path.name: [row for _, row in read_table(path, ("name",))] for path in source.glob("*.csv")}
    ids = {row["id"]: row.get("wikidata", "") for rows in lists.values() for row in rows}
    lists["countries.csv"] = countries(source, languages)
    written = {row["id"] for name, rows in lists.items() if name != "companies.csv" for row in rows}
    lists["companies.csv"] = [row for row in companies(source, languages) if row["id"] not in written]
    if args.wikidata:
        ids = checked_ids([row for rows in lists.values() for row in rows], args.wikidata)
    (args.into / "entities").mkdir(parents=True, exist_ok=True)
    for name, rows in sorted(lists.items()):
        path = args.into / "entities" / name
        with path.open("w", encoding="utf-8", newline="") as file:
            write_entities(file, [row | {"wikidata": ids.get(row["id"], "")} for row in rows])
        print(f"{path}: {len(rows)} entities, {sum(bool(ids.get(r['id'])) for r in rows)} with a Wikidata id")
    for language in languages:
        path = args.into / language / "names.tsv"
        print(f"{path}: {write_name_words(SHIPPED, language, languages, path)} words")
    return 0
