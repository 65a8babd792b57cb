"""The `newsvane` command.

A command is a module here with `add_arguments(parser)`, `run(args, settings) -> int` and, if it takes more
than the common settings, their names in `SETTINGS`. Only the chosen command is imported.
"""

import argparse
import os
import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from typing import get_type_hints

from newsvane.errors import NewsvaneError
from newsvane.settings import Settings, load_settings

COMMANDS = {
    "up": "run everything on this machine: Kafka, a worker, the dashboard and feed polling",
    "kafka": "run only the local Kafka",
    "worker": "run one worker; start more to scale",
    "feed": "send files, standard input or feeds to Kafka",
    "watch": "follow entity sentiment as it changes",
    "score": "score articles without a broker",
    "report": "aggregate articles by entity without a broker",
    "evaluate": "measure accuracy against labelled data",
    "lexicon": "check and build dictionaries",
}
COMMON_SETTINGS = ("broker", "language", "profile", "threshold", "entities", "lexicons")


def add_settings(parser: argparse.ArgumentParser, names: Iterable[str] = ()) -> None:
    """Offer the common settings and the named ones as options."""
    group = parser.add_argument_group("settings", "each is also a NEWSVANE_* variable and a key of --config")
    # Without a default, an option given before a subcommand survives the subcommand's own parser.
    group.add_argument("--config", metavar="FILE", default=argparse.SUPPRESS, help="TOML file of settings")
    hints = get_type_hints(Settings, include_extras=True)
    for name in dict.fromkeys([*COMMON_SETTINGS, *names]):
        default = getattr(Settings(), name)
        text = hints[name].__metadata__[0].description + (f" (default: {default})" if default else "")
        action = argparse.BooleanOptionalAction if isinstance(default, bool) else "store"
        group.add_argument(f"--{name.replace('_', '-')}", action=action, default=argparse.SUPPRESS, help=text)


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    # Nothing here multiplies large matrices, and starting BLAS threads delays every command.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    parser = argparse.ArgumentParser(prog="newsvane", description="Live entity sentiment from the news.")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        subparser = commands.add_parser(name, help=summary, description=summary)
        if argv and argv[0] == name:
            module = import_module(f"newsvane.cli.{name}")
            module.add_arguments(subparser)
            add_settings(subparser, getattr(module, "SETTINGS", ()))
    args = parser.parse_args(argv)
    try:
        status: int = module.run(args, load_settings(vars(args), getattr(args, "config", None)))
        sys.stdout.flush()
    except NewsvaneError as error:
        print(f"newsvane: {error}", file=sys.stderr)
        return 1
    except BrokenPipeError:
        # The reader left, as `head` does. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except KeyboardInterrupt:
        return 130
    return status
