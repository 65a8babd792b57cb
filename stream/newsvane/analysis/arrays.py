"""Array types, and operations on spans of tokens."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Hashes = NDArray[np.uint64]


class Spans(NamedTuple):
    """Stretches of tokens, end exclusive, each with a value. One item per span in every array."""

    start: Ints
    end: Ints
    value: Ints

    def take(self, which: Ints | Flags) -> "Spans":
        which = where(which) if which.dtype == np.bool_ else which
        return Spans(self.start[which], self.end[which], self.value[which])

    def rows(self) -> Iterable[tuple[int, int, int]]:
        return zip(self.start.tolist(), self.end.tolist(), self.value.tolist(), strict=True)

    def cover(self, tokens: int) -> Flags:
        """Which of so many tokens lie in a span."""
        covered = np.zeros(tokens, np.bool_)
        covered[ranges(self.start, self.end)[1]] = True
        return covered

    def touch(self, flags: Flags) -> Flags:
        """Which spans hold a flagged token."""
        owner, token = ranges(self.start, self.end)
        touched = np.zeros(len(self.start), np.bool_)
        touched[owner[flags[token]]] = True
        return touched


def spans_of(rows: list[tuple[int, int, int]]) -> Spans:
    return Spans(*np.array(rows, np.intp).reshape(-1, 3).T)


def merged(*parts: Spans) -> Spans:
    """All the spans, by start."""
    spans = Spans(*map(np.concatenate, zip(*parts, strict=True)))
    return spans.take(spans.start.argsort(kind="stable"))


def ranges(start: Ints, end: Ints) -> tuple[Ints, Ints]:
    """Every index of every range, after the number of the range that it is in."""
    sizes = end - start
    owner = np.arange(len(sizes)).repeat(sizes)
    return owner, np.arange(len(owner)) + (end - sizes.cumsum())[owner]


def where(flags: Flags | Ints) -> Ints:
    return flags.nonzero()[0]


def among(values: Ints, known: Ints) -> Flags:
    """`np.isin`, at a third of its cost."""
    if not len(known):
        return np.zeros(len(values), np.bool_)
    known = np.sort(known)
    return known.take(known.searchsorted(values), mode="clip") == values
