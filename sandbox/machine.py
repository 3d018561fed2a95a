"""What a sandbox is made from: files, variables, doors, setup scripts and limits."""

import base64
from typing import Self

from pydantic import Field, model_validator

from sandbox.constants import HOME, MEMORY_MB
from sandbox.doors.base import WebDoor
from sandbox.doors.kinds import Door
from sandbox.files import Tree, file
from sandbox.layers.pins import Layers
from sandbox.names import Host, Name, Place, Relative, Variable
from sandbox.schema import Strict, digest


class Setup(Strict):
    """What a machine has, and a task may add to. Doors and variables are merged by name."""

    workdir: Place | None = None
    """Where the agent starts."""
    env: dict[Variable, str] = {}
    files: dict[Place, str] = {}
    """Those outside `~` are read-only. One that opens with `#!` is executable."""
    doors: dict[Name, Door] = {}
    door_setup: str = ""
    """A script run in the doors' sandbox, in `$DOORS`, before `setup`."""
    setup: str = ""
    """A script run as the agent's user, in `workdir`, with the doors open."""


class Machine(Setup):
    """The part of a world that is built into a sandbox."""

    name: str = "empty"
    hostname: Host = "devbox"
    binary_files: dict[Place, str] = {}
    """In base64."""
    handlers: dict[Relative, str] = {}
    """Programs that doors use, found on PATH in their sandbox."""
    disk_mb: int = Field(128, ge=1, le=4096)
    processes: int = Field(256, ge=16, le=4096)
    memory_mb: int = Field(MEMORY_MB, ge=32, le=65_536)
    """For all of a run's processes together. Past it, the largest is killed."""
    layers: Layers = Field(default_factory=Layers)

    @model_validator(mode="after")
    def _addresses_differ(self) -> Self:
        taken: dict[tuple[str, int], str] = {}
        for name, door in self.doors.items():
            if isinstance(door, WebDoor):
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

    def start_folder(self, added: Setup) -> str:
        return added.workdir or self.workdir or f"{HOME}/work"
