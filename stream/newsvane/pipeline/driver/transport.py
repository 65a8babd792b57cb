"""Fetching, committing and sending.

The stock driver makes an event of every record, which costs more than scoring it, and acknowledges events
whose work failed or was never delivered. This one hands agents whole chunks, and commits a chunk only when
its agent says that Kafka has everything that came of it. It runs on the agents' event loop: the stock
driver's thread would fight the analyzer for the interpreter lock.
"""

import asyncio
import math
import time
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from aiokafka import (
    AIOKafkaConsumer,
    AIOKafkaProducer,
    ConsumerRebalanceListener,
    ConsumerRecord,
    TopicPartition,
)
from aiokafka.errors import CommitFailedError, ConsumerStoppedError, IllegalStateError, KafkaError
from faust.serializers.schemas import Schema
from faust.transport import base, consumer, producer
from faust.types import TP, ConsumerMessage

from newsvane.kafka.client import retrying
from newsvane.kafka.delivery import PRODUCER_OPTIONS, Record, deliver
from newsvane.pipeline.driver.inflation import bound_inflation

# Each round of fetching has a fixed cost in every agent, so a live feed is left to gather for this long.
ROUND_S = 0.1
# One chunk in work and one waiting keep an agent busy, and a rebalance waits for no more than these.
CHUNKS_IN_HAND = 2
_REPLACED: Any = None


@dataclass(eq=False)
class Chunk:
    """What one fetch brought from one topic. Each partition's records are in order."""

    topic: str
    records: list[ConsumerRecord]
    starts: dict[TopicPartition, int]
    ends: dict[TopicPartition, int]
    on_done: Callable[["Chunk"], None]

    def done(self) -> None:
        """Allow the commit. Call it in the order of arrival, once Kafka has what the agent sent."""
        self.on_done(self)


class Chunks(Schema[Any, Any]):
    """Leaves decoding to the agent: Faust would acknowledge and drop a record that it cannot decode."""

    def loads_value(self, app: Any, message: Any, **_: Any) -> Any:
        return message.value


class Consumer(consumer.Consumer):
    """Reads changelogs into their tables, and source topics into chunks."""

    app: Any

    # Abstract in Faust, and called only by its own fetching, committing and recovery, which this replaces.
    _commit = _getmany = _new_topicpartition = _seek = _to_message = create_topic = _REPLACED
    earliest_offsets = highwater = highwaters = key_partition = position = _REPLACED
    seek_to_committed = seek_wait = topic_partitions = _REPLACED

    def __post_init__(self) -> None:
        bound_inflation()
        self.kafka = AIOKafkaConsumer(
            group_id=self.app.conf.id,
            partition_assignment_strategy=[self.app.assignor],
            enable_auto_commit=False,
            auto_offset_reset="earliest",
            isolation_level="read_committed",
            # A fetch that waits on quiet partitions holds up other requests; a shorter one costs CPU.
            fetch_max_wait_ms=500,
            session_timeout_ms=int(self.app.conf.broker_session_timeout * 1000),
            heartbeat_interval_ms=1000,
            rebalance_timeout_ms=30_000,
            **self.app.connection,
        )
        self.round_s = ROUND_S
        self._open = False
        self._in_hand: list[Chunk] = []
        self.progress_at = time.monotonic()
        self._finished: dict[TopicPartition, int] = {}
        self._chunk_done = asyncio.Event()

    async def on_start(self) -> None:
        await self.kafka.start()
        self.add_future(self._fetch())

    async def subscribe(self, topics: Iterable[str]) -> None:
        self.kafka.subscribe(list(topics), listener=_Listener(self))

    def assignment(self) -> set[TP]:
        return {TP(*partition) for partition in self.kafka.assignment()}

    def sources(self) -> list[TopicPartition]:
        return [partition for partition in self.kafka.assignment() if partition.topic not in self.app.tables]

    def hold(self) -> None:
        """Fetch nothing more. Until a table is restored, input would be checked against half of it."""
        self._open = False
        self.kafka.pause(*self.kafka.assignment())

    def open(self) -> None:
        self._open = True
        self.kafka.resume(*self.sources())

    async def _fetch(self) -> None:
        # It polls even while all is paused, because only a poll hears of a fatal error in the group.
        while not self.should_stop:
            while max(Counter(chunk.topic for chunk in self._in_hand).values(), default=0) >= CHUNKS_IN_HAND:
                await self._next_done()
            started = time.monotonic()
            try:
                fetched = await self.kafka.getmany(timeout_ms=5000)
            except ConsumerStoppedError:
                return
            except KafkaError as error:
                if not error.retriable:
                    raise
                await asyncio.sleep(ROUND_S)
                continue
            if chunks := self._sort(fetched):
                behind = any(self.kafka.highwater(own) > last[-1].offset + 1 for own, last in fetched.items())
                # Else aiokafka would fetch the first few records at once, and the rest only a round later.
                self.kafka.pause(*self.sources())
                for chunk in chunks:
                    await self.callback(self._message(chunk))
                await asyncio.sleep(0 if behind else started + self.round_s - time.monotonic())
                if self._open:
                    self.open()

    def _sort(self, fetched: Mapping[TopicPartition, list[ConsumerRecord]]) -> list[Chunk]:
        chunks: dict[str, Chunk] = {}
        for partition, records in fetched.items():
            if partition.topic in self.app.tables:
                self.app.tables[partition.topic].data.restore(partition.partition, records)
                self.progress_at = time.monotonic()
                continue
            chunk = chunks.setdefault(partition.topic, Chunk(partition.topic, [], {}, {}, self._done))
            chunk.records += records
            chunk.starts[partition], chunk.ends[partition] = records[0].offset, records[-1].offset + 1
        self._in_hand += chunks.values()
        return list(chunks.values())

    def _message(self, chunk: Chunk) -> ConsumerMessage:
        last = chunk.records[-1]
        value: Any = chunk
        return ConsumerMessage(
            *(last.topic, last.partition, last.offset, last.timestamp / 1000, last.timestamp_type),
            headers=None,
            key=None,
            value=value,
            checksum=None,
            serialized_value_size=len(chunk.records),
            tp=TP(last.topic, last.partition),
            generation_id=self.app.consumer_generation_id,
        )

    def _done(self, chunk: Chunk) -> None:
        if chunk is not next(held for held in self._in_hand if held.topic == chunk.topic):
            raise RuntimeError(f"a chunk of {chunk.topic} was skipped, and a commit would lose it")
        self._finished.update(chunk.ends)
        chunk.records = []  # Faust keeps its last event
        self._in_hand.remove(chunk)
        self.progress_at = time.monotonic()
        self._chunk_done.set()

    async def _next_done(self) -> None:
        self._chunk_done.clear()
        await self._chunk_done.wait()

    async def commit(self, *_: Any, last: bool = False, **__: Any) -> bool:
        """Commit the chunks that are done. Faust would commit whatever an agent has merely seen."""
        offsets = dict(self._finished)
        unsaved = await self.app.before_commit(last)
        offsets = {partition: end for partition, end in offsets.items() if partition.topic not in unsaved}
        if not offsets:
            return False
        try:
            await self.kafka.commit(offsets)
        except (CommitFailedError, IllegalStateError):
            # The partitions have moved. Their next owner repeats these chunks, which changes no count.
            return False
        self._finished = dict(self._finished.items() - offsets.items())
        return True

    async def settle(self) -> None:
        """Finish and commit the work in hand. Faust clears its queues next, and must find them empty."""
        self.hold()
        await self.app.tables.recovery.end_term()
        while self._in_hand:
            await self._next_done()
        await self.commit(last=True)
        self._finished.clear()

    async def waiting(self, partition: TopicPartition, end: int) -> int:
        """How many records before `end` are not done."""
        unfinished = (chunk.starts[partition] for chunk in self._in_hand if partition in chunk.starts)
        position: int = await self.kafka.position(partition)
        return max(0, end - next(unfinished, position))

    async def end_offsets(self) -> dict[TopicPartition, int]:
        return dict(await retrying(lambda: self.kafka.end_offsets(list(self.kafka.assignment())), math.inf))

    async def catch_up(self, topic: str, ends: Mapping[TopicPartition, int]) -> None:
        """Read a changelog from where its table stands up to `ends`. Nothing may write to it meanwhile."""
        reached = self.app.tables[topic].data.next_offset
        behind = [own for own, end in ends.items() if own.topic == topic and reached[own.partition] < end]
        for partition in behind:
            self.kafka.seek(partition, reached[partition.partition])
        self.kafka.resume(*behind)
        for partition in behind:
            # Offsets have gaps where Kafka has compacted or trimmed, so only the position tells the end.
            while (position := await self.kafka.position(partition)) < ends[partition]:  # noqa: ASYNC110
                await asyncio.sleep(0.02)
            self.kafka.pause(partition)
            reached[partition.partition] = position


class Producer(producer.Producer):
    """Sends by batch, and only through `deliver`: Faust's own sends may fail unnoticed."""

    app: Any

    async def on_start(self) -> None:
        self.kafka = AIOKafkaProducer(**PRODUCER_OPTIONS, **self.app.connection)
        await self.kafka.start()

    async def deliver(self, topic: str, records: Mapping[int, Sequence[Record]]) -> dict[int, list[int]]:
        return await deliver(self.kafka, topic, records)


class Transport(base.Transport):
    Consumer = Consumer
    Producer = Producer
    driver_version = "newsvane"


class _Listener(ConsumerRebalanceListener):  # type: ignore[misc]
    def __init__(self, owner: Consumer) -> None:
        self.owner, self.app = owner, owner.app

    async def on_partitions_revoked(self, revoked: Iterable[TopicPartition]) -> None:
        try:
            self.app.on_rebalance_start()
            await self.owner.settle()
            await self.owner.on_partitions_revoked({TP(*partition) for partition in revoked})
        except Exception as error:  # aiokafka would only log it
            await self.app.crash(error)

    async def on_partitions_assigned(self, assigned: Iterable[TopicPartition]) -> None:
        try:
            self.owner.hold()
            self.app.consumer_generation_id += 1
            await self.owner.on_partitions_assigned(self.owner.assignment(), self.app.consumer_generation_id)
        except Exception as error:
            await self.app.crash(error)
