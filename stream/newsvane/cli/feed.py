"""`newsvane feed`: sends files, standard input and feeds to Kafka."""

import argparse
import asyncio
import os
import sys
import uuid
from contextlib import nullcontext
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

from newsvane.errors import NewsvaneError
from newsvane.ingest import READER_SETTINGS, ErrorLog
from newsvane.ingest.feed_lists import Feed, is_address
from newsvane.ingest.feeding import Feeder
from newsvane.ingest.reader import read_files
from newsvane.ingest.sinks import PrintSink, kafka_sink
from newsvane.settings import KAFKA_SETTINGS, Settings

SETTINGS = (
    *READER_SETTINGS,
    *("poll_seconds", "fetch_timeout_seconds", "fetches_per_host", "allowed_networks", "feed_state"),
    "data",
    *KAFKA_SETTINGS,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "sources",
        nargs="*",
        metavar="SOURCE",
        help="a file of articles, a feed's URL or file, a list of feeds, or - for standard input",
    )
    parser.add_argument("--dry-run", action="store_true", help="print the articles as JSON Lines instead")
    parser.add_argument("--follow", action="store_true", help="keep polling the feeds")


def run(args: argparse.Namespace, settings: Settings) -> int:
    if not args.sources and sys.stdin.isatty():
        raise NewsvaneError("nothing to send: name a file or a feed, or pipe articles in")
    errors = ErrorLog()
    sent = asyncio.run(_feed(args.sources or ["-"], args.dry_run, args.follow, settings, errors))
    problems = f"; {errors.count:,} problem{'s' * (errors.count > 1)} above" if errors.count else ""
    if not args.dry_run:
        print(f"Kafka has acknowledged {sent:,} article{'s' * (sent != 1)}{problems}", file=sys.stderr)
    return 1 if errors.count else 0


async def _feed(sources: list[str], dry_run: bool, follow: bool, settings: Settings, errors: ErrorLog) -> int:
    progress = Progress(
        BarColumn(),
        TextColumn("{task.description}"),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        disable=not sys.stderr.isatty() or (dry_run and sys.stdout.isatty()),
        transient=True,
        redirect_stdout=False,
    )
    bar, sent = progress.add_task("", total=_total_bytes(sources)), 0

    def count(articles: int) -> None:
        nonlocal sent
        sent += articles
        progress.update(bar, description=f"{sent:,} articles")

    def advance(amount: int = 1) -> None:
        progress.advance(bar, amount)

    async with nullcontext(PrintSink()) if dry_run else kafka_sink(settings, patient=follow) as sink:
        feeder, feeds = Feeder(sink, settings, errors, count), list[Feed]()
        with progress:
            await feeder.send_articles(read_files(sources, settings, errors, feeds, advance))
            if feeds:
                progress.remove_task(bar)
                bar = progress.add_task("", total=None if follow else len(feeds))
                await feeder.poll_feeds(feeds, _identity(sources), follow, advance)
            elif follow and not errors.count:
                raise NewsvaneError("--follow found no feed to poll: name a feed's URL or a list of them")
    return sent


def _identity(sources: list[str]) -> str:
    """The same for the same command, from whatever folder. A pipe may bring another list each time."""
    names = [name if is_address(name) else os.path.realpath(name) for name in sources]
    return uuid.uuid4().hex if "-" in sources else "\n".join(names)


def _total_bytes(sources: list[str]) -> int | None:
    """None if there is a pipe or a URL, whose size is unknown."""
    paths = [Path(name) for name in sources if not is_address(name)]
    known = len(paths) == len(sources) and all(map(os.path.isfile, paths))
    return sum(path.stat().st_size for path in paths) if known else None
