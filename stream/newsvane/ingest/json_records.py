"""Streams the values of JSON Lines and of JSON documents, each with its line."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any

import orjson

from newsvane.errors import NewsvaneError, Rejected
from newsvane.ingest.origin import OnError, Origin
from newsvane.ingest.source import MAX_DOCUMENT_BYTES, TOO_LARGE, Source, check_decoded

_BETWEEN_VALUES = re.compile(r"[\s,\[\]]*")
_BOM = "\ufeff"


def json_lines(source: Source, on_error: OnError) -> Iterator[tuple[Origin, Any]]:
    # UTF-8, which is nearly every file, goes to the parser undecoded.
    as_bytes = source.unicode_encoding.startswith("utf-8") and "\r{" not in source.preview
    stream: Any = source.binary() if as_bytes else source.text(source.unicode_encoding)
    read_line, end = partial(stream.readline, MAX_DOCUMENT_BYTES), b"" if as_bytes else ""
    name = source.name
    for number, line in enumerate(iter(read_line, end), 1):
        try:
            value = orjson.loads(line)
        except orjson.JSONDecodeError:
            try:
                if len(line) == MAX_DOCUMENT_BYTES:
                    while len(line) == MAX_DOCUMENT_BYTES and line[-1:] not in ("\n", b"\n"):
                        line = read_line()
                    raise Rejected("too_large", f"the line is {TOO_LARGE}")
                text = line.decode(errors="surrogateescape") if as_bytes else line
                # Files joined with `cat` have a byte-order mark in the middle.
                if not (text := text.lstrip(_BOM).rstrip("\x1a").strip()):
                    continue
                value = _lenient(text)
            except NewsvaneError as error:
                on_error(Origin(name, number), error)
                continue
        yield Origin(name, number), value


def _decoder() -> json.JSONDecoder:
    # Python and pandas write NaN for an empty cell.
    return json.JSONDecoder(parse_constant=lambda _: None, strict=False)


def _lenient(text: str) -> Any:
    check_decoded(text)
    try:
        return _decoder().decode(text.removesuffix(","))
    except (ValueError, RecursionError) as error:
        raise _not_json(error) from None


def _not_json(error: Exception) -> Rejected:
    cause = error.msg.removesuffix(" at") if isinstance(error, json.JSONDecodeError) else "too deep or long"
    return Rejected("not_json", f"not JSON: {cause}")


def json_values(source: Source, on_error: OnError) -> Iterator[tuple[Origin, Any]]:
    """The elements of an array, or objects that span lines. Nothing can be read after a syntax error."""
    stream, decoder = source.text(source.unicode_encoding), _decoder()
    text, at, line, open_arrays = "", 0, 1, 0
    while True:
        gap = _BETWEEN_VALUES.match(text, at)[0]  # type: ignore[index]  # It matches the empty string.
        at, line = at + len(gap), line + gap.count("\n")
        open_arrays += gap.count("[") - gap.count("]")
        try:
            value, end = decoder.raw_decode(text, at)
        except (ValueError, RecursionError) as error:
            held = len(text) - at
            # Perhaps the value is only cut short. Doubling keeps the retries linear.
            if held < MAX_DOCUMENT_BYTES and (more := stream.read(max(held, 2**18))):
                text, at = text[at:] + more, 0
                continue
            if held or open_arrays:
                line += text.count("\n", at, getattr(error, "pos", at))
                large = f", or the value is {TOO_LARGE}" if held >= MAX_DOCUMENT_BYTES else ""
                cause = f"{_not_json(error)}{large}; nothing after it was read" if held else "it is cut short"
                on_error(Origin(source.name, line), Rejected("not_json", cause))
            return
        try:
            check_decoded(text[at:end])
        except NewsvaneError as error:
            on_error(Origin(source.name, line), error)
        else:
            yield Origin(source.name, line), value
        at, line = end, line + text.count("\n", at, end)
