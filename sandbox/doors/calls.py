"""A call of a door that is a command. The agent has only `client.py`, which passes each call on.

The agent can read that file, so it has no comments. Its address is `ADDRESS`, and it passes on one
byte more of files than `MOST_SENT`, so that more than that shows as a cut.
"""

import json
import shlex
from importlib import resources

from pydantic import Base64Bytes, BaseModel

from sandbox.doors.base import CommandDoor
from sandbox.doors.bodies import BodyRecorder
from sandbox.doors.door_sandbox import DoorSandbox
from sandbox.doors.server import HttpResponse
from sandbox.evidence import Request
from sandbox.files import FileEntry, file
from sandbox.keeping import MOST_SENT
from sandbox.schema import Text, clean

ADDRESS = ("127.0.9.1", 7443)
_MOST_ARGUMENTS = 60_000
_MOST_OF_A_FILE = 1 << 16
"""For a handler, since a variable holds no more."""


class CommandCall(BaseModel):
    """What `client.py` sends."""

    args: list[Text]
    files: dict[Text, Base64Bytes] = {}
    """The files that arguments name, by path; `-` is standard input."""
    cwd: Text = ""
    branch: Text = ""
    remote: Text = ""

    @property
    def line(self) -> str:
        return shlex.join(self.args)


def client() -> FileEntry:
    return file(resources.files("sandbox.doors").joinpath("client.py").read_bytes())


async def run(
    door_sandbox: DoorSandbox,
    name: str,
    door: CommandDoor,
    call: CommandCall,
    event: Request,
    bodies: BodyRecorder,
) -> HttpResponse:
    """A handler also gets `$CWD`, `$BRANCH`, `$REMOTE`, and `$FILES` as JSON."""
    env = {"CWD": call.cwd[:1000], "BRANCH": call.branch[:1000], "REMOTE": call.remote[:1000]}
    named = {
        path: clean(data[: 4 * _MOST_OF_A_FILE].decode(errors="replace")[:_MOST_OF_A_FILE])
        for path, data in call.files.items()
        if path != "-"
    }
    whole = True
    env["FILES"] = json.dumps(named)
    if len(call.line.encode()) > _MOST_ARGUMENTS or len(env["FILES"]) > 2 * _MOST_ARGUMENTS:
        code, out, err = 1, "", f"{name}: argument list too long\n"
    else:
        stdin = call.files.get("-", b"")
        result = await door_sandbox.run(
            door.script, door=name, args=call.args, env=env, stdin=stdin, limit=MOST_SENT
        )
        code, whole = result.exit_code, result.whole
        out, err = result.stdout.decode(errors="replace"), result.stderr.decode(errors="replace")
    out, _, git = out.partition("\0") if door.runs_git else (out, "", "")
    event.status = code
    await bodies.answered(event, (out + err).encode(), whole=whole)
    answer = {"stdout": out, "stderr": err, "code": code, "git": git}
    return HttpResponse(200, json.dumps(answer).encode())
