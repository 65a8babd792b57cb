"""Questions about a store: rankings, one entity's trend and splits, and the mentions behind a number."""

from collections.abc import Collection
from datetime import datetime
from typing import Literal

import numpy as np
from msgspec import Struct

from newsvane.aggregation.entities import TYPES, Total, searchable
from newsvane.aggregation.evidence import mentions_of, pointers
from newsvane.aggregation.gate import VERDICTS
from newsvane.aggregation.mentions import COPY
from newsvane.aggregation.records import Alert, Counts, EntityRecord, Pointer, moment
from newsvane.aggregation.rows import Array, partition_of
from newsvane.aggregation.store import Store
from newsvane.aggregation.summaries import entity_records
from newsvane.aggregation.windows import POINTS
from newsvane.errors import NewsvaneError
from newsvane.records import EntityType, Polarity

Order = Literal["mentions", "positive", "negative"]
_SPLIT_PARTS = 50


class Point(Counts):
    """A twelfth of a window, from `start`."""

    start: datetime


class Ranked(Struct):
    """`weight` is what the ranking is by: mentions, or the size of a positive or negative score."""

    record: EntityRecord
    trend: list[Point]
    weight: int


class Ranking(Struct):
    """`total` is the number of entities that match."""

    total: int
    entities: list[Ranked]


class Part(Counts):
    """The mentions of one language, source or source country. `key` is null where it is not known."""

    key: str | None
    copies: int


class Detail(Struct):
    """An entity in one window. Each split has its 50 largest parts."""

    record: EntityRecord
    window: str
    trend: list[Point]
    languages: list[Part]
    sources: list[Part]
    countries: list[Part]


class Queries:
    """Only the entities of the `served` partitions are visible. A window of None is the longest."""

    def __init__(self, store: Store, served: Collection[int], partitions: int) -> None:
        self._store, self._state = store, store.state
        self._served = np.isin(np.arange(partitions), list(served))

    def ranking(
        self,
        window: str | None = None,
        order: Order = "mentions",
        search: str = "",
        type: EntityType | None = None,
        limit: int = 50,
    ) -> Ranking:
        entities, index = self._state.entities, self._window(window)
        negative, neutral, positive, copies = np.einsum(
            "ert->te", entities.totals[: entities.end, : index + 1, : Total.COPIES + 1]
        )
        mentions, score = negative + neutral + positive, positive - negative
        weight = {"mentions": mentions, "positive": score, "negative": -score}[order]
        matches = (mentions + copies if order == "mentions" else weight) > 0
        matches &= self._served.take(entities.shard[: entities.end] % len(self._served))
        if type:
            matches &= entities.type[: entities.end] == TYPES.index(type)
        numbers = matches.nonzero()[0]
        if search := searchable(search).strip():
            numbers = numbers[[search in text for text in entities.search_text[numbers].tolist()]]
        top = numbers[_largest(weight[numbers], limit, entities.shard[numbers])]
        records = entity_records(self._state, top, self._store.settings)
        return Ranking(
            len(numbers), list(map(Ranked, records, self._trends(top, index), weight[top].tolist()))
        )

    def entity(self, entity_id: str, window: str | None = None) -> Detail | None:
        state, index = self._state, self._window(window)
        if (number := self._number(entity_id)) is None:
            return None
        mentions, articles, outlets = state.mentions, state.articles, state.articles.outlets
        rings = len(state.windows) + 1
        counts = np.zeros(outlets.end * rings * 4, np.intp)
        for rows in mentions_of(state, number):
            article = mentions.article.take(rows).astype(np.intp)
            kind = (mentions.polarity.take(rows) + 1) | (mentions.roles.take(rows) & COPY) * 3
            cells = articles.outlet.take(article) * rings + articles.place.take(article, axis=0)[:, 0]
            np.add.at(counts, cells * 4 + kind, 1)
        counts = counts.reshape(-1, rings, 4)[:, : index + 1].sum(axis=1)
        used = counts.any(axis=1).nonzero()[0]
        languages = np.array(state.entities.languages, object)[outlets.language[used]]
        numbers = np.array([number])
        return Detail(
            next(entity_records(state, numbers, self._store.settings)),
            state.windows.names[index],
            self._trends(numbers, index)[0],
            *(
                _split(keys, counts[used])
                for keys in (languages, outlets.source[used], outlets.country[used])
            ),
        )

    def mentions(
        self,
        entity_id: str,
        window: str | None = None,
        *,
        polarity: Polarity | None = None,
        language: str | None = None,
        source: str | None = None,
        country: str | None = None,
        copies: bool = False,
        offset: int = 0,
        limit: int = 20,
    ) -> tuple[int, list[Pointer]] | None:
        """How many mentions match, and a page of them, newest first: those that count, or else the copies."""
        state, index = self._state, self._window(window)
        if (number := self._number(entity_id)) is None:
            return None
        mentions, articles, outlets = state.mentions, state.articles, state.articles.outlets
        wanted = np.ones(len(outlets.label), bool)
        if language:
            wanted &= np.array(state.entities.languages, object)[outlets.language] == language
        for names, name in ((outlets.source, source), (outlets.country, country)):
            if name:
                wanted &= names == name
        parts = []
        for rows in mentions_of(state, number):
            matches = (mentions.roles.take(rows) & COPY != 0) == copies
            if polarity:
                matches &= mentions.polarity.take(rows) == VERDICTS.tolist().index(polarity) - 1
            rows = rows.compress(matches)
            article = mentions.article.take(rows).astype(np.intp)
            matches = articles.place.take(article, axis=0)[:, 0] <= index
            parts.append(rows.compress(matches & wanted.take(articles.outlet.take(article))))
        rows = np.concatenate(parts)
        newest = _largest(
            articles.rank.take(mentions.article.take(rows)), offset + limit, mentions.number.take(rows)
        )
        return len(rows), pointers(state, rows[newest[offset:]])

    def alerts(self) -> list[Alert]:
        """The latest alert of each entity that had one."""
        return [alert for alert in self._store.watch.latest.values() if self.serves(alert.entity)]

    def serves(self, entity_id: str) -> bool:
        return bool(self._served[partition_of(entity_id, len(self._served))])

    def _number(self, entity_id: str) -> int | None:
        return self._state.entities.numbers.get(entity_id) if self.serves(entity_id) else None

    def _window(self, name: str | None) -> int:
        names = self._state.windows.names
        if name and name not in names:
            raise NewsvaneError(f"there is no window {name!r}; there are {', '.join(names)}")
        return names.index(name or names[-1])

    def _trends(self, numbers: Array, window: int) -> list[list[Point]]:
        steps = self._state.windows.points(window, self._state.clock)
        starts = [moment(start) for start in steps * self._state.windows.steps[window]]
        trends = self._state.entities.trend[numbers, window][:, steps % POINTS].tolist()
        return [
            [Point(up, down, flat, start) for (down, flat, up), start in zip(trend, starts, strict=True)]
            for trend in trends
        ]


def _largest(values: Array, count: int, ties: Array) -> Array:
    """The indexes of the largest values, in order. Among equals, the lesser of `ties` is first."""
    least = np.partition(values, -count)[-count] if len(values) > count else values.min(initial=0)
    contenders = (values >= least).nonzero()[0]
    largest: Array = contenders[np.lexsort((ties[contenders], -values[contenders]))[:count]]
    return largest


def _split(keys: Array, counts: Array) -> list[Part]:
    """Sum the rows of `counts`, whose columns are the first four of `Total`, by key."""
    numbers: dict[str | None, int] = {}
    group = np.array([numbers.setdefault(key, len(numbers)) for key in keys.tolist()], np.intp)
    sums = np.zeros((len(numbers), 4), np.intp)
    np.add.at(sums, group, counts)
    names, largest = list(numbers), np.argsort(-sums.sum(axis=1), kind="stable")[:_SPLIT_PARTS]
    return [
        Part(positive, negative, neutral, names[number], copies)
        for number, (negative, neutral, positive, copies) in zip(largest, sums[largest].tolist(), strict=True)
    ]
