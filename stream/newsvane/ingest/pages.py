"""The full text behind a teaser, where robots.txt allows it."""

import asyncio
import time
from contextlib import suppress

import trafilatura
from protego import Protego
from yarl import URL

from newsvane.ingest.fetch import AGENT, Fetcher, FetchError
from newsvane.ingest.markup import to_text

ROBOTS_SECONDS = 3_600
MAX_ROBOTS_BYTES = 512_000  # RFC 9309 asks for at least 500 KiB.
MAX_PAGE_BYTES = 4_000_000
MAX_WAIT_SECONDS = 60


class _Site:
    def __init__(self, rules: "asyncio.Task[Protego]") -> None:
        self.rules = rules
        self.expires = time.monotonic() + ROBOTS_SECONDS
        self.free_at = 0.0


class Pages:
    def __init__(self, fetcher: Fetcher) -> None:
        self._fetcher = fetcher
        self._sites: dict[URL, _Site] = {}

    async def text(self, url: str) -> str:
        """The page's main text, or a FetchError that says why not."""
        visited: list[_Site] = []

        async def ask(url: URL) -> None:
            visited.append(self._site(url.origin()))
            await _wait_for_leave(visited[-1], url)

        try:
            response = await self._fetcher.get(url, before_each=ask)
        except FetchError as error:
            if error.retry_after:
                visited[-1].free_at = time.monotonic() + error.retry_after
            raise
        body = response.body or b""
        if len(body) > MAX_PAGE_BYTES:
            raise FetchError(f"the page is over {MAX_PAGE_BYTES // 10**6} MB")
        return await asyncio.to_thread(_extract, body, response.charset)

    def _site(self, origin: URL) -> _Site:
        now = time.monotonic()
        if origin not in self._sites or self._sites[origin].expires < now:
            self._sites = {key: site for key, site in self._sites.items() if site.expires >= now}
            self._sites[origin] = _Site(asyncio.create_task(self._robots(origin)))
        return self._sites[origin]

    async def _robots(self, origin: URL) -> Protego:
        try:
            body = (await self._fetcher.get(str(origin / "robots.txt"))).body or b""
        except FetchError as error:
            # RFC 9309: a missing file allows everything, and an unreachable one nothing.
            if not 400 <= error.status < 500 or error.status == 429:
                raise FetchError(f"cannot read robots.txt: {error}") from None
            body = b""
        return Protego.parse(body[:MAX_ROBOTS_BYTES].decode("utf-8-sig", "replace"))


async def _wait_for_leave(site: _Site, url: URL) -> None:
    rules = await site.rules
    if not rules.can_fetch(str(url), AGENT):
        raise FetchError("robots.txt forbids it")
    now = time.monotonic()
    wait = max(site.free_at - now, 0)
    if wait > MAX_WAIT_SECONDS:
        raise FetchError("the site asks for a longer pause")
    site.free_at = now + wait + (rules.crawl_delay(AGENT) or 0)
    await asyncio.sleep(wait)


def _extract(body: bytes, charset: str | None) -> str:
    page: str | bytes = body
    with suppress(LookupError, UnicodeError):
        page = body.decode(charset) if charset else body
    text = trafilatura.extract(page, include_comments=False, include_tables=False) or ""
    return to_text(text.replace("\n", "\n\n"), is_html=False)
