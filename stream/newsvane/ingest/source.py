"""Opens a file or standard input, gzipped or not, and shows its first bytes without consuming them."""

import gzip
import io
import json
import re
import sys
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from newsvane.errors import NewsvaneError

# The most that is ever held at once: a line, a JSON value or a feed.
MAX_DOCUMENT_BYTES = 16 * 2**20
TOO_LARGE = f"over {MAX_DOCUMENT_BYTES >> 20} MB"
_HEAD_BYTES = 2**16
_BINARY = (b"PK\x03\x04", b"%PDF", b"\xd0\xcf\x11\xe0", b"PAR1", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"BZh9")
_UNDECODED = re.compile("[\udc80-\udcff]")


class Source(io.RawIOBase):
    """A stream that never waits for more than its first line, so that a slow pipe is read as it comes."""

    def __init__(
        self, name: str, suffix: str, stream: Any, on_bytes: Callable[[int], None] | None = None
    ) -> None:
        self.name, self.suffix, self._on_bytes = name, suffix, on_bytes
        self._read = getattr(stream, "read1", stream.read)
        self.head = b""
        while len(self.head) < _HEAD_BYTES and b"\n" not in self.head.lstrip():
            if not (more := self._read(_HEAD_BYTES)):
                break
            self.head += more
        self._unread = self.head
        self.unicode_encoding = json.detect_encoding(self.head)
        # Enough to tell formats apart, whatever the encoding turns out to be.
        self.preview = self.head.decode(self.unicode_encoding, "replace").lstrip()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._unread[: len(buffer)] or self._read(len(buffer))
        self._unread = self._unread[len(data) :]
        buffer[: len(data)] = data
        if self._on_bytes:
            self._on_bytes(len(data))
        return len(data)

    def binary(self) -> io.BufferedReader:
        return io.BufferedReader(self, 2**18)

    def text(self, encoding: str | None = None) -> io.TextIOWrapper:
        """Bytes that do not fit the encoding survive, for `check_decoded` to refuse record by record."""
        return io.TextIOWrapper(self.binary(), encoding or self._encoding(), "surrogateescape")

    def _encoding(self) -> str:
        import chardet

        found = chardet.detect(self.head, encoding_era=chardet.EncodingEra.MODERN_WEB)["encoding"]
        return "utf-8" if found in (None, "ascii") else str(found)


def check_decoded(text: str) -> None:
    if not text.isascii() and _UNDECODED.search(text):
        raise NewsvaneError("cannot decode this text; save the file as UTF-8")


def limited_lines(stream: io.TextIOWrapper) -> Iterator[str]:
    while line := stream.readline(MAX_DOCUMENT_BYTES):
        if len(line) == MAX_DOCUMENT_BYTES:
            raise NewsvaneError(f"a line is {TOO_LARGE}; the rest of the file was not read")
        yield line


@contextmanager
def open_source(name: str, on_bytes: Callable[[int], None] | None = None) -> Iterator[Source]:
    """Open a path, or standard input for `-`. `on_bytes` hears how much of it is read."""
    suffix = Path(name.lower().removesuffix(".gz")).suffix
    try:
        # Unbuffered: a thread left waiting on a buffered standard input would hold its lock at exit.
        with io.FileIO(sys.stdin.fileno(), closefd=False) if name == "-" else io.FileIO(name) as stream:
            source = Source("<stdin>" if name == "-" else name, suffix, stream, on_bytes)
            if source.head.startswith(b"\x1f\x8b"):
                source = Source(source.name, suffix, gzip.GzipFile(fileobj=source))
            if source.head.startswith(_BINARY) or source.preview.count("\0", 0, 100) > 2:
                raise NewsvaneError("this is not text; save it as CSV or JSON Lines, plain or gzipped")
            yield source
    except (OSError, EOFError, zlib.error, UnicodeError) as error:
        raise NewsvaneError(f"cannot read it: {getattr(error, 'strerror', None) or error}") from None


def read_document(source: Source) -> bytes:
    document = source.binary().read(MAX_DOCUMENT_BYTES + 1)
    if len(document) > MAX_DOCUMENT_BYTES:
        raise NewsvaneError(f"the feed is {TOO_LARGE}")
    return document
