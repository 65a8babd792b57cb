"""RSS, Atom and JSON Feed, brought to one shape. No I/O."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from typing import Any
from urllib.parse import urljoin

from msgspec import Struct

from newsvane.errors import NewsvaneError
from newsvane.ingest.feed_lists import is_address
from newsvane.ingest.markup import mended_xml, parse_xml, to_text

MAX_ITEMS = 10_000
_ITEM_START = re.compile(rb"<(?:\w+:)?(?:item|entry)[\s>/]", re.IGNORECASE)
_ITEM_END = re.compile(rb"</(?:\w+:)?(?:item|entry)\s*>", re.IGNORECASE)
_MEDIA = re.compile("mrss|itunes|^media:")
_MARKUP = re.compile(r"</\w+>|<(?:br|hr|p|img|a|div|li)\b|&#?\w+;", re.IGNORECASE)
_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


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
    except (ValueError, RecursionError) as error:
        raise NewsvaneError(f"cannot parse the feed: {str(error)[:200]}") from None


def _check_count(items: int) -> None:
    if items > MAX_ITEMS:
        raise NewsvaneError(f"the feed has over {MAX_ITEMS:,} items; split it")


def _xml_feed(data: bytes) -> Document:
    begun = len(_ITEM_START.findall(data))
    _check_count(begun)
    root, fault = parse_xml(data)
    if root is None or _name(root) not in ("rss", "rdf", "feed", "channel"):
        raise NewsvaneError("not RSS, Atom or JSON Feed; for a web page, look for the address of its feed")
    channel = _Fields(_Fields(root).first("channel", default=root))
    language = channel.text("language") or root.get(_XML_LANG, "")
    items = [_xml_item(element, language) for element in root.iter("{*}item", "{*}entry")]
    if fault and len(_ITEM_END.findall(data)) < len(items):
        items[-1] = Item(fault="the feed is cut short in this item")
    elif fault and (begun > len(items) or not items):
        items.append(Item(fault=f"the rest of the feed is broken: {fault}"))
    return Document(to_text(*channel.content("title")), channel.link(), items)


def _name(element: Any) -> str:
    """Namespaces are dropped, because feeds misspell them or leave them undeclared."""
    name: str = element.tag.rpartition("}")[2].rpartition(":")[2].lower()
    return f"media {name}" if _MEDIA.search(element.tag) else name


class _Fields:
    """An element's children by name."""

    def __init__(self, parent: Any) -> None:
        self._children = defaultdict(list)
        for child in parent.iterchildren("*"):
            self._children[_name(child)].append(child)

    def first(self, name: str, default: Any = None) -> Any:
        return self._children[name][0] if name in self._children else default

    def text(self, *names: str) -> str:
        found = (child.text for name in names for child in self._children.get(name, ()))
        return next(filter(None, (text and text.strip() for text in found)), "")

    def content(self, *names: str) -> tuple[str, bool]:
        """The longest, as a summary often stands beside the whole text."""
        found = [child for name in names for child in self._children.get(name, ())]
        contents = [_marked("".join(child.itertext()), child.get("type", "")) for child in found]
        return max(contents, key=lambda content: len(content[0]), default=("", False))

    def link(self) -> str:
        for child in self._children.get("link", ()):
            link = (child.get("href") or child.text or "").strip()
            if link and child.get("rel", "alternate") == "alternate":
                with suppress(ValueError):
                    return urljoin(child.base, link) if is_address(child.base or "") else link
        return ""


def _marked(text: str, declared: str = "") -> tuple[str, bool]:
    return text.strip(), "html" in declared or bool(_MARKUP.search(text))


def _xml_item(element: Any, language: str) -> Item:
    fields = _Fields(element)
    guid, source = fields.text("guid", "id"), fields.first("source", default={})
    body = fields.content("encoded", "content", "full-text", "description", "summary")
    return Item(
        title=fields.content("title"),
        body=body if body[0] else _marked(element.findtext(".//{*}description", "")),  # As in media:group.
        link=fields.text("origlink") or fields.link() or (guid if is_address(guid) else ""),
        date=fields.text("published", "pubdate", "issued", "date", "created", "updated", "modified"),
        language=fields.text("language") or element.get(_XML_LANG, language),
        outlet=source.get("url", ""),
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
        title=_marked(_first(item, "title")),
        body=(markup, True) if markup else (_first(item, "content_text", "summary"), False),
        link=_first(item, "url", "external_url"),
        date=_first(item, "date_published", "date_modified"),
        language=_first(item, "language") or language,
    )


def _first(record: dict[str, Any], *keys: str) -> str:
    values = (str(value).strip() for key in keys if isinstance(value := record.get(key), str | int | float))
    # JSON can spell half of a surrogate pair, which no encoder takes.
    return next(filter(None, values), "").encode(errors="replace").decode()
