"""Makes and writes the rows of an entity list."""

import csv
import unicodedata
from collections.abc import Iterable
from typing import TextIO

from newsvane.analysis.cast import entity_id
from newsvane.lexicon.tables import alternatives

Row = dict[str, str]  # by column
_STROKES = str.maketrans("łıøđ", "liod")
_FORMULA = "=+-@"  # what makes a spreadsheet run a cell


def slug(name: str) -> str:
    """An id that is easy to type: the name's, without accents."""
    return entity_id(
        "".join(c for c in unicodedata.normalize("NFD", name) if not unicodedata.combining(c))
    ).translate(_STROKES)


def add_aliases(row: Row, language: str, names: Iterable[str]) -> None:
    """Add those that the row lacks. An empty `language` stands for every language."""
    column = f"aliases_{language}" if language else "aliases"
    everywhere = {row["name"], *(alternatives(row.get("aliases", "")) if language else ())}
    both = dict.fromkeys([*alternatives(row.get(column, "")), *names])
    row[column] = "|".join(name for name in both if name not in everywhere)


def write_entities(file: TextIO, rows: list[Row]) -> None:
    aliases = sorted(
        {key for row in rows for key, cell in row.items() if cell and key.startswith("aliases_")}
    )
    columns = ["id", "name", "type", "aliases", *aliases, "wikidata"]
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(columns)
    for row in sorted(rows, key=lambda row: row["id"]):
        writer.writerow([row.get(column, "").lstrip(_FORMULA) for column in columns])
