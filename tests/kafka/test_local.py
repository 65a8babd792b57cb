import asyncio
import os
import signal
import socket
import subprocess

import psutil
import pytest

from newsvane.errors import NewsvaneError
from newsvane.kafka.local import LocalKafka
from newsvane.kafka.topics import ensure_topics
from newsvane.processes import Child, free_port
from newsvane.settings import Settings
from tests.pipeline.harness import NEWSVANE, Stream, all_ended, wait_until


def refusal(*arguments, **variables):
    done = subprocess.run([*NEWSVANE, *arguments], env=os.environ | variables, capture_output=True, text=True)
    assert done.returncode == 1
    [line] = done.stderr.splitlines()
    return line


def test_data_survives_and_no_process_does(tmp_path):
    port, log = free_port(), tmp_path / "log"
    settings = Settings(broker=f"127.0.0.1:{port}", partitions=1)
    command = ["kafka", "--port", str(port), "--data", str(tmp_path / "données d'été")]
    for starts, (ending, status) in enumerate([(signal.SIGINT, 0), (signal.SIGKILL, -9)], 1):
        with log.open("w") as output:
            kafka = Child([*NEWSVANE, *command], stderr=output)
        try:
            wait_until(lambda: "Kafka is ready" in log.read_text(), "Kafka")
            with Stream(settings, tmp_path) as stream:
                stream.send([b"kept"])
                assert len(stream.read(stream.topics.articles)) == starts
            family = psutil.Process(kafka.process.pid).children(recursive=True)
            listening = [one for child in family for one in child.net_connections() if one.status == "LISTEN"]
            assert {one.laddr.ip for one in listening} == {"127.0.0.1"}
            assert "another Kafka uses" in refusal(*command, "--port", str(free_port()))
        finally:
            assert kafka.stop(ending) == status
        wait_until(lambda family=family: all_ended(family), "the broker to end")


def test_missing_java_is_one_line(tmp_path):
    line = refusal("kafka", "--port", "0", "--data", str(tmp_path), PATH=str(tmp_path), JAVA_HOME="")
    assert "needs Java 17 or newer: install it" in line


@pytest.mark.parametrize("command", [("kafka", "--port"), ("up", "--web-port"), ("worker", "--web-port")])
def test_a_taken_port_is_one_line(command, kafka):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        line = refusal(*command, str(taken.getsockname()[1]), "--broker", kafka.address)
    assert f"choose another with {command[1]}" in line


def test_a_broker_that_cannot_start_says_why(tmp_path):
    with pytest.raises(NewsvaneError, match=r"num\.partitions.*kafka\.log"):
        LocalKafka(tmp_path, properties={"num.partitions": "many"}).start()


def test_an_absent_broker_is_one_line():
    with socket.socket() as reserved:  # ours, and not listening
        reserved.bind(("127.0.0.1", 0))
        port = reserved.getsockname()[1]
        assert "start one with `newsvane up`" in refusal("watch", "--kafka-port", str(port))
        with pytest.raises(NewsvaneError, match=f"cannot reach Kafka at 127.0.0.1:{port}"):
            asyncio.run(ensure_topics(Settings(broker=f"127.0.0.1:{port}")))
    with pytest.raises(NewsvaneError, match="takes HOST:PORT"):
        asyncio.run(ensure_topics(Settings(broker="no port")))
