"""`newsvane score`: one scored article per line, without a broker."""

import argparse
import os
import sys
from collections import deque
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import TYPE_CHECKING

import msgspec

from newsvane.cli.memory import tune_for_batches
from newsvane.errors import NewsvaneError
from newsvane.ingest import READER_SETTINGS, ErrorLog, Origin, read_articles
from newsvane.ingest.batches import scorable_batches
from newsvane.records import Article
from newsvane.settings import Settings

if TYPE_CHECKING:
    from newsvane.analyzer import Analyzer, Shown

SETTINGS = (*READER_SETTINGS, "weak_clues")
_BATCHES_BEFORE_PROCESSES = 8  # a smaller input is done before other processes have started

_ENCODER = msgspec.json.Encoder()
_child_analyzer: "Analyzer"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="*", metavar="FILE", help="articles or feeds; - is standard input")
    parser.add_argument("--text", help="score this text")
    parser.add_argument("--sentences", action="store_true", help="show every sentence with its subjectivity")
    parser.add_argument("--json", action="store_true", help="write JSON Lines on a terminal too")
    parser.add_argument("--jobs", type=int, default=0, metavar="N", help="processes (default: one per core)")


def run(args: argparse.Namespace, settings: Settings) -> int:
    from newsvane.analyzer import Analyzer
    from newsvane.articles import parse_article

    if args.text is not None and args.sources:
        raise NewsvaneError("give files or --text, not both")
    if args.text is None and not args.sources and sys.stdin.isatty():
        raise NewsvaneError("nothing to score: name a file, pipe articles in, or use --text")
    tune_for_batches()
    analyzer, errors = Analyzer.from_settings(settings), ErrorLog()
    articles: Iterable[tuple[Origin, Article]]
    if args.text is None:
        articles = read_articles(args.sources or ["-"], settings, errors)
    else:
        articles = [(Origin("--text"), parse_article({"text": args.text}))]
    batches = scorable_batches(articles, analyzer.language_of, errors)
    shown: Shown = "all" if args.sentences else "mentioning"

    if sys.stdout.isatty() and not args.json:
        from newsvane.cli.score_view import show

        for batch in filter(None, batches):
            show(analyzer.score(batch, shown), args.sentences)
    else:
        jobs = args.jobs if args.jobs > 0 else _cores()
        here = islice(filter(None, batches), None if jobs == 1 else _BATCHES_BEFORE_PROCESSES)
        own = (_ENCODER.encode_lines(analyzer.score(batch, shown)) for batch in here)
        for lines in chain(own, _in_processes(batches, shown, settings, jobs)):
            sys.stdout.buffer.write(lines)
            sys.stdout.buffer.flush()
    return 1 if errors.count else 0


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _in_processes(
    batches: Iterator[list[Article]], shown: "Shown", settings: Settings, jobs: int
) -> Iterator[bytes]:
    """Scored batches in their order, with only a few in memory at a time."""
    if (first := next(batches, None)) is None:
        return
    from concurrent.futures import Future, ProcessPoolExecutor
    from multiprocessing import get_context

    pending: deque[Future[bytes]] = deque()
    # A fork would copy the locks that the reading thread holds.
    with ProcessPoolExecutor(jobs, get_context("spawn"), _start_child, (settings,)) as pool:
        for batch in chain([first], batches):
            if batch:
                pending.append(pool.submit(_score_in_child, msgspec.msgpack.encode(batch), shown))
            while pending and (len(pending) > 2 * jobs or pending[0].done()):
                yield pending.popleft().result()
        for future in pending:
            yield future.result()


def _start_child(settings: Settings) -> None:
    import signal

    from newsvane.analyzer import Analyzer

    global _child_analyzer
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    tune_for_batches()
    _child_analyzer = Analyzer.from_settings(settings)


def _score_in_child(batch: bytes, shown: "Shown") -> bytes:
    return _ENCODER.encode_lines(
        _child_analyzer.score(msgspec.msgpack.decode(batch, type=list[Article]), shown)
    )
