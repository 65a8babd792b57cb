import asyncio

import pytest
from aiokafka.admin import AIOKafkaAdminClient, NewTopic
from aiokafka.admin.config_resource import ConfigResource, ConfigResourceType
from msgspec.structs import replace

from newsvane.errors import NewsvaneError
from newsvane.kafka.client import connected
from newsvane.kafka.topics import DAY_MS, Topics, ensure_topics, partition_counts


async def create(settings, name, partitions, config):
    async with connected(AIOKafkaAdminClient, settings) as admin:
        await admin.create_topics([NewTopic(name, partitions, 1, topic_configs=config)])
        while name not in await partition_counts(admin):  # noqa: ASYNC110
            await asyncio.sleep(0.05)


async def config_of(settings, name):
    async with connected(AIOKafkaAdminClient, settings) as admin:
        [response] = await admin.describe_configs([ConfigResource(ConfigResourceType.TOPIC, name)])
    return {key: value for key, value, *_ in response.resources[0][4]}


async def test_topics_are_created_once_and_keep_records_for_the_longest_window(kafka_settings):
    settings, topics = replace(kafka_settings, windows="1h,30d"), Topics.of(kafka_settings)
    counts = await ensure_topics(settings)
    assert counts.keys() == set(topics)
    assert await ensure_topics(settings) == counts
    assert (await config_of(settings, topics.sentiment))["cleanup.policy"] == "compact"
    for name in (topics.articles, topics.mentions, topics.ledger):
        assert int((await config_of(settings, name))["retention.ms"]) > 31 * DAY_MS


@pytest.mark.parametrize(
    ("role", "partitions", "config", "cause"),
    [
        ("sentiment", 3, {"cleanup.policy": "compact"}, "has 3 partitions, not 4"),
        ("sentiment", 4, {"cleanup.policy": "delete"}, "cleanup.policy=delete, but Newsvane needs compact"),
        ("articles", 4, {"cleanup.policy": "compact"}, "cleanup.policy=compact"),
        ("articles", 4, {"retention.ms": "3600000"}, "retention.ms=3600000"),
        ("ledger", 4, {"retention.bytes": "1000000"}, "retention.bytes=1000000"),
        ("mentions", 4, {"max.message.bytes": "1000"}, "max.message.bytes=1000"),
    ],
)
async def test_a_mismatch_is_refused_with_its_cause(kafka_settings, role, partitions, config, cause):
    name = getattr(Topics.of(kafka_settings), role)
    await create(kafka_settings, name, partitions, config)
    with pytest.raises(NewsvaneError, match=f"topic {name} .*{cause}"):
        await ensure_topics(kafka_settings)
    async with connected(AIOKafkaAdminClient, kafka_settings) as admin:
        made = [topic for topic in await partition_counts(admin) if topic.startswith(kafka_settings.prefix)]
    assert made == [name], "the advice must still be possible to follow"


async def test_topics_that_a_client_had_created_are_adopted(kafka_settings):
    topics = Topics.of(kafka_settings)
    await create(kafka_settings, topics.articles, 1, {"compression.type": "lz4"})
    await create(kafka_settings, topics.sentiment, 4, {})
    assert (await ensure_topics(kafka_settings))[topics.articles] == 1
    assert (await config_of(kafka_settings, topics.sentiment))["cleanup.policy"] == "compact"
    assert (await config_of(kafka_settings, topics.articles))["compression.type"] == "lz4"


async def test_a_longer_window_needs_leave_to_alter_the_topics(kafka_settings):
    await ensure_topics(kafka_settings)
    longer = replace(kafka_settings, windows="30d")
    with pytest.raises(NewsvaneError, match="--alter-topics"):
        await ensure_topics(longer)
    await ensure_topics(replace(longer, alter_topics=True))
    assert int((await config_of(longer, Topics.of(longer).ledger))["retention.ms"]) > 30 * DAY_MS
