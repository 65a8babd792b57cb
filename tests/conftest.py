"""A real Kafka for the whole session, and fresh topics on it for each test."""

import os
import signal
import uuid

import pytest

from newsvane.kafka.local import LocalKafka
from newsvane.settings import Settings


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(tmp_path_factory):
    """No test reads the developer's settings or writes to their data."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("NEWSVANE_")]:
            patch.delenv(name)
        patch.setenv("XDG_DATA_HOME", str(tmp_path_factory.mktemp("data")))
        yield


@pytest.fixture(scope="session")
def kafka(tmp_path_factory):
    """The running broker. `kafka.address` is its HOST:PORT."""
    broker = LocalKafka(tmp_path_factory.mktemp("kafka")).start()
    yield broker
    broker.stop(signal.SIGKILL)


@pytest.fixture
def kafka_settings(kafka):
    """Settings for that broker under a prefix of this test's own. The topics do not exist yet."""
    return Settings(broker=kafka.address, prefix=f"test-{uuid.uuid4().hex[:8]}", partitions=4, web_port=0)
