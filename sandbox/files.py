"""Folders as values: what a sandbox held at one moment, and how that differs from its world."""

import mmap
import struct
from collections.abc import Container, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

# The supervisor reads and writes these same layouts.
_HEADER = struct.Struct("<cHqII")
_EXTENT = struct.Struct("<QQ")
"""In a sparse file, the offset and size of the data that follows. The last one marks its end."""


class FileEntry(NamedTuple):
    kind: bytes
    """`f` file, `s` sparse file, `d` directory, `l` link, `o` omitted (a pipe or a socket),
    `x` deleted, `w` hidden."""
    mode: int = 0o644
    mtime: int = 0
    """In nanoseconds, so that a build is newer than a source saved in the same second."""
    data: bytes = b""

    @property
    def content(self) -> bytes:
        """What can be searched. Each hole of a sparse file is one NUL."""
        if self.kind != b"s":
            return self.data
        extents, at = [], 0
        while at < len(self.data):
            size = _EXTENT.unpack_from(self.data, at)[1]
            at += _EXTENT.size + size
            extents.append(self.data[at - size : at])
        return b"\0".join(extents)


Tree = dict[str, FileEntry]
"""Relative paths, with `/`. In a run's state they begin with `home/` or `doors/`."""

DELETED = FileEntry(b"x")
HIDDEN = FileEntry(b"w")
"""Over layers, a tree holds only what differs from them. What they have here, or below, is gone."""
FOLDER = FileEntry(b"d", 0o755)


def file(content: str | bytes) -> FileEntry:
    """A file that is executable if it opens with `#!`, since wheels and JSON carry no modes."""
    data = content.encode() if isinstance(content, str) else content
    return FileEntry(b"f", 0o755 if data.startswith(b"#!") else 0o644, data=data)


def pack(tree: Tree) -> bytes:
    parts = []
    for path, entry in sorted(tree.items()):
        name = path.encode(errors="surrogateescape")
        header = _HEADER.pack(entry.kind, entry.mode, entry.mtime, len(name), len(entry.data))
        parts += [header, name, entry.data]
    return b"".join(parts)


def unpack(packed: bytes) -> Tree:
    tree: Tree = {}
    at = 0
    while at < len(packed):
        kind, mode, mtime, name_size, size = _HEADER.unpack_from(packed, at)
        start = at + _HEADER.size + name_size
        path = packed[at + _HEADER.size : start].decode(errors="surrogateescape")
        at = start + size
        tree[path] = FileEntry(kind, mode, mtime, packed[start:at])
    return tree


def footprint(tree: Tree) -> int:
    """The most bytes that a tree takes on a tmpfs, where a file fills whole pages."""
    return sum(len(entry.data) + mmap.PAGESIZE for entry in tree.values())


def inside(tree: Tree, folder: str) -> Tree:
    prefix = folder + "/"
    return {path[len(prefix) :]: entry for path, entry in tree.items() if path.startswith(prefix)}


def under(folder: str, tree: Tree) -> Tree:
    return {f"{folder}/{path}": entry for path, entry in tree.items()}


def _timeless(entry: FileEntry | None) -> FileEntry | None:
    return entry and entry._replace(mtime=0)


@dataclass
class States:
    """The files and door state of a run: 0 is its start, N the end of turn N.

    -N is the start of turn N, if a script ran just before it.
    """

    base: Tree = field(default_factory=dict)
    changes: dict[int, Tree] = field(default_factory=dict)

    def keep(self, turn: int, tree: Tree) -> None:
        changed = {path: entry for path, entry in tree.items() if self.base.get(path) != entry}
        self.changes[turn] = changed | dict.fromkeys(self.base.keys() - tree.keys(), DELETED)

    def at(self, turn: int) -> Tree | None:
        if turn not in self.changes:
            return None
        merged = self.base | self.changes[turn]
        return {path: entry for path, entry in merged.items() if entry != DELETED}

    def staged(self, turns: Mapping[int, Container[str]], *, everywhere: bool = False) -> Tree:
        """The start, with what the scripts before these turns did to paths that the agent had left
        alone, or else `everywhere`. Each turn comes with those that it is known to have edited."""
        tree = self.at(0) or {}
        for turn, edited in turns.items():
            before, after = self.at(turn - 1), self.at(-turn)
            if before is None or after is None:
                continue
            for path in before.keys() | after.keys():
                given, left, made = (_timeless(one.get(path)) for one in (tree, before, after))
                if left != made and (everywhere or (given == left and path not in edited)):
                    tree[path] = after.get(path, DELETED)
            tree = {path: entry for path, entry in tree.items() if entry != DELETED}
        return tree

    def pack_changes(self) -> bytes:
        tree: Tree = {}
        for turn, changed in self.changes.items():
            tree |= {str(turn): FileEntry(b"d")} | under(str(turn), changed)
        return pack(tree)

    @classmethod
    def from_packed(cls, base: bytes, changes: bytes) -> "States":
        tree = unpack(changes)
        turns = [path for path in tree if "/" not in path]
        return cls(unpack(base), {int(turn): inside(tree, turn) for turn in turns})
