"""`newsvane worker`: one worker of the stream."""

import argparse
import logging
import os
import sys
import traceback
from typing import NoReturn

from newsvane.cli.memory import tune_for_batches
from newsvane.errors import NewsvaneError
from newsvane.settings import KAFKA_SETTINGS, Settings

SETTINGS = (
    *("windows", "weak_clues", "alert_articles", "alert_cooldown"),
    *("web_host", "web_port", "web_url", "session_timeout_seconds"),
    *KAFKA_SETTINGS,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--verbose", action="store_true", help="also log what Faust and aiokafka do")


def run(args: argparse.Namespace, settings: Settings) -> int:
    import asyncio

    from aiokafka.errors import KafkaError

    from newsvane.pipeline.worker import Worker

    _start_logging(args.verbose)
    tune_for_batches()

    async def work() -> None:
        try:
            await Worker(settings).run()
        except NewsvaneError as error:
            _exit(1, f"newsvane: {error}\n")
        except KafkaError as error:
            _exit(1, f"newsvane: Kafka refused the worker: {error}\n")
        except Exception:
            _exit(1, traceback.format_exc())
        _exit(0)

    asyncio.run(work())
    return 0


def _exit(status: int, message: str = "") -> NoReturn:
    """End at once. After an error, tasks that wound down could still publish from a broken state."""
    try:
        print(message, end="", file=sys.stderr, flush=True)
    finally:
        os._exit(status)


def _start_logging(verbose: bool) -> None:
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    if not verbose:
        # These report every retry as an error. The worker itself says when it cannot go on, and why.
        # Faust's services log under the modules that subclass them.
        for name in ("aiokafka", "faust", "mode", "newsvane.pipeline.driver"):
            logging.getLogger(name).addHandler(logging.NullHandler())
            logging.getLogger(name).propagate = False
