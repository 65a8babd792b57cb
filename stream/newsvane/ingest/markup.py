"""HTML and sloppy XML, turned into text."""

import html
import json
import re
import threading
import unicodedata
from typing import Any

import ftfy
from feedparser.encodings import convert_to_utf8
from lxml import etree
from lxml.html import defs

_BLOCKS = frozenset(
    re.findall(
        r"\w+",
        """address article aside blockquote br caption dd div dl dt figcaption figure footer h1 h2 h3 h4 h5 h6
        header hr li main nav ol p pre section table td th tr ul""",
    )
)
_HIDDEN = frozenset({"script", "style", "template", "noscript", "iframe", "object", "svg", "video", "audio"})
_PARAGRAPH = "\u2029"
_BLANK_LINE = re.compile(r"\n\s*\n")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u00ad\u200b\ufeff\ufffe\uffff]")
_CONTROL_BYTES = bytes(set(range(32)) - set(b"\t\n\r"))
_CONTROLS_TO_SPACES = bytes.maketrans(_CONTROL_BYTES, b" " * len(_CONTROL_BYTES))
# Left unescaped in a feed, these are often unbalanced and would swallow the elements after them.
_HTML_ONLY = (defs.tags | {"nobr", "wbr"}) - {"html", "head", "body", "title", "link", "summary", "source"}
_CDATA = rb"<!\[CDATA\[.*?(?:\]\]>|\Z)"
_PREDEFINED = re.compile(_CDATA + rb"|&(?:lt|gt|amp|quot|apos);", re.DOTALL)
_SLOPPY = re.compile(
    _CDATA
    + rb"|&(?!(?:lt|gt|amp|quot|apos);)(?:#?\w{1,32};)?"
    + rb"|<(?=[\s\d=]|/?(?i:%s)[\s/>])" % "|".join(sorted(_HTML_ONLY)).encode(),
    re.DOTALL,
)
# UTF-8 read in a Western, Central European or Cyrillic code page has such a pair. ftfy is slow to say no.
_ENCODED_TWICE = re.compile("[\xc2-\xf4ĂĹĐŃРСв][^\x00-\x7fа-я]|[ÂÃ] ")
_parsers = threading.local()


class _TextCollector:
    """An lxml target: it builds no tree, so nesting costs nothing."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.hidden = 0

    def start(self, tag: str, attributes: object) -> None:
        self._edge(tag, 1)

    def end(self, tag: str) -> None:
        self._edge(tag, -1)

    def _edge(self, tag: str, step: int) -> None:
        if tag in _BLOCKS:
            self.parts.append(_PARAGRAPH)
        elif tag in _HIDDEN:
            self.hidden += step

    def data(self, text: str) -> None:
        if not self.hidden:
            self.parts.append(text)

    def close(self) -> str:
        text, self.parts, self.hidden = "".join(self.parts), [], 0
        return text


def to_text(value: str, is_html: bool) -> str:
    """Clean text with a blank line between paragraphs, so that no sentence runs across them."""
    if is_html and ("<" in value or "&" in value):
        if not hasattr(_parsers, "html"):  # Making one costs more than parsing a teaser.
            _parsers.html = etree.HTMLParser(target=_TextCollector(), encoding="utf-8")
        value = etree.fromstring(b"<body>" + value.encode(errors="replace"), _parsers.html)
    else:
        value = _BLANK_LINE.sub(_PARAGRAPH, value)
    # Many feeds escape twice, and some encode twice.
    value = ftfy.fixes.unescape_html(value)
    if not value.isascii():
        value = unicodedata.normalize(
            "NFC", ftfy.fix_encoding(value) if _ENCODED_TWICE.search(value) else value
        )
    paragraphs = (" ".join(part.split()) for part in _INVISIBLE.sub("", value).split(_PARAGRAPH))
    return "\n\n".join(filter(None, paragraphs))


def mended_xml(document: bytes, charset: str | None = None) -> bytes:
    """UTF-8 without control characters, bare ampersands, raw HTML or entities, so none is ever expanded."""
    # A byte-order mark outranks every declaration.
    if (marked := json.detect_encoding(document)) != "utf-8":
        document, charset = document.decode(marked, "replace").encode(), "utf-8"
    content_type = f"application/xml; charset={charset}" if charset else "application/xml"
    utf8: bytes = convert_to_utf8({"content-type": content_type}, document.lstrip(b" \t\r\n"), {})
    return _SLOPPY.sub(_mend, utf8.translate(_CONTROLS_TO_SPACES))


def _mend(match: re.Match[bytes]) -> bytes:
    found = match[0]
    if found.startswith(b"<!"):
        return found
    return html.escape(html.unescape(found.decode()), quote=False).encode().translate(_CONTROLS_TO_SPACES)


def parse_xml(mended: bytes) -> tuple[Any, str]:
    """The root, if there is one, and the first fault that the parser had to step over."""
    parser = etree.XMLParser(recover=True, resolve_entities=False, encoding="utf-8")
    root = etree.fromstring(mended, parser)
    fault = next((error.message for error in parser.error_log.filter_from_fatals()), "")
    if fault:  # After a fault libxml2 drops `&lt;` and its like, but still reads `&#60;`.
        root = etree.fromstring(_PREDEFINED.sub(_numbered, mended), parser)
    return root, fault


def _numbered(match: re.Match[bytes]) -> bytes:
    return b"&#%d;" % ord(html.unescape(match[0].decode())) if match[0].startswith(b"&") else match[0]


def element_attributes(document: bytes, tag: str) -> list[dict[str, str]]:
    """The attributes of each such element, under lower-case names."""
    root, _ = parse_xml(mended_xml(document))
    elements = () if root is None else root.iter(f"{{*}}{tag}")
    return [{name.lower(): value for name, value in element.items()} for element in elements]
