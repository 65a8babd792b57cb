"""Steinberger et al., section 3: translate an English and a Spanish list, and keep what both lead to."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

from newsvane.lexicon.build.dictionaries import Dictionary
from newsvane.lexicon.lists import Entry
from newsvane.lexicon.tables import write_table
from newsvane.lexicon.terms import TermIndex, folded
from newsvane.lexicon.vocabulary import Vocabulary

MIN_PER_MILLION = 0.5
_SENSES = 3  # of each part of speech; rarer ones are where wrong translations come from

Route = tuple[Sequence[Entry], Sequence[Dictionary]]
Row = tuple[str, float, str]  # term, value, concept


def translations(route: Route) -> dict[str, list[Row]]:
    """By folded translation, from the most usual senses first. A wildcard takes the headwords below it."""
    entries, dictionaries = route
    index = TermIndex({entry.term: entry for entry in entries if entry.value is not None})
    ranked = [
        ((sense.rank, headword != entry.english), (term, entry.value, entry.english))
        for dictionary in dictionaries
        for headword, senses in dictionary.items()
        if (entry := index.get(headword)) and entry.value
        for sense in senses
        if sense.rank < _SENSES
        for term in sense.terms
    ]
    rows = [row for _, row in sorted(ranked)]
    found: dict[str, list[Row]] = defaultdict(list)
    for key, row in zip(folded(row[0] for row in rows), rows, strict=True):
        found[key].append(row)
    return found


def triangulate(english: Route, spanish: Route) -> dict[str, Row]:
    """Words that both routes reach, always with one sign. Where their strengths differ the weaker holds."""
    one, other = translations(english), translations(spanish)
    agreed = {}
    for key in sorted(one.keys() & other.keys()):
        if len({value > 0 for _, value, _ in one[key] + other[key]}) == 1:
            term, value, concept = one[key][0]
            agreed[key] = term, min(value, other[key][0][1], key=abs), concept
    return agreed


def frequent(rows: dict[str, Row], language: str, per_million: float = MIN_PER_MILLION) -> list[Row]:
    """Phrases have no known frequency, so they go. In a language that wordfreq lacks, every row stays."""
    vocabulary = Vocabulary(language)
    if not vocabulary.frequency:
        return list(rows.values())
    return [row for key, row in rows.items() if " " not in key and vocabulary.per_million(key) >= per_million]


def write_triangulated(path: Path, rows: Iterable[Row]) -> None:
    write_table(path, ("term", "value", "english"), rows)
