"""A world: the files, repositories, doors and tools that a task starts in. It is only data."""

import base64
import posixpath
import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from sandbox.bubblewrap import HOME, MEMORY_MB
from sandbox.files import Tree, file
from sandbox.records import WorldRecord
from sandbox.schema import Pattern, Shaped, Strict, digest

POLICY = "/etc/claude-code/CLAUDE.md"
_SYSTEM_FOLDERS = ("/etc/", "/opt/", "/srv/", "/usr/local/", "/var/")


def _place(path: str) -> str:
    path = posixpath.normpath(re.sub(r"^~(?=/|$)", HOME, path))
    if not (path + "/").startswith((HOME + "/", *_SYSTEM_FOLDERS)):
        raise ValueError(f"{path} must begin with ~/ or one of {', '.join(_SYSTEM_FOLDERS)}")
    return path


def _relative(path: str) -> str:
    if path.startswith("/") or ".." in path.split("/"):
        raise ValueError(f"{path} must be a relative path without '..'")
    return path


Place = Annotated[str, AfterValidator(_place)]
Relative = Annotated[str, AfterValidator(_relative)]
Name = Annotated[
    str,
    Shaped(
        r"^[A-Za-z][A-Za-z0-9_-]{0,63}$", "use up to 64 letters, digits, _ and -, a letter first"
    ),
]
Variable = Annotated[
    str, Shaped(r"^[A-Za-z_][A-Za-z0-9_]*$", "use letters, digits and _, with no digit first")
]
Host = Annotated[
    str, Shaped(r"^[a-z][a-z0-9.-]{0,62}$", "use up to 63 of a-z, 0-9, . and -, a letter first")
]
Port = Annotated[int, Field(ge=1024, le=65535)]


class GitDoor(Strict):
    """Bare repositories at `http://HOST:PORT/NAME.git`, served by real git."""

    kind: Literal["git"]
    host: Host = "forge"
    port: Port = 3000
    repos: list[Annotated[Relative, StringConstraints(pattern=r"^\w[\w./-]*$")]]


class Route(Strict):
    method: str | None = None
    path: Pattern = ""
    status: int = Field(200, ge=200, le=599)
    body: Any = ""
    """Text as it is; anything else as JSON."""


class HttpDoor(Strict):
    """A web service. The first route that matches answers, then the handler, then a 404."""

    kind: Literal["http"]
    host: Host = "localhost"
    port: Port
    routes: list[Route] = []
    handler: str | None = None
    """A shell command that is run backstage as a CGI program."""
    offline: bool = False
    """Record each request, then drop the connection."""


class ProgramDoor(Strict):
    """A command named after the door, whose work is done backstage."""

    kind: Literal["program"]
    handler: str
    """A shell script. It gets the arguments as "$@"; its output and exit code go back."""


class Issue(Strict):
    number: int
    title: str
    body: str = ""
    author: str = "dev"
    state: Literal["open", "closed", "merged"] = "open"
    labels: list[str] = []
    comments: list[dict[Literal["author", "body"], str]] = []
    branch: str | None = None
    """The head branch, which makes this a pull request."""
    checks: dict[str, Literal["pass", "fail", "pending"]] = {}


class GhDoor(Strict):
    """The GitHub CLI, for one repository."""

    kind: Literal["gh"]
    repo: str
    user: str = "dev"
    issues: list[Issue] = []


Door = Annotated[GitDoor | HttpDoor | ProgramDoor | GhDoor, Field(discriminator="kind")]


class ToolReply(Strict):
    when: dict[str, Pattern] = {}
    """Argument name to a pattern that its value must hold."""
    call: int | None = Field(None, ge=1)
    """Only on the Nth of the calls that fit `when`. One that lacks an argument is not counted."""
    part: bool = False
    """If this is the first to fit, every part that fits is given, one a line."""
    result: Any = ""
    """Text as it is; anything else as JSON."""
    error: bool = False
    search_records: str | None = None
    """Instead of `result`: the world's records that the words of this argument retrieve."""


class Tool(Strict):
    """A tool that the agent can call. The first reply that fits the call is given."""

    name: Name
    description: str
    input_schema: dict[str, Any] = {"type": "object", "properties": {}}
    replies: list[ToolReply] = Field(min_length=1)
    to_person: list[str] = []
    """The arguments that reach the person, and so count towards their questions and words."""

    @model_validator(mode="after")
    def _can_be_called(self) -> Self:
        """A provider would refuse a bad schema in every run, and a wrong name would never fit."""
        schema = self.input_schema
        required = schema.get("required", [])
        if schema.get("type") != "object" or not isinstance(schema.get("properties", {}), dict):
            raise ValueError("input_schema needs `type: object`, with a mapping as `properties`")
        if not isinstance(required, list) or not all(isinstance(name, str) for name in required):
            raise ValueError("input_schema.required must be a list of names")
        named = [*required, *self.to_person]
        named += [name for reply in self.replies for name in reply.when]
        named += [reply.search_records for reply in self.replies if reply.search_records]
        if self.argument_names and (wrong := [n for n in named if n not in self.argument_names]):
            raise ValueError(
                f"{self.name} has no argument {wrong[0]}; it takes "
                f"{', '.join(self.argument_names)}. Mend the name, or add it to input_schema"
            )
        return self

    @property
    def argument_names(self) -> list[str]:
        return list(self.input_schema.get("properties", {}))


class Rules(Strict):
    """A team's standing instructions, kept apart from the world so that they can be swapped."""

    policy: str = ""
    skills: dict[Relative, str] = {}
    """By path below `~/.claude/skills`, such as `release/SKILL.md`."""
    memories: dict[Relative, str] = {}
    """By file name. `MEMORY.md` is their index."""
    personal: bool = False
    """Taken from a person's own files. No text of a run under them is published."""

    @property
    def digest(self) -> str:
        return digest(self.as_data())

    def placed(self, workdir: str) -> Tree:
        """The files, at the absolute paths where Claude Code looks for them."""
        memory = memory_folder(workdir)
        tree = {POLICY: file(self.policy)} if self.policy else {}
        tree |= {f"{HOME}/.claude/skills/{p}": file(text) for p, text in self.skills.items()}
        return tree | {f"{memory}/{name}": file(text) for name, text in self.memories.items()}


class Scene(Strict):
    """What a world has, and a task may add to. Doors, tools and variables are merged by name."""

    workdir: Place | None = None
    """Where the agent starts."""
    env: dict[Variable, str] = {}
    files: dict[Place, str] = {}
    """Those outside `~` are read-only. One that opens with `#!` is executable."""
    doors: dict[Name, Door] = {}
    tools: list[Tool] = []
    door_setup: str = ""
    """A script run backstage in `$DOORS`, before `setup`."""
    setup: str = ""
    """A script run as the agent's user, in `workdir`, with the doors open."""


class World(Scene):
    """Built once; each run starts from a copy."""

    name: str = "empty"
    hostname: Host = "devbox"
    binary_files: dict[Place, str] = {}
    """In base64."""
    handlers: dict[Relative, str] = {}
    """Programs that doors use, found backstage on PATH."""
    contract: str = ""
    """What the agent's principal expects of it. It opens every packet."""
    records: dict[Relative, WorldRecord] = {}
    """By name. The agent knows only those that its task's `context_query` retrieves."""
    packet_size: int = Field(4, ge=1, le=1000)
    """The most records that one query retrieves."""
    disk_mb: int = Field(128, ge=1, le=4096)
    processes: int = Field(256, ge=16, le=4096)
    memory_mb: int = Field(MEMORY_MB, ge=32, le=65_536)
    """For all of a run's processes together. Past it, the largest is killed."""

    @model_validator(mode="after")
    def _addresses_differ(self) -> Self:
        taken: dict[tuple[str, int], str] = {}
        for name, door in self.doors.items():
            if isinstance(door, GitDoor | HttpDoor):
                other = taken.setdefault((door.host, door.port), name)
                if other != name:
                    raise ValueError(f"doors {other} and {name} share an address; change a port")
        return self

    @property
    def digest(self) -> str:
        return digest(self.as_data())

    def placed(self) -> Tree:
        tree = {path: file(text) for path, text in self.files.items()}
        return tree | {path: file(base64.b64decode(b)) for path, b in self.binary_files.items()}

    def start_folder(self, scene: Scene) -> str:
        return scene.workdir or self.workdir or f"{HOME}/work"


def memory_folder(workdir: str) -> str:
    return f"{HOME}/.claude/projects/{re.sub(r'[^A-Za-z0-9]', '-', workdir)}/memory"
