"""The articles behind a store's mentions. An edit has a row of its own, with the same `id`."""

from collections.abc import Callable

import msgspec
import numpy as np
from xxhash import xxh3_64_intdigest

from newsvane.aggregation.columns import Table, column
from newsvane.aggregation.index import Index
from newsvane.aggregation.rows import SPREAD, Array, Rows

_OUTLET = msgspec.json.Decoder(tuple[str, str | None, str | None])


class Outlets(Table):
    """Each combination of language, source and source country."""

    def __init__(self, language_number: Callable[[str], int]) -> None:
        super().__init__()
        self.label = column(object)
        self.source = column(object)
        self.country = column(object)
        self.language = column(np.intp)
        self.source_hash = column(np.uint64)  # 0 without a source
        self._numbers: dict[bytes, int] = {}
        self._language_number = language_number

    def number(self, labels: list[bytes]) -> Array:
        if new := set(labels).difference(self._numbers):
            for number, label in zip(self.allocate(len(new)).tolist(), new, strict=True):
                language, source, country = _OUTLET.decode(label)
                self._numbers[label] = number
                self.label[number], self.source[number], self.country[number] = label, source, country
                self.language[number] = self._language_number(language)
                self.source_hash[number] = xxh3_64_intdigest(source.lower().encode()) if source else 0
        return np.fromiter(map(self._numbers.__getitem__, labels), np.intp, len(labels))

    def keep_only(self, numbers: Array) -> None:
        unused = self.label.astype(bool)
        unused[numbers] = False
        for label in self.label[unused]:
            del self._numbers[label]
        self.release(np.flatnonzero(unused))


class Articles(Table):
    def __init__(self, windows: int, outlets: Outlets) -> None:
        super().__init__()
        self.key = column(np.uint64)  # the same in every batch that brings some of the article's mentions
        self.id = column(np.uint64)
        self.content = column(np.uint64)  # 0 unless this row holds it in `_contents`
        self.time = column(np.int64)
        self.rank = column(np.int64)  # orders by time, then by id
        self.partition = column(np.int32)
        self.offset = column(np.int64)
        self.outlet = column(np.int32)
        self.source = column(np.uint64)
        self.place = column(np.int8, 1 + windows)  # see `Windows.place`
        self.outlets = outlets
        self._keys = Index(lambda rows: self.key.take(rows))
        self._contents = Index(lambda rows: self.content.take(rows))

    def number(self, rows: Rows, places: Array) -> tuple[Array, Array]:
        """Number the batch's articles, adding new ones. Also return the new ones."""
        given = rows.articles
        offered = self.allocate(len(given))
        position = given["offset"] ^ given["partition"].astype(np.int64) << 48
        self.key[offered] = (given["id"] + position.view(np.uint64)) * SPREAD + given["time"].view(np.uint64)
        numbers = self._keys.claim(offered)
        is_new = numbers == offered
        self.release(offered[~is_new])
        new, given = offered[is_new], given.compress(is_new)
        for name in ("id", "content", "time", "partition", "offset"):
            getattr(self, name)[new] = given[name]
        self.outlet[new] = outlet = self.outlets.number(rows.outlets.tolist()).take(given["outlet"])
        self.source[new] = self.outlets.source_hash.take(outlet)
        self.place[new] = places[is_new]

        # The same link and body under a new id is the article that we know.
        linked = new[given["content"] != 0]
        firsts = self._contents.claim(linked)
        self.id[linked] = self.id.take(firsts)
        self.content[linked[firsts != linked]] = 0
        self.rank[new] = given["time"] << 20 | (self.id.take(new) >> 44).view(np.int64)
        return numbers, new

    def remove(self, rows: Array) -> None:
        self._keys.remove(rows)
        self._contents.remove(rows[self.content.take(rows) != 0])
        self.release(rows)
