"""Lays a language's corrections over its triangulated list."""

from collections.abc import Mapping
from pathlib import Path

from newsvane.lexicon.build.weights import Row
from newsvane.lexicon.lists import NO_CONCEPT, read_entries
from newsvane.lexicon.tables import read_table
from newsvane.lexicon.terms import TermIndex, folded

NEGATION = (
    "(negation)"  # the concept of a negation that has no term to act on, which says something by itself
)


def merge(folder: Path, master: Mapping[str, float]) -> list[Row]:
    """Of two rows for one term the first wins, because the master list puts frequent concepts first."""
    entries = read_entries(folder / "corrections.tsv", master)
    rows: dict[str, Row] = {}
    dropped = set()
    for key, (term, value, english, _) in zip(folded(entry.term for entry in entries), entries, strict=True):
        if value is None:
            dropped.add(key)
        elif english == NO_CONCEPT and not value:
            rows[key] = Row(term, 0, is_neutral=True)
        else:
            rows.setdefault(key, Row(term, value, english, value, value))

    if (folder / "triangulated.tsv").exists():
        affixes = (
            read_table(folder / "affixes.tsv", ("affix", "kind")) if (folder / "affixes.tsv").exists() else ()
        )
        prefixes = [row["affix"] for _, row in affixes if row["kind"].endswith("prefix")]
        corrected = TermIndex({row.term: row for row in rows.values()}, prefixes)
        entries = read_entries(folder / "triangulated.tsv")
        for key, (term, value, english, _) in zip(
            folded(entry.term for entry in entries), entries, strict=True
        ):
            if value and key not in dropped and not any(map(corrected.term, [key, *key.split()])):
                rows.setdefault(key, Row(term, value, english, value, value))

    if (folder / "modifiers.tsv").exists():
        modifiers = [row for _, row in read_table(folder / "modifiers.tsv", ("term", "kind"))]
        for key, row in zip(folded(row["term"] for row in modifiers), modifiers, strict=True):
            if row["kind"].startswith("negation"):
                rows.setdefault(key, Row(row["term"], 0, NEGATION))
    return list(rows.values())
