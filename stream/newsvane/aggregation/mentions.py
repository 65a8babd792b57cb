"""The mentions in the windows, and the rules that count each of them once.

Distinct things are counted by giving one mention of each a role, which an index remembers:

- Of the mentions of an entity in one sentence, the earliest counts and the others are copies.
- Of its mentions in one article, or by one source, the latest stands for that article or source, because
  a window that holds any of them holds the latest.

So the counters depend only on which mentions are held, and not on how they arrived.
"""

from collections.abc import Callable, Iterator

import numpy as np

from newsvane.aggregation.articles import Articles
from newsvane.aggregation.columns import Table, column
from newsvane.aggregation.entities import Entities, Total
from newsvane.aggregation.index import Index
from newsvane.aggregation.rows import SPREAD, Array
from newsvane.aggregation.windows import POINTS

# Roles. A mention that has been a copy stays in the index of copies until it is removed.
COPY, WAS_COPY, FOR_ARTICLE, FOR_SOURCE = map(np.uint8, (1, 2, 4, 8))
SCAN_ROWS = 1 << 18
_STEP_ROWS = 1 << 13
_FILTER_BITS = 22


class Mentions(Table):
    def __init__(self, entities: Entities, articles: Articles) -> None:
        super().__init__()
        self.entity = column(np.uint32)
        self.article = column(np.int32)
        self.sentence = column(np.uint64)  # hash of the entity and the fingerprint
        self.subjectivity = column(np.uint16)
        self.number = column(np.uint16)
        self.polarity = column(np.int8)
        self.roles = column(np.uint8)
        self._entities, self._articles = entities, articles
        self._originals = Index(lambda rows: self.sentence.take(rows))
        self._copies = Index(lambda rows: self.sentence.take(rows) * SPREAD + self._of(articles.id, rows))
        self._by_article = Index(lambda rows: self._of(articles.id, rows) + self.entity.take(rows))
        self._by_source = Index(lambda rows: self._of(articles.source, rows) + self.entity.take(rows))

    def insert(self, given: Array, entity: Array, article: Array) -> tuple[Array, int]:
        """Count the mentions that are new. Return their indexes in `given`, and how many are copies."""
        articles = self._articles
        rows = self.allocate(len(given))
        self.entity[rows], self.article[rows] = entity, article
        self.sentence[rows] = given["fingerprint"] + entity.view(np.uint64) * SPREAD
        for name in ("subjectivity", "number", "polarity"):
            getattr(self, name)[rows] = given[name]

        # Only one mention of an entity in an article needs to visit the indexes of articles and sources.
        pair = entity << 32 | article
        lead = _firsts(pair)
        leads = (lead == np.arange(len(rows))).nonzero()[0]
        for_article = np.empty_like(rows)
        for_article[leads] = self._by_article.claim(rows.take(leads))
        for_article = for_article.take(lead)

        # A headline counts only in the first version of an article that names the entity.
        is_edit = (self.roles.take(for_article) != 0) | (self.article.take(for_article) != article)
        offered = (~(given["in_title"] & is_edit)).nonzero()[0]
        candidates = rows.take(offered)
        originals = self._originals.claim(candidates)
        is_new = originals == candidates
        repeats = (~is_new).nonzero()[0]
        repeats = repeats[self._of(articles.id, originals[repeats]) != articles.id[article[offered[repeats]]]]
        repeats = repeats[self._copies.claim(candidates[repeats]) == candidates[repeats]]
        is_new[repeats] = True
        copies = candidates[repeats]
        self.roles[copies] = COPY | WAS_COPY

        kept = offered[is_new]
        if len(kept) < len(rows):
            self.release(np.delete(rows, kept))
            rows, for_article = rows.take(kept), for_article.take(kept)
            leads = (_firsts(pair.take(kept)) == np.arange(len(rows))).nonzero()[0]
        self._tally(rows, 1, articles.place)
        self._promote(copies, originals[repeats])
        rows = rows.take(leads)
        self._elect(self._by_article, FOR_ARTICLE, Total.ARTICLES, rows, for_article.take(leads))
        sourced = rows[self._of(articles.source, rows) != 0]
        self._elect(self._by_source, FOR_SOURCE, Total.SOURCES, sourced, self._by_source.claim(sourced))
        return kept, len(copies)

    def move(self, moved: Array, places: Array) -> Iterator[None]:
        """In short steps, recount the mentions of the `moved` articles at their new places."""
        articles = self._articles
        orphaned = np.zeros(1 << _FILTER_BITS, bool)  # by the top bits of a sentence: its original is gone
        for rows in self._steps(lambda block: moved.take(self.article[block])):
            if len(rows):
                self._tally_all(rows, -1, articles.place)
                expired = places[self.article.take(rows), 0] == places.shape[1] - 1
                self._tally_all(rows[~expired], 1, places)
                orphaned[self.sentence.take(rows[expired]) >> (64 - _FILTER_BITS)] = True
                self._remove(rows[expired])
            yield
        articles.place = places
        if not orphaned.any():
            return
        for copies in self._steps(lambda block: self.roles[block] & COPY != 0):
            copies = copies[orphaned[self.sentence.take(copies) >> (64 - _FILTER_BITS)]]
            copies = copies[self.roles.take(copies) & COPY != 0]
            originals = self._originals.claim(copies)
            self._switch(copies[originals == copies])
            self._promote(copies, originals)
            yield

    def forget(self) -> Iterator[None]:
        """In short steps, remove the mentions of the entities that are leaving."""
        for rows in self._steps(lambda block: self._entities.leaving.take(self.entity[block])):
            self._remove(rows)
            yield

    def _steps(self, select: Callable[[slice], Array]) -> Iterator[Array]:
        for block in self.blocks(SCAN_ROWS):
            rows = select(block).nonzero()[0] + block.start
            yield from np.array_split(rows, len(rows) // _STEP_ROWS + 1)

    def _of(self, article_column: Array, rows: Array) -> Array:
        return article_column.take(self.article.take(rows), axis=0)

    def _promote(self, copies: Array, originals: Array) -> None:
        """Let copies that are earlier than their originals count in their place."""
        earlier = copies[self._of(self._articles.rank, copies) < self._of(self._articles.rank, originals)]
        if len(earlier):
            latest_first = self._of(self._articles.rank, earlier).argsort()[::-1]
            promoted, demoted = self._originals.replace(earlier[latest_first])
            self._switch(np.concatenate((promoted, demoted)))
            self._copies.claim(demoted[self.roles.take(demoted) & WAS_COPY == 0])
            self.roles[demoted] |= WAS_COPY

    def _switch(self, rows: Array) -> None:
        """Turn copies into originals and originals into copies."""
        self._tally(rows, -1, self._articles.place)
        self.roles[rows] ^= COPY
        self._tally(rows, 1, self._articles.place)

    def _elect(self, index: Index, role: np.uint8, total: Total, rows: Array, holders: Array) -> None:
        """Give a role to the new rows that were first to claim it, then to any that are later."""
        self._set_role(role, total, rows[holders == rows], 1)
        times = self._of(self._articles.time, rows)
        later = (times > self._of(self._articles.time, holders)).nonzero()[0]
        if len(later):
            elected, former = index.replace(rows.take(later.take(times.take(later).argsort())))
            self._set_role(role, total, elected, 1)
            self._set_role(role, total, former, -1)

    def _set_role(self, role: np.uint8, total: Total, rows: Array, sign: int) -> None:
        self.roles[rows] ^= role
        self._tally_role(total, rows, sign, self._articles.place)

    def _remove(self, rows: Array) -> None:
        roles = self.roles.take(rows)
        self._originals.remove(rows[roles & COPY == 0])
        self._copies.remove(rows[roles & WAS_COPY != 0])
        self._by_article.remove(rows[roles & FOR_ARTICLE != 0])
        self._by_source.remove(rows[roles & FOR_SOURCE != 0])
        self.release(rows)

    def _tally_all(self, rows: Array, sign: int, places: Array) -> None:
        self._tally(rows, sign, places)
        roles = self.roles.take(rows)
        self._tally_role(Total.ARTICLES, rows[roles & FOR_ARTICLE != 0], sign, places)
        self._tally_role(Total.SOURCES, rows[roles & FOR_SOURCE != 0], sign, places)

    def _tally_role(self, total: Total, rows: Array, sign: int, places: Array) -> None:
        totals = self._entities.totals
        ring = self._of(places, rows)[:, 0]
        cells = (self.entity.take(rows).astype(np.intp) * totals.shape[1] + ring) * len(Total) + total
        np.add.at(totals.reshape(-1), cells, sign)

    def _tally(self, rows: Array, sign: int, places: Array) -> None:
        """Add the mentions to their entities' counters, or take them away."""
        entities, articles = self._entities, self._articles
        windows = entities.totals.shape[1]
        entity, article = self.entity.take(rows).astype(np.intp), self.article.take(rows).astype(np.intp)
        place = places.take(article, axis=0)
        ring, polarity = place[:, 0], self.polarity.take(rows) + 1
        counts = self.roles.take(rows) & COPY == 0
        weight = counts * np.int32(sign)
        entities.changed[entity] = True

        totals, cells = entities.totals.reshape(-1), (entity * windows + ring) * len(Total)
        np.add.at(totals, cells + np.where(counts, polarity, Total.COPIES), sign)
        np.add.at(
            totals, cells + Total.SUBJECTIVITY, (self.subjectivity.take(rows) * weight).astype(np.int64)
        )
        cells += np.where(polarity == 1, Total.NEUTRAL_SUM, Total.POLAR_SUM)
        ids = articles.id.take(article).view(np.int64)
        weighted_ids = ids * weight
        np.add.at(totals, cells, weighted_ids)
        np.add.at(totals, cells + 1, weighted_ids * ids)

        language = articles.outlets.language.take(articles.outlet.take(article))
        cells = ((entity * entities.by_language.shape[1] + language) * windows + ring) * 3 + polarity
        np.add.at(entities.by_language.reshape(-1), cells, weight)

        cells = entity * (windows * POINTS * 3) + polarity
        for window in range(ring.min(initial=windows), windows):
            point = place[:, 1 + window]
            offsets = (np.maximum(point, 0) + np.intp(window * POINTS)) * 3
            np.add.at(entities.trend.reshape(-1), cells + offsets, weight * (point >= 0))


def _firsts(keys: Array) -> Array:
    """For each key, the index of the first equal one or, where a quick look misses that, its own."""
    bits = len(keys).bit_length() + 2
    places = np.arange(len(keys))
    slots = (keys.view(np.uint64) * SPREAD >> (64 - bits)).view(np.intp)
    table = np.empty(1 << bits, np.int32)
    table.put(slots[::-1], places[::-1])
    firsts = table.take(slots).astype(np.intp)
    return np.where(keys.take(firsts) == keys, firsts, places)
