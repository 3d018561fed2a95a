"""The doors' sandbox: a second box, out of the agent's reach, where doors keep state and do work.

Pushed packs and a world's handlers are thereby parsed and run in a sandbox too, and a run
leaves nothing on the host's disk.
"""

import asyncio
import contextlib
import os
import re
import socket
from collections.abc import AsyncGenerator, Mapping, Sequence
from urllib.parse import unquote

from sandbox.box import Box, CommandResult
from sandbox.bubblewrap import sealed
from sandbox.constants import PATH
from sandbox.doors.server import MOST_BODY, HttpRequest, HttpResponse

DOORS = "/srv/doors"
HANDLERS = "/opt/handlers"
_MOST_VARIABLE = 8_000
_SECONDS, _PIECE = 60, 1 << 20
_HEAD = re.compile(rb"((?:[A-Za-z-]+: [ -~]*\r?\n)+)\r?\n")


class DoorSandbox:
    def __init__(self, box: Box) -> None:
        self.box = box
        self.variables: dict[str, dict[str, str]] = {}
        """For every script of a door, by its name."""

    async def run(
        self,
        script: str,
        *,
        door: str = "",
        args: Sequence[str] = (),
        env: Mapping[str, str] | None = None,
        stdin: bytes = b"",
        limit: int = 2 * MOST_BODY,
        seconds: float = _SECONDS,
    ) -> CommandResult:
        """Run a script in a door's own folder, `$STATE`; `$DOORS` holds every door's."""
        variables = self._variables(door, env)
        return await self.box.run(
            ["/bin/bash", "-c", script, door or "setup", *args],
            env=variables,
            cwd=variables["STATE"],
            stdin=stdin,
            seconds=seconds,
            limit=limit,
            merge=False,
        )

    async def cgi(
        self,
        script: str,
        door: str,
        request: HttpRequest,
        env: Mapping[str, str] | None = None,
        *,
        streamed: bool = False,
    ) -> HttpResponse:
        """Answer through a CGI program. Output that opens with no headers is a 200.

        A `streamed` answer can be of any size. Its program outlasts the call, so it must only read.
        """
        path, _, query = request.target.partition("?")
        headers = list(request.headers.items())[:64]
        variables = {f"HTTP_{name.upper().replace('-', '_')}": value for name, value in headers}
        variables |= {
            "REQUEST_METHOD": request.method,
            "PATH_INFO": unquote(path),
            "QUERY_STRING": query,
            "CONTENT_TYPE": request.headers.get("content-type", ""),
            "CONTENT_LENGTH": str(len(request.body)),
        }
        if sum(len(name) + len(value) for name, value in variables.items()) > _MOST_VARIABLE * 4:
            return HttpResponse(431)
        variables |= env or {}
        if streamed:
            pieces = self._stream(script, door, variables, request.body)
            head = _HEAD.match(await anext(pieces))
            return _response(head[1], pieces) if head else HttpResponse(500, pieces)
        result = await self.run(script, door=door, env=variables, stdin=request.body)
        if head := _HEAD.match(result.stdout):
            return _response(head[1], result.stdout[head.end() :])
        return (
            HttpResponse(500, result.stderr)
            if result.exit_code
            else HttpResponse(200, result.stdout)
        )

    async def _stream(
        self, script: str, door: str, env: Mapping[str, str], stdin: bytes
    ) -> AsyncGenerator[bytes, None]:
        """The headers, and then the body as fast as it is taken."""
        variables, (ours, theirs) = self._variables(door, env), socket.socketpair()
        reader, writer = await asyncio.open_connection(sock=ours, limit=_PIECE)
        with contextlib.closing(writer):
            with theirs, open(sealed(stdin), "rb") as given, open(os.devnull, "wb") as unread:
                job = self.box.spawn(
                    ["/bin/bash", "-c", script, door],
                    env=variables,
                    cwd=variables["STATE"],
                    fds=[given.fileno(), theirs.fileno(), unread.fileno()],
                )
            try:
                head = b""
                with contextlib.suppress(asyncio.IncompleteReadError, TimeoutError):
                    head = await asyncio.wait_for(reader.readuntil(b"\r\n\r\n"), _SECONDS)
                yield head
                while head and (piece := await reader.read(_PIECE)):
                    yield piece
            finally:
                if not job.answer.done():
                    self.box.kill(job)

    def _variables(self, door: str, env: Mapping[str, str] | None) -> dict[str, str]:
        state = f"{DOORS}/{door}".rstrip("/")
        base = {"DOORS": DOORS, "STATE": state, "HOME": "/tmp", "PATH": f"{HANDLERS}:{PATH}"}
        return base | self.variables.get(door, {}) | dict(env or {})


def _response(head: bytes, body: bytes | AsyncGenerator[bytes, None]) -> HttpResponse:
    fields = dict(line.split(": ", 1) for line in head.decode().splitlines())
    status = re.match(r"[2-5]\d\d", fields.pop("Status", "200"))
    return HttpResponse(int(status[0]) if status else 500, body, fields)
