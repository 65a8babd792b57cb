"""Commands that have commands of their own."""

import argparse
from collections.abc import Mapping
from importlib import import_module
from pathlib import Path

from newsvane.articles import language_code
from newsvane.cli import add_settings
from newsvane.errors import NewsvaneError
from newsvane.settings import Settings

_EXTRAS = {
    **dict.fromkeys(
        ("babel", "faker", "langcodes", "pytickersymbols", "scipy", "simplemma", "wordfreq"), "build"
    ),
    **dict.fromkeys(("torch", "transformers"), "teacher"),
}


def add_subcommands(parser: argparse.ArgumentParser, command: str, summaries: Mapping[str, str]) -> None:
    subcommands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in summaries.items():
        module = import_module(f"newsvane.cli.{command}_{name.replace('-', '_')}")
        subparser = subcommands.add_parser(name, help=summary, description=summary)
        module.add_arguments(subparser)
        add_settings(subparser, getattr(module, "SETTINGS", ()))
        subparser.set_defaults(subcommand=module.run)


def run_subcommand(args: argparse.Namespace, settings: Settings) -> int:
    try:
        status: int = args.subcommand(args, settings)
    except ModuleNotFoundError as error:
        if extra := _EXTRAS.get((error.name or "").partition(".")[0]):
            raise NewsvaneError(f"this needs {error.name}: run pip install 'newsvane[{extra}]'") from None
        raise
    except OSError as error:
        if error.filename:
            raise NewsvaneError(f"cannot use {error.filename}: {error.strerror}") from None
        raise
    return status


def language_argument(text: str) -> str:
    if not (code := language_code(text)):
        raise argparse.ArgumentTypeError(f"{text!r} is no language code such as sv")
    return code


def add_destination(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--into", type=Path, required=True, metavar="DIR", help="a folder to use with --lexicons"
    )


def destination(root: Path, language: str) -> Path:
    """A language's folder. An empty sentiment.tsv is enough to make it a language that can be scored."""
    from newsvane.lexicon.tables import write_table

    folder = root / language
    if not (folder / "sentiment.tsv").exists():
        write_table(folder / "sentiment.tsv", ("term", "value"), ())
    return folder
