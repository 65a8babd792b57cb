"""Sends sources to a sink: files as fast as they can be read, then the feeds."""

import asyncio
from collections.abc import Callable, Iterable, Iterator
from contextlib import aclosing, closing
from pathlib import Path

import msgspec

from newsvane.errors import Rejected
from newsvane.ingest.feed_lists import Feed
from newsvane.ingest.handover import Handover
from newsvane.ingest.health import FeedHealth
from newsvane.ingest.origin import OnError, Origin
from newsvane.ingest.sinks import Sink
from newsvane.records import Article
from newsvane.settings import Settings, data_folder

MAX_RECORD_BYTES = 2**20 - 1_024  # Under Kafka's default limit.
CHUNKS_IN_FLIGHT = 8
CHUNK_BYTES = 2**19  # With Kafka's own bytes, a chunk is still one batch.


class Feeder:
    """`on_sent` hears of the articles that the sink has acknowledged."""

    def __init__(
        self, sink: Sink, settings: Settings, on_error: OnError, on_sent: Callable[[int], None]
    ) -> None:
        self._sink, self._settings, self._on_error, self._on_sent = sink, settings, on_error, on_sent

    async def send_articles(self, articles: Iterable[tuple[Origin, Article]]) -> None:
        handover = Handover(self._encoded(articles), len, CHUNK_BYTES)
        places = asyncio.Semaphore(CHUNKS_IN_FLIGHT)
        try:
            async with asyncio.TaskGroup() as tasks:
                while (chunk := await asyncio.to_thread(handover.take)) is not None:
                    await places.acquire()
                    tasks.create_task(self._send(chunk)).add_done_callback(lambda _: places.release())
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None

    async def poll_feeds(
        self, feeds: list[Feed], owner: str, follow: bool, on_polled: Callable[[], None]
    ) -> None:
        """`owner` names the list that the feeds came from, so that those taken off it can be forgotten."""
        from newsvane.ingest.polling import Poller
        from newsvane.ingest.state import StateStore

        async def deliver(articles: list[tuple[Origin, Article]], health: FeedHealth) -> None:
            await self._send(list(self._encoded(articles)))
            await self._sink.report(health.feed, health)
            on_polled()

        destination = self._sink.destination
        path = Path(self._settings.feed_state or data_folder(self._settings) / "feeds.sqlite")
        with closing(StateStore(path, destination, owner) if destination else StateStore()) as store:
            for label in store.owned() - {feed.label for feed in feeds}:
                await self._sink.report(label, None)
                store.forget(label)
            async with aclosing(Poller(self._settings, store, deliver, self._on_error)) as poller:
                await poller.run(feeds, follow)

    async def _send(self, records: list[bytes]) -> None:
        await self._sink.send(records)
        self._on_sent(len(records))

    def _encoded(self, articles: Iterable[tuple[Origin, Article]]) -> Iterator[bytes]:
        encode = msgspec.json.Encoder().encode
        for origin, article in articles:
            article.language = article.language or self._settings.language
            if len(record := encode(article)) <= MAX_RECORD_BYTES:
                yield record
            else:
                self._on_error(origin, Rejected("too_large", f"over {MAX_RECORD_BYTES:,} bytes as JSON"))
