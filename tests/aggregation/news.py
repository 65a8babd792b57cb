"""Articles whose mentions are given, so that aggregation can be tested apart from analysis."""

import json
from datetime import UTC, datetime
from itertools import count
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from newsvane.aggregation.rows import Rows
from newsvane.analysis.results import Analysis
from newsvane.records import Article, Entity

NOW = 1_800_000_000
MINUTE, HOUR, DAY = 60, 3600, 86_400
_offsets = count()


class Item(NamedTuple):
    """A sentence is words; `Norvia+`, `Norvia-` and `Norvia=` are mentions. `?` makes it subjective."""

    id: str
    time: float | None
    body: tuple[str, ...] = ()
    title: str = ""
    source: str | None = "wire.example"
    language: str = "en"
    url: str | None = None
    country: str | None = None


def mentions_in(sentence):
    return [(word[:-1], "-=+".index(word[-1]) - 1) for word in sentence.split() if word[-1] in "-=+"]


def rows_of(*items, arrival=NOW):
    return Rows.concatenate([_rows(item, arrival) for item in items])


def _rows(item, arrival):
    published = None if item.time is None else datetime.fromtimestamp(item.time, UTC)
    text = "\n".join(item.body)
    article = Article(item.id, item.title, text, None, published, item.url, item.source, item.country)
    sentences = (item.title, *item.body)
    fingerprints = [xxh3_64_intdigest(sentence.lower().encode()) for sentence in sentences]
    subjectivities = [0.75 if "?" in sentence else 0.25 for sentence in sentences]
    found = [
        (name, polarity, number, sentence)
        for number, sentence in enumerate(sentences)
        for name, polarity in mentions_in(sentence)
    ]
    names = list(dict.fromkeys(name for name, *_ in found))
    analysis = Analysis(
        item.language,
        [article],
        [Entity(name.lower(), name, "organization") for name in names],
        list,
        article=np.zeros(len(found), np.intp),
        entity=np.array([names.index(name) for name, *_ in found], np.intp),
        polarity=np.array([polarity for _, polarity, *_ in found], np.int8),
        in_title=np.array([number == 0 for *_, number, _ in found], bool),
        sentence=np.array([number for *_, number, _ in found], np.intp),
        fingerprint=np.array([fingerprints[number] for *_, number, _ in found], np.uint64),
        subjectivity=np.array([subjectivities[number] for *_, number, _ in found]),
    )
    rows = Rows.from_analysis(analysis, [arrival], [(0, next(_offsets))])
    return rows.take(np.arange(len(rows)))


def advance(store, now):
    while not store.advance(now):
        pass


def publish(store, topic):
    """Apply the store's changes to a dictionary, as a compacted topic would."""
    for entity, value in store.changed():
        if value is None:
            topic.pop(entity, None)
        else:
            topic[entity] = json.loads(value)
            del topic[entity]["as_of"]
    return topic
