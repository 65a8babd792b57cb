"""What a worker does by the clock: move the windows, publish what changed, and watch its own progress."""

import asyncio
import logging
import math
import time
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from aiokafka import TopicPartition

from newsvane.pipeline.driver import App
from newsvane.pipeline.metrics import Metrics
from newsvane.pipeline.stages import Stages
from newsvane.pipeline.tables import State

logger = logging.getLogger(__name__)

PUBLISH_S = 0.4  # the least time between publications of new counts, and the most that an idle worker rests
PUBLISH_RECORDS = 2000  # at a time
# Behind a backlog an entity's record is out of date at once, so publishing gets less of the time.
BACKLOG_SHARE = 0.05
MAX_PAUSE_S = 5
POLL_S = 2  # how often Kafka is asked for the ends of the partitions
BACKLOG_RECORDS = 2000
BACKLOG_ECHO_S = 5  # for as long, the end of a backlog may still be on its way through the other agents
SILENT_KAFKA_S = 10
STALLED_S = 60


class Publisher:
    def __init__(self, app: App, state: State, stages: Stages, metrics: Metrics) -> None:
        self._app, self._state, self._stages, self._metrics = app, state, stages, metrics
        self.lag: Counter[str] = Counter()
        self._polled_at = self._idle_at = time.monotonic()
        self._backlog_at = -math.inf
        self._replay: dict[TopicPartition, int] = {}

    def trouble(self) -> str | None:
        """Why this worker is not ready."""
        now = time.monotonic()
        if not self._app.serving:
            return "recovering"
        if now - self._polled_at > SILENT_KAFKA_S:
            return "Kafka does not answer"
        if self.stalled_s() > STALLED_S:
            return "records wait, and none is being finished"
        return None

    def stalled_s(self) -> float:
        return time.monotonic() - max(self._idle_at, self._app.consumer.progress_at)

    async def run(self, ends: Mapping[TopicPartition, int]) -> None:
        """Serve until cancelled. `ends` are those of the partitions at recovery."""
        self._polled_at = self._idle_at = time.monotonic()
        self._replay = {own: end for own, end in ends.items() if own.topic == self._state.source}
        await self._measure_lag(ends, tolerated=0)
        earliest = latest = -math.inf
        while True:
            if time.monotonic() >= latest or (await self._waiting(ends)).total() <= BACKLOG_RECORDS:
                await asyncio.sleep(earliest - time.monotonic())
                started, has_news = time.monotonic(), bool(self._stages.unpublished)
                publishing = asyncio.create_task(self.publish())
                try:
                    await asyncio.shield(publishing)
                finally:
                    await publishing  # changes that were taken from the store must not be dropped
                earliest = started + PUBLISH_S * has_news
                latest = started + min((time.monotonic() - started) / BACKLOG_SHARE, MAX_PAUSE_S)
            with suppress(TimeoutError):
                async with asyncio.timeout(PUBLISH_S):
                    await self._stages.counted.wait()
            self._stages.counted.clear()
            if time.monotonic() - self._polled_at >= POLL_S:
                ends = await self._poll()

    async def publish(self) -> None:
        state, store = self._state, self._state.store
        while not store.advance(time.time()):  # noqa: ASYNC110
            await asyncio.sleep(0)
        # The last owner may have published rows that it had not saved, and counts must not go back.
        if any([await self._app.consumer.waiting(*partition) for partition in self._replay.items()]):
            return
        self._replay = {}
        arrivals, self._stages.unpublished = self._stages.unpublished, []
        await self._write(list(state.corrections()))
        deadline = time.monotonic() + 1
        while await self._write(store.changed(PUBLISH_RECORDS)) == PUBLISH_RECORDS:
            if time.monotonic() > deadline:
                self._stages.unpublished += arrivals
                break
        else:
            for arrival in arrivals:
                self._metrics.latency.observe(time.time() - arrival)
        if alerts := store.alerts(live=time.monotonic() - self._backlog_at > BACKLOG_ECHO_S):
            await state.alerts.write(state.by_partition(alerts))
            self._metrics.alerts.inc(len(alerts))

    async def _write(self, records: list[tuple[str, bytes | None]]) -> int:
        if records:
            await self._state.sentiment.write(self._state.by_partition(records))
            self._metrics.published.inc(len(records))
        return len(records)

    async def _poll(self) -> Mapping[TopicPartition, int]:
        consumer = self._app.consumer
        ends = await consumer.end_offsets()
        self._polled_at = time.monotonic()
        await self._measure_lag(ends, tolerated=BACKLOG_RECORDS)
        # It ends where we left it, unless a former owner has written since.
        await consumer.catch_up(self._state.sentiment.table_name, ends)
        return ends

    async def _waiting(self, ends: Mapping[TopicPartition, int]) -> Counter[str]:
        consumer = self._app.consumer
        lag: Counter[str] = Counter()
        for partition in consumer.sources():
            lag[partition.topic] += await consumer.waiting(partition, ends[partition])
        return lag

    async def _measure_lag(self, ends: Mapping[TopicPartition, int], tolerated: int) -> None:
        lag = self.lag = await self._waiting(ends)
        if lag.total() > tolerated:
            self._backlog_at = time.monotonic()
        if not lag.total():
            self._idle_at = time.monotonic()
