"""The memory of a process and all its descendants."""

import ctypes
import os
import platform
import re
import subprocess
import time
from contextlib import suppress
from pathlib import Path

INTERVAL = 0.02
_LIBC = ctypes.CDLL(None, use_errno=True)
_KCMP = {"x86_64": 312, "aarch64": 272}[platform.machine()]
_KCMP_VM = 1


def peak_mib(process: subprocess.Popen[bytes]) -> float:
    """Sample its tree until it exits. That takes CPU, so do not time the same run."""
    peak = 0.0
    while process.poll() is None:
        peak = max(peak, tree_mib(process.pid))
        time.sleep(INTERVAL)
    return peak


def tree_mib(pid: int, parent: int | None = None) -> float:
    """Summed PSS, which divides each shared page among the processes that map it."""
    own = 0.0
    with suppress(FileNotFoundError, ProcessLookupError):
        # Between `vfork` and `exec` a child reports its parent's memory. Ask before reading: a
        # child that has memory of its own never shares again.
        if parent is None or not _share_memory(parent, pid):
            rollup = Path(f"/proc/{pid}/smaps_rollup").read_text()
            own = sum(map(int, re.findall(r"(?m)^Pss: +(\d+) kB", rollup))) / 1024
    return own + sum(tree_mib(child, pid) for child in _children(pid))


def _children(pid: int) -> set[int]:
    """Each thread lists its own, and may end while we look."""
    found: set[int] = set()
    with suppress(FileNotFoundError, ProcessLookupError):
        for thread in os.listdir(f"/proc/{pid}/task"):
            with suppress(FileNotFoundError, ProcessLookupError):
                listed = Path(f"/proc/{pid}/task/{thread}/children").read_text()
                found.update(map(int, listed.split()))
    return found


def _share_memory(one: int, other: int) -> bool:
    order = _LIBC.syscall(_KCMP, one, other, _KCMP_VM, 0, 0)
    if order < 0:
        raise OSError(ctypes.get_errno(), f"kcmp: {os.strerror(ctypes.get_errno())}")
    return bool(order == 0)
