"""Workers without Kafka: the real analyzer, store and web application, on loopback ports."""

import time
from datetime import UTC, datetime, timedelta

import msgspec
from aiohttp.test_utils import TestServer

from newsvane.aggregation.rows import Rows
from newsvane.aggregation.store import Store
from newsvane.analyzer import Analyzer
from newsvane.articles import parse_article
from newsvane.web.app import create_app


class Member:
    """A `Backend`."""

    def __init__(self, cluster, number):
        self.cluster, self.owned = cluster, {number}
        self.settings, self.analyzer, self.partitions = cluster.settings, cluster.analyzer, cluster.size
        self.store = Store(self.settings, time.time())
        self.server = TestServer(create_app(self), host="127.0.0.1")

    def served(self):
        return self.owned

    def peers(self):
        return [member.url for member in self.cluster.members if member is not self]

    def articles_scored(self):
        return len(self.cluster.scored) // self.partitions

    def lag(self):
        return 0

    def feeds(self):
        return self.cluster.feeds

    async def scored_articles(self, positions):
        return [self.cluster.scored.get(offset) for _, offset in positions]


class Cluster:
    """Each member serves one partition."""

    def __init__(self, settings, size=3):
        self.settings, self.size = settings, size
        self.analyzer = Analyzer.from_settings(settings)
        self.members = [Member(self, number) for number in range(size)]
        self.scored, self.feeds = {}, []

    async def __aenter__(self):
        for member in self.members:
            await member.server.start_server()
            member.url = f"http://127.0.0.1:{member.server.port}"
        self.url = self.members[0].url
        return self

    async def __aexit__(self, *_):
        for member in self.members:
            await member.server.close()

    def send(self, *records):
        for article in map(parse_article, records):
            analysis = self.analyzer.scan([article], self.analyzer.language_of(article))
            offset = len(self.scored)
            self.scored[offset] = msgspec.json.encode(analysis.records()[0])
            for partition, rows in Rows.from_analysis(analysis, [time.time()], [(0, offset)]).split(
                self.size
            ):
                self.members[partition].store.add(rows)


def article(text, hours_ago=0, **fields):
    published = datetime.now(UTC) - timedelta(hours=hours_ago)
    return {"text": text, "language": "en", "published": published.isoformat(), **fields}
