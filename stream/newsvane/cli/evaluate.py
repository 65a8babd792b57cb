"""`newsvane evaluate`: measure accuracy against labelled data."""

import argparse

from newsvane.cli.subcommands import add_subcommands, run_subcommand
from newsvane.settings import Settings

# Each is the module `evaluate_NAME` here, with `add_arguments` and `run` like any command.
SUBCOMMANDS = {
    "mentions": "polarity by mention and by entity, against labelled mentions",
    "agreement": "two sets of labels against each other",
    "parallel": "each language against English, on a parallel corpus",
    "subjectivity": "the rules and the classifier against labelled sentences",
    "names": "persons and organisations found, against texts in which they are marked",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_subcommands(parser, "evaluate", SUBCOMMANDS)


def run(args: argparse.Namespace, settings: Settings) -> int:
    return run_subcommand(args, settings)
