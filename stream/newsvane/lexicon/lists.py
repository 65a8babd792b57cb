"""Reads the word lists that dictionaries are built from."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from newsvane.lexicon.read import Report, check_term
from newsvane.lexicon.tables import SHIPPED, TableError, alternatives, number, read_table

MASTER = SHIPPED / "en" / "corrections.tsv"
NO_CONCEPT = "-"


class Entry(NamedTuple):
    term: str
    value: float | None  # None: drop this word from the triangulated list
    english: str  # the concept
    line: int


def master_values(path: Path = MASTER) -> dict[str, float]:
    """The value of each concept of the English list."""
    rows = read_table(path, ("english", "value"))
    return {row["english"]: number(row["value"], path, n) for n, row in rows if row["english"] != NO_CONCEPT}


def read_entries(
    path: Path, master: Mapping[str, float] | None = None, report: Report | None = None
) -> list[Entry]:
    """A list by `term` and `value`, or by concept (corrections.tsv), where `master` fills empty values."""
    entries = []
    for line, row in _rows(path):
        try:
            terms = alternatives(row["terms"]) if "terms" in row else [row["term"]]
            english, cell = row.get("english") or row.get("term", ""), row.get("value", "")
            value: float | None
            if cell.lower() == "drop":
                value = None
            elif cell or "terms" not in row:
                value = number(cell, path, line)
            else:
                master = master_values() if master is None else master
                if (value := master.get(english)) is None:
                    raise TableError(path, line, f"the English list has no {english!r}: give the row a value")
            entries += [Entry(check_term(term, path, line), value, english, line) for term in terms]
        except TableError as error:
            if not report:
                raise
            report(error)
    return entries


def _rows(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    return read_table(path, ("english", "terms") if path.name == "corrections.tsv" else ("term", "value"))


def read_markers(folder: Path) -> dict[str, str]:
    """The kind of each word that marks opinion or reporting."""
    path = folder / "markers.tsv"
    rows = read_table(path, ("kind", "terms")) if path.exists() else ()
    return {check_term(t, path, line): row["kind"] for line, row in rows for t in alternatives(row["terms"])}


def read_identity(folder: Path) -> list[str]:
    """Words for what people are, which must never count for or against them."""
    path = folder / "identity.tsv"
    rows = read_table(path, ("terms",)) if path.exists() else ()
    return [term for _, row in rows for term in alternatives(row["terms"])]
