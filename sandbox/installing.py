"""The box in which an install runs: it has the host's network, and its `~` becomes a layer."""

import asyncio
import contextlib
import os
import stat
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from pathlib import Path

from sandbox import bubblewrap, files
from sandbox.box import CANNOT_START, Box, open_box
from sandbox.constants import HOME, MEGABYTE, NOBODY
from sandbox.files import Tree
from sandbox.layers.layer import Layer
from sandbox.layout import Layout
from sandbox.surroundings import Surroundings

_PROCESSES = 4096
_LONGEST_LINE = 1 << 16


class Installer:
    """Made by `open_installer`."""

    def __init__(self, box: Box, env: Mapping[str, str], workdir: str) -> None:
        self.box, self.env, self.workdir = box, env, workdir
        self.hidden: list[str] = []
        """What it removed of the layers. Filled in once the box has closed."""

    async def run(self, script: str, on_output: Callable[[str], None]) -> int:
        """The first command that fails ends the script. Its output comes in whole lines."""
        loop, lines = asyncio.get_running_loop(), _Lines(on_output)
        with contextlib.ExitStack() as stack:
            stack.callback(lines.close)
            with open(lines.writer, "wb"), open(bubblewrap.sealed(b""), "rb") as nothing:
                fds = [nothing.fileno(), lines.writer, lines.writer]
                argv = ["/bin/bash", "-ec", script, "install"]
                job = self.box.spawn(argv, env=self.env, cwd=self.workdir, fds=fds)
            stack.callback(self.box.kill, job)
            loop.add_reader(lines.reader, lines.read)
            stack.callback(loop.remove_reader, lines.reader)
            await asyncio.wait([job.answer])
            answer = await self.box._answer(job)
        if not answer.ok:
            on_output(f"cannot start: {answer.detail.decode(errors='replace')}\n")
        return int(answer.detail) if answer.ok else CANNOT_START


class _Lines:
    def __init__(self, on_output: Callable[[str], None]) -> None:
        self.reader, self.writer = os.pipe()
        # A command reopens this pipe, as another user, when it writes to /dev/stderr.
        os.fchmod(self.writer, 0o666)
        os.set_blocking(self.reader, False)
        self._on_output, self._rest = on_output, b""

    def read(self) -> None:
        try:
            chunk = os.read(self.reader, MEGABYTE)
        except BlockingIOError:
            return
        if not chunk:
            asyncio.get_running_loop().remove_reader(self.reader)
        data = self._rest + chunk
        end = (
            len(data) if len(data) > _LONGEST_LINE and b"\n" not in data else data.rfind(b"\n") + 1
        )
        self._rest = data[end:]
        if end:
            self._on_output(data[:end].decode(errors="replace"))

    def close(self) -> None:
        with open(self.reader, "rb"):
            self.read()
        if self._rest:
            self._on_output(self._rest.decode(errors="replace") + "\n")


@contextlib.asynccontextmanager
async def open_installer(
    layers: Sequence[Layer],
    into: Path,
    *,
    env: Mapping[str, str] | None = None,
    workdir: str = HOME,
    system: Tree | None = None,
) -> AsyncIterator[Installer]:
    """`into` is a draft of the store. If the block ends well, it holds what was written in `~`."""
    kept = into.parent / "installing"
    kept.mkdir(0o700)
    if os.geteuid() == 0:
        os.chown(kept, NOBODY, NOBODY)
    memory_mb = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // MEGABYTE
    layout = Layout(
        system=system or {},
        # `~` is on the host's disk, so this size is only that of /tmp.
        disks={HOME: memory_mb // 2},
        processes=_PROCESSES,
        memory_mb=memory_mb,
        layers=layers,
        host_network=True,
        kept={HOME: kept},
    )
    async with open_box(layout) as box:
        if not any((layer.files / workdir[1:]).is_dir() for layer in layers):
            await box.load(HOME, files.inside({workdir: files.FOLDER}, HOME))
        installer = Installer(box, Surroundings(env=dict(env or {})).environment(layers), workdir)
        yield installer
    home = into / HOME[1:]
    home.parent.mkdir(0o755)
    (kept / "upper").chmod(0o755)
    (kept / "upper").rename(home)
    installer.hidden = await asyncio.to_thread(_take_out_whiteouts, into, layers)


def _take_out_whiteouts(top: Path, layers: Sequence[Layer]) -> list[str]:
    """The paths at which the overlay hid something of the layers."""
    hidden, folders = [], [HOME]
    for folder in folders:
        for entry in list(os.scandir(f"{top}{folder}")):
            path, mode = f"{folder}/{entry.name}", entry.stat(follow_symlinks=False).st_mode
            if stat.S_ISCHR(mode):
                os.unlink(entry.path)
                hidden.append(path)
            elif stat.S_ISDIR(mode):
                os.chmod(entry.path, mode | 0o700)
                folders.append(path)
                if "user.overlay.opaque" in os.listxattr(entry.path):
                    hidden.append(path)
    return sorted(p for p in hidden if any(os.path.lexists(f"{one.files}{p}") for one in layers))
