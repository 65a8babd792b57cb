"""HTTP, politely and within limits of time and size."""

import asyncio
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import ExitStack, asynccontextmanager, suppress
from importlib.metadata import version
from weakref import WeakValueDictionary

import aiohttp
from msgspec import Struct
from yarl import URL

from newsvane.dates import parse_date
from newsvane.errors import NewsvaneError
from newsvane.ingest.guard import guarded_sockets, parse_networks
from newsvane.ingest.source import MAX_DOCUMENT_BYTES, TOO_LARGE
from newsvane.settings import Settings

AGENT = "Newsvane"
MAX_REDIRECTS = 5
MAX_FETCHES = 200
MAX_RETRY_AFTER_SECONDS = 86_400
# A request gives up its place after this long, or a few stalled feeds would hold up their whole host.
PLACE_SECONDS = 1.0


class FetchError(NewsvaneError):
    def __init__(self, message: str, status: int = 0, retry_after: float = 0) -> None:
        super().__init__(message)
        self.status, self.retry_after = status, retry_after


class Response(Struct, frozen=True):
    url: str  # After redirects, and without credentials.
    body: bytes | None  # None if it was not modified.
    charset: str | None = None
    validators: dict[str, str] = {}  # The headers that make the next request conditional.


class Fetcher:
    """Create it inside the event loop, and close it."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._hosts: WeakValueDictionary[str | None, asyncio.Semaphore] = WeakValueDictionary()
        self._fetches = asyncio.Semaphore(MAX_FETCHES)
        guard = guarded_sockets(parse_networks(settings.allowed_networks))
        # Two pools, so that a connection opened for the user's own address is never lent to a link.
        self._named, self._guarded = (
            aiohttp.ClientSession(
                connector=aiohttp.TCPConnector(limit=0, socket_factory=factory, keepalive_timeout=2),
                headers={"User-Agent": f"{AGENT}/{version('newsvane')}"},
                cookie_jar=aiohttp.DummyCookieJar(),
                timeout=aiohttp.ClientTimeout(),
            )
            for factory in (None, guard)
        )

    async def close(self) -> None:
        await self._named.close()
        await self._guarded.close()

    async def get(
        self,
        address: str,
        *,
        named_by_user: bool = False,
        headers: Mapping[str, str] | None = None,
        before_each: Callable[[URL], Awaitable[None]] | None = None,
    ) -> Response:
        """Only an address that the user named may be private, and only until it redirects elsewhere."""
        try:
            url = first = URL(address)
            for _ in range(MAX_REDIRECTS + 1):
                if url.scheme not in ("http", "https") or not url.host:
                    raise FetchError("the address, or one that it redirects to, is not a web address")
                if before_each:
                    await before_each(url)
                own = named_by_user and _same_server(first, url)
                if own and first.user is not None:
                    url = url.with_user(first.user).with_password(first.password)
                answer = await self._request(self._named if own else self._guarded, url, headers)
                if isinstance(answer, Response):
                    return answer
                url = url.with_user(None).join(URL(answer))
        except TimeoutError:
            raise FetchError(f"timed out after {self._settings.fetch_timeout_seconds:g} s") from None
        except aiohttp.ClientConnectorError as error:
            raise FetchError(f"cannot connect to {error.host}: {error.os_error.strerror or error}") from None
        except (aiohttp.ClientError, OSError, ValueError) as error:
            # Their messages may quote the URL, and with it a secret.
            raise FetchError(f"the request failed: {type(error).__name__}") from None
        raise FetchError(f"more than {MAX_REDIRECTS} redirects")

    async def _request(
        self, session: aiohttp.ClientSession, url: URL, headers: Mapping[str, str] | None
    ) -> Response | str:
        """The response, or where it redirects to."""
        async with (
            self._turn(url.host),
            asyncio.timeout(self._settings.fetch_timeout_seconds),
            session.get(url, headers=headers, allow_redirects=False) as response,
        ):
            status, plain_url = response.status, str(url.with_user(None))
            if status in (301, 302, 303, 307, 308) and "Location" in response.headers:
                return response.headers["Location"]
            if status == 304 and headers:
                return Response(plain_url, None)
            if not 200 <= status < 300:
                raise FetchError(f"HTTP {status}", status, _retry_after(response.headers.get("Retry-After")))
            body = bytearray()
            async for chunk in response.content.iter_chunked(2**18):  # Counted after decompression.
                body += chunk
                if len(body) > MAX_DOCUMENT_BYTES:
                    raise FetchError(f"the answer is {TOO_LARGE}")
            validators = {
                ask: value
                for ask, told in (("If-None-Match", "ETag"), ("If-Modified-Since", "Last-Modified"))
                if (value := response.headers.get(told)) and value.isprintable()
            }
            return Response(plain_url, bytes(body), response.charset, validators)

    @asynccontextmanager
    async def _turn(self, host: str | None) -> AsyncIterator[None]:
        places = self._hosts.setdefault(host, asyncio.Semaphore(self._settings.fetches_per_host))
        with ExitStack() as place:
            await places.acquire()
            place.callback(places.release)
            async with self._fetches:
                place.callback(asyncio.get_running_loop().call_later(PLACE_SECONDS, place.close).cancel)
                yield


def _same_server(first: URL, url: URL) -> bool:
    upgraded = (first.scheme, first.port, url.scheme, url.port) == ("http", 80, "https", 443)
    return url.host == first.host and (upgraded or (url.scheme, url.port) == (first.scheme, first.port))


def _retry_after(value: str | None) -> float:
    with suppress(ValueError):
        if value:
            seconds = float(value) if value.isdecimal() else parse_date(value).timestamp() - time.time()
            return min(max(seconds, 0), MAX_RETRY_AFTER_SECONDS)
    return 0
