"""A store's tables at one moment, and the two things that change them: new rows and passing time."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from newsvane.aggregation.articles import Articles, Outlets
from newsvane.aggregation.entities import NEVER, Entities
from newsvane.aggregation.mentions import Mentions
from newsvane.aggregation.rows import Array, Rows
from newsvane.aggregation.windows import Windows

_STEP_ARTICLES = 1 << 15
_STEP_ENTITIES = 1 << 12


class Inserted(NamedTuple):
    rows: Rows  # those that were new
    copies: int
    entity: Array  # per new row, its number in the table
    article: Array


class State:
    def __init__(self, windows: Windows, now: float) -> None:
        self.windows = windows
        self.now = now  # seconds
        self.clock = windows.floor(now)  # the tick for which the counters are right
        self.entities = Entities(len(windows))
        self.articles = Articles(len(windows), Outlets(self.entities.language_number))
        self.mentions = Mentions(self.entities, self.articles)

    def insert(self, rows: Rows) -> Inserted:
        in_time = rows.articles["time"] >= self.windows.horizon(self.clock)
        if not in_time.all():
            rows = rows.take(in_time.take(rows.mentions["article"]).nonzero()[0])
        if not len(rows):
            return Inserted(rows, 0, np.arange(0), np.arange(0))
        given_article, given_entity = (rows.mentions[name].astype(np.intp) for name in ("article", "entity"))
        entities, unfamiliar = self.entities.number(rows)
        articles, added = self.articles.number(rows, self.windows.place(rows.articles["time"], self.clock))
        entity, article = entities.take(given_entity), articles.take(given_article)
        kept, copies = self.mentions.insert(rows.mentions, entity, article)
        entity, article = entity.take(kept), article.take(kept)

        times = self.articles.time.take(article)
        np.minimum.at(self.entities.since, entity, times)
        ticks = np.full(len(entities), NEVER)
        np.maximum.at(ticks, given_entity.take(kept), times // self.windows.tick)
        self.entities.rename(entities, unfamiliar, rows.entities, ticks)

        # The ledger gets the ids under which the articles are counted.
        resolved = rows.articles.copy()
        resolved["id"] = self.articles.id.take(articles)
        new = Rows(rows.mentions, resolved, rows.shards, rows.entities, rows.outlets)
        if len(kept) < len(rows):
            idle = added[~np.isin(added, article)]
            self.articles.remove(idle[self.articles.content.take(idle) == 0])
            new = new.take(kept)
        return Inserted(new, copies, entity, article)

    def mark_changed(self, rows: Rows) -> None:
        """Have the entities published even if all their rows are late: they may be owed a tombstone."""
        numbers, unfamiliar = self.entities.number(rows)
        self.entities.rename(numbers, unfamiliar, rows.entities, np.full(len(numbers), NEVER))
        self.entities.changed[numbers] = True

    def move(self, clock: int) -> Iterator[None]:
        """Move the edges of the windows, in short steps. Nothing may be inserted in between."""
        articles = self.articles
        places = np.zeros(articles.place.shape, np.int8)
        moved = np.zeros(articles.end, bool)
        for block in articles.blocks(_STEP_ARTICLES):
            places[block] = self.windows.place(articles.time[block], clock)
            moved[block] = (places[block] != articles.place[block]).any(axis=1) & (articles.key[block] != 0)
            yield
        if moved.any():
            yield from self.mentions.move(moved, places)
        self.clock = clock
        expired = np.flatnonzero(moved & (places[: articles.end, 0] == len(self.windows)))
        for start in range(0, len(expired), _STEP_ARTICLES):
            articles.remove(expired[start : start + _STEP_ARTICLES])
            yield
        if len(expired):
            articles.outlets.keep_only(articles.outlet[: articles.end])

    def forget(self) -> Iterator[None]:
        """Remove the entities that are leaving, in short steps. Rows may be inserted in between."""
        yield from self.mentions.forget()
        numbers = np.flatnonzero(self.entities.leaving)
        for start in range(0, len(numbers), _STEP_ENTITIES):
            self.entities.release(numbers[start : start + _STEP_ENTITIES])
            yield
