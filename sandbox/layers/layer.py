"""One layer, as it lies on this machine."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

LayerKind = Literal["image", "programs", "repository", "install", "downloads"]


@dataclass(frozen=True)
class LayerInfo:
    """What a layer says of itself. Its digest covers this."""

    kind: LayerKind
    about: str = ""
    """A few words for a listing, such as `node 22.1.0, pnpm 10.2.0`."""
    path: list[str] = field(default_factory=list)
    """Folders that come first on a command's PATH."""
    env: dict[str, str] = field(default_factory=dict)
    hidden: list[str] = field(default_factory=list)
    """Absolute paths at which it takes away what the layers below it hold."""
    host_files: dict[str, str] = field(default_factory=dict)
    """The digests of the programs that it expects in the host's /usr, by path."""


@dataclass(frozen=True)
class Layer:
    digest: str
    files: Path
    """A folder that stands for the sandbox's `/`. It holds only files, folders and links."""
    info: LayerInfo
