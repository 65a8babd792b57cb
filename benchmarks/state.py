"""The store at full size, without Kafka: insertion, memory, queries, moving edges and restoring.

    python -m benchmarks.state [--articles 2000000] [--entities 200000]

The mentions are synthetic. An article has 18 on average, of about 8 entities drawn from a Zipf distribution;
one entity is in every second article, a tenth of the articles are wire copies, and there are 16 languages
and 2,000 sources. They are spread over the week, and arrive in order.
"""

import argparse
import json
import resource
import time
from collections import defaultdict
from contextlib import contextmanager
from statistics import median
from tempfile import TemporaryFile

import numpy as np

from newsvane.aggregation.queries import Queries
from newsvane.aggregation.rows import ARTICLE, MENTION, Rows
from newsvane.aggregation.store import Store
from newsvane.settings import Settings

NOW = 1_800_000_000
WEEK_S = 7 * 86_400
BATCH = 1_000
BATCHES_PER_PUBLICATION = 5  # about one second of a backlog
PARTITIONS = 8


class News:
    def __init__(self, entities):
        self.random = np.random.default_rng(1)
        self.popularity = np.cumsum(1 / np.arange(10, entities + 9))
        self.shards = self.random.integers(0, 1 << 32, entities, np.uint32)
        self.entities = np.array(
            [f'["e{n}","Entity {n}","person"]'.encode() for n in range(entities)], object
        )
        outlets = (f'["l{n % 16}","source{n}.example","C{n % 50}"]'.encode() for n in range(2000))
        self.outlets = np.array(list(outlets), object)
        self.offset = 0

    def batch(self, start_s, end_s):
        random = self.random
        articles = np.zeros(BATCH, ARTICLE)
        articles["id"], articles["content"] = random.integers(1, 1 << 63, (2, BATCH))
        articles["time"] = np.linspace(start_s, end_s, BATCH) * 1000
        articles["offset"] = self.offset + np.arange(BATCH)
        articles["outlet"] = random.integers(0, 125, BATCH) * 16 + random.integers(16)  # one language
        self.offset += BATCH
        cast = 1 + self.popularity.searchsorted(random.random((BATCH, 10)) * self.popularity[-1])
        cast[::2, 0] = 0
        mentions = np.zeros((BATCH, 18), MENTION)
        mentions["entity"] = np.take_along_axis(cast, random.integers(0, 10, (BATCH, 18)), axis=1)
        mentions["entity"][:, 0], mentions["in_title"][:, 0] = cast[:, 0], True
        mentions["fingerprint"] = random.integers(0, 1 << 63, (BATCH, 18))
        mentions["polarity"] = random.choice([-1, 0, 1], (BATCH, 18), p=[0.2, 0.65, 0.15])
        mentions["subjectivity"] = random.integers(0, 10_000, (BATCH, 18))
        mentions[random.integers(0, BATCH, BATCH // 10)] = mentions[random.integers(0, BATCH, BATCH // 10)]
        mentions["article"] = np.arange(BATCH)[:, None]
        rows = Rows(mentions.ravel(), articles, self.shards, self.entities, self.outlets)
        return rows.take(np.arange(len(rows)))


@contextmanager
def timed(samples):
    start = time.thread_time()
    yield
    samples.append(time.thread_time() - start)


def advance(store, now, steps):
    done = False
    while not done:
        with timed(steps):
            done = store.advance(now)


def feed(store, news, batches, start_s, end_s, ledger=None, rolling=False):
    """CPU seconds of each call, by stage."""
    cpu = defaultdict(list)
    edges = np.linspace(start_s, end_s, batches + 1)
    for number in range(batches):
        rows = news.batch(*edges[number : number + 2])
        with timed(cpu["split, pack and unpack"]):
            values = [value for _, part in rows.split(PARTITIONS) for value in part.pack()]
            rows = Rows.concatenate([Rows.unpack(value) for value in values])
        if rolling:
            advance(store, edges[number + 1], cpu["move edges"])
        with timed(cpu["insert"]):
            new = store.add(rows).rows
        with timed(cpu["ledger"]):
            records = [value for _, part in new.split(PARTITIONS) for _, value in part.ledger()]
        for value in records if ledger else ():
            ledger.write(len(value).to_bytes(4) + value)
        if number % BATCHES_PER_PUBLICATION == BATCHES_PER_PUBLICATION - 1:
            with timed(cpu["entity records"]):
                store.changed()
            with timed(cpu["alerts"]):
                store.alerts()
    return cpu


def per_article(cpu):
    stages = {stage: round(sum(s) / len(cpu["insert"]) / BATCH * 1e6, 1) for stage, s in cpu.items()}
    return {**stages, "total": round(sum(stages.values()), 1)}


def query_times(store):
    queries = Queries(store, range(PARTITIONS), PARTITIONS)
    calls = {"ranking": lambda: queries.ranking(), "search": lambda: queries.ranking(search="ity 12")}
    for label, entity in {"usual": "e500", "in half of all articles": "e0"}.items():
        calls[f"entity, {label}"] = lambda entity=entity: queries.entity(entity)
        calls[f"mentions, {label}"] = lambda entity=entity: queries.mentions(entity, polarity="negative")
    cpu = defaultdict(list)
    for name, call in calls.items():
        for _ in range(5):
            with timed(cpu[name]):
                call()
    return {name: {"median": round(median(s) * 1e3), "worst": round(max(s) * 1e3)} for name, s in cpu.items()}


def show(label, value):
    print(f"{label}: {json.dumps(value)}", flush=True)


def peak_memory_mb():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--articles", type=int, default=2_000_000)
    parser.add_argument("--entities", type=int, default=200_000)
    args = parser.parse_args()
    news, settings, batches = News(args.entities), Settings(), args.articles // BATCH
    show("empty, µs per article", per_article(feed(Store(settings, NOW), news, 30, NOW - 60, NOW)))
    store = Store(settings, NOW)
    with TemporaryFile() as ledger:
        cpu = feed(store, news, batches, NOW - WEEK_S, NOW, ledger)
        show("filling, µs per article", per_article(cpu))
        show("filling, slowest insertion in ms", round(max(cpu["insert"]) * 1e3))
        show("held", {"mentions": store.mentions, "entities": len(store), "ledger MB": ledger.tell() >> 20})
        show("peak memory in MB", peak_memory_mb())
        show("full, µs per article", per_article(feed(store, news, 30, NOW - 60, NOW)))
        show("queries in ms", query_times(store))
        ticks = 48
        cpu = feed(store, news, 1 + ticks * batches // 2016, NOW, NOW + ticks * 300, rolling=True)
        steps = cpu["move edges"]
        show(
            "moving edges, ms",
            {"per tick": round(sum(steps) / ticks * 1e3), "longest step": round(max(steps) * 1e3)},
        )
        show("four hours later", {"mentions": store.mentions, "peak memory in MB": peak_memory_mb()})

        store, seconds = Store(settings, NOW), []
        ledger.seek(0)
        with timed(seconds):
            while size := int.from_bytes(ledger.read(4)):
                store.restore(ledger.read(size))
            entities = len(store.changed())
        show("restore", {"mentions": store.mentions, "records": entities, "seconds": round(seconds[0], 1)})


if __name__ == "__main__":
    main()
