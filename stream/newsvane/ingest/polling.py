"""Polls feeds: fetch, parse, deliver, and only then remember."""

import asyncio
import random
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing, closing
from datetime import UTC, datetime
from functools import partial

import msgspec
import xxhash
from msgspec.structs import replace

from newsvane.analyzer import Analyzer
from newsvane.articles import MAX_ARTICLE_BYTES
from newsvane.errors import NewsvaneError
from newsvane.ingest.feed_formats import parse_feed
from newsvane.ingest.feed_items import Harvest, harvest
from newsvane.ingest.feed_lists import Feed, is_address
from newsvane.ingest.fetch import Fetcher, FetchError, Response
from newsvane.ingest.health import FeedHealth
from newsvane.ingest.origin import OnError, Origin, warn
from newsvane.ingest.source import open_source, read_document
from newsvane.ingest.state import FeedState, StateStore, pause
from newsvane.records import Article
from newsvane.settings import Settings

# It returns once the articles are safe.
Deliver = Callable[[list[tuple[Origin, Article]], FeedHealth], Awaitable[None]]

TEASER_CHARACTERS = 1_000
FEEDS_PER_ROUND = 200


class Poller:
    """Create it inside the event loop, and close it with `aclose`."""

    def __init__(self, settings: Settings, store: StateStore, deliver: Deliver, on_error: OnError) -> None:
        self._settings, self._store, self._deliver, self._on_error = settings, store, deliver, on_error
        self._languages = frozenset(Analyzer.from_settings(settings).languages)
        self._started = datetime.now(UTC)
        self._fetcher = Fetcher(settings)
        # Off the event loop, so that a large feed does not make the others time out.
        self._parser = ThreadPoolExecutor(1)
        if settings.full_text:
            from newsvane.ingest.pages import Pages

            self._pages = Pages(self._fetcher)

    async def aclose(self) -> None:
        self._parser.shutdown(wait=False, cancel_futures=True)
        await self._fetcher.close()

    async def run(self, feeds: Iterable[Feed], follow: bool = False) -> None:
        """Poll each feed once, or for ever. A feed's fault is reported; a failed delivery ends the run."""
        try:
            async with asyncio.TaskGroup() as tasks:
                for feed in feeds:
                    tasks.create_task(self._follow(feed) if follow and not feed.document else self.poll(feed))
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from None

    async def _follow(self, feed: Feed) -> None:
        while True:
            # The jitter keeps feeds that began together from staying together.
            await asyncio.sleep(self._seconds_until_due(feed) * random.uniform(1, 1.1))
            await self.poll(feed)

    def _seconds_until_due(self, feed: Feed) -> float:
        state = self._store.get(feed.label)
        if state.health is None:
            return 0
        wait = pause(self._settings.poll_seconds, state.health.failures, state.quiet_polls)
        now = time.time()
        return max(min(state.health.last_poll.timestamp(), now) + wait, state.retry_at, now) - now

    async def poll(self, feed: Feed) -> None:
        state = self._store.get(feed.label)
        if (wait := state.retry_at - time.time()) > 0:
            self._on_error(
                Origin(feed.label), NewsvaneError(f"not polled: the server asked for {wait:.0f} s more")
            )
            return
        found, failure = None, None
        try:
            state, found = await self._read(feed, state)
        except NewsvaneError as error:
            failure = error
            self._on_error(Origin(feed.label), error)
            if isinstance(error, FetchError) and error.retry_after:
                state = replace(state, retry_at=time.time() + error.retry_after)
        articles = found.articles if found else []
        for origin, rejection in found.rejections if found else ():
            self._on_error(origin, rejection)
        if self._settings.full_text:
            await asyncio.gather(*(self._add_full_text(origin, article) for origin, article in articles))
        state = replace(state, quiet_polls=0 if articles else state.quiet_polls + 1)
        health = self._health(feed, state, found, failure)
        await self._deliver(articles, health)
        self._store.put(feed.label, replace(state, health=health))

    async def _read(self, feed: Feed, state: FeedState) -> tuple[FeedState, Harvest | None]:
        """The state after a good fetch, and the feed's items unless it is unchanged."""
        # Rejected items are tried again after a restart, which may have come with other settings.
        retry = state.health and state.health.rejected and state.health.last_poll < self._started
        in_full = state.wants_full_fetch or bool(retry)
        if is_address(feed.address):
            headers = None if in_full else state.validators
            response = await self._fetcher.get(feed.address, named_by_user=True, headers=headers)
        else:
            response = Response("", feed.document or await asyncio.to_thread(_read_file, feed.address))
        state = replace(state, polls=state.polls + 1)
        if response.body is None:
            return state, None
        body_hash = xxhash.xxh3_64_intdigest(response.body)
        state = replace(state, validators=response.validators)
        if body_hash == state.body_hash and not in_full:
            return state, None
        work = partial(self._harvest, feed, response, state)
        found = await asyncio.get_running_loop().run_in_executor(self._parser, work)
        return replace(state, body_hash=body_hash, seen=state.seen_with(found.keys)), found

    def _harvest(self, feed: Feed, response: Response, state: FeedState) -> Harvest:
        document = parse_feed(response.body or b"", response.charset)
        return harvest(document, feed, response.url, set(state.seen), self._languages, self._settings)

    async def _add_full_text(self, origin: Origin, article: Article) -> None:
        if not article.url or len(article.text) >= TEASER_CHARACTERS:
            return
        try:
            text = await self._pages.text(article.url)
        except FetchError as error:
            warn(origin, f"only the teaser is used: {error}")
            return
        text = text.removeprefix(f"{article.title}\n\n")
        fits = len(msgspec.json.encode(replace(article, text=text))) <= MAX_ARTICLE_BYTES
        if fits and len(text) > len(article.text):
            article.text = text

    def _health(
        self, feed: Feed, state: FeedState, found: Harvest | None, failure: NewsvaneError | None
    ) -> FeedHealth:
        now = datetime.now(UTC)
        old = state.health or FeedHealth(feed=feed.label, ok=True, last_poll=now, next_poll=now)
        failures = old.failures + 1 if failure else 0
        due = now.timestamp() + pause(self._settings.poll_seconds, failures, state.quiet_polls)
        error: object = failure or (old.error if old.ok else None)
        if found:
            error = found.rejections[-1][1] if found.rejections else None
        return FeedHealth(
            feed=feed.label,
            title=found.title if found else old.title,
            ok=failure is None,
            error=str(error)[:300] if error else None,
            failures=failures,
            articles=old.articles + (len(found.articles) if found else 0),
            rejected=len(found.rejections) if found else old.rejected,
            last_poll=now,
            last_success=old.last_success if failure else now,
            next_poll=datetime.fromtimestamp(max(due, state.retry_at), UTC),
        )


def _read_file(path: str) -> bytes:
    with open_source(path) as source:
        return read_document(source)


def read_feeds(feeds: list[Feed], settings: Settings, on_error: OnError) -> Iterator[tuple[Origin, Article]]:
    """Every item of the feeds, in their order. Nothing is remembered."""

    async def fetch(some: list[Feed]) -> list[tuple[Origin, Article]]:
        found: list[tuple[Origin, Article]] = []

        async def keep(articles: list[tuple[Origin, Article]], _: FeedHealth) -> None:
            found.extend(articles)

        with closing(StateStore()) as store:
            async with aclosing(Poller(settings, store, keep, on_error)) as poller:
                await poller.run(some)
        order = {feed.label: place for place, feed in enumerate(some)}
        return sorted(found, key=lambda pair: order[pair[0].source])

    for start in range(0, len(feeds), FEEDS_PER_ROUND):
        yield from asyncio.run(fetch(feeds[start : start + FEEDS_PER_ROUND]))
