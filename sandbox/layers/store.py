"""The layers that this machine has.

DIGEST/files/       what the sandbox sees
DIGEST/layer.json   what the layer says of itself
DIGEST/size         in bytes
draft-*/            a layer being made or removed, locked by the process that does it
"""

import contextlib
import ctypes
import dataclasses
import errno
import fcntl
import json
import os
import re
import shutil
import tempfile
import uuid
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from sandbox.constants import NOBODY
from sandbox.errors import BadInput, Fault
from sandbox.layers.content import settle
from sandbox.layers.host_files import differing_host_files
from sandbox.layers.layer import Layer, LayerInfo

FOLDER_VARIABLE = "MIADI_BENCH_LAYERS"
DIGEST = re.compile(r"[0-9a-f]{32}")


class LayerMissing(Fault):
    """This machine lacks a layer, and nothing may stand in for it."""


class WrongContent(Fault):
    """What was fetched under a digest is not the layer of that name."""


class LayerStore:
    def __init__(self, folder: Path, secrets: Sequence[str] = ()) -> None:
        """No layer that holds one of the `secrets` is kept."""
        self.folder, self._secrets = folder.expanduser().absolute(), secrets

    @classmethod
    def local(cls, secrets: Sequence[str] = ()) -> "LayerStore":
        """For root, bubblewrap runs as `nobody`, who cannot reach root's home."""
        data = os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share"
        usual = Path("/var/lib" if os.geteuid() == 0 else data, "miadi-bench/layers")
        return cls(Path(os.environ.get(FOLDER_VARIABLE, "").strip() or usual), secrets)

    def has(self, digest: str) -> bool:
        return bool(DIGEST.fullmatch(digest)) and os.path.exists(self._described(digest))

    def get(self, digest: str) -> Layer:
        if not self.has(digest):
            raise LayerMissing(
                f"The layer {digest} is not in {self.folder}. Run `miadi-bench build`, or name "
                "a store that has it in MIADI_BENCH_SHARED_LAYERS."
            )
        info = LayerInfo(**json.loads(self._described(digest).read_bytes()))
        return Layer(digest, self.folder / digest / "files", info)

    def stack(self, digests: Iterable[str]) -> list[Layer]:
        """Layers to mount. One that rests on other files of the host's is as good as missing."""
        if layers := [self.get(digest) for digest in digests]:
            self._require_reachable()
        for path in (path for layer in layers for path in differing_host_files(layer)):
            raise LayerMissing(
                f"{path} is not the one that the world was built with. Run `miadi-bench build` "
                "here, or give every host the same version, or use an `image`."
            )
        return layers

    def digests(self) -> list[str]:
        return sorted(path.name for path in self.folder.glob("*") if self.has(path.name))

    def size(self, digest: str) -> int:
        return int((self.folder / digest / "size").read_text())

    @contextlib.contextmanager
    def draft(self) -> Iterator[Path]:
        """An empty folder to fill and give to `keep`. Otherwise it is removed, with its parent."""
        with self._aside() as aside:
            (aside / "files").mkdir()
            (aside / "files").chmod(0o755)
            yield aside / "files"

    def keep(self, files: Path, info: LayerInfo, expected: str | None = None) -> Layer:
        """Name a draft by its content. It then belongs to the sandbox's user.

        Its times are lost, and whatever lies beside it. Hard links within it are kept.
        """
        # Without its empty fields, so that a field added later moves no digest.
        fields = {name: value for name, value in dataclasses.asdict(info).items() if value}
        said = json.dumps(fields, sort_keys=True).encode()
        if any(secret.encode() in said for secret in self._secrets):
            raise BadInput(f"The {info.kind} layer's variables hold one of your registry tokens.")
        content = settle(str(files), said, self._secrets)
        if expected not in (None, content.digest):
            raise WrongContent(f"What it holds as {expected} has the digest {content.digest}.")
        if not self.has(content.digest):
            with self._aside() as aside:
                files.rename(aside / "files")
                (aside / "layer.json").write_bytes(said)
                (aside / "size").write_text(str(content.size))
                _flush(aside)
                with self.locked("store"):
                    if not self.has(content.digest):
                        _remove(self.folder / content.digest)
                        aside.rename(self.folder / content.digest)
        return self.get(content.digest)

    def remove(self, digest: str) -> None:
        """It goes at once and whole, however long its files take."""
        with self._aside() as aside, self.locked("store"):
            if self.has(digest):
                (self.folder / digest).rename(aside / "files")

    def sweep(self) -> None:
        """Remove the drafts of processes that were killed."""
        for aside in self.folder.glob("draft-*"):
            with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
                with self.locked("store"):
                    stack.enter_context(_lock(aside, wait=False))
                _remove(aside)

    @contextlib.contextmanager
    def locked(self, name: str, *, wait: bool = True, shared: bool = False) -> Iterator[None]:
        """Keep other threads and processes out. Without `wait`, raises `BlockingIOError`."""
        lock = self.subfolder("locks") / name
        with self._explained():
            lock.touch()
        with _lock(lock, wait=wait, shared=shared):
            yield

    def subfolder(self, name: str) -> Path:
        """A private place beside the layers."""
        with self._explained():
            if not self.folder.is_dir():
                self._make()
            (self.folder / name).mkdir(0o700, exist_ok=True)
        return self.folder / name

    def _described(self, digest: str) -> Path:
        return self.folder / digest / "layer.json"

    def _make(self) -> None:
        for folder in reversed([self.folder, *self.folder.parents]):
            with contextlib.suppress(FileExistsError):
                folder.mkdir()
                if folder == self.folder:
                    _make_private(folder)
                elif os.geteuid() == 0:
                    folder.chmod(0o755)

    @contextlib.contextmanager
    def _aside(self) -> Iterator[Path]:
        with self._explained(), contextlib.ExitStack() as stack:
            with self.locked("store"):
                self._require_reachable()
                aside = self.folder / f"draft-{uuid.uuid4().hex}"
                aside.mkdir(0o700)
                stack.enter_context(_lock(aside, wait=True))
            stack.callback(_remove, aside)
            _make_private(aside)
            yield aside

    @contextlib.contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            if error.errno in (errno.ENOSPC, errno.EDQUOT):
                raise self.full() from None
            here = Path(os.fsdecode(error.filename or "/"))
            if here.parent == self.folder or here in (self.folder, *self.folder.parents[:-1]):
                raise BadInput(
                    f"Layers cannot be kept in {self.folder}: {error.strerror}. Name a folder of "
                    f"your own in {FOLDER_VARIABLE}."
                ) from None
            raise

    def full(self) -> Fault:
        return Fault(
            f"The disk of {self.folder} is full. Make room with `miadi-bench layers remove "
            f"--unused`, or name a folder on another disk in {FOLDER_VARIABLE}."
        )

    def _require_reachable(self) -> None:
        if os.geteuid() != 0:
            return
        for folder in (real := self.folder.resolve(), *real.parents):
            status = folder.stat()
            owner, group = status.st_uid == NOBODY, status.st_gid == NOBODY
            if not status.st_mode & (0o100 if owner else 0o010 if group else 0o001):
                raise BadInput(
                    f"For root the sandbox runs as nobody, who cannot enter {folder} to reach "
                    f"the layers. Set {FOLDER_VARIABLE} to a folder that nobody can reach, such "
                    "as /var/lib/miadi-bench/layers."
                )


def _make_private(folder: Path) -> None:
    """A layer holds the user's source."""
    if os.geteuid() == 0:
        os.chown(folder, 0, NOBODY)
    folder.chmod(0o710 if os.geteuid() == 0 else 0o700)


@contextlib.contextmanager
def _lock(path: Path, *, wait: bool, shared: bool = False) -> Iterator[None]:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        kind = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
        fcntl.flock(descriptor, kind | (0 if wait else fcntl.LOCK_NB))
        yield
    finally:
        os.close(descriptor)


def _flush(folder: Path) -> None:
    """After a power cut, a digest must not name files that never reached the disk."""
    with tempfile.TemporaryFile(dir=folder) as file:
        if ctypes.CDLL(None, use_errno=True).syncfs(file.fileno()):
            raise OSError(code := ctypes.get_errno(), os.strerror(code))


def _remove(folder: Path) -> None:
    """Installers leave folders that their owner cannot write to."""
    shutil.rmtree(folder, ignore_errors=True)
    if folder.exists():
        for here, names, _ in os.walk(folder):
            for path in (Path(here, name) for name in names):
                with contextlib.suppress(OSError):
                    if not path.is_symlink():
                        path.chmod(0o700)
        shutil.rmtree(folder, ignore_errors=True)
