"""`newsvane watch`: follows entity sentiment."""

import argparse
import asyncio
import heapq
import sys
from collections.abc import AsyncIterator, Collection
from contextlib import aclosing
from typing import Any

import orjson
from aiokafka.errors import KafkaError
from rich.console import Console
from rich.live import Live
from rich.table import Table
from rich.text import Text

from newsvane.cli.output import COLOURS, printable
from newsvane.errors import NewsvaneError
from newsvane.kafka.following import follow
from newsvane.kafka.topics import Topics
from newsvane.settings import KAFKA_SETTINGS, Settings

SETTINGS = KAFKA_SETTINGS
REDRAW_S = 0.5
FRAME_LINES = 8

Records = dict[str, dict[str, Any] | None]  # by entity; None once it has gone


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("names", nargs="*", metavar="ENTITY", help="an id or a name (default: all)")
    parser.add_argument("--once", action="store_true", help="show the present state and stop")


def run(args: argparse.Namespace, settings: Settings) -> int:
    asyncio.run(watch(settings, args.names, once=args.once))
    return 0


async def watch(settings: Settings, names: Collection[str] = (), *, once: bool = False) -> None:
    """Show the present state, then each change: a live table on a terminal, and JSON Lines in a pipe."""
    changes = _changes(settings, {name.strip().casefold() for name in names}, once)
    try:
        await (_draw(changes) if sys.stdout.isatty() else _print(changes))
    except KafkaError as error:
        raise NewsvaneError(f"cannot read {Topics.of(settings).sentiment}: {error}") from None


async def _changes(settings: Settings, names: set[str], once: bool) -> AsyncIterator[Records]:
    shown: set[str] = set()
    async with aclosing(follow(settings, Topics.of(settings).sentiment)) as batches:
        async for changes in batches:
            records: Records = {}
            for key, value in changes.items():
                entity, record = key.decode(), orjson.loads(value) if value else None
                if record and (not names or names & {entity.casefold(), record["name"].casefold()}):
                    shown.add(entity)
                    records[entity] = record
                elif entity in shown:
                    shown.remove(entity)
                    records[entity] = record
            yield records
            if once:
                return


async def _print(changes: AsyncIterator[Records]) -> None:
    async for records in changes:
        for entity, record in records.items():
            line = record or {"schema": 1, "entity": entity, "deleted": True}
            sys.stdout.buffer.write(orjson.dumps(line) + b"\n")
        sys.stdout.buffer.flush()


async def _draw(changes: AsyncIterator[Records]) -> None:
    console, state = Console(), dict[str, dict[str, Any]]()
    with Live(console=console, auto_refresh=False) as live:
        async for records in changes:
            for entity, record in records.items():
                if record:
                    state[entity] = record
                else:
                    del state[entity]
            live.update(_table(state.values(), max(1, console.height - FRAME_LINES)), refresh=True)
            await asyncio.sleep(REDRAW_S)


def _table(records: Collection[dict[str, Any]], height: int) -> Table | str:
    if not records:
        return "Waiting for the first mention..."
    top = heapq.nlargest(height, records, key=_articles)
    windows = list(top[0]["windows"])
    caption = f"{len(top):,} of {len(records):,} entities; positive and negative mentions in each window"
    table = Table("Entity", box=None, caption=caption)
    table.add_column("Articles", justify="right")
    for window in windows:
        table.add_column(window, no_wrap=True)
    for record in top:
        name = Text(printable(record["name"]), no_wrap=True, overflow="ellipsis")
        table.add_row(name, f"{_articles(record):,}", *(_cell(record["windows"].get(one)) for one in windows))
    return table


def _articles(record: dict[str, Any]) -> int:
    return max((window["articles"] for window in record["windows"].values()), default=0)


def _cell(window: dict[str, Any] | None) -> Text:
    if not window or not window["articles"]:
        return Text("")
    label = "" if window["polarity"] == "insufficient" else window["polarity"]
    return Text(f"+{window['positive']} -{window['negative']} {label}", COLOURS[window["polarity"]])
