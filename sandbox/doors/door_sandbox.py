"""The doors' sandbox: a second box, out of the agent's reach, where doors keep state and do work.

Pushed packs and a world's handlers are thereby parsed and run in a sandbox too, and a run
leaves nothing on the host's disk.
"""

import re
from collections.abc import Mapping, Sequence
from urllib.parse import unquote

from sandbox.box import Box, CommandResult
from sandbox.constants import PATH
from sandbox.doors.server import MOST_BODY, HttpRequest, HttpResponse

DOORS = "/srv/doors"
HANDLERS = "/opt/handlers"
_MOST_VARIABLE = 8_000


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
        seconds: float = 60,
    ) -> CommandResult:
        """Run a script in a door's own folder, `$STATE`; `$DOORS` holds every door's."""
        state = f"{DOORS}/{door}".rstrip("/")
        base = {"DOORS": DOORS, "STATE": state, "HOME": "/tmp", "PATH": f"{HANDLERS}:{PATH}"}
        return await self.box.run(
            ["/bin/bash", "-c", script, door or "setup", *args],
            env=base | self.variables.get(door, {}) | dict(env or {}),
            cwd=state,
            stdin=stdin,
            seconds=seconds,
            limit=limit,
            merge=False,
        )

    async def cgi(
        self, script: str, door: str, request: HttpRequest, env: Mapping[str, str] | None = None
    ) -> HttpResponse:
        """Answer through a CGI program. Output that opens with no headers is a 200."""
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
        result = await self.run(
            script, door=door, env=variables | dict(env or {}), stdin=request.body
        )
        head = re.match(rb"((?:[A-Za-z-]+: [ -~]*\r?\n)+)\r?\n", result.stdout)
        if head is None and result.exit_code:
            return HttpResponse(500, result.stderr)
        if head is None:
            return HttpResponse(200, result.stdout)
        fields = dict(line.split(": ", 1) for line in head[1].decode().splitlines())
        status = re.match(r"[2-5]\d\d", fields.pop("Status", "200"))
        return HttpResponse(int(status[0]) if status else 500, result.stdout[head.end() :], fields)
