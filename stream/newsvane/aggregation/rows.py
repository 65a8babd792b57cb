"""Mentions as columns: what travels from scoring to aggregation, and what the ledger keeps."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Self

import msgspec
import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest, xxh3_128_hexdigest

from newsvane.analysis.arrays import renumbered
from newsvane.analysis.results import Analysis
from newsvane.errors import NewsvaneError
from newsvane.records import Article, Entity

Array = NDArray[Any]

VERSION = 1
MAX_PACKED_BYTES = 900_000  # Kafka's default limit is 1 MiB, with the key and the headers
MAX_AHEAD_S = 3600
SUBJECTIVITY_SCALE = 10_000  # sums of integers do not depend on their order
SPREAD = np.uint64(0x9E3779B97F4A7C15)  # odd, so that multiplying by it loses nothing

ARTICLE = np.dtype(
    [
        ("id", "<u8"),  # hash
        ("content", "<u8"),  # hash of the link and the body; 0 without either
        ("time", "<i8"),  # milliseconds since 1970
        ("offset", "<i8"),  # with `partition`, where the scored article is
        ("partition", "<i4"),
        ("outlet", "<u4"),  # index into `outlets`
    ]
)
MENTION = np.dtype(
    [
        ("fingerprint", "<u8"),  # of the sentence, and of which mention of the entity in it this is
        ("article", "<u4"),  # index into `articles`
        ("entity", "<u4"),  # index into `entities`
        ("subjectivity", "<u2"),
        ("number", "<u2"),  # index into the scored article's mentions
        ("polarity", "i1"),
        ("in_title", "?"),
    ]
)
_PACKED = msgspec.msgpack.Decoder(tuple[memoryview, memoryview, memoryview, list[bytes], list[bytes]])


@dataclass(frozen=True)
class Rows:
    """One row per mention, in order of arrival. Names stay encoded, because most are only looked up."""

    mentions: Array  # of MENTION
    articles: Array  # of ARTICLE
    shards: Array  # per entity, a stable hash of its id
    entities: Array  # of bytes: JSON [id, name, type]
    outlets: Array  # of bytes: JSON [language, source, country]

    def __len__(self) -> int:
        return len(self.mentions)

    @classmethod
    def from_analysis(
        cls, analysis: Analysis, arrivals: Sequence[float], positions: Sequence[tuple[int, int]]
    ) -> "Rows":
        """Per article: the Kafka timestamp in seconds, and (partition, offset) in the mentions topic.

        Without a topic, any positions will do that differ from article to article.
        """
        outlets: dict[tuple[str | None, str | None], int] = {}
        articles = [
            (
                xxh3_64_intdigest(article.id.encode()),
                _content_hash(article),
                round(1000 * article_time(article, arrival)),
                offset,
                partition,
                outlets.setdefault((article.source, article.country), len(outlets)),
            )
            for article, arrival, (partition, offset) in zip(
                analysis.articles, arrivals, positions, strict=True
            )
        ]
        mentions = np.empty(len(analysis.article), MENTION)
        # By id, because one entity may stand in a sentence under two spellings.
        first: dict[str, int] = {}
        same = np.array([first.setdefault(one.id, at) for at, one in enumerate(analysis.entities)], np.intp)
        occurrence = _occurrences(analysis.sentence * len(same) + same[analysis.entity])
        mentions["fingerprint"] = analysis.fingerprint + occurrence.astype(np.uint64)
        mentions["article"] = analysis.article
        mentions["entity"] = analysis.entity
        mentions["subjectivity"] = np.rint(analysis.subjectivity * SUBJECTIVITY_SCALE)
        mentions["number"] = np.minimum(_places_in_runs(analysis.article), 0xFFFF)
        mentions["polarity"] = analysis.polarity
        mentions["in_title"] = analysis.in_title
        labels = list(map(_label, analysis.entities))
        return cls(
            mentions,
            np.array(articles, ARTICLE),
            np.array([shard for shard, _ in labels], "<u4"),
            _objects([label for _, label in labels]),
            _objects([msgspec.json.encode((analysis.language, *outlet)) for outlet in outlets]),
        )

    @classmethod
    def concatenate(cls, parts: Sequence["Rows"]) -> "Rows":
        """Join at least one batch, in order."""
        if len(parts) == 1:
            return parts[0]
        mentions = np.frombuffer(bytearray().join([part.mentions.data for part in parts]), MENTION)
        articles = np.frombuffer(bytearray().join([part.articles.data for part in parts]), ARTICLE)
        sizes = np.array([(len(p), len(p.articles), len(p.entities), len(p.outlets)) for p in parts])
        starts = (sizes.cumsum(axis=0) - sizes).astype(np.uint32)
        mentions["article"] += starts[:, 1].repeat(sizes[:, 0])
        mentions["entity"] += starts[:, 2].repeat(sizes[:, 0])
        articles["outlet"] += starts[:, 3].repeat(sizes[:, 1])
        return cls(
            mentions,
            articles,
            np.concatenate([part.shards for part in parts]),
            np.concatenate([part.entities for part in parts]),
            np.concatenate([part.outlets for part in parts]),
        )

    def take(self, chosen: Array) -> "Rows":
        """The rows with these indexes, and only the articles and names that they need."""
        mentions = self.mentions.take(chosen)
        needed, mentions["article"] = renumbered(mentions["article"])
        articles = self.articles.take(needed)
        entities, mentions["entity"] = renumbered(mentions["entity"])
        outlets, articles["outlet"] = renumbered(articles["outlet"])
        return Rows(mentions, articles, self.shards[entities], self.entities[entities], self.outlets[outlets])

    def split(self, partitions: int) -> Iterator[tuple[int, "Rows"]]:
        """Each partition that owns some of the entities, with their rows."""
        owners = (self.shards % partitions).take(self.mentions["entity"])
        for partition in np.flatnonzero(np.bincount(owners)).tolist():
            yield partition, self.take(np.flatnonzero(owners == partition))

    def pack(self) -> list[bytes]:
        """Values of at most `MAX_PACKED_BYTES`, to be sent in this order. No rows give no values."""
        return [value for _, value in self._chunks()]

    def ledger(self) -> list[tuple[str, bytes]]:
        """Like `pack`, with a key that is unique to each value and that `Store.expired` understands."""
        return [
            (f"{rows.articles['time'].max()}/{xxh3_128_hexdigest(value)}", value)
            for rows, value in self._chunks()
        ]

    @classmethod
    def unpack(cls, value: bytes) -> Self:
        """Read one value of `pack` or `ledger`."""
        try:
            if value[:1] != bytes([VERSION]):
                raise ValueError(f"not format {VERSION}")
            mentions, articles, shards, entities, outlets = _PACKED.decode(memoryview(value)[1:])
            return cls(
                np.frombuffer(mentions, MENTION),
                np.frombuffer(articles, ARTICLE),
                np.frombuffer(shards, "<u4"),
                _objects(entities),
                _objects(outlets),
            )
        except (ValueError, msgspec.DecodeError) as error:
            raise NewsvaneError(
                f"cannot read an internal record ({error}): run the release that wrote it, "
                "or start afresh under another prefix"
            ) from None

    def _chunks(self) -> Iterator[tuple["Rows", bytes]]:
        if not len(self):
            return
        columns = [column.tobytes() for column in (self.mentions, self.articles, self.shards)]
        value = bytes([VERSION]) + msgspec.msgpack.encode(
            (*columns, self.entities.tolist(), self.outlets.tolist())
        )
        if len(value) <= MAX_PACKED_BYTES or len(self) == 1:
            yield self, value
            return
        # The rest of a title that came later would look like a rewritten headline.
        article, in_title = self.mentions["article"], self.mentions["in_title"]
        cuts = 1 + np.flatnonzero(~in_title[1:] | (article[1:] != article[:-1]))
        middle = cuts[np.abs(cuts - len(self) // 2).argmin()] if len(cuts) else len(self) // 2
        yield from self.take(np.arange(middle))._chunks()
        yield from self.take(np.arange(middle, len(self)))._chunks()


def published_time(article: Article, arrival: float) -> float | None:
    """The article's own time in seconds, unless it has none that can be believed."""
    if article.published and (time := article.published.timestamp()) <= arrival + MAX_AHEAD_S:
        return time
    return None


def article_time(article: Article, arrival: float) -> float:
    """When an article counts, in seconds."""
    time = published_time(article, arrival)
    return arrival if time is None else time


def partition_of(entity_id: str, partitions: int) -> int:
    """The partition to which `Rows.split` sends an entity."""
    return _shard(entity_id) % partitions


def _shard(entity_id: str) -> int:
    return xxh3_64_intdigest(entity_id.encode()) >> 32


@lru_cache(maxsize=1 << 16)
def _label(entity: Entity) -> tuple[int, bytes]:
    return _shard(entity.id), msgspec.json.encode((entity.id, entity.name, entity.type))


def _content_hash(article: Article) -> int:
    if not (article.url and article.text):
        return 0
    return xxh3_64_intdigest(article.text.encode(), xxh3_64_intdigest(article.url.encode()))


def _objects(items: list[bytes]) -> Array:
    return np.fromiter(items, object, len(items))


def _places_in_runs(values: Array) -> Array:
    """For each item, how many equal ones stand directly before it."""
    places = np.arange(len(values))
    starts = places.copy()
    starts[1:] *= values[1:] != values[:-1]
    places -= np.maximum.accumulate(starts)
    return places


def _occurrences(values: Array) -> Array:
    """For each item, how many equal ones stand anywhere before it."""
    order = values.argsort(kind="stable")
    occurrences = np.empty_like(order)
    occurrences[order] = _places_in_runs(values[order])
    return occurrences
