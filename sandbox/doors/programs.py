"""Doors that are commands. Inside there is only `client.py`, which passes each call on.

The agent can read that file, so it has no comments. Its address is `ADDRESS`, and it passes on one
byte more of files than `MOST_SENT`, so that more than that shows as a cut.
"""

import json
import shlex
from importlib import resources

from pydantic import Base64Bytes, BaseModel

from sandbox.doors.backstage import DOORS, HANDLERS, DoorSandbox
from sandbox.doors.bodies import Bodies
from sandbox.doors.server import HttpResponse
from sandbox.evidence import RefUpdate, Request
from sandbox.files import FileEntry, Tree, file
from sandbox.keeping import MOST_SENT
from sandbox.schema import Text, clean
from sandbox.world import GhDoor, ProgramDoor

ADDRESS = ("127.0.9.1", 7443)
_MOST_ARGUMENTS = 60_000
_MOST_OF_A_FILE = 1 << 16
"""For a handler, since a variable holds no more."""
_GH = f"{HANDLERS}/.gh"
_RUN_GH = f'exec python3 -ES {_GH} "$@"'


class Call(BaseModel):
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


def gh_handler() -> Tree:
    """The built-in `gh` for backstage: a folder that python3 runs, with the package inside it."""
    folder = resources.files("sandbox.doors").joinpath("gh")
    sources = [source for source in folder.iterdir() if source.name.endswith(".py")]
    return {
        f"{_GH}/{'' if source.name == '__main__.py' else 'sandbox/doors/gh/'}{source.name}": file(
            source.read_bytes()
        )
        for source in sources
    }


async def tell_gh(backstage: DoorSandbox, name: str, git_door: str, update: RefUpdate) -> None:
    """A push can close issues and merge pull requests."""
    if update.accepted and update.new:
        pushed = (
            f"{DOORS}/{git_door}/{update.repo}.git {update.ref} {update.old or ''} {update.new}"
        )
        await backstage.run(_RUN_GH, door=name, env={"PUSHED": pushed})


async def run(
    backstage: DoorSandbox,
    name: str,
    door: ProgramDoor | GhDoor,
    call: Call,
    event: Request,
    bodies: Bodies,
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
        script = _RUN_GH if isinstance(door, GhDoor) else door.handler
        stdin = call.files.get("-", b"")
        result = await backstage.run(
            script, door=name, args=call.args, env=env, stdin=stdin, limit=MOST_SENT
        )
        code, whole = result.exit_code, result.whole
        out, err = result.stdout.decode(errors="replace"), result.stderr.decode(errors="replace")
    # After a NUL, gh names the git commands that the client is to run on its own side.
    out, _, git = out.partition("\0") if isinstance(door, GhDoor) else (out, "", "")
    event.status = code
    await bodies.answered(event, (out + err).encode(), whole=whole)
    answer = {"stdout": out, "stderr": err, "code": code, "git": git}
    return HttpResponse(200, json.dumps(answer).encode())
