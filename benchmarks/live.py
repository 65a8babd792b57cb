"""A live feed: the lag at 80% of the backlog rate, and the latency at a fixed rate.

Some articles end with a sentence about a person whom no other names. The latency is from handing such an
article to the producer until the broker has stored that person's record in the sentiment topic.
"""

import time
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import orjson

from benchmarks.backlog import backlog_rate
from benchmarks.corpus import person_id
from benchmarks.figures import check, table
from benchmarks.rig import cpu_s, memory_mb, times

TICK_S = 0.02
PROBES_PER_S = 20
PERIODS = 10


class Sample(NamedTuple):
    second: float
    waiting: float  # articles sent and not yet scored
    cpu_s: float
    memory_mb: float
    mentions: float
    entities: float


def feed(rig, stream, worker, rate, articles, every):
    """Send at an even pace, one probe in `every` articles. Returns when each was sent, and the samples."""
    probes, samples, sent = {}, [], 0
    scored_before, started = worker.metric("articles_total"), time.time()

    def sample():
        [status] = orjson.loads(worker.get("/api/status")[1])["workers"]
        waiting = sent - (status["articles_scored"] - scored_before)
        own = cpu_s(worker), memory_mb(worker), status["mentions"], status["entities"]
        samples.append(Sample(time.time() - started, waiting, *own))

    def article(place):
        if place % every:
            return rig.corpus.article(place)
        # When it was due, so that a generator that falls behind hides no delay.
        probes[person_id(place)] = started + place / rate
        return rig.corpus.article(place, [place])

    sample()
    while sent < articles:
        time.sleep(TICK_S)
        due = min(articles, int((time.time() - started) * rate))
        rig.send(stream.topics.articles, map(article, range(sent, due)), wait=False)
        sent = due
        if time.time() - started > samples[-1].second + articles / rate / PERIODS:
            sample()
    rig.producer.flush()
    sample()
    return probes, samples


def measure(rig, rate, seconds):
    rounds = rig.corpus.rounds_for(rate * seconds)
    articles = rounds * len(rig.corpus)
    with rig.stream() as stream, rig.output(stream.topics.sentiment) as output:
        worker = stream.start_worker().wait_ready()
        rig.send(stream.topics.articles, rig.corpus.rounds(1))
        output.wait_for(rig.totals)
        own_cpu_s = time.process_time()
        probes, samples = feed(rig, stream, worker, rate, articles, max(1, int(rate / PROBES_PER_S)))
        own_cpu_s = time.process_time() - own_cpu_s
        output.wait_for(times(rig.totals, 1 + rounds))
        check(all(sum(output.counts(probe) or ()) == 1 for probe in probes), "a probe was not counted once")
        due = np.array(list(probes.values()))
        latencies = np.array([output.first_at[probe] for probe in probes]) - due
    rows = []
    for before, after in pairwise(samples):
        if len(own := latencies[(before.second <= due - due[0]) & (due - due[0] < after.second)]):
            busy = (after.cpu_s - before.cpu_s) / (after.second - before.second)
            rows.append((after.second, after.waiting, *np.percentile(own, [50, 99]), 100 * busy))
    table(
        f"A live feed of {rate:,.0f} articles/s",
        ("Second", "Articles waiting", "Latency p50, s", "Latency p99, s", "Worker's CPU, %"),
        rows,
    )
    p50, p99, most = np.percentile(latencies, [50, 99, 100])
    print(
        f"\n{articles:,} articles in {samples[-1].second:.0f} s. Latency of {len(probes):,} probes: "
        f"p50 {p50:.2f} s, p99 {p99:.2f} s, longest {most:.2f} s. "
        f"The generator took {own_cpu_s / samples[-1].second:.0%} of a core."
    )


def sustained(rig):
    """A live feed at 80% of the backlog rate, with its lag over time."""
    measure(rig, 0.8 * (rig.options.backlog_rate or backlog_rate(rig)), rig.options.live_seconds)


def latency(rig):
    """The latency from the producer to the sentiment topic at a fixed rate."""
    measure(rig, rig.options.latency_rate, rig.options.latency_seconds)
