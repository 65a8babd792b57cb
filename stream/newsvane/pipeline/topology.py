"""The stream.

articles -> route -> routed -> score -> rows -> aggregate -> ledger
              |                  |                  |
           rejected           mentions      sentiment, alerts
"""

from collections.abc import AsyncIterable, Awaitable, Callable

from aiokafka import ConsumerRecord

from newsvane.kafka.topics import Topics
from newsvane.pipeline.driver import App, Chunk
from newsvane.pipeline.metrics import Metrics
from newsvane.pipeline.stages import Stages

Stage = Callable[[list[ConsumerRecord]], Awaitable[None]]


def add_agents(app: App, topics: Topics, stages: Stages, metrics: Metrics) -> None:
    async def work(stage: Stage, chunks: AsyncIterable[Chunk]) -> None:
        async for chunk in chunks:
            with metrics.batch.labels(stage.__name__).time():
                await stage(chunk.records)
            chunk.done()

    @app.agent(app.source(topics.articles))
    async def route(chunks: AsyncIterable[Chunk]) -> None:
        await work(stages.route, chunks)

    @app.agent(app.source(topics.routed))
    async def score(chunks: AsyncIterable[Chunk]) -> None:
        await work(stages.score, chunks)

    @app.agent(app.source(topics.rows))
    async def aggregate(chunks: AsyncIterable[Chunk]) -> None:
        await work(stages.aggregate, chunks)
