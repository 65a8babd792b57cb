"""RSS, Atom and JSON Feed, brought to one shape. No I/O."""

import io
import json
import re
from typing import Any

import feedparser
from msgspec import Struct

from newsvane.errors import NewsvaneError
from newsvane.ingest.feed_lists import is_address
from newsvane.ingest.markup import mended_xml, to_text

MAX_ITEMS = 10_000
_ITEM_START = re.compile(rb"<(?:\w+:)?(?:item|entry)[\s>/]", re.IGNORECASE)
_ITEM_END = re.compile(rb"</(?:\w+:)?(?:item|entry)\s*>", re.IGNORECASE)


class Item(Struct, frozen=True):
    """An item as the feed gives it. `title` and `body` are each a string and whether it is HTML."""

    title: tuple[str, bool] = ("", False)
    body: tuple[str, bool] = ("", False)
    link: str = ""
    date: str = ""
    language: str = ""
    outlet: str = ""  # The address of the outlet, where an aggregator names one.
    fault: str = ""


class Document(Struct, frozen=True):
    title: str
    home: str
    items: list[Item]


def parse_feed(data: bytes, charset: str | None = None) -> Document:
    is_json = data[:200].decode(json.detect_encoding(data), "ignore").lstrip().startswith("{")
    try:
        return _json_feed(data) if is_json else _xml_feed(mended_xml(data, charset))
    except NewsvaneError:
        raise
    except Exception as error:  # Whatever a stranger's bytes do to a parser, the other feeds go on.
        raise NewsvaneError(f"cannot parse the feed: {str(error)[:200]}") from None


def _check_count(items: int) -> None:
    if items > MAX_ITEMS:
        raise NewsvaneError(f"the feed has over {MAX_ITEMS:,} items; split it")


def _xml_feed(data: bytes) -> Document:
    _check_count(len(_ITEM_START.findall(data)))
    # In a stream, because feedparser takes bare bytes for the name of a file to open.
    parsed = feedparser.parse(io.BytesIO(data), sanitize_html=False, resolve_relative_uris=False)
    if not parsed.version and not parsed.entries:
        raise NewsvaneError("not RSS, Atom or JSON Feed; for a web page, look for the address of its feed")
    items = [_xml_item(entry, parsed.feed.get("language") or "") for entry in parsed.entries]
    if parsed.bozo and len(_ITEM_END.findall(data)) < len(items):
        items[-1] = Item(fault="the feed is cut short in this item")
    elif parsed.bozo and not items:
        raise NewsvaneError(f"the feed is broken: {parsed.bozo_exception}")
    return Document(to_text(*_content(parsed.feed.get("title_detail"))), parsed.feed.get("link", ""), items)


def _content(detail: Any) -> tuple[str, bool]:
    return (detail.get("value") or "", "html" in detail.get("type", "")) if detail else ("", False)


def _xml_item(parsed: Any, language: str) -> Item:
    entry = dict(parsed)  # Without feedparser's aliases, which answer for missing keys.
    details = [*entry.get("content", ()), entry.get("summary_detail")]
    bodies = [_content(detail) for detail in details if detail]
    links = [link.get("href") for link in entry.get("links", ()) if link.get("rel") == "alternate"]
    guid = entry.get("id", "")
    links = [entry.get("feedburner_origlink"), *links, guid if is_address(guid) else None]
    return Item(
        title=_content(entry.get("title_detail")),
        body=max(bodies, key=lambda body: len(body[0]), default=(entry.get("summary", ""), True)),
        link=next(filter(None, links), ""),
        date=entry.get("published") or entry.get("updated") or entry.get("created") or "",
        language=entry.get("language") or entry.get("title_detail", {}).get("language") or language,
        outlet=entry.get("source", {}).get("href", ""),
    )


def _json_feed(data: bytes) -> Document:
    feed = json.loads(data, strict=False)
    if not isinstance(feed.get("items"), list):
        raise NewsvaneError("not a JSON Feed: it has no list of `items`")
    _check_count(len(feed["items"]))
    items = [_json_item(item, _first(feed, "language")) for item in feed["items"]]
    return Document(to_text(_first(feed, "title"), False), _first(feed, "home_page_url"), items)


def _json_item(item: Any, language: str) -> Item:
    if not isinstance(item, dict):
        return Item(fault="an item must be a JSON object")
    markup = _first(item, "content_html")
    return Item(
        title=(_first(item, "title"), False),
        body=(markup, True) if markup else (_first(item, "content_text", "summary"), False),
        link=_first(item, "url", "external_url"),
        date=_first(item, "date_published", "date_modified"),
        language=_first(item, "language") or language,
    )


def _first(record: dict[str, Any], *keys: str) -> str:
    values = (str(value).strip() for key in keys if isinstance(value := record.get(key), str | int | float))
    # JSON can spell half of a surrogate pair, which no encoder takes.
    return next(filter(None, values), "").encode(errors="replace").decode()
