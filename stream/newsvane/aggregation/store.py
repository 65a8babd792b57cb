"""The rolling state of every entity that a worker owns. Times are seconds since 1970."""

from collections.abc import Collection, Iterable, Iterator
from typing import NamedTuple

import msgspec
import numpy as np

from newsvane.aggregation.alerts import Alerts
from newsvane.aggregation.rows import Rows
from newsvane.aggregation.state import State
from newsvane.aggregation.summaries import encoded_records
from newsvane.aggregation.windows import Windows
from newsvane.settings import Settings

_RESTORE_ROWS = 1 << 16
_encode = msgspec.json.Encoder().encode


class Added(NamedTuple):
    rows: Rows  # those that were new: write `rows.ledger()` before acknowledging the input
    copies: int  # new mentions whose sentence another article has too


class Store:
    """One for all of a worker's partitions. Not thread-safe.

    Keep only the keys of the ledger in memory: the store holds what the values say.
    """

    def __init__(self, settings: Settings, now: float) -> None:
        self.settings = settings
        self.windows = Windows(settings.windows)
        self.watch = Alerts(settings)
        self._state = State(self.windows, now)
        self._moving: Iterator[None] | None = None  # the steps that are left of `State.move`
        self._forgetting: Iterator[None] = iter(())
        self._restored: list[Rows] = []
        self._restored_rows = 0
        self._turn = 0

    def __len__(self) -> int:
        """The number of entities."""
        return len(self.state.entities.numbers)

    def __contains__(self, entity_id: str) -> bool:
        return entity_id in self.state.entities.numbers

    @property
    def mentions(self) -> int:
        """The number of rows held."""
        return len(self.state.mentions)

    @property
    def state(self) -> State:
        """The tables, for reading."""
        if self._restored:
            rows = Rows.concatenate(self._restored)
            self._restored, self._restored_rows = [], 0
            if len(self._state.insert(rows).rows) < len(rows):
                self._state.mark_changed(rows)
        return self._state

    def add(self, rows: Rows) -> Added:
        """Count the rows that are neither known nor late. Thousands of rows at once are the fast size.

        Rows of several partitions may be concatenated; `split` the result again for the ledger.
        To count late articles once each, use `Windows.late` where they are scored.
        """
        state = self._settled()
        new = state.insert(rows)
        self.watch.notice(state, new.entity, new.article)
        return Added(new.rows, new.copies)

    def restore(self, value: bytes) -> None:
        """Take back one ledger value, in the order written. Its entities count as changed."""
        self._finish()
        self._restored.append(Rows.unpack(value))
        self._restored_rows += len(self._restored[-1])
        if self._restored_rows >= _RESTORE_ROWS:
            self._settled()

    def advance(self, now: float) -> bool:
        """Move the windows, a few milliseconds of work at a time. Call it until it returns True.

        `add`, `restore`, `changed`, `drop` and `alerts` first finish a move that has begun, in one go. That
        takes seconds if much of the state crosses an edge at once, so on an event loop call this before them.
        """
        state = self.state
        state.now = max(state.now, now)
        if self._moving is None:
            if next(self._forgetting, True) is None:
                return False
            clock = self.windows.floor(state.now)
            if clock == state.clock:
                return True
            self._moving = state.move(clock)
        if next(self._moving, True):
            self._moving = None
        return False

    def changed(self, limit: int | None = None) -> list[tuple[str, bytes | None]]:
        """Id and JSON record of entities that changed since they were last returned; None is a tombstone.

        With a limit, the others take their turn in later calls. `partition_of` gives an id's partition.
        """
        state = self._settled()
        entities = state.entities
        numbers = entities.changed[: entities.end].nonzero()[0]
        if limit and len(numbers) > limit:
            numbers = np.roll(numbers, -numbers.searchsorted(self._turn))[:limit]
            self._turn = numbers[-1] + 1
        entities.changed[numbers] = False
        is_silent = ~entities.has_mentions(numbers)
        silent, numbers = numbers[is_silent], numbers[~is_silent]
        changes: list[tuple[str, bytes | None]] = [(id_, None) for id_ in entities.id[silent]]
        changes += zip(entities.id[numbers], encoded_records(state, numbers, self.settings), strict=True)
        entities.detach(silent)
        entities.release(silent)
        if len(silent) and not len(entities):
            self._start_afresh()
        return changes

    def repeat(self, entity_ids: Iterable[str]) -> None:
        """Have `changed` return these entities again, as far as they are held."""
        entities = self.state.entities
        entities.changed[[entities.numbers[id_] for id_ in entity_ids if id_ in entities.numbers]] = True

    def expired(self, key: str) -> bool:
        """Whether a ledger record can go. Publish `changed` first, or a crash may lose a tombstone."""
        return int(key.partition("/")[0]) < self.windows.horizon(self._state.clock)

    def drop(self, revoked: Collection[int], partitions: int) -> None:
        """Forget the entities of these partitions, without tombstones. `advance` frees their memory."""
        entities = self._settled().entities
        numbers = np.fromiter(entities.numbers.values(), np.intp)
        leaving = numbers[np.isin(entities.shard[numbers] % partitions, list(revoked))]
        if len(leaving) == len(numbers):
            self._start_afresh()
        elif len(leaving):
            entities.detach(leaving)
            entities.leaving[leaving] = True
            self._forgetting = self._state.forget()

    def alerts(self, live: bool = True) -> list[tuple[str, bytes]]:
        """Entity id and JSON record of each new alert. Pass `live=False` while there is a backlog."""
        return [(alert.entity, _encode(alert)) for alert in self.watch.check(self._settled())] if live else []

    def restore_alert(self, value: bytes) -> None:
        """Take back a record of the alerts topic, which is the only state that alerts have.

        Read the owned partitions of that topic back at recovery, so that cool-downs survive.
        """
        self.watch.restore(value)

    def _start_afresh(self) -> None:
        """Give the memory back: tables reuse theirs, but never shrink."""
        self._state, self._forgetting = State(self.windows, self._state.now), iter(())

    def _finish(self) -> None:
        for _ in self._moving or ():
            pass
        self._moving = None

    def _settled(self) -> State:
        self._finish()
        return self.state
