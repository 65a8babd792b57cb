"""Puts a request to the other workers."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from typing import TypeVar

import aiohttp
import msgspec
from aiohttp import web
from yarl import URL

from newsvane.web.backend import Backend

GATHER_TIMEOUT_S = 2
OWNER_TIMEOUT_S = 8  # the owner may have to read from Kafka

T = TypeVar("T")


class Peers:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    async def connect(self, _: web.Application) -> AsyncIterator[None]:
        token = self._backend.settings.web_token
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        async with aiohttp.ClientSession(headers=headers) as self._session:
            yield

    async def gather(self, request: web.Request, kind: type[T]) -> list[T]:
        """The answers of the workers that give one in time."""
        answers = []
        asked = (self._ask(peer, request, GATHER_TIMEOUT_S) for peer in self._backend.peers())
        for _, body in await asyncio.gather(*asked):
            with suppress(msgspec.DecodeError):
                answers.append(msgspec.json.decode(body, type=kind))
        return answers

    async def owner(self, request: web.Request) -> web.Response | None:
        """The answer of the worker that serves the request's entity, if there is one."""
        asked = [
            asyncio.create_task(self._ask(peer, request, OWNER_TIMEOUT_S)) for peer in self._backend.peers()
        ]
        try:
            for answer in asyncio.as_completed(asked):
                status, body = await answer
                if status in (200, 400, 404):
                    return web.Response(status=status, body=body, content_type="application/json")
            return None
        finally:
            for task in asked:
                task.cancel()

    async def _ask(self, peer: str, request: web.Request, timeout_s: float) -> tuple[int, bytes]:
        url = URL(f"{peer}{request.rel_url.update_query(local='true')}", encoded=True)
        timeout = aiohttp.ClientTimeout(timeout_s)
        try:
            async with self._session.get(url, timeout=timeout, allow_redirects=False) as response:
                return response.status, await response.read()
        except (aiohttp.ClientError, TimeoutError):
            return 503, b""
