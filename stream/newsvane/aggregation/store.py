"""The rolling state of every entity that a worker owns. Times are seconds since 1970."""

from collections.abc import Collection
from typing import NamedTuple

from newsvane.aggregation.rows import Rows
from newsvane.settings import Settings


class Added(NamedTuple):
    rows: Rows  # those that were new: write `rows.ledger()` before acknowledging the input
    copies: int  # new mentions whose sentence another article has too


class Store:
    """One for all of a worker's partitions. Not thread-safe.

    Keep only the keys of the ledger in memory: the store holds what the values say.
    """

    def __init__(self, settings: Settings, now: float) -> None:
        raise NotImplementedError

    def __len__(self) -> int:
        """The number of entities."""
        raise NotImplementedError

    def __contains__(self, entity_id: str) -> bool:
        raise NotImplementedError

    @property
    def mentions(self) -> int:
        """The number of rows held."""
        raise NotImplementedError

    def add(self, rows: Rows) -> Added:
        """Count the rows that are neither known nor late. Thousands of rows at once are the fast size.

        Rows of several partitions may be concatenated; `split` the result again for the ledger.
        To count late articles once each, use `Windows.late` where they are scored.
        """
        raise NotImplementedError

    def restore(self, value: bytes) -> None:
        """Take back one ledger value, in the order written. Its entities count as changed."""
        raise NotImplementedError

    def advance(self, now: float) -> bool:
        """Move the windows, a few milliseconds of work at a time. Call it until it returns True.

        Every other call that changes the store first finishes what is left, in one go.
        """
        raise NotImplementedError

    def changed(self, limit: int | None = None) -> list[tuple[str, bytes | None]]:
        """Id and JSON record of entities that changed since they were last returned; None is a tombstone.

        With a limit, the others take their turn in later calls. `partition_of` gives an id's partition.
        """
        raise NotImplementedError

    def expired(self, key: str) -> bool:
        """Whether a ledger record can go. Publish `changed` first, or a crash may lose a tombstone."""
        raise NotImplementedError

    def drop(self, revoked: Collection[int], partitions: int) -> None:
        """Forget the entities of these partitions, without tombstones. `advance` does the work."""
        raise NotImplementedError

    def alerts(self, live: bool = True) -> list[tuple[str, bytes]]:
        """Entity id and JSON record of each new alert. Pass `live=False` while there is a backlog."""
        raise NotImplementedError

    def restore_alert(self, value: bytes) -> None:
        """Take back a record of the alerts topic, which is the only state that alerts have.

        Read the owned partitions of that topic back at recovery, so that cool-downs survive.
        """
        raise NotImplementedError
