"""A disk that lies over layers: how it differs from them, and where it needs help to feel plain."""

from __future__ import annotations

import os
import stat

CHUNK = 1 << 20


class Overlay:
    """Its parts are reached through descriptors, which no command can see."""

    def __init__(self, path: bytes, upper: bytes, lower: bytes, most: int) -> None:
        self.path, self.on_host = path, not upper.startswith(path + b"/")
        self.upper, self.lower = (
            b"/proc/self/fd/%d/." % os.open(folder, os.O_PATH) for folder in (upper, lower)
        )
        self.most = most
        """The bytes that the watchdog holds it to, where `upper` has no size of its own."""
        self.left = most
        """Of those, at its last look."""
        self._shared = {self.upper: False}
        """Folders of `upper` that the layers have too, and whether each hides theirs."""

    def forget(self) -> None:
        self._shared = {self.upper: False}

    def differs(self, path: bytes, status: os.stat_result) -> bool:
        """Asked of a folder of `upper` before what it holds."""
        parent, below = path.rpartition(b"/")[0], self._below(path)
        try:
            theirs = os.lstat(below) if parent in self._shared else None
        except (FileNotFoundError, PermissionError):
            theirs = None
        if theirs is None:
            return not stat.S_ISCHR(status.st_mode)
        if stat.S_ISDIR(status.st_mode) and stat.S_ISDIR(theirs.st_mode):
            self._shared[path] = self._shared[parent]
        if status.st_mode != theirs.st_mode:
            return True
        if stat.S_ISLNK(status.st_mode):
            return os.readlink(path) != os.readlink(below)
        if not stat.S_ISREG(status.st_mode):
            return False
        # A file that an installer put back is the same. One that was touched has a new time.
        touched = status.st_mtime_ns != theirs.st_mtime_ns and marked(path, b"origin")
        return touched or status.st_size != theirs.st_size or not same_content(path, below)

    def lost(self, folder: bytes) -> list[bytes]:
        """What went with a folder that was removed and made again. It left no whiteouts."""
        if folder not in self._shared or not (self._shared[folder] or marked(folder, b"opaque")):
            return []
        self._shared[folder] = True
        gone = set(os.listdir(self._below(folder))) - set(os.listdir(folder))
        return [folder + b"/" + name for name in gone]

    def holds_up(self, path: bytes) -> bool:
        """Whether the layers have a share in this folder of the disk."""
        upper, lower = self.upper, self.lower
        for name in path[len(self.path) + 1 :].split(b"/"):
            upper, lower = upper + b"/" + name, lower + b"/" + name
            if not is_folder(lower) or marked(upper, b"opaque"):
                return False
        return True

    def _below(self, path: bytes) -> bytes:
        return self.lower + path[len(self.upper) :]


OVERLAYS: dict[bytes, Overlay] = {}
"""By the disk's path."""


def marked(path: bytes, mark: bytes) -> bool:
    try:
        os.getxattr(path, b"user.overlay." + mark, follow_symlinks=False)
    except OSError:
        return False
    return True


def is_folder(path: bytes) -> bool:
    try:
        return stat.S_ISDIR(os.lstat(path).st_mode)
    except OSError:
        return False


def same_content(one: bytes, other: bytes) -> bool:
    try:
        with open(one, "rb") as first, open(other, "rb") as second:
            while (chunk := first.read(CHUNK)) == second.read(CHUNK):
                if not chunk:
                    return True
    except OSError:
        pass
    return False


def remove(path: bytes) -> None:
    """Whatever is there, if anything, and whatever its modes."""
    folders = []
    try:
        os.unlink(path)
    except IsADirectoryError:
        folders.append(path)
    except (FileNotFoundError, NotADirectoryError):
        return
    for folder in folders:
        if not os.access(folder, os.R_OK | os.W_OK | os.X_OK):
            os.chmod(folder, 0o700)
        for entry in list(os.scandir(folder)):
            if entry.is_dir(follow_symlinks=False):
                folders.append(entry.path)
            else:
                os.unlink(entry.path)
    for folder in reversed(folders):
        os.rmdir(folder)


def make_movable(source: bytes, target: bytes) -> None:
    """Call this before `rename(source, target)` goes on. Both paths are absolute.

    In a user namespace, the kernel refuses to rename a folder that a layer has a share in. So it
    is replaced by an equal one that they have none in. If that fails, as when the disk is too
    small, all stays as it was, and the call gets the kernel's EXDEV.
    """
    if not OVERLAYS or not is_folder(source := source.rstrip(b"/")):
        return
    parent, name = os.path.split(source)
    try:
        source = os.path.join(os.path.realpath(parent), name)
        into = os.path.realpath(os.path.dirname(target.rstrip(b"/"))) + b"/"
        for disk, overlay in OVERLAYS.items():
            within = source.startswith(disk + b"/") and into.startswith(disk + b"/")
            if within and name not in (b".", b"..") and overlay.holds_up(source):
                rebuild(source, overlay)
    except (OSError, RecursionError):
        return


def rebuild(top: bytes, overlay: Overlay) -> None:
    """Of hard links, so that a file which is open stays the same file."""
    folders, others, needed = [(top, os.lstat(top))], [], 0
    for folder, _ in folders:
        for entry in list(os.scandir(folder)):
            status = entry.stat(follow_symlinks=False)
            if stat.S_ISDIR(status.st_mode):
                folders.append((entry.path, status))
                continue
            others.append(entry.path)
            if not os.path.lexists(overlay.upper + entry.path[len(overlay.path) :]):
                needed += status.st_blocks * 512
    room = os.statvfs(top)
    if needed > min(room.f_bavail * room.f_frsize, overlay.left if overlay.most else needed):
        return
    twin = b"%s/.%s" % (os.path.dirname(top), os.urandom(8).hex().encode())
    try:
        for folder, _ in folders:
            os.mkdir(twin + folder[len(top) :])
        for path in others:
            os.link(path, twin + path[len(top) :], follow_symlinks=False)
    except OSError:
        remove(twin)
        raise
    remove(top)
    os.rename(twin, top)
    for folder, status in reversed(folders):
        os.utime(folder, ns=(status.st_atime_ns, status.st_mtime_ns))
        os.chmod(folder, stat.S_IMODE(status.st_mode))


def mount_of(fd: int) -> bytes:
    """An overlay's files need not share a device number, but they share this."""
    with open(b"/proc/self/fdinfo/%d" % fd, "rb") as facts:
        return facts.read().partition(b"mnt_id:")[2].split()[0]


def on_a_disk(fd: int, disks: list[bytes]) -> bool:
    tops = [os.open(disk, os.O_PATH) for disk in disks]
    try:
        return mount_of(fd) in map(mount_of, tops)
    finally:
        for top in tops:
            os.close(top)
