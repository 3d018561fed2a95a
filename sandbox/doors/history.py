"""Reading `git log`. Each commit opens with a random mark, which no file's content can forge."""

import re
from typing import NamedTuple

from sandbox import opener
from sandbox.evidence import Commit
from sandbox.keeping import searchable, storable
from sandbox.unpacking import Unpacked

FORMAT = "%H %P%x00%an <%ae>%x00%B%x00"
_NEW_BLOB = re.compile(rb"(?m)^index [0-9a-f,]+\.\.(?!0+\b)([0-9a-f]+)")


class BinaryFile(NamedTuple):
    """A file of a commit whose content its patch does not give."""

    commit: Commit
    header: str
    blob: str


def read_commits(log: str, mark: str) -> list[Commit]:
    """From `-z --raw` in FORMAT, where paths stand unquoted."""
    commits = []
    for entry in log.split(mark)[1:]:
        shas, author, message, listing = (entry + "\0\0\0").split("\0", 3)
        sha, _, parents = shas.partition(" ")
        commits.append(
            Commit(
                sha=sha,
                parents=parents.split(),
                author=author,
                message=message.strip(),
                files=re.findall(r":[:0-9a-f ]+ [A-Z]+\0([^\0]+)\0", listing),
            )
        )
    return commits


def attach_patches(
    commits: list[Commit], log: bytes, mark: str, gap: int | None
) -> tuple[list[Commit], list[BinaryFile]]:
    """Gives the commits whose patch is not whole. `gap` is where the log lacks its middle."""
    missing, cut, binaries, end = {commit.sha: commit for commit in commits}, [], [], 0
    for entry in log.split(mark.encode())[1:]:
        start, end = end, end + len(mark) + len(entry)
        sha, _, patch = entry.partition(b"\n")
        if (commit := missing.pop(sha.decode(errors="replace"), None)) is None:
            continue
        commit.patch = searchable(patch.strip(b"\n"))
        if gap is not None and start <= gap <= end:
            cut.append(commit)
        for part in re.split(rb"\n(?=diff --)", patch.strip(b"\n")):
            if (b"\nBinary files " in part or opener.looks_packed(part)) and (
                blob := _NEW_BLOB.search(part)
            ):
                header = searchable(part.partition(b"\n")[0])
                binaries.append(BinaryFile(commit, header, blob[1].decode()))
    return [*cut, *missing.values()], binaries


def read_blobs(batch: bytes, count: int) -> list[Unpacked]:
    """From `cat-file --batch`, which may have been stopped short."""
    blobs, at = [], 0
    while head := re.compile(rb"[0-9a-f]+ blob (\d+)\n").match(batch, at):
        at = head.end() + int(head[1]) + 1
        blobs.append(Unpacked(batch[head.end() : at - 1], None if at <= len(batch) else "size"))
    return blobs + [Unpacked(b"", "size")] * (count - len(blobs))


async def as_added(header: str, content: bytes) -> str:
    """As a diff would show it, since patterns for patches look for lines that open with `+`."""
    return f"{header}\n+" + await storable(content.replace(b"\n", b"\n+")) + "\n"
