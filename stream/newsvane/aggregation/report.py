"""Aggregation of a finite input, in the same store as the stream's."""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from tempfile import SpooledTemporaryFile

import numpy as np

from newsvane.aggregation.entities import Total
from newsvane.aggregation.records import EntityRecord
from newsvane.aggregation.rows import Rows, published_time
from newsvane.aggregation.store import Store
from newsvane.aggregation.summaries import entity_records
from newsvane.aggregation.windows import Windows
from newsvane.analysis.results import Analysis
from newsvane.settings import Settings

_SPOOL_BYTES = 1 << 24


@dataclass(frozen=True)
class Report:
    store: Store
    late: int  # articles older than the longest window

    def records(self, top: int | None = None) -> Iterator[EntityRecord]:
        """The most mentioned entities first."""
        state = self.store.state
        numbers = np.flatnonzero(state.entities.has_mentions(np.arange(state.entities.end)))
        mentions = state.entities.totals[numbers, :, : Total.COPIES].sum(axis=(1, 2))
        order = np.lexsort((state.entities.id[numbers], -mentions))
        return entity_records(state, numbers[order[:top]], self.store.settings)


def report(analyses: Iterable[Analysis], settings: Settings, now: float, at: float | None = None) -> Report:
    """Count articles as of `at`, leaving out later ones, or else as of the newest. Times are in seconds.

    An article with no believable date arrives now, which puts it in every window and moves none.
    """
    windows = Windows(settings.windows)
    arrival = now if at is None else max(now, at)
    dates, offset = array("d"), 0
    sizes: list[int] = []
    # Where the windows end is known only after the last article, so the rows wait in a file.
    with SpooledTemporaryFile(_SPOOL_BYTES) as spool:
        for analysis in analyses:
            own = [published_time(article, arrival) for article in analysis.articles]
            dates.extend(time for time in own if time is not None)
            wanted = np.array([at is None or time is None or time <= at for time in own])
            positions = [(0, offset + number) for number in range(len(own))]
            offset += len(own)
            rows = Rows.from_analysis(analysis, [arrival] * len(own), positions)
            sizes += map(spool.write, rows.take(np.flatnonzero(wanted[analysis.article])).pack())
        as_of = min(max(dates, default=now), now) if at is None else at
        store = Store(settings, as_of)
        spool.seek(0)
        for size in sizes:
            store.restore(spool.read(size))
    return Report(
        store, int(np.count_nonzero(np.array(dates) < windows.horizon(windows.floor(as_of)) / 1000))
    )
