"""The handlers of the HTTP API. Each one's docstring is its summary in the OpenAPI description."""

import asyncio
import secrets
from collections.abc import Sequence
from typing import TypeVar

import msgspec
import orjson
from aiohttp import web
from msgspec.structs import asdict

from newsvane.aggregation.queries import Queries
from newsvane.articles import parse_article
from newsvane.errors import Rejected
from newsvane.records import Article
from newsvane.web import messages
from newsvane.web.backend import Backend
from newsvane.web.guard import reply
from newsvane.web.peers import Peers
from newsvane.web.quotes import read_evidence

MAX_POSTED_ARTICLES = 1000
MAX_SCORING = 8  # requests that are being read, scored or waiting
MAX_LISTED = 200

G = TypeVar("G", bound=messages.Gathered)
T = TypeVar("T")


class Api:
    def __init__(self, backend: Backend, peers: Peers) -> None:
        self._backend, self._peers = backend, peers
        self._id = secrets.token_hex(4)
        self._scoring = asyncio.Semaphore(MAX_SCORING)
        self._one_thread = asyncio.Lock()  # more would only take the processor from the stream

    async def entities(self, request: web.Request, given: messages.RankingParameters) -> web.Response:
        """Search and rank entities."""
        ranking = self._queries().ranking(given.window, given.order, given.search, given.type, given.limit)
        own = messages.EntityList(partial=False, partitions=self._served(), **asdict(ranking))
        parts = await self._gather(request, given, own)
        # Two workers may both claim an entity for a moment after a rebalance.
        found = {ranked.record.entity: ranked for part in parts for ranked in part.entities}
        own.entities = sorted(found.values(), key=lambda r: (-r.weight, r.record.entity))[: given.limit]
        own.total = sum(part.total for part in parts)
        return reply(own)

    async def entity(self, request: web.Request, given: messages.WindowParameters) -> web.Response:
        """One entity: its windows, its trend, and its splits by language, source and source country."""
        entity, queries = request.match_info["id"], self._queries()
        if not queries.serves(entity):
            return await self._elsewhere(request, given)
        return reply(_found(queries.entity(entity, given.window)))

    async def mentions(self, request: web.Request, given: messages.MentionParameters) -> web.Response:
        """The mentions behind an entity's numbers, each in its sentence."""
        entity, queries = request.match_info["id"], self._queries()
        if not queries.serves(entity):
            return await self._elsewhere(request, given)
        filters = {name: value for name, value in asdict(given).items() if name != "local"}
        total, pointers = _found(queries.mentions(entity, **filters))
        return reply(messages.MentionList(total, await read_evidence(self._backend, entity, pointers)))

    async def alerts(self, request: web.Request, given: messages.Parameters) -> web.Response:
        """Recent alerts."""
        own = messages.AlertList(partial=False, partitions=self._served(), alerts=self._queries().alerts())
        found = {alert.id: alert for part in await self._gather(request, given, own) for alert in part.alerts}
        own.alerts = sorted(found.values(), key=lambda alert: alert.at, reverse=True)[:MAX_LISTED]
        return reply(own)

    async def status(self, request: web.Request, given: messages.Parameters) -> web.Response:
        """The settings in use, each worker's load, and the health of the feeds."""
        backend, store = self._backend, self._backend.store
        feeds = sorted(
            map(dict, backend.feeds()), key=lambda feed: (bool(feed.get("ok")), str(feed.get("feed")))
        )
        own = messages.Status(
            partial=False,
            partitions=self._served(),
            windows=store.windows.names,
            languages=sorted(backend.analyzer.languages),
            profile=backend.settings.profile,
            workers=[
                messages.WorkerStatus(
                    self._id, backend.articles_scored(), backend.lag(), len(store), store.mentions
                )
            ],
            feed_health=messages.FeedStatus(
                len(feeds), sum(not f.get("ok") for f in feeds), feeds[:MAX_LISTED]
            ),
        )
        own.workers = [worker for part in await self._gather(request, given, own) for worker in part.workers]
        return reply(own)

    async def score(self, request: web.Request, given: messages.ScoreParameters) -> web.Response:
        """Score an article, a list of articles or a plain text. Nothing is stored."""
        if self._scoring.locked():
            raise web.HTTPTooManyRequests(text=f"{MAX_SCORING} texts are being scored; try again in a moment")
        async with self._scoring:
            body = await request.read()
            async with self._one_thread:
                return await asyncio.to_thread(self._score, body, request.content_type, given)

    def _score(self, body: bytes, content_type: str, given: messages.ScoreParameters) -> web.Response:
        analyzer = self._backend.analyzer
        try:
            posted = {"text": body.decode()} if content_type == "text/plain" else orjson.loads(body)
        except ValueError as error:
            raise web.HTTPBadRequest(text=f"send UTF-8 JSON, or text as text/plain: {error}") from None
        if not isinstance(posted, list):
            return reply(analyzer.score([parse_article(posted)], given.sentences)[0])
        if len(posted) > MAX_POSTED_ARTICLES:
            raise Rejected("too_large", f"send at most {MAX_POSTED_ARTICLES:,} articles at a time")
        articles: list[Article] = []
        try:
            for article in map(parse_article, posted):
                articles.append(msgspec.structs.replace(article, language=analyzer.language_of(article)))
        except Rejected as error:
            raise Rejected(error.reason, f"article {len(articles) + 1}: {error}") from None
        return reply(analyzer.score(articles, given.sentences))

    def _served(self) -> list[int]:
        return sorted(self._backend.served())

    def _queries(self) -> Queries:
        return Queries(self._backend.store, self._served(), self._backend.partitions)

    async def _gather(self, request: web.Request, given: messages.Parameters, own: G) -> Sequence[G]:
        """Every worker's answer. `own` is made to say which partitions they cover between them."""
        parts = [own] if given.local else [own, *await self._peers.gather(request, type(own))]
        own.partitions = sorted({partition for part in parts for partition in part.partitions})
        own.partial = len(own.partitions) < self._backend.partitions
        return parts

    async def _elsewhere(self, request: web.Request, given: messages.Parameters) -> web.Response:
        answer = None if given.local else await self._peers.owner(request)
        if answer is None:
            return reply(messages.Failure("no worker serves this entity at the moment; try again", True), 503)
        return answer


def _found(answer: T | None) -> T:
    if answer is None:
        raise web.HTTPNotFound(text="this entity has no mentions in any window")
    return answer
