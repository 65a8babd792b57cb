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
        if which.dtype == np.bool_ and len(which := where(which)) == len(self.start):
            return self
        return Spans(self.start[which], self.end[which], self.value[which])

    def rows(self) -> Iterable[tuple[int, int, int]]:
        return zip(self.start.tolist(), self.end.tolist(), self.value.tolist(), strict=True)

    def cover(self, tokens: int) -> Flags:
        """Which of so many tokens lie in a span."""
        covered = np.zeros(tokens, np.bool_)
        if len(self.start):
            covered[indexes(self.start, self.end)] = True
        return covered

    def touch(self, flags: Flags) -> Flags:
        """Which spans hold a flagged token."""
        touched = np.zeros(len(self.start), np.bool_)
        if len(touched):
            owner, token = ranges(self.start, self.end)
            touched[owner[flags[token]]] = True
        return touched


def spans_of(rows: list[tuple[int, int, int]]) -> Spans:
    return Spans(*np.array(rows, np.intp).reshape(-1, 3).T)


def merged(*parts: Spans) -> Spans:
    """All the spans, by start."""
    filled = [part for part in parts if len(part.start)] or parts[:1]
    spans = filled[0] if len(filled) == 1 else Spans(*map(np.concatenate, zip(*filled, strict=True)))
    return spans.take(spans.start.argsort(kind="stable"))


def indexes(start: Ints, end: Ints) -> Ints:
    """Every index of every range."""
    sizes = end - start
    indexes = (end - sizes.cumsum()).repeat(sizes)
    indexes += np.arange(len(indexes))
    return indexes


def ranges(start: Ints, end: Ints) -> tuple[Ints, Ints]:
    """The same, after the number of the range that each is in."""
    sizes = end - start
    owner = np.arange(len(sizes)).repeat(sizes)
    return owner, np.arange(len(owner)) + (end - sizes.cumsum())[owner]


def steps(values: Ints) -> Ints:
    """`np.diff`, without its fixed cost."""
    return values[1:] - values[:-1]


def where(flags: Flags | Ints) -> Ints:
    return flags.nonzero()[0]


def renumbered(numbers: Ints) -> tuple[Ints, Ints]:
    """`np.unique` with its inverse, without sorting. For numbers that index something."""
    numbers = numbers.astype(np.intp, copy=False)
    used = np.zeros(numbers.max(initial=0) + 1, np.bool_)
    used[numbers] = True
    distinct, place = where(used), np.empty(len(used), np.int32)
    place[distinct] = np.arange(len(distinct))
    return distinct, place.take(numbers)


def among(values: Ints, known: Ints) -> Flags:
    """`np.isin`, at a third of its cost."""
    if not len(known):
        return np.zeros(len(values), np.bool_)
    known = np.sort(known)
    return known.take(known.searchsorted(values), mode="clip") == values
