"""What a box is given of a world and a task: layers, variables, read-only files and limits."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from sandbox import files
from sandbox.constants import HOME, MEMORY_MB, PATH
from sandbox.files import Tree
from sandbox.layers.layer import Layer
from sandbox.layers.pins import Layers
from sandbox.layers.store import LayerStore
from sandbox.layout import Layout
from sandbox.machine import Machine, Setup

FIRST_ON_PATH = "/usr/local/sbin"
"""Ahead of the layers' folders, so that a door stands in for a real program of its name."""
_ENV = {
    "USER": "dev",
    "LOGNAME": "dev",
    "SHELL": "/bin/bash",
    "TERM": "dumb",
    "PAGER": "cat",
    "GIT_EDITOR": "true",
    "GIT_TERMINAL_PROMPT": "0",
}


@dataclass(frozen=True)
class Surroundings:
    """The same for a run and for its checks. The layers are looked up only when they are used."""

    workdir: str = f"{HOME}/work"
    env: dict[str, str] = field(default_factory=dict)
    """The world's and the task's own."""
    system: Tree = field(default_factory=dict)
    """The read-only files, by absolute path."""
    disk_mb: int = 128
    memory_mb: int = MEMORY_MB
    processes: int = 256
    layers: Layers = field(default_factory=Layers)

    @classmethod
    def of(cls, world: Machine, added: Setup, extra: Tree) -> "Surroundings":
        placed = world.placed() | own_files(added, extra)
        return cls(
            workdir=world.start_folder(added),
            env=world.env | added.env,
            system={p: entry for p, entry in placed.items() if not p.startswith(HOME + "/")},
            disk_mb=world.disk_mb,
            memory_mb=world.memory_mb,
            processes=world.processes,
            layers=world.layers,
        )

    def stack(self) -> list[Layer]:
        """From the bottom up. Raises `LayerMissing`."""
        return LayerStore.local().stack(self.layers.mounted)

    def layout(self) -> Layout:
        return Layout(
            system=self.system,
            disks={HOME: self.disk_mb},
            processes=self.processes,
            memory_mb=self.memory_mb,
            layers=self.stack(),
        )

    def environment(self, layers: Sequence[Layer]) -> dict[str, str]:
        """A command's variables. The world's own win over those of its layers."""
        env = _ENV | {name: value for one in layers for name, value in one.info.env.items()}
        env |= self.env
        if any(layer.info.path for layer in layers):
            env["PATH"] = search_path(layers, env.get("PATH", PATH))
        return env


def search_path(layers: Sequence[Layer], given: str = PATH) -> str:
    """The layers' folders, the top one's first, come just before the system's in `given`."""
    theirs = [folder for layer in reversed(layers) for folder in layer.info.path]
    own = given.split(":")
    at = next((n for n, folder in enumerate(own) if folder in PATH.split(":")), len(own))
    return ":".join(dict.fromkeys([*own[:at], *[FIRST_ON_PATH] * bool(theirs), *theirs, *own[at:]]))


def own_files(added: Setup, extra: Tree) -> Tree:
    return extra | {path: files.file(text) for path, text in added.files.items()}
