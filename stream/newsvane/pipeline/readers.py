"""The topics that a worker reads for its dashboard, outside the consumer group."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import orjson
from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.errors import KafkaError

from newsvane.errors import NewsvaneError
from newsvane.kafka.following import follow
from newsvane.kafka.topics import Topics
from newsvane.settings import Settings

logger = logging.getLogger(__name__)

RETRY_S = 30
READ_TIMEOUT_MS = 2000


class Feeds:
    """The latest health record of each feed."""

    def __init__(self) -> None:
        self.latest: dict[bytes, dict[str, Any]] = {}

    async def follow(self, settings: Settings) -> None:
        while True:
            try:
                async for changes in follow(settings, Topics.of(settings).feeds):
                    for feed, value in changes.items():
                        self._update(feed, value)
            except (KafkaError, NewsvaneError) as error:  # the stream can do without
                logger.warning("cannot read the health of the feeds: %s", error)
                await asyncio.sleep(RETRY_S)

    def _update(self, feed: bytes, value: bytes | None) -> None:
        self.latest.pop(feed, None)
        with suppress(orjson.JSONDecodeError):
            if value and isinstance(health := orjson.loads(value), dict):
                self.latest[feed] = health


class Evidence:
    """Scored articles, by their position in the mentions topic."""

    # The smallest fetch that Kafka allows is one batch.
    OPTIONS = {"auto_offset_reset": "earliest", "fetch_max_wait_ms": 20, "max_partition_fetch_bytes": 1}  # noqa: RUF012

    def __init__(self, consumer: AIOKafkaConsumer, topic: str, partitions: int) -> None:
        self._consumer = consumer
        self._partitions = {partition: TopicPartition(topic, partition) for partition in range(partitions)}
        self._lock = asyncio.Lock()
        consumer.assign(list(self._partitions.values()))
        consumer.pause(*self._partitions.values())

    async def read(self, positions: Sequence[tuple[int, int]]) -> list[bytes | None]:
        wanted: dict[int, set[int]] = defaultdict(set)
        for partition, offset in positions:
            if partition in self._partitions and offset >= 0:
                wanted[partition].add(offset)
        async with self._lock:
            found = await asyncio.gather(*(self._read(*item) for item in wanted.items()))
        values = dict(zip(wanted, found, strict=True))
        return [values.get(partition, {}).get(offset) for partition, offset in positions]

    async def _read(self, number: int, offsets: set[int]) -> dict[int, bytes]:
        partition, values = self._partitions[number], {}
        self._consumer.resume(partition)
        try:
            for offset in sorted(offsets):
                if offset not in values:
                    self._consumer.seek(partition, offset)
                    fetched = await self._consumer.getmany(partition, timeout_ms=READ_TIMEOUT_MS)
                    if not fetched:
                        break
                    values.update(
                        {one.offset: one.value for one in fetched[partition] if one.offset in offsets}
                    )
        finally:
            self._consumer.pause(partition)
        return values
