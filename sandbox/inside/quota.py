"""Holding a disk to its size where it is a folder of the host, in which no write fails."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import os
import stat

TYPE_CHECKING = False
if TYPE_CHECKING:  # Inside a box, those sources have run in this same namespace.
    from sandbox.inside.copying import put_back, readable
    from sandbox.inside.overlays import OVERLAYS, Overlay

EMPTY_FILE = 256
"""What one takes of a real disk."""


def limit_disks(pids: list[str]) -> None:
    """Past its size, all commands are killed and the newest files are cut until it fits.

    If that cannot be done, the box ends, and its folder goes with it.
    """
    for overlay in OVERLAYS.values():
        if overlay.most and not fits(overlay, deleted_but_open(pids, overlay.path), cut=False):
            try:  # noqa: SIM105 (contextlib is one more import)
                os.kill(-1, _signal.SIGKILL)
            except ProcessLookupError:
                pass
            if not fits(overlay, 0, cut=True):
                os._exit(1)


def fits(overlay: Overlay, unnamed: int, *, cut: bool) -> bool:
    undo: list[tuple[bytes, int]] = []
    try:
        held = written(overlay.upper, undo)
        excess = unnamed - overlay.most + sum(taken(status) for _, status in held)
        for path, status in sorted(held * cut, key=lambda item: -item[1].st_ctime_ns):
            if excess > 0 and stat.S_ISREG(status.st_mode) and status.st_blocks:
                readable(path, status, 0o200, undo)
                os.truncate(path, 0)
                excess -= taken(status) - EMPTY_FILE
        overlay.left = -excess
        return excess <= 0
    except OSError:
        return False
    finally:
        put_back(undo)


def taken(status: os.stat_result) -> int:
    return max(status.st_blocks * 512, EMPTY_FILE)


def written(top: bytes, undo: list[tuple[bytes, int]]) -> list[tuple[bytes, os.stat_result]]:
    """Each file once, however many names it has."""
    found, folders = {}, [(top, os.lstat(top))]
    for folder, status in folders:
        try:
            readable(folder, status, 0o500, undo)
            entries = list(os.scandir(folder))
        except (FileNotFoundError, NotADirectoryError):
            continue
        for entry in entries:
            try:
                own = entry.stat(follow_symlinks=False)
            except (FileNotFoundError, NotADirectoryError):
                continue
            found[own.st_ino] = entry.path, own
            if stat.S_ISDIR(own.st_mode):
                folders.append((entry.path, own))
    return list(found.values())


def deleted_but_open(pids: list[str], disk: bytes) -> int:
    held = {}
    for pid in pids:
        try:
            for entry in list(os.scandir(b"/proc/%s/fd" % pid.encode())):
                name = os.readlink(entry.path)
                if name.startswith(disk + b"/") and name.endswith(b" (deleted)"):
                    held[entry.stat().st_ino] = taken(entry.stat())
        except OSError:
            continue
    return sum(held.values())
