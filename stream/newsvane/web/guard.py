"""Who may ask, and what every answer carries."""

from hmac import compare_digest
from ipaddress import ip_address

import msgspec
from aiohttp import web
from aiohttp.typedefs import Handler, Middleware
from yarl import URL

from newsvane.errors import NewsvaneError, Rejected
from newsvane.settings import Settings
from newsvane.web.messages import Failure

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-cache",
}


def reply(message: object, status: int = 200) -> web.Response:
    return web.Response(body=msgspec.json.encode(message), status=status, content_type="application/json")


def guard(settings: Settings) -> Middleware:
    token = settings.web_token
    if not token and not _is_loopback(settings.web_host):
        raise NewsvaneError(
            f"binding {settings.web_host or 'every address'} opens the API to other machines: "
            "set NEWSVANE_WEB_TOKEN to a secret, the same for every worker"
        )
    if token and not (token.isascii() and token.isprintable() and token == token.strip()):
        raise NewsvaneError("the web token must be printable ASCII, with no space at either end")

    @web.middleware
    async def middleware(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            if token:
                _check_token(request, token)
            else:
                _check_site(request)
            response = await handler(request)
        except web.HTTPError as error:
            response = reply(Failure(error.text or error.reason), error.status)
            for name in {"Allow", "WWW-Authenticate"} & set(error.headers):
                response.headers[name] = error.headers[name]
        except Rejected as error:
            response = reply(Failure(str(error)), 413 if error.reason == "too_large" else 422)
        except NewsvaneError as error:
            response = reply(Failure(str(error)), 400)
        response.headers.update(_HEADERS)
        return response

    return middleware


def _check_token(request: web.Request, token: str) -> None:
    """The dashboard's files, the probes and the metrics hold no news, and stay open."""
    scheme, _, given = request.headers.get("Authorization", "").partition(" ")
    is_right = scheme.lower() == "bearer" and given.isascii() and compare_digest(given.strip(), token)
    if request.path.startswith("/api/") and not is_right:
        advice = "send the web token as `Authorization: Bearer TOKEN`"
        raise web.HTTPUnauthorized(text=advice, headers={"WWW-Authenticate": "Bearer"})


def _check_site(request: web.Request) -> None:
    """Without a token, keep web pages from reaching this server through their visitor's browser."""
    try:
        host = URL(f"//{request.host}").host
    except ValueError:
        host = None
    if not _is_loopback(host or ""):
        raise web.HTTPForbidden(text="use localhost as the host name, or set a web token")
    if request.headers.get("Origin", request.host).rpartition("//")[2] != request.host:
        raise web.HTTPForbidden(text="pages of other sites may not use this API")


def _is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
