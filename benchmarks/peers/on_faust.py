"""Faust as its manual teaches it, with our analyzer: one event per article, and one per mention."""

import os

import faust
import msgspec

from benchmarks.peers.scoring import COLUMNS, topic
from newsvane import Analyzer
from newsvane.settings import Settings


def main():
    app = faust.App(
        os.environ["PREFIX"],
        broker=f"kafka://{os.environ['BROKER']}",
        datadir=os.environ["STATE"],
        store="memory://",
        topic_partitions=Settings().partitions,
        web_enabled=False,
        producer_linger=0.02,
        producer_max_batch_size=256_000,
    )
    analyzer = Analyzer()
    scored_articles = app.topic(topic("mentions"), value_serializer="raw")
    polarities = app.topic(topic("sums"), key_type=bytes)
    totals = app.Table(
        "totals",
        key_type=bytes,
        default=lambda: [0, 0, 0],
        changelog_topic=app.topic(topic("totals"), key_type=bytes),
    )

    @app.agent(app.topic(topic("articles")))
    async def score(articles):
        async for article in articles:
            scored = analyzer.analyze(article)
            await scored_articles.send(key=scored.id, value=msgspec.json.encode(scored))
            for mention in scored.mentions:
                await polarities.send(key=mention.entity.encode(), value=COLUMNS[mention.polarity])

    @app.agent(polarities)
    async def count(columns):
        async for entity, column in columns.items():
            counts = list(totals[entity])
            counts[column] += 1
            totals[entity] = counts

    worker = faust.Worker(app, loglevel="warning")
    worker.spinner = None  # it turns debug logging on, only to move with it
    worker.execute_from_commandline()


if __name__ == "__main__":
    main()
