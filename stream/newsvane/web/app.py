"""The routes of the HTTP API and the dashboard."""

from collections.abc import Awaitable, Callable
from pathlib import Path
from typing import Any, get_type_hints

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler

from newsvane.aggregation.queries import Detail
from newsvane.articles import MAX_RECORD_BYTES
from newsvane.records import ScoredArticle
from newsvane.web import messages
from newsvane.web.api import Api
from newsvane.web.backend import Backend
from newsvane.web.guard import guard, reply
from newsvane.web.openapi import Route, describe
from newsvane.web.peers import Peers

STATIC = Path(__file__).with_name("static")


def create_app(backend: Backend) -> web.Application:
    peers = Peers(backend)
    api = Api(backend, peers)
    routes = [
        _route("GET", "/api/entities", api.entities, messages.EntityList),
        _route("GET", "/api/entities/{id}", api.entity, Detail),
        _route("GET", "/api/entities/{id}/mentions", api.mentions, messages.MentionList),
        _route("GET", "/api/alerts", api.alerts, messages.AlertList),
        _route("GET", "/api/status", api.status, messages.Status),
        _route("POST", "/api/score", api.score, ScoredArticle | list[ScoredArticle]),
    ]

    async def description(_: web.Request) -> web.Response:
        return reply(describe(routes))

    async def dashboard(_: web.Request) -> web.FileResponse:
        return web.FileResponse(STATIC / "index.html")

    app = web.Application(middlewares=[guard(backend.settings)], client_max_size=MAX_RECORD_BYTES)
    app.cleanup_ctx.append(peers.connect)
    for route in routes:
        # By default aiohttp would not match an id that holds a brace.
        app.router.add_route(route.method, route.path.replace("{id}", "{id:[^/]+}"), _handler(route))
    app.router.add_get("/openapi.json", description)
    app.router.add_get("/", dashboard)
    app.router.add_static("/static", STATIC)
    return app


def _route(method: str, path: str, handle: Callable[..., Awaitable[web.Response]], answer: Any) -> Route:
    return Route(method, path, handle, get_type_hints(handle)["given"], answer)


def _handler(route: Route) -> Handler:
    async def handler(request: web.Request) -> web.Response:
        query = {name: value for name, value in request.query.items() if value}
        try:
            given = msgspec.convert(query, route.parameters, strict=False)
        except msgspec.ValidationError as error:
            raise web.HTTPBadRequest(text=f"bad parameter: {str(error).replace('$.', '')}") from None
        return await route.handle(request, given)

    return handler
