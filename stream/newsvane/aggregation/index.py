"""A hash index that works on arrays of rows at a time, at four bytes a slot."""

import secrets
from collections.abc import Callable

import numpy as np

from newsvane.aggregation.columns import enlarged
from newsvane.aggregation.rows import Array

PAGE_BITS = 17
_EMPTY, _DELETED = 0, 1


class Index:
    """For each 64-bit key, the one row that holds it. Keys are not stored: `keys_of` computes them.

    Slots are in pages, probed by double hashing. A full page is rebuilt or split on its own (extendible
    hashing), so the index never stops to rehash everything.
    """

    def __init__(self, keys_of: Callable[[Array], Array]) -> None:
        self._keys_of = keys_of
        self._salt = np.uint64(secrets.randbits(64) | 1)  # so that nobody can aim text at one page
        self._bits = PAGE_BITS
        self._mask = (1 << PAGE_BITS) - 1
        self._slots = np.zeros(1 << PAGE_BITS, np.int32)
        self._directory = np.zeros(2, np.intp)  # the top bits of a hash -> its page
        self._used = np.zeros(1, np.intp)  # per page: slots that are not empty
        self._limits = np.array([self._limit(0)])

    def claim(self, rows: Array) -> Array:
        """Give each key that nobody holds to the first of its rows. Return the holder of each row's key."""
        holders = np.empty_like(rows)
        # So few that any page that is under its limit has room for its share.
        step = (self._mask // 8 + 1) * len(self._directory) // np.bincount(self._directory).max()
        for start in range(0, len(rows), step):
            # Reversed, because the last write to a slot is the one that stays.
            part = rows[start : start + step][::-1]
            slots = self._probe(part, by_key=True, insert=True)
            held = self._slots.take(slots)
            holders[start : start + step] = held[::-1]
            self._used += np.bincount(slots.compress(held == part) >> self._bits, minlength=len(self._used))
            for page in (self._used > self._limits).nonzero()[0].tolist():
                self._rebuild(page)
        return holders

    def replace(self, rows: Array) -> tuple[Array, Array]:
        """Hand keys that are held to the last of their rows. Return the new holders and the former ones."""
        slots = self._probe(rows, by_key=True, insert=False)
        former = self._slots.take(slots)
        self._slots.put(slots, rows)
        won = (self._slots.take(slots) == rows).nonzero()[0]
        return rows.take(won), former.take(won).astype(np.intp)

    def remove(self, holders: Array) -> None:
        if len(holders):
            self._slots[self._probe(holders, by_key=False, insert=False)] = _DELETED

    def _hashes(self, keys: Array) -> Array:
        hashes = keys * self._salt
        hashes ^= hashes >> 32
        hashes *= self._salt
        return (hashes >> 1).view(np.intp)

    def _probe(self, rows: Array, *, by_key: bool, insert: bool) -> Array:
        """The slot that holds each row or, `by_key`, any row with its key."""
        keys = self._keys_of(rows)
        hashes = self._hashes(keys)
        pages = self._directory.take(hashes >> (64 - len(self._directory).bit_length()))
        found: Array = (pages << self._bits) | (hashes >> 24 & self._mask)
        strides = hashes >> 7 | 1
        slots, waiting, rows = found, np.arange(len(rows)), rows.astype(np.int32)
        while True:
            held = self._slots.take(slots)
            if insert:
                self._slots[slots] = held + rows * (held == _EMPTY)
                held = self._slots.take(slots)
            elif not held.all():
                raise KeyError("a row is missing from its index")
            missed = (held != rows).nonzero()[0]
            if by_key and len(missed):
                missed = missed.compress(self._keys_of(held.take(missed)) != keys.take(waiting.take(missed)))
            if not len(missed):
                return found
            waiting, rows, slots = waiting.take(missed), rows.take(missed), slots.take(missed)
            slots ^= (slots ^ (slots + strides.take(waiting))) & self._mask
            found[waiting] = slots

    def _rebuild(self, page: int) -> None:
        slots = self._slots[page << self._bits : (page + 1) << self._bits]
        rows = slots.compress(slots > _DELETED)
        slots[:] = _EMPTY
        self._used[page] = 0
        if len(rows) > 0.8 * self._limits[page]:
            self._split(page)
        # In the order of the table, so that reading the keys runs through memory one way.
        rows.sort()
        pages = self._probe(rows.astype(np.intp), by_key=False, insert=True) >> self._bits
        self._used += np.bincount(pages, minlength=len(self._used))

    def _split(self, page: int) -> None:
        if np.count_nonzero(self._directory == page) == 1:
            self._directory = self._directory.repeat(2)
        entries = np.flatnonzero(self._directory == page)
        added = len(self._used)
        self._directory[entries[len(entries) // 2 :]] = added
        self._used = np.append(self._used, 0)
        self._limits = np.append(self._limits, self._limit(added))
        if len(self._slots) <= added << self._bits:
            self._slots = enlarged(self._slots, 2 * len(self._slots))

    def _limit(self, page: int) -> int:
        # Pages fill at the same pace. Different limits keep them from all splitting in one batch.
        return int(self._mask * (0.45 + 0.3 * (page * 0.618 % 1)))
