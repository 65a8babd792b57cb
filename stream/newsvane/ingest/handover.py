"""Gathers items from a source that may block, such as a pipe, without waiting long for a full chunk."""

import threading
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

T = TypeVar("T")

LINGER_SECONDS = 0.1


class Handover(Generic[T]):
    """Reads in a thread, at most one chunk ahead of the taker. A chunk is full at a size of `most`."""

    def __init__(self, items: Iterable[T], size: Callable[[T], int], most: int) -> None:
        self._changed = threading.Condition()
        self._chunk: list[T] = []
        self._size, self._most = 0, most
        self._ended = False
        self._error: Exception | None = None
        # A daemon, because nothing can wake a thread that waits for a silent pipe.
        threading.Thread(target=self._read, args=(items, size), daemon=True).start()

    def _read(self, items: Iterable[T], size: Callable[[T], int]) -> None:
        try:
            for item in items:
                with self._changed:
                    self._chunk.append(item)
                    self._size += size(item)
                    while self._size >= self._most:
                        self._changed.notify()
                        self._changed.wait()
        except Exception as error:
            self._error = error
        with self._changed:
            self._ended = True
            self._changed.notify()

    def take(self) -> list[T] | None:
        """A full chunk, or after a moment whatever has come; None at the end."""
        with self._changed:
            self._changed.wait_for(lambda: self._ended or self._size >= self._most, LINGER_SECONDS)
            chunk, self._chunk, self._size = self._chunk, [], 0
            self._changed.notify()
            if chunk or not self._ended:
                return chunk
            if self._error:
                raise self._error
            return None
