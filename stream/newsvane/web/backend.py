"""What the HTTP API needs from the worker that serves it.

`newsvane.web.app.create_app(backend)` gives the aiohttp application; the worker adds `/metrics`, `/healthz`
and `/readyz` to its router. It raises NewsvaneError if `web_host` is not loopback and `web_token` is unset.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from newsvane.aggregation.store import Store
from newsvane.settings import Settings

if TYPE_CHECKING:
    from newsvane.analyzer import Analyzer


class Backend(Protocol):
    """Everything is called on the worker's event loop."""

    @property
    def settings(self) -> Settings: ...

    @property
    def store(self) -> Store: ...

    @property
    def analyzer(self) -> "Analyzer":
        """The one in use now."""

    @property
    def partitions(self) -> int:
        """How many partitions the entities are spread over."""

    def served(self) -> Collection[int]:
        """The partitions that `store` holds in full: owned, and not being recovered."""

    def peers(self) -> Collection[str]:
        """The base URLs of the other workers, such as `http://127.0.0.1:6067`."""

    def articles_scored(self) -> int:
        """By this worker since it started. The dashboard makes a rate of it."""

    def lag(self) -> int:
        """Records that wait in this worker's partitions."""

    def feeds(self) -> Sequence[Mapping[str, Any]]:
        """The latest record of each feed in the feeds topic, decoded from JSON."""

    async def scored_articles(self, positions: Sequence[tuple[int, int]]) -> list[bytes | None]:
        """The record at each (partition, offset) of the mentions topic; None where it is gone."""
