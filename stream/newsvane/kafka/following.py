"""Reading a compacted topic: first its present state, then its changes."""

import asyncio
from collections.abc import AsyncGenerator

from aiokafka import AIOKafkaConsumer, TopicPartition
from aiokafka.admin import AIOKafkaAdminClient

from newsvane.kafka.client import connected, retrying
from newsvane.kafka.topics import partition_counts
from newsvane.settings import Settings

Changes = dict[bytes, bytes | None]  # the latest value of each key; None is a tombstone


async def follow(settings: Settings, topic: str) -> AsyncGenerator[Changes, None]:
    """Yield the state, even if empty, and then each batch of changes. A missing topic is empty."""
    async with connected(AIOKafkaAdminClient, settings) as admin:
        while not (count := (await retrying(lambda: partition_counts(admin))).get(topic)):
            yield {}
            await asyncio.sleep(0.5)
    options = {"auto_offset_reset": "earliest", "fetch_max_wait_ms": 5000}
    async with connected(AIOKafkaConsumer, settings, **options) as consumer:
        partitions = [TopicPartition(topic, partition) for partition in range(count)]
        consumer.assign(partitions)
        consumer.pause(*partitions)  # or the next request would wait behind a fetch
        ends = await consumer.end_offsets(partitions)
        consumer.resume(*partitions)
        state: Changes = {}
        for partition in partitions:
            while ends[partition] and await consumer.position(partition) < ends[partition]:
                state |= await _changes(consumer, timeout_ms=200)
        yield {key: value for key, value in state.items() if value is not None}
        while True:
            if changes := await _changes(consumer, timeout_ms=60_000):
                yield changes


async def _changes(consumer: AIOKafkaConsumer, timeout_ms: int) -> Changes:
    fetched = await consumer.getmany(timeout_ms=timeout_ms)
    return {record.key: record.value for records in fetched.values() for record in records if record.key}
