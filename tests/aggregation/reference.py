"""The rules of aggregation, plainly and slowly."""

from collections import Counter, namedtuple
from math import sqrt

from xxhash import xxh3_64_intdigest

from tests.aggregation.news import mentions_in

Row = namedtuple("Row", "entity name article sentence polarity subjectivity time source language")
SPANS = {"1h": 3600, "24h": 86_400, "7d": 604_800}
TICK = 300


class Reference:
    def __init__(self, settings, now):
        self.settings, self.now = settings, now
        self.rows, self.links = [], {}

    def edge(self, span):
        return self.now // TICK * TICK - span

    def advance(self, now):
        self.now = now
        self.rows = [row for row in self.rows if row.time >= self.edge(SPANS["7d"])]
        self.links = {
            link: first for link, first in self.links.items() if first.time >= self.edge(SPANS["7d"])
        }

    def add(self, item):
        if item.time < self.edge(SPANS["7d"]):
            return
        article = self.links.setdefault((item.url, item.body), item).id if item.url and item.body else item.id
        named_before = {row.entity for row in self.rows if row.article == article}
        for number, text in enumerate((item.title, *item.body)):
            seen = Counter()
            for name, polarity in mentions_in(text):
                entity = name.lower()
                seen[entity] += 1
                sentence, subjectivity = (text.lower(), seen[entity]), 0.75 if "?" in text else 0.25
                known = any(
                    (r.entity, r.article, r.sentence) == (entity, article, sentence) for r in self.rows
                )
                if not known and not (number == 0 and entity in named_before):
                    where = item.time, item.source, item.language
                    self.rows.append(Row(entity, name, article, sentence, polarity, subjectivity, *where))

    def records(self):
        return {entity: self.record(entity) for entity in {row.entity for row in self.rows}}

    def record(self, entity):
        rows = [row for row in self.rows if row.entity == entity]
        rows.sort(key=lambda row: (row.time, xxh3_64_intdigest(row.article.encode())))
        originals = {row.sentence: row for row in reversed(rows)}.values()
        windows = {
            name: self.window(*([r for r in some if r.time >= self.edge(span)] for some in (rows, originals)))
            for name, span in SPANS.items()
        }
        name = max((row.time // TICK, row.name) for row in rows)[1]
        return {"schema": 1, "entity": entity, "name": name, "type": "organization", "windows": windows}

    def window(self, rows, counted):
        totals = counts(counted)
        score = totals["positive"] - totals["negative"]
        low, high = wilson(totals["positive"], totals["positive"] + totals["negative"])
        leans = abs(score) >= self.settings.threshold
        polarity = "neutral" if not leans else "positive" if score > 0 else "negative"
        if self.settings.profile == "news":
            if len({row.article for row in counted if row.polarity or not leans}) < 2:
                polarity = "insufficient"
            elif low <= 0.5 <= high:
                polarity = "neutral"
        return {
            **totals,
            "score": score,
            "polarity": polarity,
            "interval": [round(low, 3), round(high, 3)],
            "subjectivity": round(1000 * sum(r.subjectivity for r in counted) / max(len(counted), 1)) / 1000,
            "articles": len({row.article for row in rows}),
            "copies": len(rows) - len(counted),
            "sources": len({row.source for row in rows} - {None}),
            "languages": {
                language: counts([row for row in counted if row.language == language])
                for language in {row.language for row in counted}
            },
        }


def counts(rows):
    polarities = Counter(row.polarity for row in rows)
    return {"positive": polarities[1], "negative": polarities[-1], "neutral": polarities[0]}


def wilson(hits, n, z=1.959964):
    if not n:
        return 0, 1
    p = hits / n
    margin = z * sqrt(p * (1 - p) / n + z * z / (4 * n * n))
    return tuple((p + z * z / (2 * n) + sign * margin) / (1 + z * z / n) for sign in (-1, 1))
