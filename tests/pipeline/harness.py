"""Real workers on a real Kafka, and `newsvane report` to check them against. Benchmarks use it too."""

import asyncio
import os
import signal
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import aclosing
from http.client import HTTPConnection

import orjson
import psutil
from aiokafka import AIOKafkaConsumer, AIOKafkaProducer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import KafkaError
from msgspec.structs import replace
from prometheus_client.parser import text_string_to_metric_families

from newsvane.cli.up import environment
from newsvane.errors import NewsvaneError
from newsvane.kafka.client import connected
from newsvane.kafka.delivery import PRODUCER_OPTIONS, deliver
from newsvane.kafka.following import follow
from newsvane.kafka.topics import Topics, ensure_topics, partition_counts
from newsvane.processes import Child, free_port

NEWSVANE = [sys.executable, "-m", "newsvane"]
TIMEOUT_S = 90


def wait_until(condition, what, timeout_s=TIMEOUT_S, interval_s=0.1):
    """Return the first true result of `condition`."""
    deadline = time.monotonic() + timeout_s
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout_s} s for {what}")
        time.sleep(interval_s)
    return result


def all_ended(processes):
    def ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE  # a container may have nobody to reap orphans
        except psutil.NoSuchProcess:
            return True

    return all(map(ended, processes))


def get(port, path):
    """Status and text from a loopback server; status 0 if it does not answer."""
    connection = HTTPConnection("127.0.0.1", port, timeout=10)
    try:
        connection.request("GET", path)
        response = connection.getresponse()
        return response.status, response.read().decode()
    except OSError:
        return 0, ""
    finally:
        connection.close()


class Worker(Child):
    """`newsvane worker`. `patch` is Python that runs first, to take a safeguard out or plant a fault."""

    def __init__(self, settings, folder, patch=""):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / f"worker-{self.port}.log"
        patch = os.environ.get("WORKER_PATCH", "") + "\n" + patch  # for benchmarks/overrides.py
        patched = [sys.executable, "-c", f"{patch}\nfrom newsvane.cli import main; exit(main())"]
        with self.log.open("w") as log:
            variables = environment(replace(settings, web_port=self.port))
            super().__init__(
                [*(patched if patch.strip() else NEWSVANE), "worker"], env=variables, stderr=log, cwd=folder
            )

    def get(self, path):
        return get(self.port, path)

    def ready(self):
        assert self.poll() is None, f"the worker ended:\n{self.log.read_text()}"
        return self.get("/readyz")[0] == 200

    def wait_ready(self):
        wait_until(self.ready, "a worker to be ready")
        return self

    def metric(self, name, **labels):
        """The sum of the samples of `newsvane_<name>` that have these labels."""
        families = text_string_to_metric_families(self.get("/metrics")[1])
        samples = [one for family in families for one in family.samples if one.name == f"newsvane_{name}"]
        return sum(one.value for one in samples if labels.items() <= one.labels.items())

    def kill(self):
        self.stop(signal.SIGKILL)


class Stream:
    """The topics of one prefix, and the workers on them. As a context manager it ends those workers."""

    def __init__(self, settings, folder):
        self.settings, self.folder, self.topics = settings, folder, Topics.of(settings)
        self.workers = []
        self._turn = 0

    def __enter__(self):
        self.partitions = asyncio.run(ensure_topics(self.settings))
        return self

    def __exit__(self, failure, *_):
        for worker in self.workers:
            worker.kill()
            if failure:
                print(f"--- {worker.log}\n{worker.log.read_text()[-5000:]}", file=sys.stderr)

    def start_worker(self, patch="", **changes):
        self.workers.append(Worker(replace(self.settings, **changes), self.folder, patch))
        return self.workers[-1]

    def wait_shared(self, *workers):
        """Wait until these workers each serve some partitions, and all of them together."""

        def shared():
            served = [worker.ready() and worker.metric("partitions") for worker in workers]
            return all(served) and sum(served) == self.settings.partitions

        wait_until(shared, "the workers to share the partitions", interval_s=0.2)

    def send(self, articles, partition=None):
        """Send articles, or raw values, with no keys: to one partition, or to all in turn."""
        records = defaultdict(list)
        for article in articles:
            self._turn = (self._turn + 1) % self.partitions[self.topics.articles]
            value = orjson.dumps(article) if isinstance(article, dict) else article
            records[self._turn if partition is None else partition].append((None, value))
        self.write(self.topics.articles, records)

    def write(self, topic, records):
        async def write():
            async with connected(AIOKafkaProducer, self.settings, **PRODUCER_OPTIONS) as producer:
                await deliver(producer, topic, records)

        asyncio.run(write())

    def read(self, topic):
        """Every record that the topic holds now."""

        async def read():
            options = {"auto_offset_reset": "earliest", "fetch_max_wait_ms": 20}
            async with connected(AIOKafkaConsumer, self.settings, **options) as consumer:
                partitions = [TopicPartition(topic, number) for number in range(self.partitions[topic])]
                consumer.assign(partitions)
                records = []
                for partition, end in (await consumer.end_offsets(partitions)).items():
                    while await consumer.position(partition) < end:
                        for fetched in (await consumer.getmany(timeout_ms=100)).values():
                            records += fetched
                return records

        return asyncio.run(read())

    def values(self, topic):
        return [orjson.loads(record.value) for record in self.read(topic) if record.value]

    def sentiment(self):
        """The windows of each entity, as a subscriber sees them now."""

        async def read():
            async with aclosing(follow(self.settings, self.topics.sentiment)) as changes:
                return await anext(changes)

        return _windows(asyncio.run(read()).values())

    def uncommitted(self):
        """How many records of the agents' topics the group has not committed."""

        async def count():
            async with (
                connected(AIOKafkaAdminClient, self.settings) as admin,
                connected(AIOKafkaConsumer, self.settings) as consumer,
            ):
                counts = await partition_counts(admin)
                topics = (self.topics.articles, self.topics.routed, self.topics.rows)
                partitions = [TopicPartition(topic, n) for topic in topics for n in range(counts[topic])]
                # In this order, work that moves on between the two requests is not missed.
                committed = await admin.list_consumer_group_offsets(self.settings.prefix)
                ends = await consumer.end_offsets(partitions)
                return sum(ends.values()) - sum(max(0, position.offset) for position in committed.values())

        return asyncio.run(count())

    def drain(self, timeout_s=TIMEOUT_S):
        def drained():
            try:
                return self.uncommitted() == 0
            except (KafkaError, NewsvaneError):  # a broker or its group coordinator is still starting
                return False

        wait_until(drained, "the workers to commit everything", timeout_s, interval_s=0.3)

    def report(self, articles):
        """The windows of each entity according to `newsvane report`, as of now."""
        path = self.folder / "report-input.jsonl"
        path.write_bytes(b"\n".join(map(orjson.dumps, articles)))
        command = [*NEWSVANE, "report", str(path), "--at", time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())]
        done = subprocess.run(command, env=environment(self.settings), capture_output=True, check=False)
        assert done.stdout, done.stderr.decode()
        return _windows(done.stdout.splitlines())

    def differences(self, expected, timeout_s=15):
        """Entities whose records differ from `expected`, once they have had time to be published."""
        deadline = time.monotonic() + timeout_s
        while True:
            actual = self.sentiment()
            pairs = {entity: (actual.get(entity), expected.get(entity)) for entity in actual | expected}
            wrong = {entity: pair for entity, pair in pairs.items() if pair[0] != pair[1]}
            if not wrong or time.monotonic() > deadline:
                return wrong
            time.sleep(0.3)


def _windows(lines):
    return {record["entity"]: record["windows"] for record in map(orjson.loads, lines)}
