"""The whole of an output that Claude Code shortens, or saves aside, before its model sees it.

The CLI has each command write to a file, which it deletes. So each is started through a script that
first calls a door, where we open that file and hold it.
"""

import os
import re
import time
from dataclasses import dataclass

from app.providers.door import HOST, PORT
from sandbox import files
from sandbox.doors.server import HttpRequest, HttpResponse
from sandbox.errors import Fault
from sandbox.evidence import Command, Cut, ToolCall
from sandbox.keeping import Kept, gap
from sandbox.observer import unquoted
from sandbox.sandbox import Sandbox

_FOLDER, _STARTER, _PORT = "/run/shell", "start", PORT + 1
STARTER = f"{_FOLDER}/{_STARTER}"
ENV = {"CLAUDE_CODE_SHELL_PREFIX": STARTER}

_MOST_HELD = 64
# The file is offered as descriptor 4, since 1 is the socket for as long as `printf` takes.
_START = f"""#!/bin/bash -p
unset CLAUDE_CODE_SHELL_PREFIX
call() {{
  local LC_ALL=C
  printf 'POST /%s HTTP/1.0\\r\\nContent-Length: %s\\r\\n\\r\\n%s' $$ ${{#1}} "$1" >&3 && read -ru 3
}}
{{ call "$1" 3<>/dev/tcp/{HOST}/{_PORT} 4>&1; }} 2>/dev/null
exec /bin/bash -c "$1"
"""
_SAVED = re.compile(r"<persisted-output>\n.* saved to: (/.+)\n(?s:.*?)Preview.*\n")
_SHORTENED = re.compile(r"\[\d+ (?:characters|lines) truncated\]")
_TIMED_OUT = re.compile(r"\ACommand timed out after .*\n?")


@dataclass(frozen=True)
class _OutputFile:
    fd: int
    script: str
    """What the CLI runs, without its quoting."""
    since: float


class LongOutputs:
    def __init__(self, sandbox: Sandbox) -> None:
        self._sandbox = sandbox
        self._held: list[_OutputFile] = []

    async def start(self) -> None:
        await self._sandbox.box.load(_FOLDER, {_STARTER: files.file(_START)})
        await self._sandbox.open_door(HOST, _PORT, self._hold)

    def restore(self, event: Command) -> None:
        """Put the whole in the place of what the CLI gave, or else note the cut."""
        saved = _SAVED.match(event.output)
        shown = event.output[saved.end() :] if saved else _TIMED_OUT.sub("", event.output)
        output = Kept(b"")
        if held := self._of(event, shown):
            self._held.remove(held)
            output = self._read(held.fd)
        text = output.data.decode(errors="replace").strip()
        if text and text in shown:
            return
        # With no exit code it never ended, or the CLI took its output for a picture and failed.
        if len(text) > (0 if event.exit_code is None or shown == "[image]" else len(shown)):
            self._sandbox.note_output(event, output)
        elif saved or _SHORTENED.search(shown):
            event.cuts = [Cut(part="output", why="lost")]

    async def restore_result(self, event: ToolCall) -> None:
        """For a tool's result that the CLI saved to a file."""
        saved = _SAVED.match(event.result)
        if saved is None:
            return
        fd = await self._sandbox.box.open(saved[1])
        result = Kept(b"") if fd is None else self._read(fd)
        if len(result.data) > len(event.result):
            self._sandbox.output_room.spend(len(result.data))
            event.result = result.data.decode(errors="replace")
            event.cuts = [] if result.whole else [Cut(part="result")]
        else:
            event.cuts = [Cut(part="result", why="lost")]

    def release(self) -> None:
        while self._held:
            os.close(self._held.pop().fd)

    async def _hold(self, request: HttpRequest) -> HttpResponse:
        pid = request.target.lstrip("/")
        try:
            fd = await self._sandbox.box.open(f"/proc/{pid}/fd/4") if pid.isdecimal() else None
        except Fault:
            return HttpResponse(503)
        if fd is not None:
            script = unquoted(request.body[-1 << 20 :].decode(errors="replace"))
            self._held.append(_OutputFile(fd, script, time.time()))
            if len(self._held) > _MOST_HELD:
                os.close(self._held.pop(0).fd)
        return HttpResponse(200)

    def _of(self, event: Command, shown: str) -> _OutputFile | None:
        """The CLI may reword a command, so an output is also known by how it begins."""
        since = [held for held in self._held if held.since >= event.started]
        wanted, start = f"eval{unquoted(event.command)}&&", shown.strip()[:100].encode()
        same = [held for held in since if wanted in held.script]
        alike = (h for h in since if start and os.pread(h.fd, 4096, 0).lstrip().startswith(start))
        return same[0] if same else next(alike, None)

    def _read(self, fd: int) -> Kept:
        """Closes it."""
        with open(fd, "rb") as file:
            size, limit = os.fstat(fd).st_size, self._sandbox.output_room.limit
            if size <= limit:
                return Kept(file.read(size))
            half = limit // 2
            ends = file.read(half), gap(size - 2 * half), os.pread(fd, half, size - half)
            return Kept(b"".join(ends), whole=False)
