"""Copying a disk into a box and out of it."""

from __future__ import annotations

import os
import stat
import struct

TYPE_CHECKING = False
if TYPE_CHECKING:  # Inside a box, that source has run in this same namespace.
    from sandbox.inside.overlays import OVERLAYS, Overlay, remove

HEADER = struct.Struct("<cHqII")
EXTENT = struct.Struct("<QQ")
MOST_SEEN = 2_000_000
FEW_EMPTY = 100
"""Kept in each folder even after others have used up the allowance."""
WHITEOUT = os.stat_result((stat.S_IFCHR, 0, 0, 1, 0, 0, 0, 0, 0, 0))
HOLES = 1 << 16
CONTENT, ENTRIES, EMPTY_FILES = b"C", b"N", b"E"
"""The kinds of the records that say what a dump lacks. The kind and a NUL come before the path."""


def readable(path: bytes, status: os.stat_result, bits: int, undo: list[tuple[bytes, int]]) -> None:
    if status.st_mode & bits != bits:
        os.chmod(path, status.st_mode | bits)
        undo.append((path, stat.S_IMODE(status.st_mode)))


def put_back(undo: list[tuple[bytes, int]]) -> None:
    for path, mode in reversed(undo):
        try:
            os.chmod(path, mode)
        except OSError:
            continue


def walk(
    root: bytes,
    most: int,
    undo: list[tuple[bytes, int]],
    cuts: set[tuple[bytes, bytes]],
    overlay: Overlay | None,
) -> list[tuple[bytes, os.stat_result]]:
    """Breadth first, and no folder gets over half of `most`, so that none crowds out the others.

    Empty files take no disk, and have an allowance of their own. What the layers have too
    takes none of either.
    """
    found: list[tuple[bytes, os.stat_result]] = []
    folders = [(root, os.lstat(root))]
    left, unseen = {ENTRIES: most, EMPTY_FILES: most}, MOST_SEEN
    for folder, status in folders:
        few = min(FEW_EMPTY, most // 2, left[EMPTY_FILES])
        spare = max(left[EMPTY_FILES] - most // 2, few)
        room = {ENTRIES: min(left[ENTRIES], most // 2), EMPTY_FILES: spare}
        last = max(0, unseen - MOST_SEEN // 2)
        try:
            readable(folder, status, 0o500, undo)
            lost = overlay.lost(folder) if overlay else []
            if len(lost) > room[ENTRIES]:
                cuts.add((ENTRIES, folder))
                del lost[room[ENTRIES] :]
            found += [(path, WHITEOUT) for path in lost]
            room[ENTRIES] -= len(lost)
            left[ENTRIES] -= len(lost)
            with os.scandir(folder) as entries:
                for entry in entries:
                    if unseen <= last:
                        cuts.add((ENTRIES, folder))
                        break
                    unseen -= 1
                    own = entry.stat(follow_symlinks=False)
                    kind = EMPTY_FILES if stat.S_ISREG(own.st_mode) and not own.st_size else ENTRIES
                    if not overlay or overlay.differs(entry.path, own):
                        if not room[kind]:
                            cuts.add((kind, folder))
                            continue
                        room[kind] -= 1
                        left[kind] -= 1
                        found.append((entry.path, own))
                    if stat.S_ISDIR(own.st_mode):
                        folders.append((entry.path, own))
        except OSError:
            cuts.add((ENTRIES, folder))
    return found


def read(path: bytes, status: os.stat_result, budget: int) -> tuple[bytes, bytes, bool]:
    """The kind and data of a file, and whether that is all of it."""
    source = os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW)
    with open(source, "rb") as opened:
        size, taken = status.st_size, status.st_blocks * 512
        if size <= taken + HOLES:
            return b"f", opened.read(min(size, budget)) or b"", size <= budget
        extents, end = [], 0
        while taken <= budget:
            try:
                start = os.lseek(source, end, os.SEEK_DATA)
            except OSError:
                break
            end = os.lseek(source, start, os.SEEK_HOLE)
            extents += [EXTENT.pack(start, end - start), os.pread(source, end - start, start)]
        return b"s", b"".join([*extents, EXTENT.pack(size, 0)]), taken <= budget


def dump(root: bytes, budget: int, most: int, fd: int) -> None:
    """Write a folder out. Only hard links can outgrow the budget, so they come last."""
    undo: list[tuple[bytes, int]] = []
    cuts: set[tuple[bytes, bytes]] = set()
    if overlay := OVERLAYS.get(root):
        overlay.forget()
        root = overlay.upper
    found = walk(root, most, undo, cuts, overlay)
    with open(fd, "wb", closefd=False) as out:
        for path, status in sorted(found, key=lambda item: (item[1].st_nlink > 1, item[1].st_size)):
            kind, data, whole = b"o", b"", True
            try:
                if stat.S_ISDIR(status.st_mode):
                    kind = b"d"
                elif stat.S_ISCHR(status.st_mode):
                    kind = b"w"
                elif stat.S_ISLNK(status.st_mode):
                    kind, data = b"l", os.readlink(path)
                elif stat.S_ISREG(status.st_mode):
                    readable(path, status, 0o400, undo)
                    kind, data, whole = read(path, status, budget)
                    budget = max(0, budget - len(data))
            except OSError:
                whole = False
            if not whole:
                cuts.add((CONTENT, path))
            name = path[len(root) + 1 :]
            mtime = max(0, min(status.st_mtime_ns, 2**62)) if kind in b"fs" else 0
            mode = 0o644 if kind == b"w" else stat.S_IMODE(status.st_mode)
            out.write(HEADER.pack(kind, mode, mtime, len(name), len(data)) + name + data)
        for kind, path in cuts:
            name = kind + b"\0" + path[len(root) + 1 :]
            out.write(HEADER.pack(kind, 0, 0, len(name), 0) + name)
    put_back(undo)


def write(path: bytes, data: bytes, *, sparse: bool) -> None:
    with open(path, "wb") as out:
        at = 0 if sparse else out.write(data)
        while at < len(data):
            offset, size = EXTENT.unpack_from(data, at)
            at += EXTENT.size + size
            out.seek(offset)
            out.write(data[at - size : at])
            out.truncate()


def clear_for_file(path: bytes) -> None:
    """A layer's file is written in place, so that it counts as touched in the next copy too."""
    try:
        status = os.lstat(path)
    except FileNotFoundError:
        return
    if stat.S_ISREG(status.st_mode) and status.st_nlink == 1:
        readable(path, status, 0o200, [])
    else:
        remove(path)


def open_up(folder: bytes, opened: set[bytes], modes: dict[bytes, int], *, make: bool) -> bool:
    """Make a folder writable, and those above it. `modes` gets what to put back."""
    missing = []
    while folder not in opened:
        missing.append(folder)
        folder = folder.rpartition(b"/")[0]
    for folder in reversed(missing):
        if os.path.isdir(folder):
            undo: list[tuple[bytes, int]] = []
            readable(folder, os.stat(folder), 0o700, undo)
            modes.update(undo)
        elif make:
            remove(folder)
            os.mkdir(folder)
        else:
            return False
        opened.add(folder)
    return True


def load(root: bytes, fd: int) -> None:
    """The entries come sorted, so a folder comes before what it holds."""
    opened: set[bytes] = {root}
    modes: dict[bytes, int] = {}
    with open(fd, "rb", closefd=False) as source:
        while header := source.read(HEADER.size):
            kind, mode, mtime, name_size, size = HEADER.unpack(header)
            path = root + b"/" + source.read(name_size)
            data = source.read(size)
            try:
                if not open_up(path.rpartition(b"/")[0], opened, modes, make=kind != b"w"):
                    continue
                if kind == b"d":
                    if os.path.islink(path):
                        os.unlink(path)
                    open_up(path, opened, modes, make=True)
                    modes[path] = mode
                elif kind in b"fs":
                    clear_for_file(path)
                    write(path, data, sparse=kind == b"s")
                    os.chmod(path, mode)
                    if mtime:
                        os.utime(path, ns=(mtime, mtime))
                else:
                    remove(path)
                    if kind == b"l":
                        os.symlink(data, path)
            except OSError as error:
                if error.errno != 36:  # A name that only fitted under its first root.
                    raise
    for path, mode in reversed(modes.items()):
        if stat.S_IMODE(os.stat(path).st_mode) != mode:
            os.chmod(path, mode)
