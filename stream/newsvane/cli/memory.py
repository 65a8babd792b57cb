"""Sets up memory for a command that works through batch after batch."""

import ctypes
import gc

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3  # glibc's numbers for these options


def tune_for_batches() -> None:
    # A batch makes many short-lived objects and no cycles, so frequent collections would find nothing.
    gc.freeze()
    gc.set_threshold(100_000, 20, 100)
    # glibc hands each batch's buffers back to the system, and the next batch pays for every page again.
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(_MMAP_THRESHOLD, 32 << 20)
        mallopt(_TRIM_THRESHOLD, 128 << 20)
