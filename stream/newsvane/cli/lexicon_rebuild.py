"""`newsvane lexicon rebuild`: the shipped triangulated lists, subjectivity classifiers and clues."""

import argparse
from pathlib import Path

from newsvane.errors import NewsvaneError
from newsvane.settings import Settings

_STEPS = ("triangulated", "subjectivity", "clues")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="DIR", help="the lexicons folder of a checkout")
    parser.add_argument("--sets", type=Path, required=True, metavar="DIR", help="the public data sets")
    parser.add_argument("--nltk-data", type=Path, required=True, metavar="DIR", help="NLTK's data, unpacked")
    parser.add_argument(
        "--dictd", type=Path, default=Path("/usr/share/dictd"), metavar="DIR", help="FreeDict's dictionaries"
    )
    parser.add_argument("--cache", type=Path, metavar="FILE", help="keep the encoder's vectors here")
    parser.add_argument("--only", choices=_STEPS, nargs="+", default=_STEPS, help="build only these files")


def run(args: argparse.Namespace, settings: Settings) -> int:
    from newsvane.lexicon.build import rebuild
    from newsvane.lexicon.build.encoder import Encoder

    for folder in args.folder, args.sets, args.nltk_data:
        if not folder.is_dir():
            raise NewsvaneError(f"the folder {folder} does not exist")
    steps = {
        "triangulated": rebuild.rebuild_triangulated(args.folder, args.nltk_data, args.dictd),
        "subjectivity": rebuild.rebuild_subjectivity(args.folder, args.sets, Encoder(args.cache)),
        "clues": rebuild.rebuild_clues(args.folder, args.sets, args.nltk_data, args.dictd),
    }
    for name in _STEPS:
        for written in steps[name] if name in args.only else ():
            print(written, flush=True)
    return 0
