"""Where `newsvane feed` puts articles: Kafka, or standard output for a dry run."""

import asyncio
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from itertools import cycle
from typing import Any, Protocol

import msgspec
from aiokafka import AIOKafkaProducer
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import KafkaError

from newsvane.errors import NewsvaneError
from newsvane.ingest.health import FeedHealth
from newsvane.kafka.client import connected
from newsvane.kafka.topics import Topics, ensure_topics
from newsvane.settings import Settings

BATCH_BYTES = 2**19
ACKNOWLEDGE_SECONDS = 30


class Sink(Protocol):
    # Names the place that articles end up in, if it keeps them.
    destination: str | None

    async def send(self, records: list[bytes]) -> None:
        """Return once the records are safe."""

    async def report(self, label: str, health: FeedHealth | None) -> None:
        """Publish a feed's health, or None for one that is no longer polled."""


class PrintSink:
    destination: str | None = None

    async def send(self, records: list[bytes]) -> None:
        sys.stdout.buffer.writelines(record + b"\n" for record in records)
        sys.stdout.buffer.flush()

    async def report(self, label: str, health: FeedHealth | None) -> None:
        """A dry run has only standard error, where the poller has already said what failed."""


class KafkaSink:
    def __init__(self, producer: Any, topics: Topics, partitions: int, cluster: str) -> None:
        self.destination: str | None = f"{cluster}/{topics.articles}"
        self._producer, self._topics = producer, topics
        self._partitions = cycle(range(partitions))
        # aiokafka queues one batch for each partition, and times out senders that wait in a crowd.
        self._in_flight = asyncio.Semaphore(partitions)

    async def send(self, records: list[bytes]) -> None:
        sent = 0
        while sent < len(records):
            async with self._in_flight:
                batch = self._producer.create_batch()
                while sent < len(records) and batch.append(key=None, value=records[sent], timestamp=None):
                    sent += 1
                partition = next(self._partitions)
                with _acknowledgement():
                    await (await self._producer.send_batch(batch, self._topics.articles, partition=partition))

    async def report(self, label: str, health: FeedHealth | None) -> None:
        with _acknowledgement():
            value = health and msgspec.json.encode(health)
            await self._producer.send_and_wait(self._topics.feeds, value, key=label.encode())


@contextmanager
def _acknowledgement() -> Iterator[None]:
    try:
        yield
    except KafkaError as error:
        raise NewsvaneError(
            f"Kafka did not acknowledge everything ({error}): run this again; repeats are counted once"
        ) from None


@asynccontextmanager
async def kafka_sink(settings: Settings) -> AsyncIterator[KafkaSink]:
    topics = Topics.of(settings)
    partitions = await ensure_topics(settings, only=(topics.articles, topics.feeds))
    async with connected(AIOKafkaAdminClient, settings) as admin:
        cluster = (await admin.describe_cluster())["cluster_id"]
    # Not idempotent: that producer retries for ever, and a repeated article is harmless.
    options = {"acks": "all", "max_batch_size": BATCH_BYTES, "request_timeout_ms": ACKNOWLEDGE_SECONDS * 1000}
    async with connected(AIOKafkaProducer, settings, **options) as producer:
        yield KafkaSink(producer, topics, partitions[topics.articles], cluster)
