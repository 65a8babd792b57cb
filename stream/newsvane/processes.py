"""Child processes that never outlive their parent, and the ports that they serve."""

import os
import signal
import socket
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from newsvane.errors import NewsvaneError


class Child:
    """A process that is terminated when this one ends, even by `kill -9`."""

    def __init__(self, command: Sequence[str], **options: Any) -> None:
        # In its own session it misses the terminal's Ctrl-C, so the parent stops its children in order.
        self.process = subprocess.Popen(command, stdin=subprocess.DEVNULL, start_new_session=True, **options)
        # The guard's input closes when we die. A child that then ignores SIGTERM for 10 s is killed.
        script = (
            'read _; kill "$0"; for _ in 1 2 3 4 5 6 7 8 9 10; do sleep 1; kill -0 "$0" || exit; done; '
            'kill -9 "$0"'
        )
        self._guard = subprocess.Popen(
            ["/bin/sh", "-c", script, str(self.process.pid)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
            env={"PATH": os.defpath},
        )

    def poll(self) -> int | None:
        """The exit status, or None while it runs."""
        if self.process.poll() is not None and self._guard.returncode is None:
            with self._guard:  # its process id is free again, and may become another's
                self._guard.kill()
        return self.process.returncode

    def stop(self, how: signal.Signals = signal.SIGTERM, timeout_s: float = 20) -> int:
        """Signal the process, wait for its end, and kill it if that takes too long."""
        try:
            self.process.send_signal(how)
            with suppress(subprocess.TimeoutExpired):
                self.process.wait(timeout_s)
        finally:
            self.process.kill()
            self.process.wait()
            self.poll()
        return self.process.returncode


def free_port(port: int = 0, *, option: str = "--port", host: str = "127.0.0.1") -> int:
    """Return `port` if it can be bound, or any free port for 0."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        with socket.create_server((host, port), family=family) as server:
            return int(server.getsockname()[1])
    except (OSError, OverflowError) as error:
        cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else str(error)
        raise NewsvaneError(
            f"cannot use port {port} of {host} ({cause}): stop what uses it, or choose another with {option}"
        ) from None
