"""Where `newsvane feed` puts articles: Kafka, or standard output for a dry run."""

import asyncio
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from itertools import cycle
from typing import Any, Protocol

import msgspec
from aiokafka import AIOKafkaProducer
from aiokafka.admin import AIOKafkaAdminClient
from aiokafka.errors import KafkaError

from newsvane.errors import NewsvaneError
from newsvane.ingest.health import FeedHealth
from newsvane.kafka.client import connected
from newsvane.kafka.delivery import PRODUCER_OPTIONS, Record, deliver
from newsvane.kafka.topics import Topics, ensure_topics
from newsvane.settings import Settings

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
    def __init__(self, producer: Any, topics: Topics, partitions: int, cluster: str, patient: bool) -> None:
        self.destination: str | None = f"{cluster}/{topics.articles}"
        self._producer, self._topics = producer, topics
        self._patience = None if patient else ACKNOWLEDGE_SECONDS
        self._partitions = cycle(range(partitions))
        # aiokafka queues one batch for each partition, and times out senders that wait in a crowd.
        self._in_flight = asyncio.Semaphore(partitions)

    async def send(self, records: list[bytes]) -> None:
        await self._deliver(self._topics.articles, next(self._partitions), [(None, one) for one in records])

    async def report(self, label: str, health: FeedHealth | None) -> None:
        value = msgspec.json.encode(health) if health else None
        await self._deliver(self._topics.feeds, 0, [(label.encode(errors="replace"), value)])

    async def _deliver(self, topic: str, partition: int, records: Sequence[Record]) -> None:
        try:
            async with self._in_flight, asyncio.timeout(self._patience):
                await deliver(self._producer, topic, {partition: records})
        except (KafkaError, TimeoutError) as error:
            cause = str(error) or f"no answer in {ACKNOWLEDGE_SECONDS} s"
            raise NewsvaneError(
                f"Kafka did not acknowledge everything ({cause}): run this again; repeats are counted once"
            ) from None


def _unless_from_kafka(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """Batches that we gave up on fail later, and would each print a traceback under our own message."""
    if not isinstance(context.get("exception"), KafkaError):
        loop.default_exception_handler(context)


@asynccontextmanager
async def kafka_sink(settings: Settings, patient: bool) -> AsyncIterator[KafkaSink]:
    """A patient sink waits for as long as Kafka is away."""
    asyncio.get_running_loop().set_exception_handler(_unless_from_kafka)
    topics = Topics.of(settings)
    partitions = await ensure_topics(settings, only=(topics.articles, topics.feeds))
    async with connected(AIOKafkaAdminClient, settings) as admin:
        cluster = (await admin.describe_cluster())["cluster_id"]
    # Stopping the producer waits for its requests, so they must not outlast our patience by much.
    async with connected(
        AIOKafkaProducer, settings, **PRODUCER_OPTIONS, request_timeout_ms=15_000
    ) as producer:
        yield KafkaSink(producer, topics, partitions[topics.articles], cluster, patient)
