"""What is remembered of each feed between polls and across restarts, and when its next poll is due."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec
import xxhash
from msgspec import Struct

from newsvane.errors import NewsvaneError
from newsvane.ingest.health import FeedHealth

VERSION = 1
POLLS_PER_FULL_FETCH = 12
MAX_BACKOFF_SECONDS = 6 * 3_600
# Items that left the feed are remembered too, because caches bring older versions of it back.
REMEMBERED_ITEMS = 1_000


class FeedState(Struct, frozen=True):
    health: FeedHealth | None = None
    validators: dict[str, str] = {}
    body_hash: int = 0
    polls: int = 0
    quiet_polls: int = 0  # In a row, without a new item.
    retry_at: float = 0  # What the server asked for with Retry-After.
    seen: list[int] = []  # Keys of the items that Kafka has acknowledged, the latest first.

    @property
    def wants_full_fetch(self) -> bool:
        """Some servers answer "not modified" for ever."""
        return self.polls % POLLS_PER_FULL_FETCH == 0

    def seen_with(self, keys: list[int]) -> list[int]:
        return list(dict.fromkeys([*keys, *self.seen]))[: len(keys) + REMEMBERED_ITEMS]


def pause(poll_seconds: float, failures: int, quiet_polls: int) -> float:
    """Seconds until the next poll: doubled by each failure, and up to tripled for a quiet feed."""
    if failures:
        return min(poll_seconds * 2.0 ** min(failures, 30), max(MAX_BACKOFF_SECONDS, poll_seconds))
    return poll_seconds * min(1 + quiet_polls / 10, 3)


class StateStore:
    """An SQLite file, or memory. Each `destination` has its own rows: a new Kafka has been sent nothing."""

    def __init__(self, path: Path | None = None, destination: str = "", owner: str = "") -> None:
        self._path, self._destination, self._owner = path, destination, _digest(owner)
        with self._errors():
            if path:
                path.parent.mkdir(parents=True, exist_ok=True)
            self._db = sqlite3.connect(path or ":memory:", isolation_level=None)
            [(found,)] = self._db.execute("PRAGMA user_version")
            if found not in (0, VERSION):
                self._db.close()
                raise sqlite3.DatabaseError(f"its version is {found}, not {VERSION}")
            # A write lost in a power cut only sends some items again, and they are counted once.
            self._db.executescript(f"""
                PRAGMA journal_mode = WAL;
                PRAGMA synchronous = NORMAL;
                CREATE TABLE IF NOT EXISTS feeds (
                    destination TEXT, feed TEXT, owner TEXT, state BLOB, PRIMARY KEY (destination, feed));
                PRAGMA user_version = {VERSION};
            """)

    def close(self) -> None:
        self._db.close()

    def get(self, label: str) -> FeedState:
        with self._errors():
            query = "SELECT state FROM feeds WHERE destination = ? AND feed = ?"
            row = self._db.execute(query, (self._destination, label)).fetchone()
            return msgspec.msgpack.decode(row[0], type=FeedState) if row else FeedState()

    def put(self, label: str, state: FeedState) -> None:
        with self._errors():
            row = (self._destination, label, self._owner, msgspec.msgpack.encode(state))
            self._db.execute("REPLACE INTO feeds VALUES (?, ?, ?, ?)", row)

    def owned(self) -> set[str]:
        """The feeds that were last polled for this owner, which is a command's list of sources."""
        with self._errors():
            query = "SELECT feed FROM feeds WHERE destination = ? AND owner = ?"
            return {label for (label,) in self._db.execute(query, (self._destination, self._owner))}

    def forget(self, label: str) -> None:
        with self._errors():
            self._db.execute(
                "DELETE FROM feeds WHERE destination = ? AND feed = ?", (self._destination, label)
            )

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, OSError, msgspec.DecodeError) as error:
            raise NewsvaneError(
                f"cannot use the feed state in {self._path} ({error}): delete it, or set --feed-state"
            ) from None


def _digest(text: str) -> str:
    return xxhash.xxh3_64_hexdigest(text.encode(errors="replace"))
