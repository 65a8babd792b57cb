"""What each agent does with a chunk. A stage returns only when Kafka has everything that it sent."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeVar
from zlib import crc32

import msgspec
from aiokafka import ConsumerRecord, TopicPartition

from newsvane.aggregation.rows import Rows
from newsvane.aggregation.windows import Windows
from newsvane.analysis.results import Analysis
from newsvane.errors import NewsvaneError, Rejected
from newsvane.kafka.delivery import Record
from newsvane.kafka.topics import MAX_MESSAGE_BYTES, Topics
from newsvane.pipeline.driver import ROUND_S, App
from newsvane.pipeline.metrics import Metrics
from newsvane.pipeline.reloading import Analyzers
from newsvane.pipeline.routing import Arrival, Rejections, Routed, Router, pack
from newsvane.pipeline.tables import State
from newsvane.settings import Settings

Item = TypeVar("Item")

# Between slices the event loop runs: heartbeats, HTTP requests and the sockets to Kafka.
SLICE_BYTES = 1_100_000
ITEM_BYTES = 1000  # what an item costs, however short
MAX_SCORED_BYTES = MAX_MESSAGE_BYTES - 100_000  # leaves room for the key and Kafka's framing

_encode = msgspec.json.Encoder().encode


class Stages:
    def __init__(
        self,
        settings: Settings,
        partitions: Mapping[str, int],
        app: App,
        analyzers: Analyzers,
        state: State,
        metrics: Metrics,
    ) -> None:
        self._topics, self._partitions = Topics.of(settings), partitions
        self._consumer, self._deliver, self._analyzers = app.consumer, app.producer.deliver, analyzers
        self._state, self._metrics = state, metrics
        self._router = Router(partitions[self._topics.routed])
        self._windows = Windows(settings.windows)
        self._routed_ends: dict[int, int] = {}  # of this worker's partitions, as far as it knows
        self.scored = 0
        self.unpublished: list[float] = []  # for each batch counted since the last publication, its arrival
        self.counted = asyncio.Event()

    def take_over(self, ends: Mapping[TopicPartition, int]) -> None:
        self._routed_ends = {
            number: end for (topic, number), end in ends.items() if topic == self._topics.routed
        }

    async def route(self, records: list[ConsumerRecord]) -> list[Routed]:
        """Returns the articles that would only come back to this worker, and would overtake none."""
        topic, ends = self._topics.routed, self._routed_ends
        near = {
            own
            for own, end in ends.items()
            if not await self._consumer.waiting(TopicPartition(topic, own), end)
        }
        rejections = Rejections(self._topics.articles)
        kept: list[Routed] = []
        sent: dict[int, list[Record]] = defaultdict(list)
        for part in _slices(records, lambda record: record.serialized_value_size):
            for partition, routed in self._router.route(
                part, self._analyzers.current, time.time(), rejections
            ):
                if partition in near:
                    kept.append(routed)
                else:
                    sent[partition].append(pack(routed))
            await asyncio.sleep(0)
        offsets, _ = await asyncio.gather(self._deliver(topic, sent), self._reject(rejections))
        ends.update({own: offsets[own][-1] + 1 for own in ends.keys() & offsets.keys()})
        return kept

    async def score(self, batches: list[Routed]) -> None:
        rejections = Rejections(self._topics.articles)
        languages: dict[str, list[Arrival]] = defaultdict(list)
        for routed in batches:
            languages[routed.language] += routed.arrivals
        # A round costs a few milliseconds per language, so a feed in many is left to gather for longer.
        self._consumer.round_s = ROUND_S * min(max(len(languages) / 4, 1), 3)
        sending: list[asyncio.Task[Rows]] = []
        for language, arrivals in languages.items():
            await self._analyzers.load(language)
            for part in _slices(arrivals, lambda one: len(one.article.title) + len(one.article.text)):
                for scanned in self._scan(part, language, rejections):
                    sending.append(asyncio.create_task(self._publish(*scanned)))
                # Kafka takes this slice while we scan the next, if the loop gets a few turns to send it.
                for _ in range(8):
                    await asyncio.sleep(0)
        if sending:
            rows = Rows.concatenate(await asyncio.gather(*sending))
            key = str(min(one.time for arrivals in languages.values() for one in arrivals)).encode()
            parts = rows.split(self._state.partitions)
            packed = {partition: [(key, value) for value in part.pack()] for partition, part in parts}
            await self._deliver(self._topics.rows, packed)
        await self._reject(rejections)

    async def aggregate(self, records: list[ConsumerRecord]) -> None:
        for part in _slices(records, lambda record: record.serialized_value_size):
            rows = Rows.concatenate([Rows.unpack(record.value) for record in part])
            self._metrics.copies.inc(await self._state.add(rows))
            self.unpublished += {float(record.key) for record in part}
            await asyncio.sleep(0)
        self.counted.set()

    def _scan(
        self, arrivals: Sequence[Arrival], language: str, rejections: Rejections
    ) -> Iterator[tuple[Sequence[Arrival], Analysis, list[bytes]]]:
        """Score a slice. If that fails, halve it until the article at fault stands alone."""
        try:
            analysis = self._analyzers.current.scan([one.article for one in arrivals], language)
            values = list(map(_encode, analysis.records()))
            if (size := max(map(len, values))) > MAX_SCORED_BYTES:
                raise Rejected(
                    "too_large", f"its mentions take {size:,} bytes; the limit is {MAX_SCORED_BYTES:,}"
                )
        except Exception as error:
            if isinstance(error, NewsvaneError | MemoryError) and not isinstance(error, Rejected):
                raise  # a broken dictionary or a full memory is no fault of an article
            if len(arrivals) == 1:
                rejections.add(error, arrivals[0].partition, arrivals[0].offset, _encode(arrivals[0].article))
            else:
                yield from self._scan(arrivals[: len(arrivals) // 2], language, rejections)
                yield from self._scan(arrivals[len(arrivals) // 2 :], language, rejections)
        else:
            yield arrivals, analysis, values

    async def _publish(self, arrivals: Sequence[Arrival], analysis: Analysis, values: list[bytes]) -> Rows:
        """Write the scored articles, and return their rows, which point to where they were written."""
        partitions = self._partitions[self._topics.mentions]
        records: dict[int, list[Record]] = defaultdict(list)
        places = []
        for article, value in zip(analysis.articles, values, strict=True):
            key = article.id.encode()
            partition = crc32(key) % partitions
            places.append((partition, len(records[partition])))
            records[partition].append((key, value))
        offsets = await self._deliver(self._topics.mentions, records)
        times = [one.time for one in arrivals]
        self.scored += len(arrivals)
        self._metrics.articles.labels(analysis.language).inc(len(arrivals))
        self._metrics.mentions.labels(analysis.language).inc(len(analysis.article))
        self._metrics.late.inc(self._windows.late(analysis.articles, times, time.time()))
        return Rows.from_analysis(analysis, times, [(own, offsets[own][place]) for own, place in places])

    async def _reject(self, rejections: Rejections) -> None:
        if rejections.records:
            await self._deliver(self._topics.rejected, {0: rejections.records})
            for reason, count in rejections.reasons.items():
                self._metrics.rejected.labels(reason).inc(count)


def _slices(items: list[Item], size: Callable[[Item], int]) -> Iterator[list[Item]]:
    first = total = 0
    for last, item in enumerate(items, 1):
        total += size(item) + ITEM_BYTES
        if total >= SLICE_BYTES or last == len(items):
            yield items[first:last]
            first, total = last, 0
