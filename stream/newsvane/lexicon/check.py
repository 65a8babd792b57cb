"""Finds the mistakes in a language's folder, each with its file and line."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from newsvane.analysis.automaton import TERM
from newsvane.analysis.engine import Engine
from newsvane.analysis.lexicon import PAPER, Lexicon, Listed
from newsvane.errors import NewsvaneError
from newsvane.lexicon.lists import read_entries, read_identity, read_markers
from newsvane.lexicon.read import read_lexicon
from newsvane.lexicon.tables import TableError, read_table
from newsvane.lexicon.terms import TermIndex, folded
from newsvane.records import Article, Target

if TYPE_CHECKING:
    from newsvane.lexicon.vocabulary import Vocabulary

_SHORTEST_STEM = 3
_SAFE_STEM = 5  # a stem of this length mostly takes the derivations of one word
_FREQUENT = 20e-6
_POLARITIES = ("neutral", "positive", "negative")  # -1 takes the last


@dataclass(frozen=True)
class Finding:
    """A warning may be what the writer meant."""

    text: str
    is_mistake: bool = True

    def __str__(self) -> str:
        return f"{'error' if self.is_mistake else 'warning'}: {self.text}"


def check_language(
    folder: Path, language: str, listed: Sequence[Listed], profile: str, vocabulary: "Vocabulary | None"
) -> list[Finding]:
    """Without a vocabulary, wildcards are not tried on frequent words."""
    findings: list[Finding] = []

    def report(error: TableError) -> None:
        findings.append(Finding(str(error)))

    try:
        lexicon = read_lexicon(folder, language, report)
        for path in folder / "corrections.tsv", folder / "triangulated.tsv":
            if path.exists():
                read_entries(path, report=report)
        read_markers(folder)
        places = _Places(folder, lexicon)
        refused = {finding.text.partition(": ")[0] for finding in findings}
        findings += [f for f in places.repeats if f.text.partition(": ")[0] not in refused]
        findings += _wildcards(lexicon, places, vocabulary)
        engine = Engine(lexicon, listed, PAPER if profile == "paper" else lexicon.news)
        findings += _judged(engine, places, read_identity(folder), "the identity word", is_mistake=True)
        names = [alias for row in listed if row.entity.type in ("person", "country") for alias in row.aliases]
        findings += _judged(engine, places, names, "the name", is_mistake=False)
        findings += _examples(engine, folder / "examples.tsv")
    except NewsvaneError as error:
        findings.append(Finding(str(error)))
    return findings


class _Places:
    """Where each term stands, and the rows that repeat one once letter case and the like are folded."""

    def __init__(self, folder: Path, lexicon: Lexicon) -> None:
        self._of_term: dict[str, str] = {}
        self.repeats: list[Finding] = []
        for names, entries in (
            (("sentiment.tsv", "context.tsv"), lexicon.terms),
            (("modifiers.tsv",), lexicon.modifiers),
        ):
            paths = [folder / name for name in names if (folder / name).exists()]
            rows = [(f"{p}:{line}", row["term"]) for p in paths for line, row in read_table(p, ("term",))]
            first: dict[str, tuple[str, str]] = {}
            for (place, term), key in zip(rows, folded(term for _, term in rows), strict=True):
                self._of_term.setdefault(term, place)
                earlier, spelling = first.setdefault(key, (place, term))
                if earlier != place and key:
                    differs = term in entries and entries[term] != entries.get(spelling)
                    how = " with another value" * differs
                    self.repeats.append(
                        Finding(f"{place}: {term!r} repeats {earlier}{how}: keep one", differs)
                    )

    def finding(self, term: str, message: str, is_mistake: bool) -> Finding:
        return Finding(f"{self._of_term[term]}: {term!r} {message}", is_mistake)


def _wildcards(lexicon: Lexicon, places: _Places, vocabulary: "Vocabulary | None") -> Iterator[Finding]:
    index = TermIndex({term: term for term in lexicon.terms | lexicon.modifiers})
    for key, term in index.entries.items():
        if not key.endswith("*") or " " in key or term not in lexicon.terms or not lexicon.terms[term].value:
            continue
        stem = key[:-1]
        if len(stem) < _SHORTEST_STEM:
            yield places.finding(term, "has too short a stem: list the forms", True)
        elif vocabulary and len(stem) < _SAFE_STEM:
            taken = [word for word in vocabulary.starting(stem) if index.term(word) == key]
            usual = [word for word in taken if vocabulary.frequency[word] >= _FREQUENT]
            # The writer meant the stem itself if that is a word, and otherwise what it takes most often.
            meant = stem if stem in usual else max(usual, key=vocabulary.frequency.__getitem__, default="")
            if others := [w for w in usual if vocabulary.lemma(w) != vocabulary.lemma(meant)]:
                words = ", ".join(vocabulary.spelling[word] for word in others[:5])
                advice = "list any that is not meant with the value 0"
                yield places.finding(
                    term, f"takes {vocabulary.spelling[meant]} but also {words}: {advice}", False
                )


def _judged(
    engine: Engine, places: _Places, texts: list[str], what: str, is_mistake: bool
) -> Iterator[Finding]:
    """An identity word must have no weight in any part of it, and a name none as a whole."""
    texts = list(dict.fromkeys(texts))
    if not texts:
        return
    matches = engine.match(texts)
    found = matches.longest(matches.single(TERM), matches.phrases(TERM))
    owner = matches.tokens.first_of_text.searchsorted(found.start, "right") - 1
    sizes = [len(key.split()) for key in folded(texts)]
    for start, end, number, text in np.column_stack([*found, owner]).tolist():
        term = engine.terms.text[number]
        weights = engine.lexicon.terms.get(term)
        if weights and (any(weights) if is_mistake else weights.value and end - start == sizes[text]):
            advice = f"list {texts[text]!r} with the value 0"
            yield places.finding(term, f"gives sentiment to {what} {texts[text]!r}: {advice}", is_mistake)


def _examples(engine: Engine, path: Path) -> Iterator[Finding]:
    for line, row in read_table(path, ("text", "entity", "polarity")) if path.exists() else ():
        text, name, wanted = row["text"], row["entity"], row["polarity"].lower()
        if wanted not in _POLARITIES:
            yield Finding(f"{path}:{line}: the polarity is positive, negative or neutral, not {wanted!r}")
        elif not name or (start := text.find(name)) < 0:
            yield Finding(f"{path}:{line}: the text does not hold the entity {name!r}")
        else:
            reading = engine.read([Article(id="", text=text, targets=(Target(start, start + len(name)),))])
            if (found := _POLARITIES[reading.polarity[0]]) != wanted:
                yield Finding(
                    f"{path}:{line}: comes out {found} ({reading.score[0]:g}), not {wanted}: {text}"
                )
