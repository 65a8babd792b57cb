"""`newsvane report`: the entity records that the stream would hold, without a broker."""

import argparse
import csv
import sys
import time
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

import msgspec

from newsvane.aggregation.records import EntityRecord
from newsvane.cli.memory import tune_for_batches
from newsvane.cli.output import COLOURS, printable
from newsvane.dates import parse_date
from newsvane.errors import NewsvaneError
from newsvane.ingest import READER_SETTINGS, ErrorLog, read_articles
from newsvane.ingest.batches import scorable_batches
from newsvane.records import Article
from newsvane.settings import Settings

if TYPE_CHECKING:
    from newsvane.analysis.results import Analysis
    from newsvane.analyzer import Analyzer

SETTINGS = (*READER_SETTINGS, "windows")
_TABLE_ROWS = 40
_CSV_FIELDS = ("positive", "negative", "neutral", "score", "polarity", "subjectivity", "articles", "copies")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="*", metavar="FILE", help="articles or feeds; - is standard input")
    parser.add_argument("--at", metavar="TIME", help="when the windows end (default: the newest article)")
    parser.add_argument("--top", type=int, metavar="N", help="only the N entities with the most mentions")
    formats = parser.add_mutually_exclusive_group()
    formats.add_argument("--json", action="store_true", help="write JSON Lines on a terminal too")
    formats.add_argument("--csv", action="store_true", help="write CSV, one row per entity and window")


def run(args: argparse.Namespace, settings: Settings) -> int:
    from newsvane.aggregation.report import report
    from newsvane.analyzer import Analyzer

    if not args.sources and sys.stdin.isatty():
        raise NewsvaneError("nothing to report on: name a file or pipe articles in")
    if args.top is not None and args.top < 1:
        raise NewsvaneError("--top must be at least 1")
    try:
        at = None if args.at is None else parse_date(args.at).timestamp()
    except ValueError as error:
        raise NewsvaneError(f"--at: {error}") from None
    tune_for_batches()
    analyzer, errors = Analyzer.from_settings(settings), ErrorLog()
    articles = read_articles(args.sources or ["-"], settings, errors)
    analyses = _analyses(scorable_batches(articles, analyzer.language_of, errors), analyzer)
    result = report(analyses, settings, time.time(), at)

    if args.csv:
        _write_csv(result.records(args.top))
    elif args.json or not sys.stdout.isatty():
        encode = msgspec.json.Encoder().encode
        sys.stdout.buffer.writelines(encode(record) + b"\n" for record in result.records(args.top))
    else:
        _show(list(result.records(args.top or _TABLE_ROWS)), len(result.store))
    if result.late:
        longest = result.store.windows.names[-1]
        note = f"articles older than the longest window, {longest}: {result.late:,} (see --windows and --at)"
        print(f"newsvane: not counted, {note}", file=sys.stderr)
    return 1 if errors.count else 0


def _analyses(batches: Iterable[list[Article]], analyzer: "Analyzer") -> Iterator["Analysis"]:
    for batch in batches:
        for language, places in analyzer.by_language(batch).items():
            yield analyzer.scan([batch[place] for place in places], language)


def _write_csv(records: Iterable[EntityRecord]) -> None:
    # Excel needs the byte order mark to read a file as UTF-8; a program behind a pipe does not want it.
    encoding = "utf-8-sig" if sys.stdout.seekable() and not sys.stdout.isatty() else "utf-8"
    sys.stdout.reconfigure(encoding=encoding, newline="")  # type: ignore[union-attr]
    writer = csv.writer(sys.stdout)
    writer.writerow(("entity", "name", "type", "as_of", "window", *_CSV_FIELDS, "sources", "low", "high"))
    for record in records:
        entity = _as_text(record.entity), _as_text(record.name), record.type, record.as_of.isoformat()
        for name, window in record.windows.items():
            values = (getattr(window, field) for field in _CSV_FIELDS)
            writer.writerow((*entity, name, *values, window.sources, *window.interval))


def _as_text(cell: str) -> str:
    """Keep a spreadsheet from running a name as a formula."""
    cell = printable(cell)
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _show(records: list[EntityRecord], entities: int) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    if not records:
        print("No entity is mentioned in the windows.")
        return
    *shorter, longest = records[0].windows
    table = Table(title=f"The {longest} up to {records[0].as_of:%Y-%m-%d %H:%M} UTC", box=None)
    if entities > len(records):
        table.caption = f"{len(records)} of {entities:,} entities; see --top, --json and --csv"
    table.add_column("Entity")
    table.add_column("Polarity")
    for heading in ("Score", "Pos", "Neg", "Neutral", "Articles", *shorter):
        table.add_column(heading, justify="right")
    for record in records:
        *others, window = record.windows.values()
        table.add_row(
            Text(printable(record.name)),
            Text(window.polarity, COLOURS[window.polarity]),
            Text(f"{window.score:+,}", COLOURS[window.polarity]),
            *(f"{count:,}" for count in (window.positive, window.negative, window.neutral, window.articles)),
            *(
                Text(f"{other.score:+,}" if other.articles else "", COLOURS[other.polarity])
                for other in others
            ),
        )
    Console().print(table)
