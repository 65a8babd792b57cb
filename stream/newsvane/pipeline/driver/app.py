"""The Faust app, which ends at the first error."""

import asyncio
from collections.abc import Awaitable, Callable, Collection, Mapping
from typing import Any

import faust
from aiokafka import TopicPartition

from newsvane.pipeline.driver.changelogs import Tables
from newsvane.pipeline.driver.transport import Chunks, Consumer, Producer, Transport


class App(faust.App):
    """A Faust app on this transport. `connection` holds aiokafka's arguments.

    `before_commit` may save state, and must before the last commit of an assignment; it names the topics
    whose chunks are not saved yet. `while_serving` runs from each recovery until a rebalance cancels it.
    """

    consumer: Consumer
    producer: Producer
    before_commit: Callable[[bool], Awaitable[Collection[str]]]
    before_recovery: Callable[[], None]
    while_serving: Callable[[dict[TopicPartition, int]], Awaitable[None]]

    def __init__(self, group: str, connection: Mapping[str, Any], **settings: Any) -> None:
        self.connection = connection
        self.failure: asyncio.Future[BaseException] = asyncio.Future()
        super().__init__(
            group,
            TableManager=Tables,
            table_standby_replicas=0,
            topic_allow_declare=False,
            topic_disable_leader=True,
            web_enabled=False,  # it would serve every table to anyone
            **settings,
        )

    @property
    def serving(self) -> bool:
        return self.rebalancing_count > 0 and not self.rebalancing

    def source(self, name: str) -> Any:
        """A topic whose events are chunks."""
        return self.topic(name, schema=Chunks(), acks=False)

    def _new_transport(self) -> Transport:
        return Transport([], self)

    _new_producer_transport = _new_transport

    async def on_first_start(self) -> None:
        """Faust would make folders for its state in the working directory. Ours is all in Kafka."""

    async def _on_agent_error(self, agent: Any, exc: BaseException) -> None:
        """Faust would restart the agent without its chunk. A new worker starts from the last commit."""
        await self.crash(exc)

    def _crash(self, reason: BaseException) -> None:
        """Every crash of a service arrives here. Faust alone may stay alive and idle after one."""
        if not self.failure.done():
            self.failure.set_result(reason)
