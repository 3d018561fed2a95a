"""A scratch repository that borrows the user's objects, and takes the ones that we rewrite.

It has none of their settings, so no replaced object, graft or promisor remote has a say.
"""

import contextlib
import hashlib
import os
import subprocess
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, NamedTuple

from app.authoring.building.checkout import git
from app.authoring.building.checkout.source import SourceRepository
from sandbox.errors import BadInput

_MOST_REPACKED = 256 << 20
"""Up to this much content is compressed anew, so that the pack is the same from every clone."""


class GitObject(NamedTuple):
    kind: str
    data: bytes


class Objects:
    def __init__(
        self, source: SourceRepository, folder: Path, requests: IO[bytes], answers: IO[bytes]
    ) -> None:
        self._source, self._folder = source, folder
        self._requests, self._answers = requests, answers
        self.id_bytes = hashlib.new(source.object_format).digest_size

    @classmethod
    @contextlib.contextmanager
    def of(cls, source: SourceRepository, folder: Path) -> Iterator["Objects"]:
        folder.mkdir()
        git.own(folder, "init", "--bare", "--template=", f"--object-format={source.object_format}")
        (folder / "objects/borrowed").symlink_to(source.common / "objects")
        (folder / "objects/info/alternates").write_text("borrowed\n")
        with (folder / "config").open("a") as config:
            config.write("[core]\ncommitGraph = false\n[pack]\nuseBitmaps = false\n")
        argv, pipe = ["git", "-C", str(folder), "cat-file", "--batch-command"], subprocess.PIPE
        with subprocess.Popen(
            argv, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=git.own_environment()
        ) as child:
            assert child.stdin and child.stdout
            objects = cls(source, folder, child.stdin, child.stdout)
            objects.end_history_at(source.shallow())
            yield objects

    def size(self, sha: str) -> int | None:
        """None if the repository lacks it."""
        header = self._ask("info", sha)
        return int(header[2]) if len(header) == 3 else None

    def read(self, sha: str) -> GitObject | None:
        if len(header := self._ask("contents", sha)) != 3:
            return None
        data = self._answers.read(int(header[2]))
        if not self._answers.read(1):
            raise self._damaged(sha)
        return GitObject(header[1].decode(), data)

    def write(self, kind: str, data: bytes) -> str:
        """Not by git, which touches a borrowed pack that already has the object."""
        whole = b"%s %d\0%s" % (kind.encode(), len(data), data)
        sha = hashlib.new(self._source.object_format, whole).hexdigest()
        path = self._folder / "objects" / sha[:2] / sha[2:]
        if not path.exists():
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(zlib.compress(whole, 1))
        return sha

    def end_history_at(self, commits: Iterable[str]) -> None:
        if text := "".join(f"{sha}\n" for sha in commits):
            (self._folder / "shallow").write_text(text)

    def ancestors(self, commit: str) -> list[str]:
        """Parents before their children, and `commit` last."""
        try:
            listing = git.own(self._folder, "rev-list", "--topo-order", "--reverse", commit, "--")
        except BadInput:
            raise self._damaged(f"the history of {commit}") from None
        return listing.decode().split()

    def pack(self, tips: Iterable[str], size: int, into: Path) -> None:
        """All that `tips` reach, and nothing else. `size` is that of their files, unpacked."""
        anew = ["--no-reuse-object"] * (size <= _MOST_REPACKED)
        given = "".join(f"{sha}\n" for sha in tips).encode()
        options = ["-q", "--revs", "--threads=1", "--delta-base-offset", *anew]
        git.own(self._folder, "pack-objects", *options, os.fspath(into / "pack"), given=given)

    def _ask(self, verb: str, sha: str) -> list[bytes]:
        try:
            self._requests.write(f"{verb} {sha}\n".encode())
            self._requests.flush()
        except BrokenPipeError:
            raise self._damaged(sha) from None
        if not (header := self._answers.readline().split()):
            raise self._damaged(sha)
        return header

    def _damaged(self, what: str) -> BadInput:
        return BadInput(
            f"git cannot read {what} in {self._source.root}. Run `git fsck` there, or clone again."
        )
