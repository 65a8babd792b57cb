"""The parameters and answers of the HTTP API. The OpenAPI description is made from them."""

from datetime import datetime
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from newsvane.aggregation.queries import Order, Ranked
from newsvane.aggregation.records import Alert
from newsvane.records import EntityType, Mention, Polarity

_Text = Annotated[str, Meta(max_length=256)]


class Parameters(Struct, kw_only=True, forbid_unknown_fields=True):
    local: Annotated[bool, Meta(description="Answer for this worker alone, without asking the others")] = (
        False
    )


class WindowParameters(Parameters, kw_only=True):
    window: Annotated[_Text, Meta(description="Such as 24h; the default is the longest")] = ""


class RankingParameters(WindowParameters, kw_only=True):
    order: Annotated[Order, Meta(description="By mentions, highest score or lowest score")] = "mentions"
    search: Annotated[_Text, Meta(description="Part of a name or id; case and accents do not matter")] = ""
    type: EntityType | None = None
    limit: Annotated[int, Meta(ge=1, le=500)] = 50


class MentionParameters(WindowParameters, kw_only=True):
    polarity: Polarity | None = None
    language: _Text | None = None
    source: _Text | None = None
    country: _Text | None = None
    copies: Annotated[bool, Meta(description="List the copies instead of the mentions that count")] = False
    offset: Annotated[int, Meta(ge=0, le=10_000)] = 0
    limit: Annotated[int, Meta(ge=1, le=100)] = 20


class ScoreParameters(Struct, forbid_unknown_fields=True):
    sentences: Annotated[Literal["mentioning", "all"], Meta(description="Which to include")] = "mentioning"


class Gathered(Struct, kw_only=True):
    """`partial` is true if some partitions of entities are missing, as while a worker recovers."""

    partial: bool
    partitions: list[int]


class EntityList(Gathered, kw_only=True):
    """`total` entities match. `partial` is true if some are missing, as while a worker recovers."""

    total: int
    entities: list[Ranked]


class AlertList(Gathered, kw_only=True):
    """The latest alert of each entity, newest first."""

    alerts: list[Alert]


class WorkerStatus(Struct):
    """`articles_scored` counts from the worker's start; `lag` is the records that wait for it."""

    id: str
    articles_scored: int
    lag: int
    entities: int
    mentions: int


class FeedStatus(Struct):
    """`feeds` has up to 200 records of `newsvane.feeds`, failing ones first."""

    total: int
    failing: int
    feeds: list[dict[str, Any]]


class Status(Gathered, kw_only=True):
    windows: list[str]
    languages: list[str]
    profile: str
    workers: list[WorkerStatus]
    feed_health: FeedStatus


class Quote(Struct):
    """A mention in its sentence. `sentence_start` is where `sentence` begins in the article's field."""

    article: str
    title: str
    url: str | None
    language: str
    sentence: str
    sentence_start: int
    mention: Mention


class Evidence(Struct):
    """`quote` is null if Kafka no longer has the scored article, or does not answer."""

    time: datetime
    source: str | None
    polarity: Polarity
    copy: bool
    quote: Quote | None


class MentionList(Struct):
    """A page of the `total` mentions that match, newest first."""

    total: int
    mentions: list[Evidence]


class Failure(Struct):
    """`partial` is true if the cause is that no worker serves the entity at the moment."""

    error: str
    partial: bool = False
