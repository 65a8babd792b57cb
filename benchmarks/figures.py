"""Timing, and tables in Markdown."""

import resource
import time
from statistics import median
from typing import NamedTuple


class Cost(NamedTuple):
    wall_s: float
    cpu_s: float


class WrongResult(Exception):
    """A figure is worth nothing if the work behind it was wrong."""


def check(right, problem):
    if not right:
        raise WrongResult(problem)


def timed(call, *args, **options):
    """The cost of a call, with that of the processes it waited for, and its result."""

    def cpu():
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    wall_before, cpu_before = time.perf_counter(), cpu()
    result = call(*args, **options)
    return Cost(time.perf_counter() - wall_before, cpu() - cpu_before), result


def wall(costs):
    return median(cost.wall_s for cost in costs)


def cpu(costs):
    return median(cost.cpu_s for cost in costs)


def number(value):
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"


def spread(values):
    """The median, then the least and the greatest."""
    values = sorted(values)
    extremes = f" ({number(values[0])} to {number(values[-1])})" if len(values) > 1 else ""
    return number(median(values)) + extremes


def speed(costs, articles):
    """The cells under `SPEED`."""
    return (
        spread(articles / cost.wall_s for cost in costs),
        spread(cost.cpu_s / articles * 1e6 for cost in costs),
    )


SPEED = ("Articles/s", "CPU µs per article")


def table(title, header, rows):
    print(f"\n### {title}\n")
    for row in header, ["---"] * len(header), *rows:
        cells = (cell if isinstance(cell, str) else number(cell) for cell in row)
        print(f"| {' | '.join(cells)} |", flush=True)
