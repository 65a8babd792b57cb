import pytest
from msgspec.structs import replace

from tests.pipeline.harness import Stream
from tests.pipeline.news import write_entities, write_lexicons


@pytest.fixture
def settings(kafka_settings, tmp_path):
    files = {"entities": write_entities(tmp_path), "lexicons": write_lexicons(tmp_path)}
    return replace(kafka_settings, profile="paper", session_timeout_seconds=4, **files)


@pytest.fixture
def stream(settings, tmp_path):
    with Stream(settings, tmp_path) as stream:
        yield stream
    for worker in stream.workers:
        print(worker.log.read_text()[-3000:])  # pytest shows it if the test has failed
