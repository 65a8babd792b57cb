"""Measures Newsvane on real articles and a real Kafka, checks every result, and prints Markdown tables.

It needs Linux, the `benchmark` extra, and up to 40 GB in the folder for temporary files. A figure is the
median of its runs, with the least and the greatest in brackets.
"""

import argparse
import os
import platform
import signal
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

from benchmarks import backlog, interfaces, live, scale, scoring, sharing
from benchmarks.corpus import FILES
from benchmarks.figures import WrongResult
from benchmarks.rig import Rig, progress

PARTS = {
    "backlog": backlog.run,
    "scoring": scoring.run,
    "live": live.sustained,
    "latency": live.latency,
    "interfaces": interfaces.run,
    "start": interfaces.start_and_idle,
    "full": scale.full,
    "expiry": scale.expiry,
    "sharing": sharing.run,
}
SIZES = {
    "runs": (3, "runs behind each median"),
    "articles": (30_000, "articles in a backlog or a file, rounded to whole rounds"),
    "corpus": (None, "use only so many of the real articles"),
    "backlog-rate": (None, "articles/s that `live` takes 80%% of, instead of measuring them"),
    "live-seconds": (600, "length of `live`"),
    "latency-rate": (1000, "articles/s of `latency` and `expiry`"),
    "latency-seconds": (120, "length of `latency`"),
    "batch": (1000, "articles in the large batch of `interfaces`"),
    "idle-seconds": (30, "how long `start` watches an idle worker"),
    "held": (2_000_000, "articles in the windows of `full`"),
    "entities": (200_000, "entities in the windows of `full`"),
    "window-seconds": (60, "longest window of `expiry`, which runs for five"),
}


def parse_options():
    parts = (
        f"  {name:11} {(part.__doc__ or sys.modules[part.__module__].__doc__).splitlines()[0]}"
        for name, part in PARTS.items()
    )
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description=__doc__,
        epilog="parts:\n" + "\n".join(parts),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "data", type=Path, metavar="DATA_DIR", help=f"has {', '.join(FILES)}, parallel/fit/ntrex.*"
    )
    parser.add_argument("parts", nargs="*", metavar="PART", help="default: all")
    for name, (default, text) in SIZES.items():
        text += f" (default: {default:,})" if default else ""
        parser.add_argument(f"--{name}", type=int, default=default, metavar="N", help=text)
    options = parser.parse_intermixed_args()
    if unknown := set(options.parts) - PARTS.keys():
        parser.error(f"there is no part {min(unknown)}; there are {', '.join(PARTS)}")
    if missing := [name for name in FILES if not (options.data / name).exists()]:
        parser.error(f"{options.data} has no {missing[0]}")
    return options


def main():
    options, status = parse_options(), 0
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that its gigabytes are deleted
    with ExitStack() as stack:
        rig = Rig(options, Path(stack.enter_context(tempfile.TemporaryDirectory())), stack)
        corpus = rig.corpus
        print(
            f"{os.cpu_count()} cores, Python {platform.python_version()}, load {os.getloadavg()[0]:.1f}. "
            f"{len(corpus):,} real articles of {corpus.size:,.0f} bytes and {corpus.mentions:.0f} mentions "
            f"on average; {options.runs} runs."
        )
        for name in options.parts or PARTS:
            progress(name)
            try:
                PARTS[name](rig)
            except (WrongResult, TimeoutError) as error:  # the other parts are still worth their time
                print(f"\n**`{name}` failed: {error}**", flush=True)
                status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
