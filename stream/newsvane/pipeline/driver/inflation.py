"""Bounds what compressed batches may become. A megabyte of zstd can hold gigabytes, and aiokafka obliges."""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import cramjam
import numpy as np
from aiokafka.consumer import fetcher
from aiokafka.record.default_records import DefaultRecord, DefaultRecordBatch
from aiokafka.record.memory_records import MemoryRecords

MAX_BATCH_BYTES = 64_000_000
FETCH_BYTES = 4_000_000  # of one partition's compressed batches, once opened; the rest is fetched again
# The value, by identity, of each record of a batch that could not be opened.
UNOPENED = b"(not opened)"


def bound_inflation() -> None:
    """Holds for every consumer of this process."""
    room = np.empty(MAX_BATCH_BYTES, np.uint8)  # takes memory only as far as it is written

    def inflate(decompress_into: Callable[..., int], payload: bytes) -> bytes:
        return room[: decompress_into(payload, room)].tobytes()

    for codec in ("gzip", "lz4", "zstd"):  # Snappy cannot shrink anything to less than a twentieth or so
        bounded = partial(inflate, getattr(cramjam, codec).decompress_into)
        setattr(sys.modules[DefaultRecordBatch.__module__], f"{codec}_decode", bounded)
    fetcher.MemoryRecords = _Fetched


class _Fetched:
    """What one fetch brought from one partition."""

    def __init__(self, data: bytes) -> None:
        self._batches = MemoryRecords(data)
        self.size_in_bytes = self._batches.size_in_bytes
        self.opened = 0

    def has_next(self) -> bool:
        return self.opened < FETCH_BYTES and self._batches.has_next()

    def next_batch(self) -> Any:
        batch = self._batches.next_batch()
        is_compressed = isinstance(batch, DefaultRecordBatch) and batch.compression_type
        return _Compressed(batch, self) if is_compressed else batch


class _Compressed:
    def __init__(self, batch: DefaultRecordBatch, fetched: _Fetched) -> None:
        self._batch, self._fetched = batch, fetched

    def __getattr__(self, name: str) -> Any:
        return getattr(self._batch, name)

    def __iter__(self) -> Iterator[DefaultRecord]:
        batch = self._batch
        try:
            for record in batch:
                self._fetched.opened += len(record.value or b"") + len(record.key or b"")
                self._fetched.opened += sum(len(name) + len(value or b"") for name, value in record.headers)
                yield record
        except cramjam.DecompressionError:
            self._fetched.opened += MAX_BATCH_BYTES
            for offset in range(batch.base_offset, batch.next_offset):
                yield DefaultRecord(offset, batch.max_timestamp, batch.timestamp_type, None, UNOPENED, [])
