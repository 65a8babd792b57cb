"""What the parts share: a real Kafka, a cheap load generator, and a checker of totals.

The broker stamps each record as it stores it, and every time is read from those stamps afterwards. So
nothing has to follow a pipeline's output while the pipeline is at work.
"""

import asyncio
import re
import signal
import sys
import time
from contextlib import closing, contextmanager, suppress
from functools import cached_property
from itertools import count
from pathlib import Path

import numpy as np
import orjson
import psutil
from confluent_kafka import Consumer, KafkaException, Producer, TopicPartition
from confluent_kafka.admin import AdminClient

from benchmarks.corpus import Corpus
from benchmarks.figures import Cost, check
from newsvane.kafka.local import LocalKafka
from newsvane.kafka.topics import delete_topics
from newsvane.settings import Settings
from tests.pipeline.harness import Stream, wait_until

PARTITIONS = Settings().partitions
QUIET_S = 2
STUCK_S = 120
BROKER = {
    "log.message.timestamp.type": "LogAppendTime",
    # So that the long parts soon get back the disk space of what they delete.
    "log.segment.bytes": 128 << 20,
    "log.retention.check.interval.ms": 10_000,
    "log.segment.delete.delay.ms": 1000,
}


def progress(text):
    print(time.strftime("%H:%M:%S"), text, file=sys.stderr, flush=True)


def cpu_s(child):
    return sum(psutil.Process(child.process.pid).cpu_times()[:2])


def memory_mb(child):
    return psutil.Process(child.process.pid).memory_info().rss / 1e6


def peak_memory_mb(child):
    status = Path(f"/proc/{child.process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) * 1024 / 1e6


def newsvane_counts(value):
    return _longest_counts(orjson.loads(value)["windows"])


def _longest_counts(windows):
    *_, longest = windows.values()
    return [longest["positive"], longest["negative"], longest["neutral"]]


def times(totals, rounds):
    return {entity: [rounds * number for number in counts] for entity, counts in totals.items()}


class Rig:
    """Each costly thing is made when a part first asks for it. `found` holds figures for later parts."""

    def __init__(self, options, folder, stack):
        self.options, self.folder, self._stack = options, folder, stack
        self.found = {}
        self._serials = count()

    @cached_property
    def corpus(self):
        return Corpus(self.options.data, self.options.corpus)

    @cached_property
    def kafka(self):
        broker = LocalKafka(self.folder / "kafka", properties=BROKER).start()
        self._stack.callback(broker.stop, signal.SIGKILL)
        return broker

    @cached_property
    def admin(self):
        return AdminClient({"bootstrap.servers": self.kafka.address})

    @cached_property
    def producer(self):
        return Producer({"bootstrap.servers": self.kafka.address, "linger.ms": 10, "log_level": 2})

    @cached_property
    def totals(self):
        """Of one round, according to `newsvane report`."""
        windows = Stream(Settings(), self.folder).report(map(orjson.loads, self.corpus.rounds(1)))
        return {entity: _longest_counts(own) for entity, own in windows.items()}

    def prefix(self):
        return f"run-{next(self._serials)}"

    @contextmanager
    def stream(self, **changes):
        # The longer session lets a worker stand frozen while its backlog is written.
        changes = {
            "broker": self.kafka.address,
            "prefix": self.prefix(),
            "session_timeout_seconds": 30,
            **changes,
        }
        with Stream(Settings(**changes), self.folder) as stream:
            yield stream
        asyncio.run(delete_topics(stream.settings))

    def output(self, topic, counts=newsvane_counts):
        return closing(Output(self.kafka.address, topic, counts))

    def send(self, topic, values, wait=True):
        for value in values:
            self.producer.produce(topic, value, partition=next(self._serials) % PARTITIONS)
        self.producer.flush() if wait else self.producer.poll(0)

    def discard(self, *topics):
        """Delete all records of topics that have been read to their end."""
        ends = [TopicPartition(topic, number, -1) for topic in topics for number in range(PARTITIONS)]
        for done in self.admin.delete_records(ends).values():
            done.result()

    def drain(self, children, topic, values, output, expected):
        """Write a backlog while the children stand frozen, and time them until every total is published.

        Returns the cost of each child, and last that of the broker.
        """
        for child in children:
            child.process.send_signal(signal.SIGSTOP)
        try:
            self.send(topic, values)
            watched, samples = [*children, self.kafka.child], []

            def sample():
                samples.append([time.time(), *map(cpu_s, watched)])
                check(all(child.poll() is None for child in children), "a pipeline has ended")

            sample()
        finally:
            for child in children:
                child.process.send_signal(signal.SIGCONT)
        ended = output.wait_for(expected, sample)
        moments, *used = np.array(samples).T
        return [Cost(ended - moments[0], np.interp(ended, moments, own) - own[0]) for own in used]


class Output:
    """The first and the latest record of each key of a topic, from now on."""

    def __init__(self, address, topic, counts):
        options = {"group.id": "checker", "enable.auto.commit": False, "fetch.wait.max.ms": 10}
        self._consumer = Consumer({"bootstrap.servers": address, "auto.offset.reset": "earliest", **options})
        self._topic, self._counts = topic, counts
        self.first_at, self.latest_at, self.latest = {}, {}, {}
        wait_until(self._has_leaders, "the new topic")
        self.skip()

    def _has_leaders(self):
        with suppress(KafkaException):
            return self._ends()

    def close(self):
        self._consumer.close()

    def skip(self):
        self._positions = self._ends()

    def _ends(self):
        partitions = (TopicPartition(self._topic, number) for number in range(PARTITIONS))
        return [self._consumer.get_watermark_offsets(partition)[1] for partition in partitions]

    def read(self):
        ends, positions = self._ends(), self._positions
        self._consumer.assign([TopicPartition(self._topic, *place) for place in enumerate(positions)])
        while any(position < end for position, end in zip(positions, ends, strict=True)):
            for record in self._consumer.consume(10_000, 0.02):
                check(not record.error(), record.error())
                key, at = record.key().decode(), record.timestamp()[1] / 1000
                self.first_at.setdefault(key, at)
                self.latest_at[key], self.latest[key] = at, record.value()
                positions[record.partition()] = record.offset() + 1
        self._consumer.unassign()

    def counts(self, entity):
        return (value := self.latest.get(entity)) and self._counts(value)

    def wait_for(self, expected, each_poll=lambda: None):
        """The time at which the last of the expected totals was stored. It reads only after a quiet spell."""
        ends, changed_at, wrong = None, time.monotonic(), expected
        while wrong:
            time.sleep(0.25)
            each_poll()
            if ends != (ends := self._ends()):
                changed_at = time.monotonic()
            quiet_s = time.monotonic() - changed_at
            if quiet_s > QUIET_S and ends != self._positions:
                self.read()
                wrong = [entity for entity, counts in expected.items() if self.counts(entity) != counts]
            if wrong and quiet_s > STUCK_S:
                entity = next(iter(wrong))
                example = f"{entity} has {self.counts(entity)}, not {expected[entity]}"
                check(False, f"{len(wrong):,} totals in {self._topic} are wrong: {example}")
        return max(self.latest_at[entity] for entity in expected)
