"""The stream.

articles -> route -> routed -> score -> rows -> aggregate -> ledger
              |                  |                  |
           rejected           mentions      sentiment, alerts

Articles for a worker's own partitions of `routed` are scored without that trip through Kafka.
"""

from collections.abc import AsyncIterable

from newsvane.kafka.topics import Topics
from newsvane.pipeline.driver import App, Chunk
from newsvane.pipeline.metrics import Metrics
from newsvane.pipeline.routing import unpack
from newsvane.pipeline.stages import Stages


def add_agents(app: App, topics: Topics, stages: Stages, metrics: Metrics) -> None:
    @app.agent(app.source(topics.articles))
    async def route(chunks: AsyncIterable[Chunk]) -> None:
        async for chunk in chunks:
            with metrics.batch.labels("route").time():
                own = await stages.route(chunk.records)
            if own:
                with metrics.batch.labels("score").time():
                    await stages.score(own)
            del own  # or an idle worker would hold its last articles
            chunk.done()

    @app.agent(app.source(topics.routed))
    async def score(chunks: AsyncIterable[Chunk]) -> None:
        async for chunk in chunks:
            with metrics.batch.labels("score").time():
                await stages.score([unpack(record.value) for record in chunk.records])
            chunk.done()

    @app.agent(app.source(topics.rows))
    async def aggregate(chunks: AsyncIterable[Chunk]) -> None:
        async for chunk in chunks:
            with metrics.batch.labels("aggregate").time():
                await stages.aggregate(chunk.records)
            chunk.done()
