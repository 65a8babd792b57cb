"""The route agent's work: validate each record, and pack the articles by language."""

import logging
import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from zlib import crc32

import msgspec
from aiokafka import ConsumerRecord

from newsvane.analyzer import Analyzer
from newsvane.articles import decode_article
from newsvane.errors import NewsvaneError, Rejected
from newsvane.kafka.delivery import Record
from newsvane.pipeline.driver.inflation import MAX_BATCH_BYTES, UNOPENED
from newsvane.records import Article, Rejection

logger = logging.getLogger(__name__)

VERSION = 1
EXCERPT_BYTES = 1000
SHARE_HALF_LIFE = 10_000  # articles


class Arrival(msgspec.Struct, array_like=True, gc=False):
    """A valid article, with the time and the position of its record."""

    article: Article
    time: float
    partition: int
    offset: int


class Routed(msgspec.Struct, array_like=True):
    """The value of a record of the routed topic, after its version byte."""

    language: str
    arrivals: list[Arrival]


_ENCODER, _DECODER = msgspec.msgpack.Encoder(), msgspec.msgpack.Decoder(Routed)


def pack(routed: Routed) -> Record:
    """It is about as large as the records that went into it."""
    return routed.language.encode(), bytes([VERSION]) + _ENCODER.encode(routed)


def unpack(value: bytes | None) -> Routed:
    try:
        if not value or value[0] != VERSION:
            raise ValueError(f"not format {VERSION}")
        return _DECODER.decode(memoryview(value)[1:])
    except (ValueError, msgspec.DecodeError) as error:
        raise NewsvaneError(
            f"cannot read a routed record ({error}): run the release that wrote it, or use another --prefix"
        ) from None


class Rejections:
    """Records for the rejected topic. The key is the position, so a repeat is easy to tell."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.records: list[Record] = []
        self.reasons: Counter[str] = Counter()

    def add(self, error: Exception, partition: int, offset: int, value: bytes | None) -> None:
        if not isinstance(error, Rejected):
            # Our own fault, but one that would come back with this record after every restart.
            logger.error("cannot process %s:%d:%d", self.source, partition, offset, exc_info=error)
            error = Rejected("invalid", f"the record could not be processed: {error!r}")
        message = str(error)[:EXCERPT_BYTES].encode(errors="replace").decode()
        excerpt = None if value is None else value[:EXCERPT_BYTES].decode(errors="replace")
        record = Rejection(1, error.reason, message, self.source, partition, offset, excerpt)
        self.records.append((f"{partition}:{offset}".encode(), msgspec.json.encode(record)))
        self.reasons[error.reason] += 1


class Router:
    """Gives each language a run of partitions as long as its share of the recent articles."""

    def __init__(self, partitions: int) -> None:
        self._partitions = partitions
        self._recent: dict[str, float] = defaultdict(float)

    def route(
        self, records: Iterable[ConsumerRecord], analyzer: Analyzer, now: float, rejections: Rejections
    ) -> Iterable[tuple[int, Routed]]:
        """The valid articles, by partition and language."""
        languages: dict[str, list[Arrival]] = defaultdict(list)
        for record in records:
            try:
                if record.value is UNOPENED:
                    raise Rejected(
                        "too_large", f"its batch is damaged or opens to over {MAX_BATCH_BYTES:,} bytes"
                    )
                article = decode_article(record.value)
                language = analyzer.language_of(article)
            except (Rejected, ValueError, TypeError, LookupError, ArithmeticError, RecursionError) as error:
                rejections.add(error, record.partition, record.offset, record.value)
                continue
            time = min(record.timestamp / 1000, now) if record.timestamp > 0 else now
            languages[language].append(Arrival(article, time, record.partition, record.offset))
        self._count(languages)
        total = sum(self._recent.values())
        for language, arrivals in languages.items():
            first = crc32(language.encode())
            spread = math.ceil(self._recent[language] / total * self._partitions)
            # By id, so that an article and its edits stay in order.
            parts: dict[int, list[Arrival]] = defaultdict(list)
            for arrival in arrivals:
                parts[crc32(arrival.article.id.encode()) % spread].append(arrival)
            for place, part in parts.items():
                yield (first + place) % self._partitions, Routed(language, part)

    def _count(self, languages: dict[str, list[Arrival]]) -> None:
        fading = 0.5 ** (sum(map(len, languages.values())) / SHARE_HALF_LIFE)
        for language in self._recent.keys() | languages.keys():
            self._recent[language] = self._recent[language] * fading + len(languages.get(language, ()))
