"""What a box is made of."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from sandbox.constants import HOME, MEMORY_MB
from sandbox.files import Tree
from sandbox.layers.layer import Layer

_TMP_MB = 128


@dataclass(frozen=True)
class Layout:
    """All that a box holds besides the host's programs under /usr."""

    hostname: str = "devbox"
    hosts: Mapping[str, str] = field(default_factory=dict)
    """Name to IPv4 address."""
    system: Tree = field(default_factory=dict)
    """Read-only files, by absolute path. They win over the layers'."""
    disks: Mapping[str, int] = field(default_factory=lambda: {HOME: 128})
    """Writable folders in memory, with their sizes in megabytes."""
    binds: Mapping[str, Path] = field(default_factory=dict)
    """Host files shown read-only, by their path inside. No task or world can ask for one."""
    processes: int = 256
    memory_mb: int = MEMORY_MB
    """For all its processes together. What the disks hold comes on top."""
    layers: Sequence[Layer] = ()
    """From the bottom up. What they hold of a disk lies under it; the rest is read-only.

    An image takes the place of the host's programs.
    """
    shows: Mapping[str, str] = field(default_factory=dict)
    """Disks that lie over another folder of the layers than their own."""
    low_ports: bool = False
    """Whether one can listen below port 1024, and on those of `hosts` that are not loopback."""
    host_network: bool = False
    """For an install alone. No task or world can ask for it."""
    kept: Mapping[str, Path] = field(default_factory=dict)
    """Disks that have no size, and write to `upper` in a folder of the host."""

    @property
    def writable(self) -> dict[str, int]:
        tmp = max(_TMP_MB, self.disks.get(HOME, 0))
        return {"/dev/shm": 16, "/run/shell": 1, "/tmp": tmp, **self.disks}

    @property
    def layered(self) -> bool:
        return bool(self.layers or self.kept)
