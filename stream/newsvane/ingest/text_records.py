"""Streams the records of CSV files and of plain text."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

import orjson

from newsvane.articles import MAX_ARTICLE_BYTES
from newsvane.errors import NewsvaneError, Rejected
from newsvane.ingest.fields import is_content
from newsvane.ingest.origin import OnError, Origin
from newsvane.ingest.source import MAX_DOCUMENT_BYTES, Source, check_decoded, limited_lines

_ROWS_ABOVE_HEADER = 20


def header_of(line: str) -> tuple[str, list[str]] | None:
    """The separator and the column names, if the line names a title or a text column."""
    # Tab comes first so that, in a file of one column, commas stay in the text.
    rows = [
        (mark, next(csv.reader([line[:10_000]], delimiter=mark, skipinitialspace=True))) for mark in "\t,;|"
    ]
    headers = [(mark, cells) for mark, cells in rows if any(map(is_content, cells))]
    return max(headers, key=lambda header: len(header[1]), default=None)


def csv_records(source: Source, on_error: OnError) -> Iterator[tuple[Origin, Any]]:
    csv.field_size_limit(MAX_DOCUMENT_BYTES)
    (separator, names), above, lines = _find_header(limited_lines(source.text()))
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    while True:
        origin = Origin(source.name, above + rows.line_num + 1)
        try:
            cells = next(rows, None)
            if cells is None:
                return
            record = _record(names, cells)
        except csv.Error as error:
            cause = f"a quotation mark is not closed or not doubled, up to line {above + rows.line_num}"
            on_error(origin, Rejected("invalid", f"{cause} ({error})"))
        except NewsvaneError as error:
            on_error(origin, error)
        else:
            if record:
                yield origin, record


def _find_header(lines: Iterator[str]) -> tuple[tuple[str, list[str]], int, Iterable[str]]:
    """The header, its line number and the lines below it."""
    for number, line in zip(range(1, _ROWS_ABOVE_HEADER + 2), lines, strict=False):
        if not (header := header_of(line)):
            continue
        if sum(map(bool, header[1])) > 1:
            return header, number, lines
        # One cell, such as "Headline", may be only a title above the real header.
        below = [line for _, line in zip(range(3), lines, strict=False)]
        for offset, line in enumerate(below, 1):
            if (wider := header_of(line)) and sum(map(bool, wider[1])) > 1:
                return wider, number + offset, chain(below[offset:], lines)
        return header, number, chain(below, lines)
    raise NewsvaneError("no header row was found; name one column `title` or `text`")


def _record(names: list[str], cells: list[str]) -> dict[str, Any] | None:
    if cells == names:
        return None
    if any(map(str.strip, cells[len(names) :])):
        raise Rejected("invalid", f"{len(cells)} cells under {len(names)} columns; put text in double quotes")
    record: dict[str, Any] = {}
    for name, cell in zip(names, cells, strict=False):
        if cell := cell.strip():
            check_decoded(cell)
            record.setdefault(name, cell)
    if "targets" in record:
        try:
            record["targets"] = orjson.loads(record["targets"])
        except orjson.JSONDecodeError:
            raise Rejected("invalid", "`targets` must be a JSON list") from None
    return record


def text_records(source: Source, on_error: OnError, by_line: bool) -> Iterator[tuple[Origin, Any]]:
    """The whole file as one article, or each line as one."""
    stream = source.text()
    texts = limited_lines(stream) if by_line else [stream.read(MAX_ARTICLE_BYTES + 1)]
    for number, text in enumerate(texts, 1):
        origin = Origin(source.name, number)
        try:
            check_decoded(text)
            if not by_line and len(text) > MAX_ARTICLE_BYTES:
                raise Rejected("too_large", "too long for one article; with --lines, each line is one")
        except NewsvaneError as error:
            on_error(origin, error)
        else:
            if text := text.rstrip():
                yield origin, {"text": text}
