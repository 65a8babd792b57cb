"""`newsvane up` and `newsvane watch`, as a user runs them."""

import asyncio
import shutil
import signal
import subprocess
import sys
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path

import orjson
import psutil
import pytest
from aiokafka.admin import AIOKafkaAdminClient

from newsvane import Analyzer, sample
from newsvane.cli.up import environment
from newsvane.kafka.client import connected
from newsvane.kafka.topics import partition_counts
from newsvane.processes import Child, free_port
from tests.pipeline.harness import NEWSVANE, all_ended, get, wait_until

CHECKOUT = Path(__file__).parents[2]


@contextmanager
def running(command, folder, **options):
    """The process, and a function that gives the entities that it has printed so far."""
    with (folder / "out").open("w") as out, (folder / "err").open("w") as err:
        up = Child(command, stdout=out, stderr=err, cwd=folder, **options)

    def shown():
        assert up.poll() is None, (folder / "err").read_text()
        lines = (folder / "out").read_bytes().split(b"\n")[:-1]
        return {record["entity"]: record for record in map(orjson.loads, lines)}

    try:
        yield up, shown
    finally:
        up.stop()
        print((folder / "err").read_text())


def family(child):
    return psutil.Process(child.process.pid).children(recursive=True)


def workers(child):
    return [one for one in psutil.Process(child.process.pid).children() if one.cmdline()[-1:] == ["worker"]]


def test_up_polls_feeds_restarts_its_worker_and_takes_all_with_it(stream, tmp_path):
    item = "<item><guid>1</guid><title>Norvia was praised by the people of the town</title></item>"
    (tmp_path / "feed.xml").write_text(
        f'<rss version="2.0"><channel><language>en</language>{item}</channel></rss>'
    )
    command = [*NEWSVANE, "up", "--feeds", "feed.xml", "--data", "data"]
    with running(command, tmp_path, env=environment(stream.settings)) as (up, shown):
        wait_until(lambda: "norvia" in shown(), "the feed's item")
        [worker] = workers(up)
        worker.kill()
        stream.send([{"text": "Beladix was criticised.", "language": "en"}])
        wait_until(lambda: "beladix" in shown(), "a new worker")

        watch = [*NEWSVANE, "watch", "--once", "NORVIA"]
        done = subprocess.run(watch, env=environment(stream.settings), capture_output=True, check=True)
        assert orjson.loads(done.stdout)["windows"]["1h"]["positive"] == 1

        left = family(up)
        up.stop(signal.SIGKILL)
        wait_until(lambda: all_ended(left), "the worker and the poller to end")


def test_up_gives_up_on_a_worker_that_cannot_start(stream):
    command = [*NEWSVANE, "up", "--entities", "missing.csv"]
    done = subprocess.run(
        command, env=environment(stream.settings), capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 1
    assert "missing.csv" in done.stderr
    assert "Traceback" not in done.stderr


def test_every_article_of_the_sample_names_one_of_its_entities():
    articles = sample.articles(datetime.now(UTC))
    invented = {line.split(",")[0] for line in sample.ENTITIES.read_text().splitlines()[1:]}
    scored = Analyzer(entities=sample.ENTITIES).analyze_batch(articles)
    assert len({record.language for record in scored}) == 16
    assert not [one.title for one in scored if invented.isdisjoint(m.entity for m in one.mentions)]


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The files that ship, committed afresh so that uncommitted work is tested too."""
    folder = tmp_path_factory.mktemp("repository")
    for name in ("stream", "lexicons"):
        shutil.copytree(CHECKOUT / name, folder / name)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(CHECKOUT / name, folder)
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Ship"]):
        subprocess.run([*git, *arguments], cwd=folder, check=True)
    return folder


def uv(*arguments):
    subprocess.run([sys.executable, "-m", "uv", "-q", *map(str, arguments)], check=True)


def install(requirement, folder):
    """Install into a new environment, and return its `newsvane`."""
    uv("venv", "--python", sys.executable, folder / "venv")
    uv("pip", "install", "--python", folder / "venv", requirement)
    return str(folder / "venv" / "bin" / "newsvane")


def test_a_wheel_runs_the_sample_on_its_own_kafka(repository, tmp_path):
    uv("build", "--wheel", "--out-dir", tmp_path, repository)
    program, port = install(next(tmp_path.glob("*.whl")), tmp_path), free_port()
    command = [program, "up", "--sample", "--kafka-port", "0", "--web-port", str(port), "--data", "data"]
    with running(command, tmp_path) as (up, shown):
        wait_until(lambda: "brandlow" in shown(), "the sample")
        assert get(port, "/")[0] == 200
        left = family(up)
        assert up.stop(signal.SIGINT) == 0
        assert all_ended(left)
    assert "Traceback" not in (tmp_path / "err").read_text()


def test_an_install_from_git_runs_the_sample_apart_from_the_users_topics(
    repository, kafka_settings, tmp_path
):
    async def topics():
        async with connected(AIOKafkaAdminClient, kafka_settings) as admin:
            return [name for name in await partition_counts(admin) if name.startswith(kafka_settings.prefix)]

    def polarities():
        return {entity: record["windows"]["7d"]["polarity"] for entity, record in shown().items()}

    command = [install(f"git+file://{repository}", tmp_path), "up", "--sample"]
    with running(command, tmp_path, env=environment(kafka_settings)) as (_, shown):
        wanted = {"brandlow": "negative", "solquist": "positive"}
        wait_until(lambda: wanted.items() <= polarities().items(), "the sample's polarities")
    assert {name.partition(".")[0] for name in asyncio.run(topics())} == {f"{kafka_settings.prefix}-sample"}
