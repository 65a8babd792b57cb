"""How every client reaches Kafka."""

import asyncio
import logging
import ssl
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from aiokafka.errors import KafkaError, KafkaTimeoutError

from newsvane.errors import NewsvaneError
from newsvane.settings import Settings

Client = TypeVar("Client")
Answer = TypeVar("Answer")
CONNECT_TIMEOUT_S = 20

# It logs every retry as an error, which Python would print although nobody asked for logs.
logging.getLogger("aiokafka").addHandler(logging.NullHandler())


def address(settings: Settings) -> str:
    return settings.broker or f"127.0.0.1:{settings.kafka_port}"


def connection(settings: Settings) -> dict[str, Any]:
    """The arguments that take any aiokafka client to the cluster."""
    servers = [server.strip().rpartition("://")[2] for server in address(settings).split(",")]
    for server in servers:
        host, _, port = server.rpartition(":")
        if not (host and port.isdecimal() and int(port) < 65536):
            raise NewsvaneError(f"--broker takes HOST:PORT, or several with commas, not {settings.broker!r}")
    sasl = bool(settings.sasl_user or settings.sasl_password)
    if sasl and not (settings.sasl_user and settings.sasl_password):
        raise NewsvaneError("SASL needs both --sasl-user and NEWSVANE_SASL_PASSWORD")
    tls = settings.tls or settings.tls_ca or settings.tls_cert or (sasl and not settings.sasl_without_tls)
    options: dict[str, Any] = {
        "bootstrap_servers": servers,
        "client_id": "newsvane",
        "security_protocol": ("SASL_" if sasl else "") + ("SSL" if tls else "PLAINTEXT"),
    }
    if tls:
        options["ssl_context"] = _tls_context(settings)
    if sasl:
        options["sasl_mechanism"] = settings.sasl_mechanism
        options["sasl_plain_username"] = settings.sasl_user
        options["sasl_plain_password"] = settings.sasl_password
    return options


def _tls_context(settings: Settings) -> ssl.SSLContext:
    try:
        context = ssl.create_default_context(cafile=settings.tls_ca)
        if settings.tls_cert:
            context.load_cert_chain(settings.tls_cert, settings.tls_key, password="")
    except OSError as error:
        files = ", ".join(filter(None, [settings.tls_ca, settings.tls_cert, settings.tls_key]))
        raise NewsvaneError(f"cannot read {files} as PEM without a passphrase: {error.strerror}") from None
    return context


async def retrying(request: Callable[[], Awaitable[Answer]], patience_s: float = CONNECT_TIMEOUT_S) -> Answer:
    """Repeat a request while its errors are those of a broker that restarts or has just been lost."""
    deadline = time.monotonic() + patience_s
    while True:
        try:
            return await request()
        except KafkaError as error:
            if not (error.retriable or isinstance(error, KafkaTimeoutError)) or time.monotonic() > deadline:
                raise
        await asyncio.sleep(0.3)


@asynccontextmanager
async def connected(kind: type[Client], settings: Settings, **options: Any) -> AsyncIterator[Client]:
    """Start an aiokafka producer, consumer or admin client, and stop it afterwards."""
    client: Any = kind(**connection(settings), **options)
    # aiokafka only logs why it could not connect.
    causes: list[str] = []

    def keep(record: logging.LogRecord) -> bool:
        if record.levelno >= logging.WARNING and isinstance(record.args, tuple) and record.args:
            causes.append(str(record.args[-1]))
        return False

    logger = logging.getLogger("aiokafka")
    try:
        logger.addFilter(keep)
        try:
            await asyncio.wait_for(client.start(), CONNECT_TIMEOUT_S)
        except (KafkaError, OSError) as error:
            cause = " ".join((causes[-1] if causes else str(error)).split()) or "no answer"
            advice = (
                "check --broker and the TLS and SASL settings"
                if settings.broker
                else "start one with `newsvane up` or `newsvane kafka`, or name yours with --broker"
            )
            raise NewsvaneError(f"cannot reach Kafka at {address(settings)} ({cause}): {advice}") from None
        finally:
            logger.removeFilter(keep)
        yield client
    finally:
        await (client.stop() if hasattr(client, "stop") else client.close())
