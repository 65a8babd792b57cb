"""`newsvane lexicon import-mpqa`: English clues from MPQA's subjectivity lexicon."""

import argparse
from pathlib import Path

from newsvane.cli.subcommands import add_destination, destination
from newsvane.settings import Settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", type=Path, metavar="FILE", help="such as subjclueslen1-HLTEMNLP05.tff")
    add_destination(parser)


def run(args: argparse.Namespace, settings: Settings) -> int:
    from newsvane.lexicon.build.clues import read_mpqa, write_clues

    clues = read_mpqa(args.source)
    path = destination(args.into, "en") / "clues.tsv"
    print(f"{path}: {write_clues(path, clues)} clues")
    return 0
