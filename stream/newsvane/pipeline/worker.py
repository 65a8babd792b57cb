"""One worker: the Faust app with its tables, and the HTTP server in front of them."""

import asyncio
import logging
import signal
import socket
import time
from collections.abc import Awaitable, Collection, Mapping, Sequence
from typing import Any

from aiohttp import web
from aiokafka import AIOKafkaConsumer, TopicPartition
from prometheus_client import CONTENT_TYPE_LATEST, generate_latest
from yarl import URL

from newsvane.aggregation.store import Store
from newsvane.analyzer import Analyzer
from newsvane.errors import NewsvaneError
from newsvane.kafka.client import connection
from newsvane.kafka.topics import Topics, ensure_topics
from newsvane.pipeline.driver import App
from newsvane.pipeline.metrics import Metrics
from newsvane.pipeline.publishing import Publisher
from newsvane.pipeline.readers import Evidence, Feeds
from newsvane.pipeline.reloading import Analyzers
from newsvane.pipeline.stages import Stages
from newsvane.pipeline.tables import State
from newsvane.pipeline.topology import add_agents
from newsvane.processes import free_port
from newsvane.settings import Settings
from newsvane.web.app import create_app

logger = logging.getLogger(__name__)

STOP_TIMEOUT_S = 8
TELL_S = 6
DEAD_S = 600  # without progress for so long, a restart is the best hope


class Worker:
    """Also the `Backend` of the HTTP API."""

    def __init__(self, settings: Settings) -> None:
        self.settings, self.partitions = settings, settings.partitions
        self._port = free_port(settings.web_port, option="--web-port", host=settings.web_host)
        self.url = _base_url(settings, self._port)
        self._topics = Topics.of(settings)
        self._metrics = Metrics()
        self._analyzers = Analyzers(settings, self._metrics)
        self.store = Store(settings, time.time())
        self._feeds = Feeds()
        self._web = create_app(self)
        self._web.router.add_get("/metrics", self._serve_metrics)
        self._web.router.add_get("/healthz", self._serve_health)
        self._web.router.add_get("/readyz", self._serve_readiness)

    async def run(self) -> None:
        """Work until SIGTERM or SIGINT. An error ends the work at once, with nothing more committed."""
        settings, topics = self.settings, self._topics
        counts = await ensure_topics(settings)
        self._build(counts)
        # Never closed: the process ends next, and a client that closes waits for a Kafka that is away.
        reader = AIOKafkaConsumer(**connection(settings), **Evidence.OPTIONS)
        await reader.start()
        self._evidence = Evidence(reader, topics.mentions, counts[topics.mentions])
        runner = web.AppRunner(self._web, access_log=None)
        await runner.setup()
        await web.TCPSite(runner, settings.web_host, self._port).start()
        logger.info("dashboard and API on %s", self.url)

        stopping = asyncio.Event()
        for number in (signal.SIGINT, signal.SIGTERM):
            asyncio.get_running_loop().add_signal_handler(number, stopping.set)
        for work in (self.app.start(), self._feeds.follow(settings), self._analyzers.follow(), self._tell()):
            self.app.add_future(work)
        await self._unless_failed(stopping.wait())
        await self._unless_failed(self._leave(), STOP_TIMEOUT_S)

    async def _unless_failed(self, work: Awaitable[object], timeout_s: float | None = None) -> None:
        ends: list[asyncio.Future[Any]] = [asyncio.ensure_future(work), self.app.failure]
        await asyncio.wait(ends, timeout=timeout_s, return_when=asyncio.FIRST_COMPLETED)
        if self.app.failure.done():
            raise self.app.failure.result()

    def _build(self, counts: Mapping[str, int]) -> None:
        settings, topics, metrics = self.settings, self._topics, self._metrics
        app = self.app = App(
            settings.prefix,
            connection(settings),
            canonical_url=self.url,
            broker_session_timeout=settings.session_timeout_seconds,
            broker_commit_interval=1,
        )
        self._state = State(app, topics, self.store, self.partitions)
        self._stages = Stages(settings, counts, app, self._analyzers, self._state, metrics)
        self._publisher = Publisher(app, self._state, self._stages, metrics)
        add_agents(app, topics, self._stages, metrics)
        app.before_commit = self._state.save
        app.before_recovery, app.while_serving = self._take_partitions, self._serve

    def _take_partitions(self) -> None:
        assigned = self.app.consumer.assignment()
        self._state.own({partition for topic, partition in assigned if topic == self._topics.ledger})
        self._assigned_at = time.monotonic()

    async def _serve(self, ends: dict[TopicPartition, int]) -> None:
        self._stages.take_over(ends)
        seconds = time.monotonic() - self._assigned_at
        self._metrics.recovery.set(seconds)
        self._metrics.recoveries.inc()
        logger.info("serving partitions %s, recovered in %.1f s", sorted(self._state.owned), seconds)
        await self._publisher.run(ends)

    async def _tell(self) -> None:
        """Log trouble when it has lasted for a while, and its end."""
        before = told = None
        while True:
            await asyncio.sleep(TELL_S)
            trouble = self._publisher.trouble()
            if trouble == before != told:
                logger.warning(f"not ready: {trouble}" if trouble else "ready again")
                told = trouble
            before = trouble

    async def _leave(self) -> None:
        """Finish the work in hand and leave the group, so that the others need not wait for a time-out."""
        serving = bool(self.served())
        await self.app.consumer.settle()
        if serving:
            await self._publisher.publish()
        await self.app.consumer.kafka.stop()

    @property
    def analyzer(self) -> Analyzer:
        return self._analyzers.current

    def served(self) -> Collection[int]:
        return self._state.owned if self.app.serving else ()

    def peers(self) -> Collection[str]:
        return {url.rstrip("/") for url in self.app.assignor.tables_metadata()} - {self.url}

    def articles_scored(self) -> int:
        return self._stages.scored

    def lag(self) -> int:
        return self._publisher.lag.total()

    def feeds(self) -> Sequence[Mapping[str, Any]]:
        return list(self._feeds.latest.values())

    async def scored_articles(self, positions: Sequence[tuple[int, int]]) -> list[bytes | None]:
        return await self._evidence.read(positions)

    async def _serve_metrics(self, _: web.Request) -> web.Response:
        metrics = self._metrics
        for topic in (self._topics.articles, self._topics.routed, self._topics.rows):
            metrics.lag.labels(topic).set(self._publisher.lag[topic])
        metrics.entities.set(len(self.store))
        metrics.rows.set(self.store.mentions)
        metrics.partitions.set(len(self.served()))
        metrics.ready.set(self._publisher.trouble() is None)
        working = sum(bool(feed.get("ok")) for feed in self.feeds())
        metrics.feeds.labels("ok").set(working)
        metrics.feeds.labels("failing").set(len(self._feeds.latest) - working)
        return web.Response(
            body=generate_latest(metrics.registry), headers={"Content-Type": CONTENT_TYPE_LATEST}
        )

    async def _serve_health(self, _: web.Request) -> web.Response:
        dead = self._publisher.stalled_s() > DEAD_S
        return web.Response(status=503 if dead else 200, text="no progress\n" if dead else "ok\n")

    async def _serve_readiness(self, _: web.Request) -> web.Response:
        trouble = self._publisher.trouble()
        return web.Response(status=503 if trouble else 200, text=f"{trouble or 'ready'}\n")


def _base_url(settings: Settings, port: int) -> str:
    """Where the other workers reach this one."""
    if settings.web_url:
        return str(URL(settings.web_url)).rstrip("/")
    everywhere = settings.web_host in ("", "0.0.0.0", "::")
    try:
        host = socket.gethostbyname(socket.gethostname()) if everywhere else settings.web_host
    except OSError:
        raise NewsvaneError("this machine's name has no address: give the worker's with --web-url") from None
    return str(URL.build(scheme="http", host=host, port=port))
