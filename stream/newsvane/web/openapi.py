"""The OpenAPI description, made from the routes and their types."""

from collections.abc import Awaitable, Callable, Sequence
from importlib.metadata import version
from typing import Any, NamedTuple

import msgspec
from aiohttp import web

from newsvane.web.messages import Failure
from newsvane.web.schemas import article_schema


class Route(NamedTuple):
    method: str
    path: str
    handle: Callable[..., Awaitable[web.Response]]
    parameters: type[msgspec.Struct]
    answer: Any


def describe(routes: Sequence[Route]) -> dict[str, Any]:
    (failure, *answers), schemas = msgspec.json.schema_components(
        [Failure, *(route.answer for route in routes)], ref_template="#/components/schemas/{name}"
    )
    schemas["Article"] = article_schema()
    paths = {
        route.path: {route.method.lower(): _operation(route, answer, failure)}
        for route, answer in zip(routes, answers, strict=True)
    }
    return {
        "openapi": "3.1.0",
        "info": {"title": "Newsvane", "version": version("newsvane")},
        "paths": paths,
        "components": {
            "schemas": schemas,
            "securitySchemes": {"token": {"type": "http", "scheme": "bearer"}},
        },
        "security": [{}, {"token": []}],
    }


def _operation(route: Route, answer: object, failure: object) -> dict[str, Any]:
    fields = msgspec.json.schema(route.parameters)["$defs"][route.parameters.__name__]["properties"]
    parameters = [{"name": name, "in": "query", "schema": schema} for name, schema in fields.items()]
    if "{id}" in route.path:
        parameters.insert(0, {"name": "id", "in": "path", "required": True, "schema": {"type": "string"}})
    operation: dict[str, Any] = {
        "operationId": route.handle.__name__,
        "summary": route.handle.__doc__,
        "parameters": parameters,
        "responses": {
            "200": {"description": "The answer", "content": {"application/json": {"schema": answer}}},
            "default": {
                "description": "Why there is none",
                "content": {"application/json": {"schema": failure}},
            },
        },
    }
    if route.method == "POST":
        article = {"$ref": "#/components/schemas/Article"}
        content = {
            "application/json": {"schema": {"anyOf": [article, {"type": "array", "items": article}]}},
            "text/plain": {"schema": {"type": "string"}},
        }
        operation["requestBody"] = {"required": True, "content": content}
    return operation
