"""The Faust tables. All three are views of one aggregation `Store`, and none keeps a copy of its values."""

import asyncio
import math
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence

from aiokafka import ConsumerRecord

from newsvane.aggregation.rows import Rows, partition_of
from newsvane.aggregation.store import Store
from newsvane.kafka.delivery import Record
from newsvane.kafka.topics import Topics
from newsvane.pipeline.driver import App, add_table

# A recovery pays by the record, and a week's trickle would leave millions. So few rows wait for more,
# once a small allowance is spent. Until they are saved, their input is not committed.
ENOUGH_ROWS = 2000
SAVE_EVERY_S = 30
ALLOWANCE = 60


class State:
    """The store, and the changelogs that bring it back after a crash or a rebalance."""

    def __init__(self, app: App, topics: Topics, store: Store, partitions: int) -> None:
        self.store, self.partitions = store, partitions
        self.owned: set[int] = set()
        self.source = topics.rows
        self._unsaved: list[Rows] = []
        self._saving = asyncio.Lock()
        self._save_at = -math.inf
        # Entities whose last record in Kafka is not this worker's, and whether it is a tombstone.
        self._doubtful: dict[bytes, bool] = {}
        self.ledger = add_table(app, topics.ledger, self._restore_rows)
        self.sentiment = add_table(app, topics.sentiment, self._doubt)
        self.alerts = add_table(app, topics.alerts, self._restore_alerts)

    async def add(self, rows: Rows) -> int:
        """Count the new rows, and return how many of them are copies."""
        async with self._saving:  # if the ledger cannot be written, the input waits
            # Otherwise `add` would finish moving the windows in one go, while heartbeats wait.
            while not self.store.advance(time.time()):  # noqa: ASYNC110
                await asyncio.sleep(0)
            added = self.store.add(rows)
            if len(added.rows):
                self._unsaved.append(added.rows)
        return added.copies

    async def save(self, at_once: bool) -> list[str]:
        """Write the new rows to the ledger, or else name the topic that must not be committed yet."""
        async with self._saving:
            if not self._unsaved:
                return []
            if not at_once and sum(map(len, self._unsaved)) < ENOUGH_ROWS:
                if (now := time.monotonic()) < self._save_at:
                    return [self.source]
                self._save_at = max(self._save_at, now - ALLOWANCE * SAVE_EVERY_S) + SAVE_EVERY_S
            parts = Rows.concatenate(self._unsaved).split(self.partitions)
            await self.ledger.write(
                {
                    partition: [(key.encode(), value) for key, value in rows.ledger()]
                    for partition, rows in parts
                }
            )
            self._unsaved = []
            return []

    def own(self, partitions: set[int]) -> None:
        if revoked := self.owned - partitions:
            self.store.drop(revoked, self.partitions)
        self.owned = partitions

    def by_partition(self, records: Iterable[tuple[str, bytes | None]]) -> dict[int, list[Record]]:
        sorted_records: dict[int, list[Record]] = defaultdict(list)
        for entity, value in records:
            sorted_records[partition_of(entity, self.partitions)].append((entity.encode(), value))
        return sorted_records

    def corrections(self) -> list[tuple[str, None]]:
        """Tombstones for entities that expired with no owner; the store writes the others again.

        This also undoes what a worker publishes when it wakes from a freeze, unaware of its successor.
        """
        doubtful = {key.decode(errors="replace"): deleted for key, deleted in self._doubtful.items()}
        self._doubtful = {}
        self.store.repeat(doubtful)
        return [
            (entity, None)
            for entity, deleted in doubtful.items()
            if not deleted
            and entity not in self.store
            and partition_of(entity, self.partitions) in self.owned
        ]

    def _restore_rows(self, records: Sequence[ConsumerRecord]) -> None:
        for record in records:
            if not self.store.expired(record.key.decode()):
                self.store.restore(record.value)

    def _doubt(self, records: Sequence[ConsumerRecord]) -> None:
        self._doubtful.update({record.key: record.value is None for record in records})

    def _restore_alerts(self, records: Sequence[ConsumerRecord]) -> None:
        for record in records:
            self.store.restore_alert(record.value)
