"""Apache Kafka on this machine: KRaft, loopback only, from its official Maven artifact."""

import fcntl
import os
import re
import secrets
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Self

from newsvane.errors import NewsvaneError
from newsvane.processes import Child, free_port

# Kafka brings no SLF4J binding, and without one it would not say why it failed.
ARTIFACTS = "org.apache.kafka:kafka_2.13:4.4.0!+org.slf4j:slf4j-simple:1.7.36!"
LEAST_JAVA = 17
START_TIMEOUT_S = 180

JVM_OPTIONS = [
    "-Xmx1g",
    # A broker mostly moves bytes: the optimising compiler and a concurrent collector would cost it more
    # CPU than they save, and take that CPU from the worker.
    "-XX:+UseSerialGC",
    "-XX:TieredStopAtLevel=1",
    "-Djava.net.preferIPv4Stack=true",
    "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
    "-Dorg.slf4j.simpleLogger.showDateTime=true",
    "-Dorg.slf4j.simpleLogger.dateTimeFormat=yyyy-MM-dd'T'HH:mm:ss",
    "-Dorg.slf4j.simpleLogger.log.kafka.server.KafkaRaftServer=info",
]
STARTED = "Kafka Server started"


@cache
def java() -> list[str]:
    """The command that runs a class of Kafka. The first call on a machine downloads Kafka."""
    home = os.environ.get("JAVA_HOME")
    program = (home and shutil.which("java", path=Path(home, "bin"))) or shutil.which("java")
    banner = subprocess.run([program, "-version"], capture_output=True, text=True).stderr if program else ""
    version = re.search(r'version "(\d+)', banner)
    if not program or not version or int(version[1]) < LEAST_JAVA:
        raise NewsvaneError(
            f"the local Kafka needs Java {LEAST_JAVA} or newer: install it (`apt install default-jre`"
            ", `brew install openjdk`), or name a running Kafka with --broker"
        )
    return [program, *JVM_OPTIONS, "-cp", _classpath()]


def _classpath() -> str:
    folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "newsvane")
    folder.mkdir(parents=True, exist_ok=True)
    # Written only after a complete download, and locked so that two first starts make one download.
    with (folder / re.sub(r"\W+", "-", ARTIFACTS)).open("a+") as known:
        fcntl.flock(known, fcntl.LOCK_EX)
        known.seek(0)
        jars = known.read().splitlines()
        if not jars or not all(Path(jar).exists() for jar in jars):
            import jgo

            print("Fetching Apache Kafka from Maven Central (once, about 60 MB)...", file=sys.stderr)
            try:
                jars = [str(jar) for jar in jgo.build(ARTIFACTS).all_jars]
            except (OSError, RuntimeError, ValueError) as error:
                raise NewsvaneError(
                    f"cannot fetch Kafka from Maven Central ({' '.join(str(error).split())[:200]}): "
                    "check the network, or name a running Kafka with --broker"
                ) from None
            known.truncate(0)
            known.write("\n".join(jars))
    return os.pathsep.join(jars)


class LocalKafka:
    """One broker that is its own controller, unless `properties` say otherwise. Data stays in `folder`."""

    def __init__(
        self, folder: Path, port: int = 0, properties: Mapping[str, object] = {}, *, option: str = "--port"
    ) -> None:
        self.folder = folder.expanduser().resolve()
        self.port = free_port(port, option=option)
        self.address = f"127.0.0.1:{self.port}"
        self.log = self.folder / "kafka.log"
        # For a new folder only. By the id, 16 bytes in Base64, the poller tells one Kafka from another.
        self.format_options = ["--cluster-id", secrets.token_hex(11)[:21] + "A"]
        self.child: Child | None = None
        controller = f"127.0.0.1:{free_port()}"
        self.properties = {
            "process.roles": "broker,controller",
            "node.id": 1,
            "controller.quorum.voters": f"1@{controller}",
            "controller.listener.names": "CONTROLLER",
            "listeners": f"BROKER://{self.address},CONTROLLER://{controller}",
            "listener.security.protocol.map": "BROKER:PLAINTEXT,CONTROLLER:PLAINTEXT",
            "inter.broker.listener.name": "BROKER",
            "log.dirs": self.folder / "topics",
            "num.partitions": 8,
            "offsets.topic.num.partitions": 1,
            "offsets.topic.replication.factor": 1,
            # A group that forgets its offsets reads everything again.
            "offsets.retention.minutes": 60 * 24 * 365,
            "transaction.state.log.num.partitions": 1,
            "transaction.state.log.replication.factor": 1,
            "transaction.state.log.min.isr": 1,
            "group.min.session.timeout.ms": 3000,
            "group.initial.rebalance.delay.ms": 0,
            # After a crash the new process must wait for the old one's session to end.
            "broker.heartbeat.interval.ms": 500,
            "broker.session.timeout.ms": 6000,
            "log.cleaner.dedupe.buffer.size": 32 << 20,
            "socket.send.buffer.bytes": -1,
            "socket.receive.buffer.bytes": -1,
            **properties,
        }

    def launch(self) -> None:
        """Start the process without waiting for it."""
        command = java()
        free_port(self.port)
        config = self.folder / "server.properties"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            # The broker inherits this lock and holds it for as long as it lives.
            lock = (self.folder / "lock").open("w")
        except OSError as error:
            raise NewsvaneError(f"cannot keep Kafka's data in {self.folder}: {error.strerror}") from None
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                raise NewsvaneError(
                    f"another Kafka uses {self.folder}: stop it, or choose another folder with --data"
                ) from None
            config.write_text("".join(f"{key}={_escape(value)}\n" for key, value in self.properties.items()))
            with self.log.open("w") as log:
                if not (self.folder / "topics" / "meta.properties").exists():
                    tool = ["kafka.tools.StorageTool", "format", "-c", str(config), *self.format_options]
                    if subprocess.run([*command, *tool], stdout=log, stderr=log).returncode:
                        raise self.failure()
                self.child = Child(
                    [*command, "kafka.Kafka", str(config)], stdout=log, stderr=log, pass_fds=[lock.fileno()]
                )

    def wait(self) -> None:
        """Return when the broker serves."""
        deadline = time.monotonic() + START_TIMEOUT_S
        while STARTED not in self.log.read_text(errors="replace"):
            if not self.running or time.monotonic() > deadline:
                raise self.failure()
            time.sleep(0.1)

    def start(self) -> Self:
        try:
            self.launch()
            self.wait()
        except BaseException:
            self.stop(signal.SIGKILL)
            raise
        return self

    def stop(self, how: signal.Signals = signal.SIGTERM) -> None:
        if self.child:
            self.child.stop(how)

    @property
    def running(self) -> bool:
        return self.child is not None and self.child.poll() is None

    def failure(self) -> NewsvaneError:
        causes = re.findall(r"(?:Exception|Error): (.+)", self.log.read_text(errors="replace"))
        cause = f" ({causes[-1][:200]})" if causes else ""
        return NewsvaneError(f"the local Kafka is not running{cause}: see {self.log}")

    __enter__ = start

    def __exit__(self, *_: object) -> None:
        self.stop()


def _escape(value: object) -> str:
    """Java reads properties as Latin-1, with escapes for the UTF-16 units of everything else."""
    units = str(value).encode("utf-16-be")
    codes = (int.from_bytes(units[at : at + 2]) for at in range(0, len(units), 2))
    return "".join(chr(code) if 32 <= code < 127 and code != 92 else f"\\u{code:04x}" for code in codes)
