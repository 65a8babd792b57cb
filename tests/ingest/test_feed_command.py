"""`newsvane feed` against a real Kafka."""

import asyncio
import json
import os
import pty
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest
from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient, NewTopic

from newsvane.cli import main
from newsvane.kafka.client import connected
from newsvane.kafka.topics import ensure_topics
from tests.ingest.server import item, rss

ROOT = Path(__file__).parents[2]


@pytest.fixture
def feed(kafka_settings, tmp_path):
    """The start of a command line."""
    options = ["--broker", kafka_settings.broker, "--prefix", kafka_settings.prefix]
    return ["feed", *options, "--feed-state", str(tmp_path / "feeds.sqlite")]


def records(settings, role, at_least=0):
    """Key and decoded value of everything in a topic, once there are enough."""

    async def read():
        topic, found = f"{settings.prefix}.{role}", []
        partitions = [
            TopicPartition(topic, n) for n in range((await ensure_topics(settings, [topic]))[topic])
        ]
        async with connected(AIOKafkaConsumer, settings, auto_offset_reset="earliest") as consumer:
            consumer.assign(partitions)
            total = max(sum((await consumer.end_offsets(partitions)).values()), at_least)
            while len(found) < total:
                message = await consumer.getone()
                found.append((message.key, message.value and json.loads(message.value)))
        return found

    return asyncio.run(asyncio.wait_for(read(), 60))


def test_every_good_line_arrives_and_the_status_tells_of_a_bad_one(feed, kafka_settings, tmp_path, capsys):
    lines = [json.dumps({"id": str(n), "body": "word " * (190_000 if n == 7 else 200)}) for n in range(3_000)]
    path = tmp_path / "a.jsonl"
    path.write_text("\n".join([*lines[:5], "oops", json.dumps({"text": "\x01" * 900_000}), *lines[5:]]))
    assert main([*feed, str(path)]) == 1
    assert sorted(int(value["id"]) for _, value in records(kafka_settings, "articles")) == list(range(3_000))
    report = capsys.readouterr().err
    assert f"{path}:6: not JSON" in report and f"{path}:7: over" in report and "3,000 articles" in report


def test_a_slow_pipe_is_sent_as_it_comes(feed, kafka_settings):
    with subprocess.Popen([sys.executable, "-m", "newsvane", *feed, "-"], stdin=subprocess.PIPE) as process:
        for count in (1, 2):
            process.stdin.write(b'{"title": "Norvia wins"}\n')
            process.stdin.flush()
            assert len(records(kafka_settings, "articles", count)) == count
    assert process.returncode == 0


def test_a_refusal_by_kafka_fails_the_command_and_is_not_remembered(feed, kafka_settings, site, capsys):
    async def create():
        config = {"max.message.bytes": "2000"}
        async with connected(AIOKafkaAdminClient, kafka_settings) as admin:
            await admin.create_topics(
                [NewTopic(f"{kafka_settings.prefix}.articles", 1, 1, topic_configs=config)]
            )

    asyncio.run(create())
    assert main([*feed, site.serve("/feed", rss(item("Short"), item("Long", "word " * 1_000)))]) == 1
    assert "Kafka did not acknowledge" in capsys.readouterr().err
    assert main([*feed, site.serve("/feed", rss(item("Short")))]) == 0
    assert [value["title"] for _, value in records(kafka_settings, "articles")] == ["Short"]


def test_feeds_are_sent_once_and_report_their_health(feed, kafka_settings, site, tmp_path):
    good, gone, listing = site.serve("/good", rss(item("A"), item("B"))), site.url("/gone"), tmp_path / "list"
    listing.write_text(f"{good}\n{gone}\n")
    assert main([*feed, "--dry-run", good]) == 0
    assert main([*feed, str(listing)]) == 1
    health = dict(records(kafka_settings, "feeds"))
    assert (health[good.encode()]["articles"], health[gone.encode()]["error"]) == (2, "HTTP 404")
    listing.write_text(good)
    assert main([*feed, str(listing)]) == 0
    assert dict(records(kafka_settings, "feeds"))[gone.encode()] is None
    assert len(records(kafka_settings, "articles")) == 2


def test_follow_sends_new_items(feed, kafka_settings, site):
    url = site.serve("/feed", rss(item("A")))
    process = subprocess.Popen(
        [sys.executable, "-m", "newsvane", *feed, url, "--follow", "--poll-seconds=0.1"]
    )
    try:
        records(kafka_settings, "articles", 1)
        site.serve("/feed", rss(item("B"), item("A")))
        assert sorted(value["title"] for _, value in records(kafka_settings, "articles", 2)) == ["A", "B"]
    finally:
        process.terminate()
        process.wait()


def test_a_terminal_shows_progress(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"title": "Norvia wins"}\n' * 3)
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "newsvane", "feed", "--dry-run", tmp_path / "a.jsonl"]
    done = subprocess.run(
        command, stdout=subprocess.PIPE, stderr=terminal, env=os.environ | {"TERM": "xterm"}
    )
    os.close(terminal)
    shown = b""
    with suppress(OSError), os.fdopen(screen, "rb", buffering=0) as stream:
        while more := stream.read(4096):
            shown += more
    assert b"3 articles" in shown and len(done.stdout.splitlines()) == 3


def test_the_examples_in_the_docs(tmp_path):
    """Each `console` block is commands after `$ `, and what they print."""
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    blocks = re.findall(r"```console\n(.*?)```", (ROOT / "docs/feeding.md").read_text(), re.DOTALL)
    examples = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks), re.MULTILINE)
    assert len(examples) >= 3
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for command, expected in examples:
        done = subprocess.run(
            command, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        assert done.stderr + done.stdout == expected
