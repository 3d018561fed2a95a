"""Copying a disk into a box and out of it."""

from __future__ import annotations

import os
import stat
import struct

HEADER = struct.Struct("<cHqII")
EXTENT = struct.Struct("<QQ")
MOST_SEEN = 2_000_000
FEW_EMPTY = 100
"""Kept in each folder even after others have used up the allowance."""
HOLES = 1 << 16
CONTENT, ENTRIES, EMPTY_FILES = b"C", b"N", b"E"
"""The kinds of the records that say what a dump lacks. The kind and a NUL come before the path."""


def readable(path: bytes, status: os.stat_result, bits: int, undo: list[tuple[bytes, int]]) -> None:
    if status.st_mode & bits != bits:
        os.chmod(path, status.st_mode | bits)
        undo.append((path, stat.S_IMODE(status.st_mode)))


def walk(
    root: bytes, most: int, undo: list[tuple[bytes, int]], cuts: set[tuple[bytes, bytes]]
) -> list[tuple[bytes, os.stat_result]]:
    """Breadth first, and no folder gets over half of `most`, so that none crowds out the others.

    Empty files take no disk, and have an allowance of their own.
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
            with os.scandir(folder) as entries:
                for entry in entries:
                    if unseen <= last:
                        cuts.add((ENTRIES, folder))
                        break
                    unseen -= 1
                    own = entry.stat(follow_symlinks=False)
                    kind = EMPTY_FILES if stat.S_ISREG(own.st_mode) and not own.st_size else ENTRIES
                    if not room[kind]:
                        cuts.add((kind, folder))
                        continue
                    room[kind] -= 1
                    left[kind] -= 1
                    found.append((entry.path, own))
                    if stat.S_ISDIR(own.st_mode):
                        folders.append(found[-1])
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
    found = walk(root, most, undo, cuts)
    with open(fd, "wb", closefd=False) as out:
        for path, status in sorted(found, key=lambda item: (item[1].st_nlink > 1, item[1].st_size)):
            kind, data, whole = b"o", b"", True
            try:
                if stat.S_ISDIR(status.st_mode):
                    kind = b"d"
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
            mode = stat.S_IMODE(status.st_mode)
            out.write(HEADER.pack(kind, mode, mtime, len(name), len(data)) + name + data)
        for kind, path in cuts:
            name = kind + b"\0" + path[len(root) + 1 :]
            out.write(HEADER.pack(kind, 0, 0, len(name), 0) + name)
    for path, mode in reversed(undo):
        try:
            os.chmod(path, mode)
        except OSError:
            continue


def write(path: bytes, data: bytes, *, sparse: bool) -> None:
    with open(path, "wb") as out:
        at = 0 if sparse else out.write(data)
        while at < len(data):
            offset, size = EXTENT.unpack_from(data, at)
            at += EXTENT.size + size
            out.seek(offset)
            out.write(data[at - size : at])
            out.truncate()


def load(root: bytes, fd: int) -> None:
    made, modes = {root}, []
    with open(fd, "rb", closefd=False) as source:
        while header := source.read(HEADER.size):
            kind, mode, mtime, name_size, size = HEADER.unpack(header)
            path = root + b"/" + source.read(name_size)
            data = source.read(size)
            folder = path if kind == b"d" else path.rpartition(b"/")[0]
            try:
                if folder not in made:
                    os.makedirs(folder, exist_ok=True)
                    made.add(folder)
                if kind == b"d":
                    modes.append((path, mode))
                elif kind == b"l":
                    os.symlink(data, path)
                elif kind in b"fs":
                    write(path, data, sparse=kind == b"s")
                    os.chmod(path, mode)
                    if mtime:
                        os.utime(path, ns=(mtime, mtime))
            except OSError as error:
                if error.errno != 36:  # A name that only fitted under its first root.
                    raise
    for path, mode in reversed(modes):
        os.chmod(path, mode)
