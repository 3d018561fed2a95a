"""Folders of the host for what a run writes over layers, on kernels that cannot keep it in memory.

An overlay marks its folders with extended attributes, which a tmpfs has only from Linux 6.6.
"""

import contextlib
import fcntl
import functools
import os
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from sandbox.constants import NOBODY
from sandbox.errors import SandboxUnavailable
from sandbox.layout import Layout

_PREFIX = "miadi-bench-run-"
_ELSEWHERE = Path("/var/tmp")
_YOUNG_SECONDS = 60
# It waits for the end of its input, which a kill of the harness brings too. Root needs no chmod.
_REMOVE = """read -r _
for _ in 1 2 3 4 5; do [ "$1" = 0 ] || chmod -R u+rwx "$0"; rm -rf "$0" && exit; sleep 1; done"""


@functools.cache
def memory_will_do() -> bool:
    with open(os.memfd_create("probe"), "rb") as probe:
        try:
            os.setxattr(probe.fileno(), "user.probe", b"1")
        except OSError:
            return False
    return True


@contextlib.contextmanager
def folders(layout: Layout) -> Iterator[dict[str, Path]]:
    """One for each disk that needs it. They are removed afterwards, also after a kill."""
    with contextlib.ExitStack() as stack:
        yield {
            disk: stack.enter_context(scratch(layout.layers[0].files.parents[1]))
            for disk in layout.writable
            if layout.layers and not memory_will_do() and _lies_over_layers(layout, disk)
        }


@contextlib.contextmanager
def scratch(near: Path) -> Iterator[Path]:
    """An empty folder of the sandbox's user. It lasts as long as the block, or this process."""
    folder = _make(near)
    lock = os.open(folder, os.O_RDONLY)
    fcntl.flock(lock, fcntl.LOCK_EX)
    try:
        with _removing(folder):
            if os.geteuid() == 0:
                os.chown(folder, NOBODY, NOBODY)
            _sweep(folder.parent)
            yield folder
    finally:
        os.close(lock)


def _lies_over_layers(layout: Layout, disk: str) -> bool:
    shown = layout.shows.get(disk, disk).lstrip("/")
    there = [layer.files / shown for layer in layout.layers]
    held = any(os.path.isdir(one) and not one.is_symlink() and os.listdir(one) for one in there)
    return held and disk not in layout.kept and (disk in layout.disks or disk == "/tmp")


def _make(near: Path) -> Path:
    try:
        return Path(tempfile.mkdtemp(prefix=_PREFIX, dir=near))
    except OSError:
        pass
    try:
        return Path(tempfile.mkdtemp(prefix=_PREFIX, dir=_ELSEWHERE))
    except OSError as error:
        raise SandboxUnavailable(
            f"The sandbox needs a folder in {near} or {_ELSEWHERE} ({error.strerror}). "
            "Make one of them writable."
        ) from None


@contextlib.contextmanager
def _removing(folder: Path) -> Iterator[None]:
    """In the background, since the event loop must not wait for a large folder."""
    remover = subprocess.Popen(
        ["/bin/sh", "-c", _REMOVE, str(folder), str(os.geteuid())],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        env={"PATH": os.defpath},
        cwd="/",
        start_new_session=True,
    )
    try:
        yield
    finally:
        threading.Thread(target=remover.communicate).start()


def _sweep(parent: Path) -> None:
    """Remove what a loss of power left. A young folder may not be locked yet."""
    for left in parent.glob(f"{_PREFIX}*"):
        with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
            lock = os.open(left, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            stack.callback(os.close, lock)
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            status = os.fstat(lock)
            ours = status.st_uid == (os.geteuid() or NOBODY)
            if ours and time.time() - status.st_mtime > _YOUNG_SECONDS:
                stack.enter_context(_removing(left))
