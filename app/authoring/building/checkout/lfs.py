"""Files that Git LFS keeps, with their content in place of their pointers."""

import hashlib
import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from app.authoring.building.checkout import git
from app.authoring.building.checkout.history import TakenObjects
from app.authoring.building.checkout.omissions import Omission, Omissions

_POINTER = re.compile(rb"version https://\S+\r?\n(?:.*\n)*?oid sha256:([0-9a-f]{64})\r?\n")
_LARGEST_POINTER = 1024
_LARGEST_SCANNED = 256 << 20
_RUN = 'sh "$(git rev-parse --git-common-dir)/lfs/filter"'
SETTINGS = {'filter "lfs"': {"clean": f"{_RUN} clean", "smudge": f"{_RUN} smudge"}}

# Without it, git would take each such file for changed once its time had moved.
_FILTER = r"""# Git LFS's two filters, on the objects that are here.
set -e
given=$(mktemp "${0%/*}/given.XXXXXX")
trap 'rm -f "$given"' EXIT
cat >"$given"
size=$(($(wc -c <"$given"))) oid=
[ "$size" -gt 1024 ] || oid=$(sed -n 's/^oid sha256:\([0-9a-f]\{64\}\).*/\1/p' "$given")
place() { echo "${0%/*}/objects/$(echo "$1" | sed 's|\(..\)\(..\)|\1/\2/&|')"; }
if [ "$1" = clean ] && [ -z "$oid" ] && [ "$size" -gt 0 ]; then
  oid=$(sha256sum <"$given" | cut -c-64)
  object=$(place "$oid")
  [ -f "$object" ] || { mkdir -p "${object%/*}" && mv "$given" "$object"; }
  printf 'version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %s\n' "$oid" "$size"
elif [ "$1" = smudge ] && [ -n "$oid" ] && [ -f "$(place "$oid")" ]; then
  cat "$(place "$oid")"
else
  cat "$given"
fi
"""


def pointers(worktree: Path, paths: Sequence[bytes]) -> dict[str, str]:
    """The object that each of LFS's files names."""
    given = b"".join(path + b"\0" for path in paths)
    said = git.own(worktree, "check-attr", "-z", "--stdin", "filter", given=given).split(b"\0")
    found = {}
    for path, value in zip(map(os.fsdecode, said[::3]), said[2::3], strict=False):
        file = worktree / path
        if value == b"lfs" and not file.is_symlink() and file.is_file():
            small = file.stat().st_size <= _LARGEST_POINTER
            if small and (pointer := _POINTER.match(file.read_bytes())):
                found[path] = pointer[1].decode()
    return found


class LargeFiles:
    def __init__(self, source: Path, git_folder: Path) -> None:
        self._source, self._folder = source, git_folder / "lfs"
        self._folder.mkdir()
        (self._folder / "filter").write_text(_FILTER)

    def put(
        self, file: Path, oid: str, path: str, selection: TakenObjects, omissions: Omissions
    ) -> None:
        """Where the content is absent, or holds a credential, the pointer stays."""
        place = f"{oid[:2]}/{oid[2:4]}/{oid}"
        original, kept = self._source / place, self._folder / "objects" / place

        def content() -> bytes:
            with original.open("rb") as opened:
                return opened.read(_LARGEST_SCANNED)

        if not _is_whole(original, oid):
            omissions.add(Omission.LFS, path)
        elif kind := selection.credential(path, oid, content):
            omissions.add(Omission.CREDENTIAL, path, kind)
        else:
            shutil.copyfile(original, file)
            if not kept.exists():
                kept.parent.mkdir(parents=True, exist_ok=True)
                kept.hardlink_to(file)


def _is_whole(file: Path, oid: str) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, "sha256").hexdigest() == oid
