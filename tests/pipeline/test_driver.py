"""What the driver does and stock Faust does not. `benchmarks/overrides.py` shows that each part is needed."""

import asyncio

import orjson
import pytest
from aiokafka import AIOKafkaProducer

from newsvane.kafka.client import connected
from newsvane.kafka.delivery import deliver
from newsvane.pipeline.driver.inflation import FETCH_BYTES, MAX_BATCH_BYTES
from tests.pipeline.harness import wait_until
from tests.pipeline.news import make_articles

BRIEF_S = 30

FAILING_DELIVERY = """
from aiokafka import AIOKafkaProducer, errors
send = AIOKafkaProducer.send_batch
async def refuse(self, batch, topic, partition):
    if topic.endswith(".{role}"):
        raise errors.TopicAuthorizationFailedError(topic)
    return await send(self, batch, topic, partition=partition)
AIOKafkaProducer.send_batch = refuse
"""
FATAL_GROUP_ERROR = """
from aiokafka import errors
from aiokafka.consumer.group_coordinator import GroupCoordinator
async def refuse(self):
    raise errors.GroupAuthorizationFailedError("the group")
GroupCoordinator._do_heartbeat = refuse
"""
# Waits, at the named method, for as long as a file named `gate` is in the worker's folder.
GATE = """
import asyncio, os
from newsvane.pipeline import stages
from newsvane.pipeline.driver import transport
ungated = {method}
async def gated(*arguments):
    while os.path.exists("gate"):
        open("waiting", "w").close()
        await asyncio.sleep(0.05)
    return await ungated(*arguments)
{method} = gated
"""
ENDLESS_ROUNDS = """
from newsvane.pipeline import stages
from newsvane.pipeline.driver import transport
stages.ROUND_S = transport.ROUND_S = 3600
"""
NO_SLEEP_AT_START = """
from faust.tables.manager import TableManager
TableManager.sleep = None
"""


def test_a_failed_delivery_ends_the_worker_and_loses_nothing(stream):
    articles = make_articles(300)
    stream.send(articles)
    for role in ("rows", "ledger", "sentiment"):
        worker = stream.start_worker(FAILING_DELIVERY.format(role=role))
        assert wait_until(worker.poll, "the worker to end", BRIEF_S) == 1
        assert f"{stream.settings.prefix}.{role}" in worker.log.read_text()
    stream.start_worker()
    stream.drain(BRIEF_S)
    assert not stream.differences(stream.report(articles))


def test_a_fatal_group_error_ends_the_worker(stream):
    worker = stream.start_worker(FATAL_GROUP_ERROR)
    assert wait_until(worker.poll, "the worker to end", BRIEF_S) == 1
    assert "GroupAuthorizationFailed" in worker.log.read_text()


def test_input_waits_for_the_recovery_and_readiness_says_so(stream, tmp_path):
    articles = make_articles(600)
    stream.send(articles[:300])
    worker = stream.start_worker(NO_SLEEP_AT_START).wait_ready()
    stream.drain(BRIEF_S)
    assert worker.stop() == 0
    assert not any(path.is_dir() for path in tmp_path.iterdir() if path.name != "lexicons")

    stream.send(articles[300:])
    (tmp_path / "gate").touch()
    worker = stream.start_worker(GATE.format(method="transport.Consumer.catch_up"))
    wait_until((tmp_path / "waiting").exists, "the recovery to start", BRIEF_S)
    expected = stream.report(articles)
    assert worker.get("/readyz") == (503, "recovering\n")
    assert worker.get("/healthz")[0] == 200
    assert worker.metric("articles_total") == worker.metric("table_mentions") == 0, "nothing is fetched early"
    (tmp_path / "gate").unlink()
    stream.drain(BRIEF_S)
    assert not stream.differences(expected)
    assert worker.metric("articles_total") == 300


def test_a_rebalance_waits_for_the_chunks_in_hand(stream, tmp_path):
    articles = make_articles(600)
    (tmp_path / "gate").touch()
    first = stream.start_worker(GATE.format(method="stages.Stages.route")).wait_ready()
    stream.send(articles[:300])
    wait_until((tmp_path / "waiting").exists, "a chunk to be in work", BRIEF_S)
    stream.send(articles[300:])
    second = stream.start_worker()
    wait_until(lambda: not first.ready(), "the rebalance to start", BRIEF_S)
    assert stream.uncommitted() == 600
    (tmp_path / "gate").unlink()
    stream.drain(BRIEF_S)
    assert not stream.differences(stream.report(articles))
    assert first.metric("articles_total") + second.metric("articles_total") == 600, "none was repeated"


def test_a_backlog_in_one_partition_is_not_left_to_gather(stream):
    stream.send([{"id": n, "text": "Norvia wins.", "x": " " * 900_000} for n in range(5)], partition=0)
    worker = stream.start_worker(ENDLESS_ROUNDS)
    wait_until(lambda: worker.metric("articles_total") == 5, "one fetch after the other", BRIEF_S)


def test_a_batch_that_would_open_to_a_huge_size_is_rejected(stream):
    def article(name, padding):
        return orjson.dumps({"id": name, "text": "Norvia wins.", "language": "en", "x": " " * padding})

    async def produce(codec):
        roomy = {"compression_type": codec, "max_batch_size": 1 << 27, "max_request_size": 1 << 27}
        async with connected(AIOKafkaProducer, stream.settings, **roomy) as producer:
            batches = [[article("beside", 0), article("huge", MAX_BATCH_BYTES)]]
            batches += [[article(f"{codec}-{number}", FETCH_BYTES // 2)] for number in range(5)]
            for values in batches:
                await deliver(producer, stream.topics.articles, {0: [(None, value) for value in values]})

    codecs = ["gzip", "lz4", "zstd"]
    for codec in codecs:
        asyncio.run(produce(codec))
    stream.start_worker()
    stream.drain(BRIEF_S)
    rejected = stream.values(stream.topics.rejected)
    assert [one["offset"] for one in rejected] == [0, 1, 7, 8, 14, 15]
    assert all(one["reason"] == "too_large" and "its batch" in one["message"] for one in rejected)
    scored = sorted(one["id"] for one in stream.values(stream.topics.mentions))
    assert scored == [f"{codec}-{number}" for codec in codecs for number in range(5)]


@pytest.mark.parametrize("role", ["routed", "ledger"])
def test_a_record_of_another_format_version_is_refused_and_not_skipped(stream, role):
    stream.write(getattr(stream.topics, role), {0: [(b"99999999999999/0", b"\x7fof a later release")]})
    worker = stream.start_worker()
    assert wait_until(worker.poll, "the worker to end", BRIEF_S) == 1
    assert "run the release that wrote it" in worker.log.read_text().splitlines()[-1]
