"""The files of a git folder, written so that they hold nothing of this machine or this day."""

import hashlib
import os
import struct
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from sandbox.layers.content import MTIME

GitSettings = dict[str, dict[str, str]]
"""By section, such as `remote "origin"`."""
_SUBMODULE = 0o160000


class IndexEntry(NamedTuple):
    path: bytes
    mode: int
    sha: str


def section(kind: str, name: str) -> str:
    return f"{kind} {_quoted(name)}"


def write_settings(folder: Path, settings: GitSettings) -> None:
    lines = []
    for name, values in settings.items():
        lines.append(f"[{name}]\n")
        for key, value in values.items():
            plain = value == value.strip() and not set(value) & set('\\"\n;#')
            lines.append(f"\t{key} = {value if plain else _quoted(value)}\n")
    (folder / "config").write_bytes(os.fsencode("".join(lines)))


def write_refs(folder: Path, refs: Mapping[bytes, tuple[str, str]]) -> None:
    """Each has its object, and the commit that it leads to."""
    lines = [b"# pack-refs with: peeled fully-peeled sorted \n"]
    for ref, (sha, commit) in sorted(refs.items()):
        lines.append(b"%s %s\n" % (sha.encode(), ref))
        lines += [f"^{commit}\n".encode()] * (commit != sha)
    (folder / "packed-refs").write_bytes(b"".join(lines))


def write_index(folder: Path, worktree: Path, entries: Sequence[IndexEntry], hashing: str) -> None:
    """With only the time and size that each file has in a layer.

    `core.checkStat = minimal` has git compare no more, so that `git status` reads no file.
    """
    parts = [struct.pack(">4sII", b"DIRC", 2, len(entries))]
    for path, mode, sha in entries:
        size = 0 if mode == _SUBMODULE else os.lstat(bytes(worktree) + b"/" + path).st_size
        record = struct.pack(">10I", 0, 0, MTIME, 0, 0, 0, mode, 0, 0, size & 0xFFFFFFFF)
        record += bytes.fromhex(sha) + struct.pack(">H", min(len(path), 0xFFF)) + path
        parts.append(record + b"\0" * (8 - len(record) % 8))
    data = b"".join(parts)
    (folder / "index").write_bytes(data + hashlib.new(hashing, data).digest())


def protect_pack(pack: Path, hashing: str) -> None:
    """Have git leave a pack alone, since an overlay copies a file whole once it is touched.

    git touches a pack whenever it is about to write an object that the pack has, unless that
    is a cruft pack: one that lists a time for each object. `.keep` is for `git gc`.
    """
    with pack.open("rb") as file:
        _, _, count = struct.unpack(">4sII", file.read(12))
    data = struct.pack(">4sII", b"MTME", 1, 1 if hashing == "sha1" else 2)
    data += struct.pack(">I", MTIME) * count + bytes.fromhex(pack.stem.removeprefix("pack-"))
    pack.with_suffix(".mtimes").write_bytes(data + hashlib.new(hashing, data).digest())
    pack.with_suffix(".keep").touch()


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("\n", "\\n") + '"'
