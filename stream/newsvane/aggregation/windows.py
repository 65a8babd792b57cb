"""Rolling windows, and where a moment falls in them. Times are milliseconds unless they say otherwise."""

import re
from collections.abc import Iterable

import numpy as np

from newsvane.aggregation.rows import Array, article_time
from newsvane.errors import NewsvaneError
from newsvane.records import Article

STEPS = 12
POINTS = STEPS + 1  # of a trend: a window starts and ends part of the way through a step
MAX_WINDOWS = 8
_MAX_YEARS = 1000
_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86_400, "w": 604_800}


def parse_duration(text: str) -> int:
    """Milliseconds in `90s`, `15m`, `24h`, `7d` or `2w`."""
    match = re.fullmatch(r"([0-9]{1,6})\s*([smhdw])", text.strip().lower())
    if not match or not int(match[1]):
        raise NewsvaneError(f"{text.strip()!r} is not a duration: write it like 90s, 15m, 24h, 7d or 2w")
    if (seconds := int(match[1]) * _UNITS[match[2]]) > _MAX_YEARS * 366 * _UNITS["d"]:
        raise NewsvaneError(f"{text.strip()} is too long: the limit is {_MAX_YEARS:,} years")
    return seconds * 1000


class Windows:
    """The windows of the `windows` setting, shortest first.

    All edges move together, once per tick: a twelfth of the shortest window. A window has no upper edge.
    """

    def __init__(self, setting: str) -> None:
        names = {parse_duration(name): "".join(name.lower().split()) for name in setting.split(",")}
        if len(names) > MAX_WINDOWS:
            raise NewsvaneError(f"there are {len(names)} windows: name at most {MAX_WINDOWS}")
        self.names = [names[span] for span in sorted(names)]
        self.spans = np.array(sorted(names), np.int64)
        self.steps = self.spans // STEPS
        self.tick = int(self.steps[0])

    def __len__(self) -> int:
        return len(self.names)

    def floor(self, now_s: float) -> int:
        """The start of the tick that holds a moment."""
        return int(now_s * 1000) // self.tick * self.tick

    def horizon(self, clock: int) -> int:
        """The oldest time that is in any window."""
        return (clock - int(self.spans[-1])) // self.tick * self.tick

    def late(self, articles: Iterable[Article], arrivals: Iterable[float], now_s: float) -> int:
        """How many of the articles are too old for every window. Arrivals are in seconds."""
        horizon_s = self.horizon(self.floor(now_s)) / 1000
        return sum(time < horizon_s for time in map(article_time, articles, arrivals))

    def place(self, times: Array, clock: int) -> Array:
        """Shape (times, 1 + windows): the shortest window that holds each time, then its trend points.

        A point keeps its number, modulo `POINTS`, as the window rolls. It is -1 outside the window.
        """
        places = np.zeros((len(times), 1 + len(self)), np.int8)
        for window, (span, step) in enumerate(zip(self.spans.tolist(), self.steps.tolist(), strict=True)):
            outside = times < (clock - span) // self.tick * self.tick
            last = clock // step
            points = np.maximum(np.minimum(times // step, last), last - STEPS) % POINTS
            points[outside] = -1
            places[:, 0] += outside
            places[:, 1 + window] = points
        return places

    def points(self, window: int, clock: int) -> Array:
        """The steps of a window's trend, oldest first, counted from 1970."""
        steps: Array = clock // self.steps[window] + np.arange(-STEPS, 1)
        return steps
