"""Who may use the server. A run spends money, so another site's page must not start one."""

import asyncio
import ipaddress
from collections.abc import Collection
from urllib.parse import urlencode, urlsplit

from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from app.store.database import Database, DatabaseDown
from app.web import session

_OPEN_PATHS = ("/healthz", "/sign-in")
_READING = ("GET", "HEAD")
_FOREIGN = "Requests from another site are refused."


def is_loopback(host: str) -> bool:
    try:
        return host.lower() == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def is_api(path: str) -> bool:
    return path.startswith("/api/") or path in ("/healthz", "/openapi.json")


class AccessControl:
    """Admits or refuses each request.

    Without a token, only loopback names are served, which defeats DNS rebinding.
    The pages of `origins` may read the API. To change anything they must send the token.
    """

    def __init__(
        self, app: ASGIApp, token: str | None, origins: Collection[str], database: Database
    ) -> None:
        self._app, self._token, self._origins, self._database = app, token, origins, database

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = await self._refusal(Request(scope)) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    async def _refusal(self, request: Request) -> Response | None:
        headers, path, reading = request.headers, request.scope["path"], request.method in _READING
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._token and not is_loopback(_name(host)):
            return _refuse(403, "This server answers only to localhost. Set MIADI_BENCH_TOKEN.")
        own = origin is not None and origin.partition("://")[2].lower() == host.lower()
        foreign = origin is not None and not own
        bearer = self._is_bearer(headers.get("authorization", ""))
        if foreign and not (origin in self._origins and is_api(path)):
            return _refuse(403, f"{_FOREIGN} MIADI_BENCH_CORS_ORIGINS lets one use the API.")
        elsewhere = foreign or headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if elsewhere and not (reading or bearer):
            return _refuse(403, "Another site must send MIADI_BENCH_TOKEN to change anything.")
        if not self._token or bearer or path in _OPEN_PATHS or path.startswith("/static/"):
            return None
        # A browser sends its cookie unasked, so it counts only where the request is plainly ours.
        if own or (reading and not foreign):
            try:
                if await asyncio.to_thread(session.signed_in, self._database, request, self._token):
                    return None
            except DatabaseDown:
                return _refuse(
                    503, "The database is down, so no sign-in can be checked. Try later."
                )
        if not is_api(path) and "text/html" in headers.get("accept", ""):
            query = request.scope["query_string"].decode("latin-1")
            back = (f"{path}?{query}" if query else path) if reading else "/"
            return RedirectResponse(f"/sign-in?{urlencode({'next': back})}", 303)
        return _refuse(401, "Send MIADI_BENCH_TOKEN as `Authorization: Bearer TOKEN`.")

    def _is_bearer(self, authorization: str) -> bool:
        scheme, _, given = authorization.partition(" ")
        given = given.encode("latin-1").decode(errors="replace")
        return bool(self._token and scheme.lower() == "bearer" and session.same(given, self._token))


def _name(host: str) -> str:
    try:
        return urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _refuse(status: int, detail: str) -> JSONResponse:
    headers = {"WWW-Authenticate": "Bearer"} if status == 401 else None
    return JSONResponse({"detail": detail}, status, headers)
