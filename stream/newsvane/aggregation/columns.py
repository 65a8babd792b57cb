"""Tables of NumPy columns whose rows keep their numbers, and whose freed rows are used again."""

from collections.abc import Iterator

import numpy as np

from newsvane.aggregation.rows import Array

RESERVED = 2  # rows 0 and 1 are never given out, so that an `Index` can use these numbers as marks


def enlarged(array: Array, size: int, axis: int = 0) -> Array:
    """A copy with room for `size` items. The system backs the added zeros with memory only when written."""
    larger = np.zeros((*array.shape[:axis], size, *array.shape[axis + 1 :]), array.dtype)
    larger[tuple(map(slice, array.shape))] = array
    return larger


class Table:
    """Every public attribute that is an array is a column. A free row holds zeros."""

    def __init__(self) -> None:
        self.end = RESERVED  # no row from here on was ever used
        self._count = 0
        self._free: list[Array] = []

    def __len__(self) -> int:
        return self._count

    def allocate(self, count: int) -> Array:
        self._count += count
        parts = []
        while count and self._free:
            free = self._free.pop()
            if len(free) > count:
                self._free.append(free[count:])
            parts.append(free[:count])
            count -= len(parts[-1])
        parts.append(np.arange(self.end, self.end + count))
        self.end += count
        for name in self._columns():
            if len(getattr(self, name)) >= self.end:
                break
            setattr(self, name, enlarged(getattr(self, name), 1 << self.end.bit_length()))
        return np.concatenate(parts)

    def release(self, rows: Array) -> None:
        if len(rows):
            for name in self._columns():
                getattr(self, name)[rows] = 0
            self._count -= len(rows)
            self._free.append(rows.astype(np.int32))

    def blocks(self, size: int) -> Iterator[slice]:
        return (slice(start, min(start + size, self.end)) for start in range(0, self.end, size))

    def _columns(self) -> Iterator[str]:
        return (name for name, value in vars(self).items() if isinstance(value, np.ndarray))


def column(dtype: type, *shape: int) -> Array:
    return np.zeros((RESERVED, *shape), dtype)
