"""Sending many records at the cost of few."""

import asyncio
import logging
from collections.abc import Mapping, Sequence

from aiokafka import AIOKafkaProducer
from aiokafka.errors import KafkaError, KafkaTimeoutError

logger = logging.getLogger(__name__)

Record = tuple[bytes | None, bytes | None]  # key and value
PRODUCER_OPTIONS = {"acks": "all", "max_batch_size": 1_000_000}


def passing(error: KafkaError) -> bool:
    """Whether the same request may work later."""
    return bool(error.retriable) or isinstance(error, KafkaTimeoutError)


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
    while len(offsets) < len(records):
        batch = producer.create_batch()
        for key, value in records[len(offsets) :]:
            if batch.append(key=key, value=value, timestamp=None) is None:
                break
        batch.close()
        try:
            first = (await (await producer.send_batch(batch, topic, partition=partition))).offset
        except KafkaError as error:
            if not passing(error):
                raise
            logger.warning("waiting for Kafka to take records of %s: %s", topic, error)
            await asyncio.sleep(0.5)
        else:
            offsets += range(first, first + batch.record_count())
    return offsets
