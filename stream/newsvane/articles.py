"""The one validation of what users send: a record becomes an `Article` or is `Rejected` with the cause."""

import re
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import Any

import msgspec
import orjson
from xxhash import xxh3_128_hexdigest

from newsvane.dates import parse_date
from newsvane.errors import Rejected
from newsvane.records import Article, Target

MAX_ARTICLE_BYTES = 1_000_000  # of title and text in UTF-8; Kafka's default limit for a record is 1 MiB
MAX_RECORD_BYTES = 8 * MAX_ARTICLE_BYTES  # as JSON, with escapes and unknown fields
MAX_TARGETS = 10_000
MAX_TARGET_LENGTH = 500
_MAX_LENGTHS = {"id": 4096, "url": 4096, "source": 256, "country": 64, "language": 64}
# `urlsplit` would take as long as the rest of the validation three times over.
_HOST = re.compile(r"(?:[A-Za-z][\w+.-]*:)?//(?:[^/?#]*@)?([^/?#:\[@]+)")

# Other spellings of the shipped languages: ISO 639-2 codes and English names.
_LANGUAGE_NAMES = {
    name: code
    for code, *names in map(
        str.split,
        (
            *("en eng english", "es spa spanish", "fr fra fre french", "de deu ger german"),
            *("cs ces cze czech", "it ita italian", "hu hun hungarian", "ar ara arabic"),
            *("ru rus russian", "bg bul bulgarian", "nl nld dut dutch", "pl pol polish"),
            *("pt por portuguese", "sk slk slo slovak", "tr tur turkish", "ro ron rum romanian"),
        ),
    )
    for name in names
}


def language_code(tag: str | None) -> str | None:
    """`de` for `DE`, `de-AT`, `de_AT`, `deu` or `German`; None for a tag that names no language."""
    code = (tag or "").strip().lower().replace("_", "-").partition("-")[0]
    return None if code in ("", "und", "unknown", "auto") else _LANGUAGE_NAMES.get(code, code)


def decode_article(raw: bytes | None) -> Article:
    if not raw:
        raise Rejected("not_json", "the record has no value")
    if len(raw) > MAX_RECORD_BYTES:
        raise Rejected("too_large", f"the record has {len(raw):,} bytes; the limit is {MAX_RECORD_BYTES:,}")
    try:
        record = orjson.loads(raw.removeprefix(b"\xef\xbb\xbf"))
    except orjson.JSONDecodeError as error:
        raise Rejected("not_json", f"not JSON: {error}") from None
    return parse_article(record)


def parse_article(record: Mapping[str, Any]) -> Article:
    if not isinstance(record, dict | Mapping):
        raise Rejected("invalid", f"an article is a JSON object, not {_kind(record)}")
    title, text = _string(record, "title"), _string(record, "text")
    if not (title and not title.isspace()) and not (text and not text.isspace()):
        raise Rejected("empty", "the article has neither a title nor a text")
    identifier, url, source, country, language = [_label(record, name) for name in _MAX_LENGTHS]
    try:
        content = f"{title}\0{text}".encode()
        f"{identifier}{url}{source}{country}{language}".encode()
    except UnicodeEncodeError:
        raise Rejected("invalid", "the article holds half of a surrogate pair, which is not text") from None
    if len(content) > MAX_ARTICLE_BYTES:
        raise Rejected(
            "too_large", f"the article has {len(content):,} bytes; the limit is {MAX_ARTICLE_BYTES:,}"
        )
    return Article(
        identifier or url or xxh3_128_hexdigest(content),
        title,
        text,
        language_code(language),
        _published(record.get("published")),
        url,
        source or (_host(url) if url else None),
        country and country.upper(),
        _targets(record.get("targets"), text),
    )


def _kind(value: object) -> str:
    kinds = {dict: "an object", list: "a list", str: "a string", bool: "true or false", type(None): "null"}
    return kinds.get(type(value), "a number" if isinstance(value, int | float) else type(value).__name__)


def _string(record: Mapping[str, Any], name: str) -> str:
    value = record.get(name)
    if isinstance(value, str):
        return value
    if value is None:
        return ""
    if name == "id" and type(value) is int:
        return str(value)
    raise Rejected("invalid", f"`{name}` must be a string, not {_kind(value)}")


def _label(record: Mapping[str, Any], name: str) -> str | None:
    if record.get(name) is None:
        return None
    value = _string(record, name)
    if len(value) > _MAX_LENGTHS[name]:
        raise Rejected(
            "too_large", f"`{name}` has {len(value):,} characters; the limit is {_MAX_LENGTHS[name]:,}"
        )
    return value.strip() or None


def _host(url: str) -> str | None:
    match = _HOST.match(url)
    return match[1].lower().removeprefix("www.")[: _MAX_LENGTHS["source"]] if match else None


def _published(value: object) -> datetime | None:
    if value is None or value == "":
        return None
    if isinstance(value, bool) or not isinstance(value, str | int | float | datetime):
        raise Rejected("invalid", f"`published` must be a date, not {_kind(value)}")
    try:
        if isinstance(value, datetime):
            return value.astimezone(UTC) if value.tzinfo else value.replace(tzinfo=UTC)
        return parse_date(value)
    except (ValueError, OverflowError) as error:
        raise Rejected("invalid", f"`published`: {error}") from None


def _targets(value: object, text: str) -> tuple[Target, ...] | None:
    if value is None:
        return None
    try:
        targets = msgspec.convert(value, tuple[Target, ...])
    except msgspec.ValidationError as error:
        raise Rejected("invalid", f"`targets`: {error}") from None
    if len(targets) > MAX_TARGETS:
        raise Rejected("too_large", f"the article has {len(targets):,} targets; the limit is {MAX_TARGETS:,}")
    for target in targets:
        span = f"the target {target.start}-{target.end}"
        if not 0 <= target.start < target.end <= len(text):
            raise Rejected("invalid", f"{span} is not a span of `text`, which has {len(text)} code points")
        if max(target.end - target.start, len(target.entity or "")) > MAX_TARGET_LENGTH:
            raise Rejected("too_large", f"{span} or its entity is over {MAX_TARGET_LENGTH} characters long")
        if not any(c.isprintable() and not c.isspace() for c in text[target.start : target.end]):
            raise Rejected("invalid", f"{span} is blank")
    return targets
