"""The topics: their names, what each needs of Kafka, and the check that it has it."""

import asyncio
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from aiokafka.errors import KafkaError, KafkaTimeoutError, TopicAlreadyExistsError, for_code

from newsvane.aggregation.windows import Windows
from newsvane.errors import NewsvaneError
from newsvane.kafka.client import connected, retrying
from newsvane.settings import Settings

MAX_MESSAGE_BYTES = 8_000_000
DAY_MS = 86_400_000
SET_ON_TOPIC = 1  # Kafka's code for a setting that the topic does not inherit from the broker
ATTEMPTS = 50


class Topics(NamedTuple):
    """The name of every topic."""

    articles: str
    rejected: str
    mentions: str
    sentiment: str
    alerts: str
    feeds: str
    routed: str  # internal: valid articles, by language
    rows: str  # internal: mention rows, by entity
    ledger: str  # internal: the changelog of the rows that were counted

    @classmethod
    def of(cls, settings: Settings) -> Self:
        return cls(*(f"{settings.prefix}.{role}" for role in cls._fields))


@dataclass(frozen=True)
class Spec:
    partitions: int
    config: dict[str, str]  # required
    tuning: dict[str, str]  # only for a topic that we create
    by_entity: bool = False  # partition n of all these topics holds the same entities


def specs(settings: Settings) -> dict[str, Spec]:
    # An article may be dated an hour after its arrival, and a window's edge moves in twelfths.
    counted_ms = int(Windows(settings.windows).spans[-1]) * 13 // 12 + DAY_MS // 12
    counted = {"cleanup.policy": "delete", "retention.ms": str(counted_ms), "retention.bytes": "-1"}
    # However short the windows, what waits for a stopped worker or subscriber is kept for a week.
    kept = counted | {"retention.ms": str(max(7 * DAY_MS, counted_ms))}
    large = {"max.message.bytes": str(MAX_MESSAGE_BYTES)}
    compacted = {"cleanup.policy": "compact"}
    # Only closed segments are deleted or compacted, and a recovery reads whatever is left.
    daily = {"segment.ms": str(DAY_MS // 4)}
    often = {"segment.ms": "600000", "segment.bytes": str(16 << 20)}
    topics, many = Topics.of(settings), settings.partitions
    return {
        topics.articles: Spec(many, kept, daily),
        topics.rejected: Spec(1, kept, daily),
        topics.mentions: Spec(many, kept | large, daily),
        topics.sentiment: Spec(many, compacted, often, by_entity=True),
        topics.alerts: Spec(many, kept, daily, by_entity=True),
        topics.feeds: Spec(1, compacted, often),
        topics.routed: Spec(many, kept | large, daily),
        topics.rows: Spec(many, kept | large, daily, by_entity=True),
        topics.ledger: Spec(many, counted | large, daily, by_entity=True),
    }


async def ensure_topics(settings: Settings, only: Collection[str] | None = None) -> dict[str, int]:
    """Create the missing topics, refuse the unfit ones, and return how many partitions each has."""
    wanted = {name: spec for name, spec in specs(settings).items() if only is None or name in only}
    async with connected(AIOKafkaAdminClient, settings) as admin:
        try:
            return await retrying(lambda: _ensure(admin, wanted, settings))
        except KafkaError as error:
            raise NewsvaneError(f"Kafka did not let the topics be checked: {error}") from None


async def _ensure(admin: Any, wanted: dict[str, Spec], settings: Settings) -> dict[str, int]:
    async def check(names: Collection[str], partitions: dict[str, int]) -> None:
        for name in names:
            _check_partitions(name, wanted[name], partitions[name])
            await _check_config(admin, name, wanted[name], settings.alter_topics)

    # Before anything is created, so that the advice in a refusal can still be followed.
    found = await partition_counts(admin)
    present = [name for name in wanted if found.get(name)]
    await check(present, found)
    partitions = await _create(admin, wanted, settings)
    await check(wanted.keys() - present, partitions)  # another client may have been quicker
    return partitions


async def partition_counts(admin: Any) -> dict[str, int]:
    # Asking for a missing topic by name would make the broker create it with its own defaults.
    return {topic["topic"]: len(topic["partitions"]) for topic in await admin.describe_topics()}


async def delete_topics(settings: Settings) -> None:
    """Delete all the topics of this prefix."""
    async with connected(AIOKafkaAdminClient, settings) as admin:
        await admin.delete_topics(list(Topics.of(settings)))
        for _ in range(ATTEMPTS):
            if set(await admin.list_topics()).isdisjoint(Topics.of(settings)):
                return
            await asyncio.sleep(0.2)
    raise NewsvaneError(f"Kafka did not delete the topics {settings.prefix}.*: check your rights")


async def _create(admin: Any, wanted: dict[str, Spec], settings: Settings) -> dict[str, int]:
    replicas = settings.replicas or min(3, len((await admin.describe_cluster())["brokers"]))
    # With two copies in sync, an acknowledged record survives the loss of a broker.
    safe = {"min.insync.replicas": "2"} if replicas >= 3 else {}
    for _ in range(ATTEMPTS):
        found = await partition_counts(admin)
        missing = [
            NewTopic(name, spec.partitions, replicas, topic_configs=spec.config | spec.tuning | safe)
            for name, spec in wanted.items()
            if not found.get(name)
        ]
        if not missing:
            return {name: found[name] for name in wanted}
        for name, code, message in (await admin.create_topics(missing)).topic_errors:
            if code not in (0, TopicAlreadyExistsError.errno):
                raise NewsvaneError(f"cannot create topic {name}: {message or for_code(code).__name__}")
        await asyncio.sleep(0.2)
    raise NewsvaneError(f"topic {missing[0].name} was created but does not appear: check the cluster")


def _check_partitions(name: str, spec: Spec, partitions: int) -> None:
    if spec.by_entity and partitions != spec.partitions:
        raise NewsvaneError(
            f"topic {name} has {partitions} partitions, not {spec.partitions}: "
            "set --partitions to match, or start afresh under another --prefix"
        )


async def _check_config(admin: Any, name: str, spec: Spec, alter: bool) -> None:
    [response] = await admin.describe_configs([ConfigResource(ConfigResourceType.TOPIC, name)])
    [(code, message, _, _, entries)] = response.resources
    if code and for_code(code).retriable:  # the broker that answered does not know a new topic yet
        raise for_code(code)(name)
    if code:
        raise NewsvaneError(f"cannot read the settings of topic {name}: {message or for_code(code).__name__}")
    actual = {key: value for key, value, *_ in entries}
    chosen = {key: value for key, value, _, source, *_ in entries if source == SET_ON_TOPIC}
    unfit = {key: need for key, need in spec.config.items() if not _fits(key, actual.get(key, need), need)}
    for key, need in unfit.items():
        # What a topic only inherits is nobody's choice: a client that came first had it created so.
        if key in chosen and not alter:
            raise NewsvaneError(
                f"topic {name} has {key}={actual[key]}, but Newsvane needs {need}: "
                "change it, or let Newsvane do so with --alter-topics"
            )
    if unfit:
        resource = ConfigResource(ConfigResourceType.TOPIC, name, spec.tuning | chosen | unfit)
        [response] = await admin.alter_configs([resource])
        [(code, message, *_)] = response.resources
        needs = ", ".join(f"{key}={need}" for key, need in unfit.items())
        if code:
            raise NewsvaneError(f"topic {name} needs {needs}, which Kafka refused to set: {message}")
        raise KafkaTimeoutError(f"topic {name} does not show {needs} yet")  # the caller checks again


def _fits(key: str, actual: str, needed: str) -> bool:
    if key == "cleanup.policy" or needed == "-1":
        return actual == needed
    return actual == "-1" or int(actual) >= int(needed)
