"""The public records of entities and alerts."""

from datetime import UTC, datetime, timedelta
from typing import Literal

from msgspec import Struct

from newsvane.records import EntityType, Polarity

SCHEMA = 1
Verdict = Literal["positive", "negative", "neutral", "insufficient"]
AlertKind = Literal["polarity", "tone", "volume"]


class Counts(Struct, gc=False):
    """Mentions by polarity. Copies are not among them."""

    positive: int
    negative: int
    neutral: int


class Window(Counts, gc=False):
    """An entity in one window. `interval` is the 95% interval of the positive share of polar mentions."""

    score: int
    polarity: Verdict
    interval: tuple[float, float]
    subjectivity: float
    articles: int
    copies: int
    sources: int
    languages: dict[str, Counts]


class EntityRecord(Struct, gc=False):
    """The record of `newsvane.sentiment`, keyed by `entity`."""

    schema: int
    entity: str
    name: str
    type: EntityType
    as_of: datetime
    windows: dict[str, Window]


class Pointer(Struct, gc=False):
    """A mention: an index into the `mentions` of the record at this position of `newsvane.mentions`."""

    partition: int
    offset: int
    mention: int
    time: datetime
    source: str | None
    polarity: Polarity
    copy: bool


class Period(Counts, gc=False):
    """An entity's coverage in a stretch of time. `tone` is the score per mention, from -1 to 1."""

    tone: float
    articles_per_hour: float


class Alert(Struct, gc=False):
    """The record of `newsvane.alerts`, keyed by `entity`. `baseline` is what preceded `recent`."""

    schema: int
    id: str
    entity: str
    name: str
    type: EntityType
    at: datetime
    kind: AlertKind
    direction: Literal["up", "down"]
    summary: str
    window: str
    recent: Period
    baseline: Period
    independent_articles: int
    evidence: list[Pointer]


def moment(milliseconds: int) -> datetime:
    return datetime(1970, 1, 1, tzinfo=UTC) + timedelta(milliseconds=int(milliseconds))
