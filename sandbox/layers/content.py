"""Bringing a folder into the one form that layers have, and naming it by what it holds.

Every file has the same time, so a digest needs none. Nothing is newer than anything else, so make
and cargo find the install's products up to date, and whatever an agent edits is newer.
"""

import contextlib
import hashlib
import os
import re
import stat
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from sandbox.constants import MEGABYTE, NOBODY
from sandbox.errors import BadInput

MTIME = 1_577_836_800
_INDEX_MTIME = MTIME + 2
"""git reads a file again if its index is no newer than that file."""
_GIT_INDEX = re.compile(r"(^|/)\.git/(modules/.+/)?index$")
_BYTECODE = re.compile(r"(.*/)__pycache__/([^/]+?)\.[\w-]+(\.opt-\d)?\.pyc")

Entry = tuple[str, os.stat_result]


class HoldsSecret(BadInput):
    """A layer is copied to other machines, and every agent can read it."""


@dataclass(frozen=True)
class Content:
    digest: str
    size: int
    """In bytes, with each file counted once however many names it has."""


def settle(root: str, info: bytes, secrets: Sequence[str] = ()) -> Content:
    """Give a folder a layer's modes, times and owner. `info` is covered by the digest too."""
    os.chmod(root, 0o755)
    entries = [("", os.lstat(root)), *_walk(root, "")]
    _restamp_bytecode(root, dict(entries))
    sought = [secret.encode() for secret in secrets if secret]
    whole, size = hashlib.sha256(info), 0
    # An overlay cannot copy up a file of another user or group.
    owner = (NOBODY, NOBODY) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    read: dict[int, bytes] = {}
    for name, status in entries:
        path, held = root + name, b""
        if stat.S_ISLNK(status.st_mode):
            held = os.fsencode(os.readlink(path))
        elif stat.S_ISREG(status.st_mode):
            if status.st_ino not in read:
                read[status.st_ino] = _hash(path, name, sought)
                size += status.st_size
            held = read[status.st_ino]
        _refuse_secrets(os.fsencode(name) + b"\0" + held, name, sought)
        whole.update(b"\0%s\0%o\0%d\0%s" % (os.fsencode(name), _mode(status), len(held), held))
        if (status.st_uid, status.st_gid) != owner:
            os.lchown(path, *owner)
        time = _INDEX_MTIME if _GIT_INDEX.search(name) else MTIME
        os.utime(path, (time, time), follow_symlinks=False)
    return Content(whole.hexdigest()[:32], size)


def _walk(root: str, folder: str) -> Iterator[Entry]:
    """In the order of their names. What is no file, folder or link is removed."""
    for own in sorted(os.listdir(root + folder), key=os.fsencode):
        name = f"{folder}/{own}"
        status = os.lstat(path := root + name)
        if stat.S_ISLNK(status.st_mode):
            yield name, status
        elif stat.S_ISREG(status.st_mode) or stat.S_ISDIR(status.st_mode):
            if _mode(status) != status.st_mode:
                os.chmod(path, stat.S_IMODE(_mode(status)))
            _drop_attributes(path)
            yield name, status
            if stat.S_ISDIR(status.st_mode):
                yield from _walk(root, name)
        else:
            os.unlink(path)


def _mode(status: os.stat_result) -> int:
    """With no setuid, and no trace of the builder's umask on who else may write."""
    kind = stat.S_IFMT(status.st_mode)
    needed = {stat.S_IFDIR: 0o700, stat.S_IFLNK: 0o755}.get(kind, 0o400)
    return kind | status.st_mode & 0o755 | needed


def _drop_attributes(path: str) -> None:
    """An overlay obeys them, and the digest would not cover them."""
    with contextlib.suppress(OSError):
        for name in os.listxattr(path):
            if name.startswith(("user.", "trusted.", "security.capability", "system.posix_acl")):
                os.removexattr(path, name)


def _restamp_bytecode(root: str, entries: dict[str, os.stat_result]) -> None:
    """Python compiles a module again unless its `.pyc` holds the time of its source."""
    stamps: dict[int, tuple[str, int]] = {}
    for name, status in entries.items():
        found = _BYTECODE.fullmatch(name) if name.endswith(".pyc") else None
        source = entries.get(f"{found[1]}{found[2]}.py") if found else None
        if source and stat.S_ISREG(source.st_mode) and stat.S_ISREG(status.st_mode):
            with open(root + name, "rb") as file:
                header = file.read(12)
            if len(header) == 12 and header[2:8] == b"\r\n\0\0\0\0":
                was = int.from_bytes(header[8:], "little")
                now = MTIME if was == int(source.st_mtime) & 0xFFFFFFFF else 0
                if now != was:
                    stamps[status.st_ino] = name, now
    for name, stamp in stamps.values():
        os.chmod(root + name, 0o600)
        with open(root + name, "r+b") as file:
            file.seek(8)
            file.write(stamp.to_bytes(4, "little"))
        os.chmod(root + name, stat.S_IMODE(_mode(entries[name])))


def _hash(path: str, name: str, sought: Sequence[bytes]) -> bytes:
    hashed, tail = hashlib.sha256(), b""
    overlap = max(map(len, sought), default=0)
    with open(path, "rb", buffering=0) as file:
        while block := file.read(MEGABYTE):
            hashed.update(block)
            if sought:
                _refuse_secrets(seen := tail + block, name, sought)
                tail = seen[-overlap:]
    return hashed.digest()


def _refuse_secrets(data: bytes, name: str, sought: Sequence[bytes]) -> None:
    if any(secret in data for secret in sought):
        shown = os.fsencode(name)
        for secret in sought:
            shown = shown.replace(secret, b"[secret]")
        raise HoldsSecret(
            f"{shown.decode(errors='replace')} holds one of your registry tokens, so its layer "
            "was not kept. Take the token out of the repository, the image and world.yaml: "
            "`build` adds it to requests by itself."
        )
