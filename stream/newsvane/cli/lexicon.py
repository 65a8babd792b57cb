"""`newsvane lexicon`: check and build dictionaries."""

import argparse

from newsvane.cli.subcommands import add_subcommands, run_subcommand
from newsvane.settings import Settings

# Each is the module `lexicon_NAME` here, with `add_arguments` and `run` like any command.
SUBCOMMANDS = {
    "check": "name the file and line of each mistake in the dictionaries",
    "triangulate": "translate an English and a Spanish sentiment list, and keep the intersection",
    "merge": "lay the corrections over the triangulated list",
    "fit": "learn the news profile from labelled mentions",
    "translate": "translate the English subjectivity clues",
    "project": "train a subjectivity classifier on a parallel corpus",
    "import-mpqa": "read English subjectivity clues in MPQA's format",
    "import-wikidata": "make an entity list from a result of the Wikidata query service",
    "build-entities": "build the shipped lists of countries and companies",
    "rebuild": "build the shipped triangulated lists, classifiers and clues",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_subcommands(parser, "lexicon", SUBCOMMANDS)


def run(args: argparse.Namespace, settings: Settings) -> int:
    return run_subcommand(args, settings)
