"""Tables that keep no copy of their values, and their recovery."""

import asyncio
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import Any, cast

import faust
from aiokafka import ConsumerRecord
from faust.stores import memory
from faust.tables import manager, recovery
from faust.types import TP

from newsvane.kafka.delivery import Record

Apply = Callable[[Sequence[ConsumerRecord]], None]


class Changelog(memory.Store[bytes, bytes]):
    """Knows how much of each partition the worker has seen, by reading it or by writing it."""

    app: Any

    def __init__(self, table: Any, apply: Apply) -> None:
        super().__init__("memory://", table.app, table)
        self.next_offset: Counter[int] = Counter()
        self._apply = apply

    def restore(self, partition: int, records: Sequence[ConsumerRecord]) -> None:
        self._apply(records)
        self.next_offset[partition] = records[-1].offset + 1

    async def write(self, records: Mapping[int, Sequence[Record]]) -> None:
        for partition, offsets in (await self.app.producer.deliver(self.table_name, records)).items():
            # After a gap, another worker has written here, and the next catch-up reads from that gap.
            start = self.next_offset[partition]
            if offsets and (offsets[0], offsets[-1]) == (start, start + len(offsets) - 1):
                self.next_offset[partition] += len(offsets)

    async def on_rebalance(self, assigned: set[TP], revoked: set[TP], *_: Any, **__: Any) -> None:
        for topic, partition in revoked:
            if topic == self.table_name:
                del self.next_offset[partition]


class _Table(faust.Table[bytes, bytes]):
    def _new_store(self) -> Changelog:
        assert self.options
        return Changelog(self, self.options["apply"])


def add_table(app: Any, topic: str, apply: Apply) -> Changelog:
    table = _Table(
        app, name=topic, changelog_topic=app.source(topic), options={"apply": apply}, beacon=app.tables.beacon
    )
    app.tables.add(table)
    return cast(Changelog, table.data)


class Recovery(recovery.Recovery):
    """Restores the tables, and only then opens the sources. Faust's goes on after errors and time-outs."""

    app: Any
    _term: asyncio.Future[None] | None = None

    async def on_rebalance(self, *_: Any, **__: Any) -> None:
        self._term = self.add_future(self._serve())

    async def _serve(self) -> None:
        self.app.before_recovery()
        ends = await self.app.consumer.end_offsets()
        for topic in self.tables:
            await self.app.consumer.catch_up(topic, ends)
        self.app.flow_control.resume()
        self.app.consumer.open()
        self.app.on_rebalance_end()
        self.completed.set()
        await self.app.while_serving(ends)

    async def end_term(self) -> None:
        if self._term is not None:
            self._term.cancel()
            await asyncio.wait([self._term])
            self.app.consumer.hold()


class Tables(manager.TableManager):
    @property
    def recovery(self) -> recovery.Recovery:
        if self._recovery is None:
            self._recovery = Recovery(self.app, self, beacon=self.beacon, loop=self.loop)
        return self._recovery

    async def on_start(self) -> None:
        await self._update_channels()  # as Faust does, less a second of sleep
        await self.recovery.start()
