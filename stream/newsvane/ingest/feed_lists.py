"""Feeds as users name them: an address, a list of addresses, or OPML."""

import re
from collections.abc import Iterator
from urllib.parse import urlsplit

import xxhash
from msgspec import Struct

from newsvane.errors import NewsvaneError
from newsvane.ingest.origin import OnError, Origin
from newsvane.ingest.source import Source, limited_lines

_ADDRESS = re.compile(r"https?://", re.IGNORECASE)
_LIST_LINE = re.compile(
    r"""["']?(?P<address>https?://\S+?)["']?(?:[\s,;]+(?P<country>[a-z]{2}))?[,;]*(?:\s+#.*)?""",
    re.IGNORECASE,
)


class Feed(Struct, frozen=True):
    """A URL or a path. `document` is the content of one that cannot be read twice, such as a pipe."""

    address: str
    country: str | None = None
    document: bytes | None = None

    @property
    def label(self) -> str:
        """A name that is safe to show: a digest stands for a password or a query."""
        if not is_address(self.address):
            return self.address
        scheme, _, rest = self.address.partition("://")
        public = re.sub(r"^[^/]*@|[?#].*", "", rest)
        digest = f"#{xxhash.xxh32_hexdigest(self.address.encode(errors='replace'))}" if public != rest else ""
        return f"{scheme}://{public}{digest}"


def is_address(text: str) -> bool:
    return bool(_ADDRESS.match(text))


def host_of(url: str) -> str | None:
    try:
        return urlsplit(url).hostname
    except ValueError:
        return None


def is_address_list(lines: list[str]) -> bool:
    """Whether at least half of the lines, comments aside, are addresses."""
    entries = [line.strip() for line in lines if line.strip() and not line.lstrip().startswith("#")]
    addresses = sum(bool(_LIST_LINE.fullmatch(entry[:2_000])) for entry in entries)
    return 2 * addresses >= len(entries)


def read_address_list(source: Source, on_error: OnError) -> Iterator[Feed]:
    """One URL on each line, and after it, if wanted, the two letters of the outlet's country."""
    first = True
    for number, line in enumerate(limited_lines(source.text()), 1):
        line = line.strip()
        if not line or line.startswith("#"):
            continue
        if entry := _LIST_LINE.fullmatch(line[:2_000]):
            yield Feed(entry["address"], entry["country"])
        elif not first or "." in line:  # A first line without a dot is a heading.
            cause = "expected an address that starts with http:// or https://, then at most a country code"
            on_error(Origin(source.name, number), NewsvaneError(cause))
        first = False


def read_opml(document: bytes, name: str, on_error: OnError) -> list[Feed]:
    from newsvane.ingest.markup import element_attributes

    feeds = []
    outlines = [outline for outline in element_attributes(document, "outline") if outline.get("xmlurl")]
    if not outlines:
        raise NewsvaneError("no feeds were found; OPML names each as <outline xmlUrl=...>")
    for number, outline in enumerate(outlines, 1):
        if is_address(address := outline["xmlurl"].strip()):
            feeds.append(Feed(address, outline.get("country")))
        else:
            on_error(Origin(name, item=number), NewsvaneError("xmlUrl must start with http:// or https://"))
    return feeds
