"""What the supervisor does with capabilities, before any command: mount layers, free low ports.

bubblewrap before 0.10 cannot mount an overlay, so it only lays the parts out under `STAGE`. A new
root is made of them here, and the old one is detached, with every way to a layer's own folder.
"""

from __future__ import annotations

import _socket
import os
import stat
import struct
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:  # Inside a box, those sources have run in this same namespace.
    from sandbox.inside.native import get_errno, libc
    from sandbox.inside.overlays import OVERLAYS, Overlay
    from sandbox.inside.watchdog import contents

STAGE = b"/stage"
OURS, BASE, ROOT = STAGE + b"/ours", STAGE + b"/base", STAGE + b"/root"
PROGRAM_FOLDERS = (b"/bin", b"/sbin", b"/lib", b"/lib64")
CLONE_NEWNS, CLONE_NEWNET = 0x20000, 0x40000000
MS_RDONLY, MS_NOSUID_NODEV, MS_RBIND, MNT_DETACH = 1, 6, 0x5000, 2
SYS_PIVOT_ROOT = {"x86_64": 155, "aarch64": 41}
PR_CAPBSET_READ, PR_CAPBSET_DROP, CAPABILITY_VERSION = 23, 24, 0x20080522
SIOCSIFFLAGS, SIOCSIFADDR, SIOCSIFNETMASK, IFF_UP = 0x8914, 0x8916, 0x891C, 1


def checked(result: int, what: str) -> None:
    if result:
        raise OSError(f"{what}: {os.strerror(get_errno())}")


def mode_at(path: bytes) -> int:
    try:
        return os.lstat(path).st_mode
    except (FileNotFoundError, NotADirectoryError):
        return 0


def folders_at(stack: list[bytes], path: bytes) -> list[bytes]:
    """The folders that an overlay of `stack` merges at `path`, top first. No link is followed."""
    for name in path.split(b"/")[1:]:
        merged = []
        for folder in stack:
            mode = mode_at(folder + b"/" + name)
            if stat.S_ISDIR(mode):
                merged.append(folder + b"/" + name)
            elif mode:
                break
        stack = merged
    return stack


def make_like(source: bytes, path: bytes) -> None:
    """An empty place on which to mount `source`."""
    if not mode_at(path):
        os.makedirs(os.path.dirname(path), exist_ok=True)
        (os.mkdir if os.path.isdir(source) else os.mknod)(path)


def stack_of(count: int) -> list[bytes]:
    """Top first. Under each layer lie the whiteouts for what it hides."""
    stack = []
    for number in reversed(range(count)):
        stack.append(b"%s/%d" % (STAGE, number))
        mask = stack[-1] + b"-mask"
        hidden = set(contents(stack[-1].decode() + "-hidden").split(b"\0")[:-1])
        for path in sorted(hidden):
            if not any(path[:at] in hidden for at in range(len(path)) if path[at] == ord("/")):
                os.makedirs(mask + os.path.dirname(path), exist_ok=True)
                os.mknod(mask + path, stat.S_IFCHR, 0)
        stack += [mask] if hidden else []
    return stack


class NewRoot:
    def __init__(self, stack: list[bytes]) -> None:
        self._stack = stack
        self._mounts: list[tuple[bytes, list[bytes]]] = []
        """Paths in the new root, and what is shown at each."""
        os.mkdir(STAGE + b"/empty")

    def show_host(self) -> None:
        """The host's programs, under the layers' and under all that is kept."""
        rows = contents("/proc/self/mountinfo").splitlines()
        points = [row.split()[4] for row in rows]
        for path in (b"/usr", b"/etc/alternatives", b"/etc/os-release", *PROGRAM_FOLDERS):
            self._show_host(path, points)

    def _show_host(self, path: bytes, points: list[bytes]) -> None:
        mode = mode_at(path)
        if not mode:
            return
        stack = [OURS, *self._stack]
        folders = folders_at(stack, path)
        if stat.S_ISLNK(mode):
            # A folder in place of a link such as /lib would take all of the host's programs away.
            place = (OURS if folders and not mode_at(OURS + path) else BASE) + path
            os.makedirs(os.path.dirname(place), exist_ok=True)
            os.symlink(os.readlink(path), place)
        elif not folders or not stat.S_ISDIR(mode):
            parent, name = os.path.split(path)
            above = folders_at(stack, parent.rstrip(b"/"))
            if not any(mode_at(folder + b"/" + name) for folder in above):
                make_like(path, BASE + path)
                self._mounts.append((path, [path]))
        elif any(point.startswith(path + b"/") for point in points):
            # The kernel takes no folder with mounts in it as part of an overlay.
            for name in os.listdir(path):
                self._show_host(path + b"/" + name, points)
        elif os.listdir(path):
            self._mounts.append((path, [*folders, path]))

    def keep(self, path: bytes, source: bytes) -> None:
        """Show one of bubblewrap's mounts. Its place is ours, so no layer's link can divert it."""
        make_like(source, OURS + path)
        self._mounts.append((path, [source]))

    def disk(self, path: bytes, shown: bytes, store: bytes, most: int) -> None:
        """Lay a disk over what the layers hold at `shown`. `store` takes what is written."""
        folders = folders_at(self._stack, shown)
        if store == path and not any(map(os.listdir, folders)):
            self.keep(path, path)
            return
        upper, work = store + b"/upper", store + b"/work"
        lower, merged = (b"%s/%s%d" % (STAGE, name, len(OVERLAYS)) for name in (b"lower", b"disk"))
        for folder in (upper, work, lower, merged):
            os.makedirs(folder, exist_ok=True)
        try:
            # Without them the mount succeeds, and `rm -r a; mkdir a` then fails.
            os.setxattr(work, "user.probe", b"1")
        except OSError as error:
            raise OSError(f"mount an overlay: no extended attributes: {error.strerror}") from None
        folders = folders or [STAGE + b"/empty"]
        self._show(lower, folders)
        # Without `volatile`, the end of each run would flush the host's whole disk.
        self._overlay(merged, folders, 0, b",volatile,upperdir=%s,workdir=%s" % (upper, work))
        OVERLAYS[path] = Overlay(path, upper, lower, most)
        self.keep(path, merged)

    def enter(self) -> None:
        os.makedirs(BASE, exist_ok=True)
        os.mkdir(ROOT)
        self._show(ROOT, [OURS, *self._stack, BASE])
        for path, sources in sorted(self._mounts):
            make_like(sources[0], ROOT + path)
            self._show(ROOT + path, sources)
        os.chdir(ROOT)
        checked(libc.syscall(SYS_PIVOT_ROOT[os.uname().machine], b".", b"."), "pivot_root")
        checked(libc.umount2(b".", MNT_DETACH), "detach the old root")
        os.chdir("/")
        # A module that was imported from now on would be a layer's.
        sys.path.clear()

    def _show(self, target: bytes, sources: list[bytes]) -> None:
        if len(sources) > 1:
            self._overlay(target, sources, MS_RDONLY)
        else:
            result = libc.mount(sources[0], target, None, MS_RBIND, None)
            checked(result, f"mount {os.fsdecode(target)}")

    def _overlay(self, target: bytes, lower: list[bytes], flags: int, more: bytes = b"") -> None:
        for special in (b"\\", b":", b","):
            lower = [folder.replace(special, b"\\" + special) for folder in lower]
        # With `xino`, all files are on one device, as `find -xdev` and `du -x` expect.
        options = b"userxattr,xino=on,lowerdir=" + b":".join(lower) + more
        result = libc.mount(b"overlay", target, b"overlay", flags | MS_NOSUID_NODEV, options)
        checked(result, "mount an overlay")


def free_low_ports(addresses: list[bytes]) -> None:
    """bubblewrap's network belongs to a user namespace in which this process has no say."""
    checked(libc.unshare(CLONE_NEWNET), "make a network")
    handle = _socket.socket()
    checked(libc.ioctl(handle.fileno(), SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", IFF_UP)), "lo")
    for number, address in enumerate(addresses):
        own = _socket.inet_aton(address.decode())
        for request, value in ((SIOCSIFADDR, own), (SIOCSIFNETMASK, b"\xff" * 4)):
            alias = struct.pack("16sH2x4s16x", b"lo:%d" % number, _socket.AF_INET, value)
            checked(libc.ioctl(handle.fileno(), request, alias), f"take {address.decode()}")
    handle.close()
    with open("/proc/sys/net/ipv4/ip_unprivileged_port_start", "wb") as setting:
        setting.write(b"0")


def drop_capabilities() -> None:
    """Emptying the permitted and inheritable sets empties the ambient one too."""
    number = 0
    while libc.prctl(PR_CAPBSET_READ, number, 0, 0, 0) >= 0:
        checked(libc.prctl(PR_CAPBSET_DROP, number, 0, 0, 0), "drop a capability")
        number += 1
    checked(libc.capset(struct.pack("Ii", CAPABILITY_VERSION, 0), bytes(24)), "drop capabilities")


def set_up(steps: list[bytes]) -> None:
    """Follow the steps that `sandbox.staging` wrote. Each ends with an empty field."""
    while steps:
        end = steps.index(b"")
        (step, *args), steps = steps[:end], steps[end + 1 :]
        if step == b"ports":
            free_low_ports(args)
        elif step == b"layers":
            checked(libc.unshare(CLONE_NEWNS), "make a mount namespace")
            root = NewRoot(stack_of(int(args[0])))
        elif step == b"host":
            root.show_host()
        elif step == b"keep":
            root.keep(args[0], args[1])
        elif step == b"disk":
            root.disk(args[0], args[1], args[2], int(args[3]))
        elif step == b"enter":
            root.enter()
    drop_capabilities()
