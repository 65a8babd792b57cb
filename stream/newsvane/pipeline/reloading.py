"""Keeps a worker's analyzer in step with the watchlist and the dictionaries on disk."""

import asyncio
import logging
from contextlib import suppress
from pathlib import Path

from newsvane.analyzer import Analyzer
from newsvane.errors import NewsvaneError
from newsvane.pipeline.metrics import Metrics
from newsvane.settings import Settings

logger = logging.getLogger(__name__)

POLL_S = 3
SETTLE_S = 0.3

Stamps = dict[Path, tuple[int, int, int]]


class Analyzers:
    def __init__(self, settings: Settings, metrics: Metrics) -> None:
        self._settings, self._metrics = settings, metrics
        self.current = Analyzer.from_settings(settings)
        self._seen = self._in_use = self._stamps()
        # A user's dictionary may be broken by the time that its language first arrives, so it cannot wait.
        self._loaded = set(self.current.languages if settings.lexicons else ())
        self.current.load(self._loaded)

    async def load(self, language: str) -> None:
        """Load a language on its first use, without holding up the event loop."""
        if language not in self._loaded and language in self.current.languages:
            self._loaded.add(language)
            await asyncio.to_thread(self.current.load, [language])

    async def follow(self) -> None:
        while True:
            await asyncio.sleep(POLL_S)
            if (stamps := self._stamps()) == self._seen:
                continue
            await asyncio.sleep(SETTLE_S)
            if self._stamps() == stamps:  # else it is still being written, and half of it may look valid
                self._seen = stamps
                await self._reload(stamps)

    async def _reload(self, stamps: Stamps) -> None:
        changed = {path.parent.name for path, _ in stamps.items() ^ self._in_use.items()}
        try:
            analyzer = await asyncio.to_thread(Analyzer.from_settings, self._settings)
            needed = analyzer.languages if self._settings.lexicons else self._loaded | changed
            await asyncio.to_thread(analyzer.load, analyzer.languages & needed)
        except (NewsvaneError, OSError) as error:
            logger.error("the change is refused, and the old names and dictionaries stay in use: %s", error)
            self._metrics.reloads.labels("refused").inc()
        else:
            self.current, self._in_use = analyzer, stamps
            logger.info("reloaded the names and dictionaries")
            self._metrics.reloads.labels("applied").inc()

    def _stamps(self) -> Stamps:
        stamps = {}
        for path in self.current.files():
            with suppress(OSError):  # a missing file is a change too
                status = path.stat()
                stamps[path] = (status.st_mtime_ns, status.st_size, status.st_ino)
        return stamps
