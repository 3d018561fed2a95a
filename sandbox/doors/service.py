"""The http door: a web service that answers from a list of routes, or through a script."""

from typing import Any, Literal
from urllib.parse import unquote

from pydantic import Field

from sandbox.doors.base import WebDoor
from sandbox.doors.door_sandbox import DoorSandbox
from sandbox.doors.server import HttpRequest, HttpResponse
from sandbox.patterns import Pattern, search
from sandbox.schema import Strict
from sandbox.text import as_text


class Route(Strict):
    method: str | None = None
    path: Pattern = ""
    status: int = Field(200, ge=200, le=599)
    body: Any = ""
    """Text as it is; anything else as JSON."""


class HttpDoor(WebDoor):
    """A web service. The first route that matches answers, then the handler, then a 404."""

    kind: Literal["http"]
    routes: list[Route] = []
    handler: str | None = None
    """A shell command that is run in the doors' sandbox as a CGI program."""
    offline: bool = False
    """Record each request, then drop the connection."""

    async def answer(
        self, name: str, request: HttpRequest, door_sandbox: DoorSandbox
    ) -> HttpResponse | None:
        if self.offline:
            return None
        for route in self.routes:
            method = (route.method or request.method).upper()
            if method == request.method and search(route.path, unquote(request.target)):
                kind = "text/plain" if isinstance(route.body, str) else "application/json"
                body = as_text(route.body).encode()
                return HttpResponse(route.status, body, {"Content-Type": kind})
        if self.handler:
            return await door_sandbox.cgi(self.handler, name, request)
        return HttpResponse(404, b'{"error":"Not found"}\n', {"Content-Type": "application/json"})

    def may_move_refs(self, request: HttpRequest) -> bool:
        return bool(self.handler) and request.method not in ("GET", "HEAD")
