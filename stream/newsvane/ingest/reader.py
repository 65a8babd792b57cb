"""The one reader behind `feed`, `score` and `report`: it tells a source's format and streams its articles."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Literal

import orjson

from newsvane.errors import NewsvaneError, Rejected
from newsvane.ingest.feed_lists import Feed, is_address, is_address_list, read_address_list, read_opml
from newsvane.ingest.fields import is_content, to_article, wrapped_records
from newsvane.ingest.json_records import json_lines, json_values
from newsvane.ingest.origin import OnError, Origin
from newsvane.ingest.source import Source, open_source, read_document
from newsvane.ingest.text_records import csv_records, header_of, text_records
from newsvane.records import Article
from newsvane.settings import Settings

# For the SETTINGS of a command that reads sources.
READER_SETTINGS = ("lines", "date_order", "full_text")

Format = Literal["json_lines", "json", "csv", "text", "feed", "opml", "addresses"]
_JSON_LINE = re.compile(r'^[ \t]*\{\s*["\']', re.MULTILINE)
_JSON_DOCUMENT = re.compile(r"\[\s*(?:[{\]]|$)|\{[ \t]*[\r\n]")
_JSON_FEED = re.compile(r'"version"\s*:\s*"https?:\\?/\\?/jsonfeed\.org')


def read_articles(
    sources: Iterable[str], settings: Settings, on_error: OnError
) -> Iterator[tuple[Origin, Article]]:
    """The articles of files and of standard input (`-`), then those of feeds, each fetched once."""
    feeds: list[Feed] = []
    yield from read_files(sources, settings, on_error, feeds)
    if feeds:
        from newsvane.ingest.polling import read_feeds

        yield from read_feeds(feeds, settings, on_error)


def read_files(
    sources: Iterable[str],
    settings: Settings,
    on_error: OnError,
    feeds: list[Feed],
    on_bytes: Callable[[int], None] | None = None,
) -> Iterator[tuple[Origin, Article]]:
    """The articles of files and of standard input. The feeds that they name, or are, go into `feeds`."""
    for name in sources:
        if is_address(name):
            feeds.append(Feed(name))
            continue
        try:
            with open_source(name, on_bytes) as source:
                match kind := format_of(source):
                    case "addresses":
                        feeds += read_address_list(source, on_error)
                    case "opml":
                        feeds += read_opml(read_document(source), source.name, on_error)
                    case "feed" if name != "-" and Path(name).is_file():
                        feeds.append(Feed(name))
                    case "feed":
                        feeds.append(Feed(source.name, document=read_document(source)))
                    case _:
                        records = _records(kind, source, settings, on_error)
                        yield from _articles(records, settings, on_error, feeds)
        except NewsvaneError as error:
            on_error(Origin(name), error)
    feeds[:] = {(feed.address, feed.document): feed for feed in feeds}.values()


def format_of(source: Source) -> Format:
    """Mostly by content, because a pipe has no name and names are often wrong."""
    start = source.preview
    lines = start.splitlines()[:1_000]
    if start.startswith("<"):
        return "opml" if "<opml" in start[:2_000].lower() else "feed"
    if start.startswith("{") and _JSON_FEED.search(start[:2_000]):
        return "feed"
    if _JSON_DOCUMENT.match(start):
        return "json"
    if source.suffix in (".csv", ".tsv") and start:
        return "addresses" if is_address_list(lines) and not any(map(header_of, lines[:20])) else "csv"
    if source.suffix == ".json" and not _has_json_line(lines):
        return "json"
    if source.suffix in (".jsonl", ".ndjson") or _JSON_LINE.search("\n".join(lines[:20])):
        return "json_lines"
    if is_address_list(lines) and (start.startswith("# ") or "://" in start):
        return "addresses"
    header = header_of(lines[0]) if lines else None
    return "csv" if header and len(header[1]) > 1 and not lines[0].endswith((".", "!", "?")) else "text"


def _has_json_line(lines: list[str]) -> bool:
    return any(line.startswith("{") and line.rstrip().endswith("}") for line in lines)


def _records(
    kind: Format, source: Source, settings: Settings, on_error: OnError
) -> Iterator[tuple[Origin, Any]]:
    if kind == "text":
        return text_records(source, on_error, settings.lines)
    return {"json_lines": json_lines, "json": json_values, "csv": csv_records}[kind](source, on_error)


def _articles(
    records: Iterable[tuple[Origin, Any]], settings: Settings, on_error: OnError, feeds: list[Feed]
) -> Iterator[tuple[Origin, Article]]:
    for origin, record in records:
        # Only a record that fails is searched for a list of articles, to keep the usual one quick.
        try:
            if (
                isinstance(record, dict)
                and "items" in record
                and "jsonfeed.org" in str(record.get("version"))
            ):
                feeds.append(Feed(origin.source, document=orjson.dumps(record)))
                continue
            article = to_article(record, settings.date_order)
        except Rejected as error:
            inner = wrapped_records(record) if isinstance(record, dict) and not origin.item else None
            if inner is None or any(is_content(key) and record[key] for key in record):
                on_error(origin, error)
            else:
                items = ((Origin(origin.source, origin.line, n), item) for n, item in enumerate(inner, 1))
                yield from _articles(items, settings, on_error, feeds)
        else:
            yield origin, article
