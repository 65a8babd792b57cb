"""HTML and sloppy XML, turned into text."""

import html
import json
import re
import unicodedata

import ftfy
from feedparser.encodings import convert_to_utf8
from lxml import etree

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
_SLOPPY = re.compile(
    rb"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(?!(?:lt|gt|amp|quot|apos);)(?:#?\w{1,32};)?|<(?=[\s\d=])", re.DOTALL
)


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
        return "".join(self.parts)


def to_text(value: str, is_html: bool) -> str:
    """Clean text with a blank line between paragraphs, so that no sentence runs across them."""
    if is_html and ("<" in value or "&" in value):
        parser = etree.HTMLParser(target=_TextCollector(), encoding="utf-8")
        value = etree.fromstring(b"<body>" + value.encode(errors="replace"), parser)
    else:
        value = _BLANK_LINE.sub(_PARAGRAPH, value)
    # Many feeds escape twice, and some encode twice.
    value = ftfy.fixes.unescape_html(value)
    if not value.isascii():
        value = unicodedata.normalize("NFC", ftfy.fix_encoding(value))
    paragraphs = (" ".join(part.split()) for part in _INVISIBLE.sub("", value).split(_PARAGRAPH))
    return "\n\n".join(filter(None, paragraphs))


def mended_xml(document: bytes, charset: str | None = None) -> bytes:
    """UTF-8 without control characters, bare ampersands or entities, which therefore are never expanded."""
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


def element_attributes(document: bytes, tag: str) -> list[dict[str, str]]:
    """The attributes of each such element, under lower-case names."""
    root = etree.fromstring(mended_xml(document), etree.XMLParser(recover=True, resolve_entities=False))
    elements = () if root is None else root.iter(f"{{*}}{tag}")
    return [{name.lower(): value for name, value in element.items()} for element in elements]
