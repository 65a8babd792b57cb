"""The entities of a store: their names and their counters."""

from enum import IntEnum
from itertools import repeat
from unicodedata import combining, normalize

import msgspec
import numpy as np

from newsvane.aggregation.columns import Table, column, enlarged
from newsvane.aggregation.records import SCHEMA
from newsvane.aggregation.rows import Array, Rows
from newsvane.aggregation.windows import POINTS
from newsvane.records import EntityType

TYPES: tuple[EntityType, ...] = ("person", "organization", "country", "concept")
NEVER = np.iinfo(np.int64).min
_LABEL = msgspec.json.Decoder(tuple[str, str, EntityType])


class Total(IntEnum):
    """What is summed per entity. The first three are at a mention's polarity plus one."""

    NEGATIVE = 0
    NEUTRAL = 1
    POSITIVE = 2
    COPIES = 3
    SUBJECTIVITY = 4
    ARTICLES = 5
    SOURCES = 6
    # Sums of the hashes of the mentions' articles and of their squares: see `gate.several_articles`.
    NEUTRAL_SUM = 7
    NEUTRAL_SQUARES = 8
    POLAR_SUM = 9
    POLAR_SQUARES = 10


class Entities(Table):
    """A mention is counted in one ring only, that of the shortest window that holds it.

    A window's totals are the sum of the rings up to its own.
    """

    def __init__(self, windows: int) -> None:
        super().__init__()
        self.id = column(object)
        self.name = column(object)
        self.label = column(object)
        self.opening = column(object)  # how its record begins
        self.search_text = column(object)
        self.type = column(np.int8)  # index into TYPES
        self.shard = column(np.uint32)
        self.leaving = column(bool)  # given up, but its mentions have yet to be removed
        self.changed = column(bool)
        self.named = column(np.int64)  # the latest tick in which the entity had its present name
        self.since = column(np.int64)  # time of its first mention
        self.fresh = column(bool)  # has new mentions that alerts have not looked at
        self.leaning = column(np.int8)  # its last positive or negative polarity, as alerts saw it
        self.totals = column(np.int64, windows, len(Total))
        self.trend = column(np.int32, windows, POINTS, 3)
        self.by_language = column(np.int32, 1, windows, 3)
        self.languages: list[str] = []
        self.numbers: dict[str, int] = {}
        self._by_label: dict[bytes, int] = {}

    def number(self, rows: Rows) -> tuple[Array, Array]:
        """Number the batch's entities, adding new ones. Also tell which came under an unfamiliar name."""
        labels = rows.entities.tolist()
        numbers = np.fromiter(map(self._by_label.get, labels, repeat(0)), np.intp, len(labels))
        unfamiliar = (numbers == 0).nonzero()[0]
        if len(unfamiliar):
            ids = [_LABEL.decode(labels[index])[0] for index in unfamiliar.tolist()]
            new = {
                id_: at for id_, at in zip(ids, unfamiliar.tolist(), strict=True) if id_ not in self.numbers
            }
            added = self.allocate(len(new))
            self.numbers.update(zip(new, added.tolist(), strict=True))
            self.id[added] = np.array(list(new), object)
            self.shard[added] = rows.shards[list(new.values())]
            self.changed[added] = True
            self.named[added], self.since[added] = NEVER, ~NEVER
            numbers[unfamiliar] = [self.numbers[id_] for id_ in ids]
        return numbers, unfamiliar

    def rename(self, numbers: Array, unfamiliar: Array, labels: Array, ticks: Array) -> None:
        """The name of the latest tick wins, then the one that sorts last: order of arrival plays no part."""
        familiar_ticks = ticks.copy()
        familiar_ticks[unfamiliar] = NEVER
        np.maximum.at(self.named, numbers, familiar_ticks)
        offers = numbers[unfamiliar].tolist(), labels[unfamiliar].tolist(), ticks[unfamiliar].tolist()
        for number, label, tick in zip(*offers, strict=True):
            present = self.label[number]
            if not present or (tick != NEVER and (tick, label) > (self.named[number], present)):
                id_, name, type_ = _LABEL.decode(label)
                self._by_label.pop(present, None)
                self._by_label[label] = number
                self.label[number], self.named[number] = label, tick
                self.name[number], self.type[number] = name, TYPES.index(type_)
                opening = {"schema": SCHEMA, "entity": id_, "name": name, "type": type_}
                self.opening[number] = msgspec.json.encode(opening)[:-1]
                self.search_text[number] = searchable(f"{name}\n{id_}")

    def language_number(self, language: str) -> int:
        if language not in self.languages:
            self.languages.append(language)
            if len(self.languages) > self.by_language.shape[1]:
                used = enlarged(self.by_language[: self.end], 2 * self.by_language.shape[1], axis=1)
                self.by_language = enlarged(used, len(self.id))
        return self.languages.index(language)

    def detach(self, numbers: Array) -> None:
        """Make entities unknown. One that comes back gets a new number."""
        for id_, label in zip(self.id[numbers], self.label[numbers], strict=True):
            del self.numbers[id_], self._by_label[label]
        self.totals[numbers] = self.changed[numbers] = self.fresh[numbers] = 0

    def has_mentions(self, numbers: Array) -> Array:
        return np.asarray(self.totals[numbers, :, Total.ARTICLES].any(axis=1))

    def window_totals(self, numbers: Array) -> Array:
        """Shape (Total, entities, windows)."""
        return np.moveaxis(cumulative(self.totals.take(numbers, axis=0)), 2, 0)


def searchable(text: str) -> str:
    """Without case and accents, which people leave out when they type a name."""
    if text.isascii():
        return text.lower()
    return "".join(letter for letter in normalize("NFKD", text.upper().casefold()) if not combining(letter))


def cumulative(rings: Array) -> Array:
    """Turn rings, on the second axis, into windows, in place. `cumsum` is slow on so short an axis."""
    for ring in range(1, rings.shape[1]):
        rings[:, ring] += rings[:, ring - 1]
    return rings
