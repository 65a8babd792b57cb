"""The bundled sample: model-written news about invented people and companies, in several languages."""

import asyncio
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

import orjson
from aiokafka import AIOKafkaProducer
from msgspec.structs import replace

from newsvane.kafka.client import connected
from newsvane.kafka.topics import Topics
from newsvane.settings import Settings

FOLDER = Path(__file__).parent
ENTITIES = FOLDER / "entities.csv"
PACE_S = 1.5


def apart(settings: Settings) -> Settings:
    """The settings under which the sample shares no topic, group or watchlist with the user's data."""
    return replace(settings, prefix=f"{settings.prefix}-sample", entities=str(ENTITIES))


def articles(now: datetime) -> list[dict[str, Any]]:
    """The articles, oldest first. The file gives each one's age, so that they are always recent."""
    records = [orjson.loads(line) for line in (FOLDER / "articles.jsonl").read_bytes().splitlines()]
    records.sort(key=lambda record: -record["hours_ago"])
    for number, record in enumerate(records, 1):
        record["url"] = f"https://{record['source']}/{number}"
        record["published"] = now - timedelta(hours=record.pop("hours_ago"))
    return records


async def play(settings: Settings) -> None:
    """Send the past week at once, then today's breaking news one article at a time."""
    now, topic = datetime.now(UTC).replace(microsecond=0), Topics.of(settings).articles
    async with connected(AIOKafkaProducer, settings, acks="all") as producer:
        for record in articles(now):
            if record["published"] == now:
                await asyncio.sleep(PACE_S)
                record["published"] = datetime.now(UTC).replace(microsecond=0)
            await producer.send_and_wait(topic, orjson.dumps(record))
