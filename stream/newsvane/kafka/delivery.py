"""Sending many records at the cost of few."""

import asyncio
import math
from collections.abc import Mapping, Sequence

from aiokafka import AIOKafkaProducer

from newsvane.kafka.client import retrying

Record = tuple[bytes | None, bytes | None]  # key and value
PRODUCER_OPTIONS = {"acks": "all", "max_batch_size": 1_000_000}


async def deliver(
    producer: AIOKafkaProducer, topic: str, records: Mapping[int, Sequence[Record]]
) -> dict[int, list[int]]:
    """Write each partition's records in order, and return their offsets once Kafka has them all.

    It waits for as long as Kafka is away, so a record may be written twice.
    """
    offsets = await asyncio.gather(*(_deliver(producer, topic, *item) for item in records.items()))
    return dict(zip(records, offsets, strict=True))


async def _deliver(
    producer: AIOKafkaProducer, topic: str, partition: int, records: Sequence[Record]
) -> list[int]:
    offsets: list[int] = []

    async def send_more() -> None:
        batch = producer.create_batch()
        for key, value in records[len(offsets) :]:
            if batch.append(key=key, value=value, timestamp=None) is None:
                break
        batch.close()
        first = (await (await producer.send_batch(batch, topic, partition=partition))).offset
        offsets.extend(range(first, first + batch.record_count()))

    while len(offsets) < len(records):
        await retrying(send_more, math.inf)
    return offsets
