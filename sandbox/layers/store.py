"""The layers that this machine has."""

import contextlib
import dataclasses
import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from sandbox.constants import NOBODY
from sandbox.errors import Fault
from sandbox.layers.layer import Layer, LayerInfo

FOLDER_VARIABLE = "MIADI_BENCH_LAYERS"


class LayerMissing(Fault):
    """This machine lacks a layer, and nothing may stand in for it."""


class LayerStore:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def local(cls) -> "LayerStore":
        """For root, bubblewrap runs as `nobody`, who cannot reach root's home."""
        data = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"
        usual = Path("/var/lib" if os.geteuid() == 0 else data, "miadi-bench/layers")
        return cls(Path(os.environ.get(FOLDER_VARIABLE) or usual))

    def get(self, digest: str) -> Layer:
        try:
            info = json.loads((self.folder / digest / "layer.json").read_bytes())
        except FileNotFoundError:
            raise LayerMissing(f"The layer {digest} is not here. Run miadi-bench build.") from None
        return Layer(digest, self.folder / digest / "files", LayerInfo(**info))

    def stack(self, digests: Iterable[str]) -> list[Layer]:
        return [self.get(digest) for digest in digests]

    @contextlib.contextmanager
    def draft(self) -> Iterator[Path]:
        """An empty folder to fill and give to `keep`. Otherwise it is removed."""
        self.folder.mkdir(parents=True, exist_ok=True)
        aside = Path(tempfile.mkdtemp(prefix="draft-", dir=self.folder))
        try:
            aside.chmod(0o755)
            (aside / "files").mkdir()
            yield aside / "files"
        finally:
            shutil.rmtree(aside, ignore_errors=True)

    def keep(self, files: Path, info: LayerInfo) -> Layer:
        """Name a draft by its content. It then belongs to the sandbox's user."""
        said = json.dumps(dataclasses.asdict(info), sort_keys=True).encode()
        whole = hashlib.sha256(said)
        for path in [files, *sorted(files.rglob("*"))]:
            whole.update(repr((str(path.relative_to(files)), path.lstat().st_mode)).encode())
            if path.is_symlink():
                whole.update(bytes(path.readlink()))
            elif path.is_file():
                whole.update(path.read_bytes())
            if os.geteuid() == 0:
                os.lchown(path, NOBODY, NOBODY)
        digest = whole.hexdigest()[:32]
        (files.parent / "layer.json").write_bytes(said)
        if not (self.folder / digest).exists():
            files.parent.rename(self.folder / digest)
        return self.get(digest)
