"""`newsvane up`: Kafka, a worker, the dashboard and feed polling on one machine."""

import argparse
import asyncio
import os
import subprocess
import sys
import threading
import time
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from msgspec.structs import asdict, replace

from newsvane import sample
from newsvane.cli import feed, worker
from newsvane.cli.kafka import interrupt_on_signals
from newsvane.cli.watch import watch
from newsvane.errors import NewsvaneError
from newsvane.ingest.feed_lists import is_address
from newsvane.kafka.local import LocalKafka
from newsvane.kafka.topics import delete_topics, ensure_topics
from newsvane.processes import Child, free_port
from newsvane.settings import Settings, data_folder

SETTINGS = ("data", *worker.SETTINGS, *feed.SETTINGS)
CHECK_S = 0.25
SETTLED_S = 20  # a command that gives up sooner has a fault in its settings, which no restart mends
MAX_DELAY_S = 30


def add_arguments(parser: argparse.ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--sample", action="store_true", help="play invented news, in topics of its own")
    source.add_argument("--feeds", metavar="FILE", help="poll these feeds: OPML, or one URL per line")


def run(args: argparse.Namespace, settings: Settings) -> int:
    if args.feeds and not is_address(args.feeds) and not Path(args.feeds).is_file():
        raise NewsvaneError(f"there is no file {args.feeds}: --feeds takes OPML, or one URL per line")
    if args.sample:
        settings = sample.apart(settings)
    if settings.data and not settings.feed_state:
        settings = replace(settings, feed_state=str(data_folder(settings) / "feeds.sqlite"))
    settings = replace(
        settings, web_port=free_port(settings.web_port, option="--web-port", host=settings.web_host)
    )
    interrupt_on_signals()
    try:
        with ExitStack() as stack:
            kafka = None
            if not settings.broker:
                kafka = LocalKafka(
                    data_folder(settings) / "kafka", settings.kafka_port, option="--kafka-port"
                )
                _say(f"Starting Kafka on {kafka.address}, with its data in {kafka.folder}")
                stack.enter_context(kafka)
                # On our own Kafka nobody else chose the topics' settings, so they may follow the windows.
                settings = replace(settings, broker=kafka.address, alter_topics=True)
            asyncio.run(_serve(args, settings, kafka, stack))
    except KeyboardInterrupt:
        _say("Stopped")
    return 0


async def _serve(
    args: argparse.Namespace, settings: Settings, kafka: LocalKafka | None, stack: ExitStack
) -> None:
    if args.sample:
        await delete_topics(settings)  # the last run's copy has older dates
        _say(f"Playing invented news in the topics {settings.prefix}.*; Ctrl-C stops")
    await ensure_topics(settings)
    jobs = [watch(settings), _keep_running(["worker"], settings, stack)]
    if kafka:
        jobs.append(_keep_kafka(kafka))
    if args.feeds:
        jobs.append(_keep_running(["feed", "--follow", "--", args.feeds], settings, stack))
    if args.sample:
        jobs.append(sample.play(settings))
    await asyncio.gather(*jobs)


async def _keep_running(command: list[str], settings: Settings, stack: ExitStack) -> None:
    variables = environment(settings)
    current = stack.enter_context(ExitStack())
    first, delay_s = True, 0.0
    while True:
        started = time.monotonic()
        # -P: a folder named like one of our modules in the working directory must not be imported.
        program = [sys.executable, "-P", "-m", "newsvane", *command]
        child = Child(program, env=variables, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        relay = threading.Thread(target=_relay, args=[child.process.stdout], daemon=True)
        relay.start()
        current.callback(relay.join, 1)
        current.callback(child.stop)
        while (status := child.poll()) is None:  # noqa: ASYNC110
            await asyncio.sleep(CHECK_S)
        current.close()
        brief = time.monotonic() - started < SETTLED_S
        if first and brief and status > 0:
            raise NewsvaneError(f"`newsvane {command[0]}` could not start, for the reason above")
        delay_s = min(2 * delay_s + 0.5, MAX_DELAY_S) if brief else 0
        first = False
        _say(f"`newsvane {command[0]}` ended with status {status}; restarting it")
        await asyncio.sleep(delay_s)


async def _keep_kafka(kafka: LocalKafka) -> None:
    while True:
        await asyncio.sleep(CHECK_S)
        if not kafka.running:
            _say(f"{kafka.failure()}; restarting it")
            kafka.start()  # nothing else can work meanwhile, and Ctrl-C must not leave a thread that waits


def environment(settings: Settings) -> dict[str, str]:
    """Ours, with exactly these settings. As variables, passwords stay out of the process list."""
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("NEWSVANE_")}
    given = {name: value for name, value in asdict(settings).items() if value is not None}
    return inherited | {f"NEWSVANE_{name.upper()}": str(value) for name, value in given.items()}


def _relay(output: IO[bytes]) -> None:
    """A child's words go through our standard error, which keeps them above the live table."""
    with output:
        for line in output:
            _say(line.decode(errors="replace").rstrip())


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
