"""Where a record came from, and what happens to a bad one."""

import sys
from collections.abc import Callable

from msgspec import Struct

from newsvane.errors import NewsvaneError


class Origin(Struct, frozen=True, gc=False):
    """A file or feed, and the line or the item in it. Both count from 1; 0 means that there is none."""

    source: str
    line: int = 0
    item: int = 0

    def __str__(self) -> str:
        line = f":{self.line}" if self.line else ""
        return f"{self.source}{line} item {self.item}" if self.item else f"{self.source}{line}"


OnError = Callable[[Origin, NewsvaneError], None]


class ErrorLog:
    """An `OnError` that reports on standard error and counts, so that the exit status can say so."""

    def __init__(self) -> None:
        self.count = 0

    def __call__(self, origin: Origin, error: NewsvaneError) -> None:
        self.count += 1
        warn(origin, str(error))


def warn(origin: Origin, message: str) -> None:
    # A message may quote a stranger's feed, which must not steer the terminal.
    print("".join(char if char.isprintable() else " " for char in f"{origin}: {message}"), file=sys.stderr)
