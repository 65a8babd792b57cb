"""The public records of articles and their mentions. Offsets count code points, end exclusive."""

from datetime import datetime
from typing import Literal

from msgspec import Struct

from newsvane.errors import Reason

EntityType = Literal["person", "organization", "country", "concept"]
Polarity = Literal["positive", "negative", "neutral"]
Field = Literal["title", "text"]
SentenceLabel = Literal["subjective", "objective", "unknown"]


class Entity(Struct, frozen=True, gc=False, cache_hash=True):
    """Someone or something that the news names."""

    id: str
    name: str
    type: EntityType


class Target(Struct, frozen=True, omit_defaults=True, gc=False):
    """A span of an article's `text` that the producer wants scored."""

    start: int
    end: int
    entity: str | None = None
    type: EntityType | None = None


class Article(Struct, omit_defaults=True, gc=False):
    """A valid article, as `newsvane.articles.parse_article` returns it."""

    id: str
    title: str = ""
    text: str = ""
    language: str | None = None
    published: datetime | None = None
    url: str | None = None
    source: str | None = None
    country: str | None = None
    targets: tuple[Target, ...] | None = None


class Term(Struct, gc=False):
    """Words that add `value` to a mention's score. The span includes their modifiers."""

    text: str
    start: int
    end: int
    value: float


class Mention(Struct, gc=False):
    """One occurrence of an entity. `sentence` is an index into the article's `sentences`."""

    entity: str
    type: EntityType
    text: str
    field: Field
    start: int
    end: int
    score: float
    polarity: Polarity
    terms: list[Term]
    subjective: bool
    sentence: int


class Sentence(Struct, gc=False):
    """A sentence, its probability of being subjective, and what each classifier calls it."""

    text: str
    field: Field
    start: int
    end: int
    subjectivity: float
    classifier: SentenceLabel
    rules: SentenceLabel


class ScoredArticle(Struct, gc=False):
    """The record of `newsvane.mentions`. `sentences` holds those with a mention, or all on request."""

    schema: int
    id: str
    language: str
    published: datetime | None
    source: str | None
    country: str | None
    url: str | None
    title: str
    lexicon: str
    subjectivity: float
    mentions: list[Mention]
    sentences: list[Sentence]


class Rejection(Struct):
    """The record of `newsvane.rejected`. `excerpt` is the start of the value at that position."""

    schema: int
    reason: Reason
    message: str
    topic: str
    partition: int
    offset: int
    excerpt: str | None
