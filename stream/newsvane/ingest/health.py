"""The record of `newsvane.feeds`: how one feed is doing. It is keyed by `feed`."""

from datetime import datetime

from msgspec import Struct


class FeedHealth(Struct, kw_only=True):
    schema: int = 1
    feed: str  # The address, without credentials or query.
    title: str = ""
    ok: bool  # Whether the last poll worked.
    error: str | None = None  # Why the last poll failed, or else why its last item was rejected.
    failures: int = 0  # Failed polls in a row.
    articles: int = 0  # Sent since the feed was first polled.
    rejected: int = 0  # Items of the last version of the feed that are not articles.
    last_poll: datetime
    last_success: datetime | None = None
    next_poll: datetime
