"""Sends sources to a sink: files as fast as they can be read, then the feeds."""

import asyncio
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import aclosing, closing
from pathlib import Path

import msgspec

from newsvane.errors import Rejected
from newsvane.ingest.feed_lists import Feed
from newsvane.ingest.health import FeedHealth
from newsvane.ingest.origin import OnError, Origin
from newsvane.ingest.sinks import Sink
from newsvane.records import Article
from newsvane.settings import Settings, data_folder

MAX_RECORD_BYTES = 2**20 - 1_024  # Under Kafka's default limit.
CHUNKS_IN_FLIGHT = 8
CHUNK_BYTES = 2**19  # With Kafka's own bytes, a chunk is still one batch.
LINGER_SECONDS = 0.1


class Feeder:
    """`on_sent` hears of the articles that the sink has acknowledged."""

    def __init__(
        self, sink: Sink, settings: Settings, on_error: OnError, on_sent: Callable[[int], None]
    ) -> None:
        self._sink, self._settings, self._on_error, self._on_sent = sink, settings, on_error, on_sent

    async def send_articles(self, articles: Iterable[tuple[Origin, Article]]) -> None:
        handover, places = _Handover(self._encoded(articles)), asyncio.Semaphore(CHUNKS_IN_FLIGHT)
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


class _Handover:
    """Reads a source that may block in a thread, and keeps at most one chunk ahead of the taker."""

    def __init__(self, records: Iterator[bytes]) -> None:
        self._changed = threading.Condition()
        self._chunk: list[bytes] = []
        self._size = 0
        self._ended = False
        self._error: Exception | None = None
        # A daemon, because nothing can wake a thread that waits for a silent pipe.
        threading.Thread(target=self._read, args=(records,), daemon=True).start()

    def _read(self, records: Iterator[bytes]) -> None:
        try:
            for record in records:
                with self._changed:
                    self._chunk.append(record)
                    self._size += len(record)
                    while self._size >= CHUNK_BYTES:
                        self._changed.notify()
                        self._changed.wait()
        except Exception as error:
            self._error = error
        with self._changed:
            self._ended = True
            self._changed.notify()

    def take(self) -> list[bytes] | None:
        """A full chunk, or after a moment whatever has come; None at the end."""
        with self._changed:
            self._changed.wait_for(lambda: self._ended or self._size >= CHUNK_BYTES, LINGER_SECONDS)
            chunk, self._chunk, self._size = self._chunk, [], 0
            self._changed.notify()
            if self._error:
                raise self._error
            return None if self._ended and not chunk else chunk
