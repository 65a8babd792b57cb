"""What comes out of the stream for what goes in."""

import asyncio
import time
from datetime import UTC, datetime, timedelta
from pathlib import Path

import orjson
from aiokafka import AIOKafkaProducer
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType

from newsvane.articles import parse_article
from newsvane.kafka.client import connected
from newsvane.pipeline.routing import Arrival, Routed, pack, unpack
from tests.pipeline.harness import wait_until
from tests.pipeline.news import make_articles

POISON = """
from newsvane.analyzer import Analyzer
scan = Analyzer.scan
def choke(self, articles, language):
    assert all(article.id != "poison" for article in articles)
    return scan(self, articles, language)
Analyzer.scan = choke
"""
SLOW_TO_SCORE_ROUTED = """
import asyncio
from newsvane.pipeline.stages import Stages
score = Stages.score
async def slow(self, batches):
    await asyncio.sleep(2 * ("praised" in batches[0].arrivals[0].article.title))
    await score(self, batches)
Stages.score = slow
"""


def article(identifier, text="Norvia was praised.", **fields):
    return {"id": identifier, "text": text, "language": "en", **fields}


def scored_ids(stream):
    return sorted(record["id"] for record in stream.values(stream.topics.mentions))


def test_bad_records_are_rejected_with_position_and_reason(stream):
    records = [
        (article("first"), None),
        (article("dated", published=[2027]), "invalid"),
        (b"\xff\x00 not JSON", "not_json"),
        (None, "not_json"),
        (b"", "not_json"),
        (b"[" * 500_000, "not_json"),
        (b'{"text": "Norvia", "x": ' + b"[" * 100_000 + b"]" * 100_000 + b"}", "not_json"),
        (b"[1, 2]", "invalid"),
        ({"id": "blank"}, "empty"),
        (article("japanese", language="ja"), "unsupported_language"),
        (article("poison"), "invalid"),
        (article("old", published="2001-01-01T00:00:00Z"), None),
        ({"id": "undeclared", "text": "Die Firma Norvia wurde gestern von vielen Kunden gelobt."}, None),
        (article("last"), None),
    ]
    worker = stream.start_worker(POISON)
    stream.send([value for value, _ in records], partition=2)
    stream.drain()

    scored = {record["id"]: record["language"] for record in stream.values(stream.topics.mentions)}
    assert scored == {"first": "en", "old": "en", "undeclared": "de", "last": "en"}
    rejected = stream.values(stream.topics.rejected)
    assert {one["offset"]: one["reason"] for one in rejected} == {
        offset: reason for offset, (_, reason) in enumerate(records) if reason
    }
    assert all(one["partition"] == 2 and one["message"] for one in rejected)

    wait_until(lambda: worker.metric("latency_seconds_count"), "a publication")
    assert worker.metric("rejected_total") == len(rejected) == 10
    assert worker.metric("rejected_total", reason="not_json") == 5
    assert (
        worker.metric("articles_total", language="en") == worker.metric("mentions_total", language="en") == 3
    )
    assert worker.metric("late_articles_total") == worker.metric("copies_total") == 1
    assert (worker.metric("table_entities"), worker.metric("table_mentions")) == (1, 3)
    assert worker.metric("batch_seconds_count", stage="score") >= 1
    assert worker.get("/table/")[0] == worker.get("/router/")[0] == 404


def test_any_producer_will_do(stream):
    """Every codec, transactions, records near and over the limits, and keys and headers that mean nothing."""
    topic, codecs = stream.topics.articles, [None, "gzip", "snappy", "lz4", "zstd"]
    dense = article("dense", "Norvia praised corrupt " * 43_000)

    async def produce():
        async with connected(AIOKafkaAdminClient, stream.settings) as admin:
            config = {"max.message.bytes": "20000000"}
            await admin.alter_configs([ConfigResource(ConfigResourceType.TOPIC, topic, config)])
        for codec in codecs:
            async with connected(AIOKafkaProducer, stream.settings, compression_type=codec) as producer:
                value = orjson.dumps(article(str(codec), f"Norvia was praised by {codec}. " * 50))
                await producer.send_and_wait(topic, value, b"\xff", 0, headers=[("x", b"\xff")])
        async with connected(AIOKafkaProducer, stream.settings, transactional_id=topic) as producer:
            for name, end in (
                ("aborted", producer.abort_transaction),
                ("committed", producer.commit_transaction),
            ):
                await producer.begin_transaction()
                await producer.send_and_wait(topic, orjson.dumps(article(name)), partition=0)
                await end()

    asyncio.run(produce())
    stream.send([dense, article("huge", "word " * 3_000_000), article("last")], partition=0)
    worker = stream.start_worker()
    stream.drain()

    # Two agents reject these, in either order.
    rejected = sorted(stream.values(stream.topics.rejected), key=lambda one: one["offset"])
    assert [one["reason"] for one in rejected] == ["too_large"] * 2
    assert "its mentions take" in rejected[0]["message"]
    assert scored_ids(stream) == sorted([*map(str, codecs), "committed", "last"])
    assert worker.ready()


def test_only_articles_for_another_worker_go_through_the_routed_topic(stream):
    articles = make_articles(1200)
    first = stream.start_worker()
    stream.send(articles[:600])
    stream.drain()
    assert not stream.read(stream.topics.routed)
    stream.wait_shared(first, stream.start_worker())
    stream.send(articles[600:])
    stream.drain()
    sent = sum(len(unpack(record.value).arrivals) for record in stream.read(stream.topics.routed))
    assert 0 < sent < 600
    assert not stream.differences(stream.report(articles))


def test_an_edit_does_not_overtake_its_article_in_the_routed_topic(stream):
    first, edit = (article("a", "It rained.", title=f"Norvia {verb}") for verb in ("praised", "condemned"))
    waiting = pack(Routed("en", [Arrival(parse_article(first), time.time(), 0, 0)]))
    stream.write(stream.topics.routed, {number: [waiting] for number in range(stream.settings.partitions)})
    stream.send([edit])
    stream.start_worker(SLOW_TO_SCORE_ROUTED)
    stream.drain()
    assert stream.report([first, edit])["norvia"]["7d"]["positive"] == 1
    assert not stream.differences(stream.report([first, edit]))


def test_an_entity_survives_a_restart_and_then_ages_out(stream):
    worker = stream.start_worker(windows="20s").wait_ready()
    stream.send([article("a")])
    stream.drain()
    assert worker.stop() == 0
    written = len(stream.read(stream.topics.sentiment))

    worker = stream.start_worker(windows="20s")
    wait_until(lambda: len(stream.read(stream.topics.sentiment)) > written, "the record to be written again")
    window = stream.sentiment()["norvia"]["20s"]
    assert (window["positive"], window["articles"], window["copies"]) == (1, 1, 0)
    wait_until(lambda: not stream.sentiment(), "a tombstone", interval_s=0.5)
    assert worker.metric("table_entities") == worker.metric("table_mentions") == 0


def test_an_entity_that_expires_while_no_worker_runs_is_deleted(stream):
    worker = stream.start_worker()
    stream.send([article("a", published=datetime.now(UTC) - timedelta(minutes=10))])
    wait_until(stream.sentiment, "the entity")
    assert worker.stop() == 0
    assert stream.sentiment()
    stream.start_worker(windows="1m")  # as if its last window had passed meanwhile
    wait_until(lambda: not stream.sentiment(), "a tombstone")


def test_changed_files_reach_a_running_worker_unless_they_are_broken(stream):
    entities, terms = Path(stream.settings.entities), Path(stream.settings.lexicons, "en", "sentiment.tsv")
    worker = stream.start_worker().wait_ready()

    def scores(identifier):
        stream.send([article(identifier, "Zelkor was splendid.")])
        wait_until(lambda: identifier in scored_ids(stream), "the article")
        [record] = [one for one in stream.values(stream.topics.mentions) if one["id"] == identifier]
        return [mention["score"] for mention in record["mentions"] if mention["entity"] == "listed"]

    assert scores("before") == []
    terms.write_text(terms.read_text() + "splendid\t4\n")
    entities.write_text(entities.read_text() + "listed,Zelkor,organization\n")
    wait_until(lambda: worker.metric("reloads_total", result="applied"), "the reload")
    assert scores("after") == [4]

    terms.write_text("term\tvalue\nsplendid\tvery\n")
    wait_until(lambda: worker.metric("reloads_total", result="refused"), "the refusal")
    assert "sentiment.tsv:2" in worker.log.read_text()
    assert scores("broken") == [4]


def test_a_turn_in_tone_raises_one_alert_and_a_restart_no_other(stream):
    def coverage(word, ages):
        now = datetime.now(UTC)
        return [
            article(
                f"{word}{n}", f"Norvia was {word} in story {n}.", published=now - age, source=f"s{n}.example"
            )
            for n, age in enumerate(ages)
        ]

    stream.send(coverage("praised", [timedelta(hours=2 + n / 4) for n in range(200)]))
    worker = stream.start_worker()
    stream.drain()
    assert not stream.read(stream.topics.alerts)

    turn = coverage("criticised", [timedelta(minutes=n) for n in range(16)])
    stream.send(turn[:12])
    wait_until(lambda: stream.read(stream.topics.alerts), "an alert", interval_s=0.3)
    assert worker.stop() == 0
    worker = stream.start_worker().wait_ready()
    stream.send(turn[12:])
    stream.drain()
    assert worker.stop() == 0
    [alert] = stream.values(stream.topics.alerts)
    assert (alert["entity"], alert["direction"]) == ("norvia", "down")


def test_any_worker_answers_for_every_entity_with_its_evidence(stream):
    articles = make_articles(300)
    workers = [stream.start_worker(), stream.start_worker()]
    stream.wait_shared(*workers)
    stream.send(articles)
    health = orjson.dumps({"schema": 1, "feed": "http://127.0.0.1/rss", "ok": False})
    stream.write(stream.topics.feeds, {0: [(b"http://127.0.0.1/rss", health)]})
    expected = stream.report(articles)
    assert not stream.differences(expected)
    assert all(worker.metric("articles_total") and worker.metric("table_entities") for worker in workers)
    assert all(worker.metric("feeds", state="failing") == 1 for worker in workers)

    for worker in workers:
        ranking = orjson.loads(worker.get("/api/entities")[1])
        assert (ranking["total"], ranking["partial"]) == (len(expected), False)
        for entity in sorted(expected)[:8]:
            mentions = orjson.loads(worker.get(f"/api/entities/{entity}/mentions")[1])["mentions"]
            assert mentions
            assert all(one["quote"]["sentence"].lower().startswith(entity) for one in mentions)
