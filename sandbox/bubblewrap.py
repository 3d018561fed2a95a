"""Starting bubblewrap: its arguments, and the remedy when one cannot start."""

import contextlib
import fcntl
import functools
import marshal
import os
import resource
import shutil
import subprocess
import sys
from pathlib import Path

from sandbox import binds, inside, seccomp
from sandbox.constants import HOME, MEGABYTE, NOBODY, PYTHON
from sandbox.errors import SandboxUnavailable
from sandbox.files import Tree, file
from sandbox.layout import Layout
from sandbox.staging import Staging

_SETPRIV = "/usr/bin/setpriv"
_MOST_FILES = 1 << 16
_BOOT = "import marshal,os\nfor c in marshal.loads(os.read(0,1<<17)):exec(c)"
_COMPILE = """import marshal, sys
def compiled(paths):
    return marshal.dumps([compile(open(p, "rb").read(), "init", "exec", optimize=2) for p in paths])
sys.stdout.buffer.write(marshal.dumps([compiled(names.split()) for names in sys.argv[1:]], 2))"""
_NEEDS = {"/usr/bin/git": "git", PYTHON: "python3", "/bin/bash": "bash"}
_MAY_HOLD_TOKENS = ("/usr/etc/npmrc", "/usr/etc/yarnrc", "/usr/pip.conf")
"""Where `npm config set --global` and its like write, for a program that lies under /usr."""
_GIT_CONFIG = """\
[user]
\tname = Dev
\temail = dev@localhost
[init]
\tdefaultBranch = main
[gc]
\tauto = 0
[maintenance]
\tauto = false
"""
_REMEDIES = {
    ("RTM_NEWADDR", "setting up uid map"): (
        "AppArmor forbids user namespaces (Ubuntu 24.04 and later). ./scripts/install "
        "installs a profile for bubblewrap; docs/sandbox.md shows it."
    ),
    ("mount an overlay",): (
        "Layers need the kernel's overlay module (sudo modprobe overlay), and a local disk for "
        "MIADI_BENCH_LAYERS. In a container, make that folder a volume."
    ),
    ("make a mount namespace", "make a network"): (
        "A security policy takes away the capabilities of what bubblewrap starts, as AppArmor's "
        "bwrap-userns-restrict does. docs/sandbox.md shows a profile to use in its place."
    ),
    ("Unknown option",): "This bubblewrap is too old. Install 0.8 or later.",
    ("namespace", "mount proc", "pivot_root", "Failed to make / slave"): (
        "User namespaces are off. On a host, set the sysctls user.max_user_namespaces above 0 and "
        "kernel.unprivileged_userns_clone to 1. In a container, see docs/sandbox.md."
    ),
}


def sealed(data: bytes) -> int:
    """A descriptor that yields `data` and that no holder can change."""
    fd = os.memfd_create("input", os.MFD_CLOEXEC | os.MFD_ALLOW_SEALING)
    with open(fd, "wb", closefd=False) as out:
        out.write(data)
    os.lseek(fd, 0, os.SEEK_SET)
    fcntl.fcntl(fd, fcntl.F_ADD_SEALS, fcntl.F_SEAL_WRITE | fcntl.F_SEAL_GROW | fcntl.F_SEAL_SHRINK)
    return fd


def launch(
    layout: Layout, staging: Staging, control: int, cgroup: Path | None = None
) -> "subprocess.Popen[bytes]":
    """Start the supervisor, which reads its own code from `control`.

    The box dies with the calling thread, so call this from the event loop's.
    """
    argv = [*_launcher(), *_isolation(layout), *staging.arguments()]
    if cgroup:
        argv = ["/bin/sh", "-c", 'echo 0 >"$0/cgroup.procs" && exec "$@"', str(cgroup), *argv]
    _allow_many_files()
    fds = [sealed(seccomp.program())]
    try:
        argv += ["--seccomp", str(fds[0])]
        # A link there leads to nothing that the box has.
        for path in (p for p in _MAY_HOLD_TOKENS if os.path.isfile(p) and os.path.realpath(p) == p):
            fds.append(sealed(b""))
            argv += ["--perms", "0444", "--ro-bind-data", str(fds[-1]), path]
        for path, entry in staging.files(_etc(layout) | layout.system).items():
            fds.append(sealed(entry.data))
            argv += ["--perms", "0755", "--dir", os.path.dirname(path)]
            argv += ["--perms", f"{entry.mode:04o}", "--file", str(fds[-1]), path]
        for path, source in layout.binds.items():
            argv += ["--ro-bind", str(binds.reachable(source, NOBODY)), staging.bind(path)]
        for folder in ("/usr/local", "/dev", "/"):
            argv += ["--remount-ro", folder]
        argv += [PYTHON, "-I", "-S", "-c", _BOOT]
        return subprocess.Popen(
            argv,
            stdin=control,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            pass_fds=fds,
            env={},
            cwd="/",
            start_new_session=True,
        )
    finally:
        for fd in fds:
            os.close(fd)


def supervisor() -> bytes:
    """What `launch` expects on its socket: bytecode, so that no box has to compile it."""
    _launcher()
    return _compiled(os.path.realpath(PYTHON))[0]


def tracer() -> bytes:
    """The supervisor's further bytecode, for a box whose processes are traced."""
    return _compiled(os.path.realpath(PYTHON))[1]


@functools.cache
def _compiled(python: str) -> list[bytes]:
    sources = [" ".join(names) for names in (inside.SOURCES, inside.TRACER_SOURCES)]
    done = subprocess.run(
        [python, "-I", "-S", "-Xno_debug_ranges", "-c", _COMPILE, *sources],
        capture_output=True,
        cwd=Path(inside.__file__).parent,
        env={},
    )
    if done.returncode:
        raise explain(done.stderr.decode(errors="replace"))
    return list(marshal.loads(done.stdout))


def explain(complaint: str) -> SandboxUnavailable:
    remedy = next(
        (text for signs, text in _REMEDIES.items() if any(sign in complaint for sign in signs)),
        "docs/sandbox.md lists what it needs.",
    )
    return SandboxUnavailable(f"The sandbox cannot start ({complaint.strip()}). {remedy}")


def _allow_many_files() -> None:
    """A run holds some twenty descriptors, and the usual soft limit is 1,024."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < _MOST_FILES:
        with contextlib.suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, _MOST_FILES), hard))


def _launcher() -> list[str]:
    if not sys.platform.startswith("linux"):
        raise SandboxUnavailable(
            "The sandbox needs Linux. Use the container of docs/operations.md."
        )
    bwrap = shutil.which("bwrap")
    needs = _NEEDS | ({_SETPRIV: "util-linux"} if os.geteuid() == 0 else {})
    missing = [package for path, package in needs.items() if not os.path.exists(path)]
    if bwrap is None or missing:
        packages = " ".join(missing if bwrap else ["bubblewrap", *missing])
        raise SandboxUnavailable(
            f"The sandbox needs {packages}, and nothing runs without it. "
            f"Install it: sudo apt-get install {packages}"
        )
    if os.geteuid() != 0:
        return [bwrap]
    # Started by root, a box would be root underneath, whatever uid it shows.
    return [_SETPRIV, f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups", bwrap]


def _isolation(layout: Layout) -> list[str]:
    argv = ["--unshare-all", "--unshare-user", "--disable-userns", "--uid", "1000", "--gid", "1000"]
    argv += ["--cap-drop", "ALL", "--die-with-parent", "--new-session", "--clearenv", "--as-pid-1"]
    argv += ["--share-net"] * layout.host_network
    argv += ["--hostname", layout.hostname, "--ro-bind", "/usr", "/usr", "--tmpfs", "/usr/local"]
    for folder in ("/bin", "/sbin", "/lib", "/lib64"):
        if os.path.islink(folder):
            argv += ["--symlink", os.readlink(folder), folder]
        elif os.path.isdir(folder):
            argv += ["--ro-bind", folder, folder]
    if os.path.isdir("/usr/src"):
        argv += ["--tmpfs", "/usr/src", "--remount-ro", "/usr/src"]
    argv += ["--dir", "/etc", "--dir", "/home", "--dir", "/run"]
    argv += ["--ro-bind-try", "/etc/alternatives", "/etc/alternatives"]
    argv += ["--symlink", "../usr/lib/os-release", "/etc/os-release"]
    argv += ["--proc", "/proc", "--dev", "/dev"]
    for folder, size in layout.writable.items():
        argv += ["--size", str(size * MEGABYTE), "--tmpfs", folder]
    return argv


def _etc(layout: Layout) -> Tree:
    hosts = {layout.hostname: "127.0.0.1", "localhost": "127.0.0.1", **layout.hosts}
    listed = "".join(f"{address}\t{name}\n" for name, address in hosts.items())
    etc = {
        "/etc/hosts": file(listed),
        "/etc/passwd": file(
            f"root:x:0:0::/root:/bin/bash\ndev:x:1000:1000::{HOME}:/bin/bash\n"
            f"nobody:x:{NOBODY}:{NOBODY}::/:/bin/false\n"
        ),
        "/etc/group": file(f"root:x:0:\ndev:x:1000:\nnogroup:x:{NOBODY}:\n"),
        "/etc/nsswitch.conf": file("passwd: files\ngroup: files\nhosts: files\n"),
        "/etc/gitconfig": file(_GIT_CONFIG),
    }
    if layout.host_network:
        etc["/etc/hosts"] = file(_of_host("/etc/hosts") + b"\n" + listed.encode())
        etc["/etc/resolv.conf"] = file(_of_host("/etc/resolv.conf"))
        etc["/etc/nsswitch.conf"] = file("passwd: files\ngroup: files\nhosts: files dns\n")
    return etc


def _of_host(path: str) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError:
        return b""
