"""`newsvane kafka`: only the local Kafka."""

import argparse
import signal
import sys
import time

from newsvane.settings import Settings, data_folder

SETTINGS = ("data",)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", dest="kafka_port", metavar="N", help="port to serve on (default: 9092)")


def run(args: argparse.Namespace, settings: Settings) -> int:
    from newsvane.kafka.local import LocalKafka

    interrupt_on_signals()
    try:
        with LocalKafka(data_folder(settings) / "kafka", settings.kafka_port) as kafka:
            print(f"Kafka is ready on {kafka.address}, with its data in {kafka.folder}", file=sys.stderr)
            while kafka.running:
                time.sleep(0.5)
            raise kafka.failure()
    except KeyboardInterrupt:
        return 0


def interrupt_on_signals() -> None:
    """Stop in the same orderly way for `kill` as for Ctrl-C, also where a shell has turned Ctrl-C off."""
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
