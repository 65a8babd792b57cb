"""Hashes of any stretch of a folded text, and tables that are searched by them.

Stored sentence fingerprints depend on these hashes, so a change to them needs a new version of the ledger.
"""

from collections.abc import Mapping
from functools import cache

import numpy as np
from numpy.typing import NDArray

from newsvane.analysis.arrays import Hashes, Ints, where

_BASE = 0x9E3779B97F4A7C15


@cache
def _powers(bits: int) -> tuple[Hashes, Hashes]:
    """The base to the powers 1, 2, 3 and so on, and to the powers 0, -1, -2."""
    base, inverse = (np.full(1 << bits, factor, np.uint64) for factor in (_BASE, pow(_BASE, -1, 2**64)))
    inverse[0] = 1
    return base.cumprod(), inverse.cumprod()


class Hasher:
    """A polynomial hash, as the difference of two running sums moved back to position zero."""

    def __init__(self, codes: NDArray[np.uint32]) -> None:
        powers, self._inverses = _powers(len(codes).bit_length())
        self._sums = np.empty(len(codes) + 1, np.uint64)
        self._sums[0] = 0
        np.multiply(codes, powers[: len(codes)], out=self._sums[1:])
        self._sums.cumsum(out=self._sums)

    def __call__(self, start: Ints, end: Ints) -> Hashes:
        hashes = self._sums.take(end, mode="clip") - self._sums.take(start, mode="clip")
        hashes *= self._inverses.take(start, mode="clip")
        return hashes


class HashTable:
    """A value for each of some hashes, and zero for all others."""

    def __init__(self, hashes: Hashes, values: Ints) -> None:
        order = hashes.argsort()
        self._hashes, self._values = hashes[order], values[order]
        # Most look-ups miss, and the top bits tell that far sooner than a search.
        bits = len(hashes).bit_length() + 5
        self._shift = np.uint64(64 - bits)
        self._possible = np.zeros(1 << bits, np.bool_)
        self._possible[hashes >> self._shift] = True

    def get(self, hashes: Hashes) -> NDArray[np.int32]:
        values = np.zeros(len(hashes), np.int32)
        asked = where(self._possible.take((hashes >> self._shift).view(np.int64)))
        if len(asked):
            hashes = hashes[asked]
            place = self._hashes[:-1].searchsorted(hashes)
            values[asked] = self._values[place] * (self._hashes[place] == hashes)
        return values


class Affixes(HashTable):
    """Folded beginnings or endings of words, each with a value other than zero."""

    def __init__(self, affixes: Mapping[str, int]) -> None:
        sizes = np.fromiter(map(len, affixes), np.intp)
        hasher = Hasher(np.frombuffer("".join(affixes).encode("utf-32-le"), np.uint32))
        super().__init__(
            hasher(sizes.cumsum() - sizes, sizes.cumsum()), np.fromiter(affixes.values(), np.int32)
        )
        self._sizes = np.array(sorted({*sizes.tolist()} - {0}, reverse=True), np.intp)[:, None]

    def __bool__(self) -> bool:
        return bool(len(self._sizes))

    def opening(self, hasher: Hasher, start: Ints, end: Ints) -> tuple[Ints, Ints, Ints]:
        """Each affix that opens a stretch, the longest first: which stretch, the affix's size, its value."""
        return self._found(hasher(start, start + self._sizes), end - start)

    def closing(self, hasher: Hasher, start: Ints, end: Ints) -> tuple[Ints, Ints, Ints]:
        """The same for those that close one."""
        return self._found(hasher(end - self._sizes, end), end - start)

    def _found(self, hashes: Hashes, room: Ints) -> tuple[Ints, Ints, Ints]:
        values = self.get(hashes.ravel())
        cells = where((values != 0) & (self._sizes <= room).ravel())
        size, which = np.divmod(cells, max(len(room), 1))
        return which, self._sizes[size, 0], values[cells]
