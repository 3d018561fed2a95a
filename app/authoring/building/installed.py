"""Looking over what an install wrote, before it becomes a layer."""

import filecmp
import mmap
import os
import stat
from collections.abc import Sequence
from pathlib import Path

from sandbox.layers.layer import Layer


def blank_out(draft: Path, password: str) -> None:
    """node-gyp, for one, writes the proxy's address into what it builds. Sizes and times stay."""
    sought = password.encode()
    for folder, _, names in os.walk(draft):
        for path in (os.path.join(folder, name) for name in names):
            status = os.lstat(path)
            if not stat.S_ISREG(status.st_mode) or status.st_size < len(sought):
                continue
            if not status.st_mode & 0o400:
                os.chmod(path, status.st_mode | 0o400)
            if places := _places(path, sought):
                os.chmod(path, 0o600)
                with open(path, "r+b") as file:
                    for place in places:
                        file.seek(place)
                        file.write(b"0" * len(sought))
                os.chmod(path, status.st_mode)
                os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def _places(path: str, sought: bytes) -> list[int]:
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, prot=mmap.PROT_READ) as data:
        places = [-1]
        while (at := data.find(sought, places[-1] + 1)) >= 0:
            places.append(at)
    return places[1:]


def changed_tracked_files(
    draft: Path, hidden: Sequence[str], below: Sequence[Layer], workdir: str
) -> list[str]:
    """Those of the repository's checkout that the install rewrote or removed."""
    repository = next((one for one in below if one.info.kind == "repository"), None)
    if repository is None:
        return []

    def look(name: str, gone: bool) -> list[str]:
        """`gone` is whether the install took away a folder above."""
        path = f"{workdir}/{name}".rstrip("/")
        was, now = Path(f"{repository.files}{path}"), Path(f"{draft}{path}")
        gone = gone or path in hidden
        if not os.path.lexists(now):
            return [name] * gone
        if not (_is_folder(was) and _is_folder(now)):
            return [name] * _differ(was, now)
        inside = sorted(set(os.listdir(was)) - {".git"})
        return [one for own in inside for one in look(f"{name}/{own}".lstrip("/"), gone)]

    return look("", False)


def _is_folder(path: Path) -> bool:
    return stat.S_ISDIR(path.lstat().st_mode)


def _differ(was: Path, now: Path) -> bool:
    """As git sees it."""
    modes = [path.lstat().st_mode for path in (was, now)]
    if len({(stat.S_IFMT(mode), mode & 0o100) for mode in modes}) > 1:
        return True
    if stat.S_ISLNK(modes[0]):
        return was.readlink() != now.readlink()
    return not filecmp.cmp(was, now, shallow=False)
