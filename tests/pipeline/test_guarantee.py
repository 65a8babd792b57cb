"""Whatever crashes, restarts or rebalances, every article is counted, and counted once."""

import signal

import orjson
from msgspec.structs import replace

from newsvane.kafka.local import LocalKafka
from tests.pipeline.harness import Stream, wait_until
from tests.pipeline.news import make_articles

# Holds each chunk between its work and its commit, so that a fault finds work that must be repeated.
SLOW_COMMITS = """
import asyncio
from newsvane.pipeline.stages import Stages
def slowed(stage):
    async def slow(self, records):
        result = await stage(self, records)
        await asyncio.sleep(0.2)
        return result
    return slow
Stages.route, Stages.score, Stages.aggregate = map(slowed, (Stages.route, Stages.score, Stages.aggregate))
"""
# Every row looks new, as it would to a plain counter.
NO_IDEMPOTENCE = """
import numpy as np
from newsvane.aggregation.store import Store
add, chance = Store.add, np.random.default_rng()
def add_blindly(self, rows):
    mentions, articles = rows.mentions.copy(), rows.articles.copy()
    articles["id"] = chance.integers(1, 2**63, len(articles))
    return add(self, type(rows)(mentions, articles, rows.shards, rows.entities, rows.outlets))
Store.add = add_blindly
"""
NO_ALLOWANCE = "from newsvane.pipeline import tables; tables.ALLOWANCE, tables.SAVE_EVERY_S = 0, 3600"


def test_two_workers_agree_with_report_through_every_fault(settings, tmp_path):
    articles = make_articles(6000)
    parts = (articles[start : start + 1000] for start in range(0, len(articles), 1000))
    with (
        LocalKafka(tmp_path / "kafka") as kafka,
        Stream(replace(settings, broker=kafka.address), tmp_path) as stream,
    ):
        first, second = stream.start_worker(SLOW_COMMITS), stream.start_worker(SLOW_COMMITS)
        stream.wait_shared(first, second)

        # kill -9 in the middle of the work
        stream.send(next(parts))
        wait_until(lambda: first.metric("table_mentions"), "the first rows", interval_s=0.02)
        first.kill()
        stream.send(next(parts))
        stream.wait_shared(second)

        # a restart with a backlog
        assert second.stop() == 0
        stream.send(next(parts))
        third = stream.start_worker(SLOW_COMMITS).wait_ready()

        # a rebalance under load
        fourth = stream.start_worker(SLOW_COMMITS)
        trickle = next(parts) + next(parts)
        while trickle and not fourth.ready():
            stream.send(trickle[:20])
            del trickle[:20]
        stream.send(trickle)
        stream.wait_shared(third, fourth)

        # a broker restart under load
        stream.send(next(parts))
        kafka.stop(signal.SIGKILL)
        wait_until(lambda: not third.ready(), "the worker to notice", interval_s=0.5)
        kafka.start()
        stream.drain()
        expected = stream.report(articles)
        assert len(expected) > 100
        assert not stream.differences(expected)

        # the whole input again
        stream.send(articles)
        stream.drain()
        assert third.stop() == fourth.stop() == 0
        assert not stream.differences(expected, timeout_s=0)
        assert {record["id"] for record in stream.values(stream.topics.mentions)} == {
            a["id"] for a in articles
        }
        assert not stream.read(stream.topics.rejected)


def test_the_comparison_fails_without_idempotence(stream):
    articles = make_articles(500)
    expected = stream.report(articles)
    worker = stream.start_worker(NO_IDEMPOTENCE)
    stream.send(articles)
    stream.drain()
    assert not stream.differences(expected), "the patch alone must change nothing"
    stream.send(articles)
    stream.drain()
    worker.stop()
    assert len(stream.differences(expected, timeout_s=0)) == len(expected)


def test_a_worker_that_wakes_from_a_freeze_leaves_no_stale_record(stream):
    articles = make_articles(2000)
    frozen, other = stream.start_worker(SLOW_COMMITS), stream.start_worker()
    stream.wait_shared(frozen, other)
    stream.send(articles[:1000])
    wait_until(lambda: frozen.metric("table_mentions"), "the first rows", interval_s=0.02)
    frozen.process.send_signal(signal.SIGSTOP)
    stream.send(articles[1000:])
    stream.drain()
    frozen.process.send_signal(signal.SIGCONT)
    stream.wait_shared(frozen, other)
    assert not stream.differences(stream.report(articles))


def test_a_trickle_is_saved_in_few_records_and_survives_a_crash(stream):
    articles = make_articles(40)
    worker = stream.start_worker(NO_ALLOWANCE).wait_ready()
    stream.send(articles[:10])
    stream.drain()
    saved = len(stream.read(stream.topics.ledger))
    for sent in (20, 30, 40):
        stream.send(articles[sent - 10 : sent])
        wait_until(lambda sent=sent: worker.metric("table_mentions") == 5 * sent, "the rows")
    expected = stream.report(articles)
    assert not stream.differences(expected)
    worker.kill()
    assert len(stream.read(stream.topics.ledger)) == saved
    published = {(record.partition, record.offset) for record in stream.read(stream.topics.sentiment)}

    worker = stream.start_worker()
    stream.drain()
    assert worker.stop() == 0
    since = [
        one for one in stream.read(stream.topics.sentiment) if (one.partition, one.offset) not in published
    ]
    assert since
    assert all(orjson.loads(one.value)["windows"] == expected[one.key.decode()] for one in since), (
        "none went back"
    )


def test_the_owner_undoes_what_a_former_owner_publishes(stream):
    articles = make_articles(300)
    stream.start_worker()
    stream.send(articles)
    expected = stream.report(articles)
    assert not stream.differences(expected, timeout_s=60)
    first, second, *_ = stream.read(stream.topics.sentiment)
    stream.write(stream.topics.sentiment, {first.partition: [(first.key, second.value), (second.key, None)]})
    assert not stream.differences(expected)
