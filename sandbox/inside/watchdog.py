"""The supervisor's watch on its box's memory, CPU and disks.

It runs inside the box, where /proc lists the box's processes alone, and costs nothing while
there are none.
"""

from __future__ import annotations

import os
import time

TYPE_CHECKING = False
if TYPE_CHECKING:  # Inside a box, those sources have run in this same namespace.
    from sandbox.inside.overlays import OVERLAYS
    from sandbox.inside.quota import limit_disks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sandbox.inside.native import libc

EVERY = 0.25
CROWD = 16
"""More running threads than this is a loop gone wrong, or a build that can wait its turn."""
INODE = 1024
"""Kernel memory for each file on a tmpfs, whose size limit counts contents only."""
SPARED = 16 << 20
"""Processes may always use this much, so that `rm` runs in a box that files have filled."""
SIGKILL, IPC_RMID = 9, 0


def contents(path: str) -> bytes:
    """Empty if the process is gone."""
    try:
        with open(path, "rb", buffering=0) as source:
            return source.read()
    except OSError:
        return b""


def names(folder: str) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def total(text: bytes, *fields: bytes) -> int:
    found = [text.partition(b"\n" + field + b":")[2].split(None, 1) for field in fields]
    return sum(int(words[0]) for words in found if words)


def memfds(pid: str) -> dict[int, int]:
    """Bytes by inode. They belong to no disk, and show in no process's own size."""
    held = {}
    for fd in names(f"/proc/{pid}/fd"):
        try:
            if os.readlink(f"/proc/{pid}/fd/{fd}").startswith("/memfd:"):
                status = os.stat(f"/proc/{pid}/fd/{fd}")
                held[status.st_ino] = status.st_blocks * 512
        except OSError:
            continue
    return held


def send_signal(pid: int, number: int) -> None:
    try:  # noqa: SIM105 (contextlib is one more import)
        os.kill(pid, number)
    except OSError:
        pass


class Watchdog:
    def __init__(self) -> None:
        self.limit = 0
        self.disks: list[bytes] = []
        self.due: float | None = None
        """When to look next; None while the box has no processes."""
        self._inodes = 0

    def wake(self) -> None:
        self.due = self.due or time.monotonic() + EVERY

    def look(self) -> float | None:
        """Look if that is due. Gives the seconds until the next look."""
        if self.due is not None and self.due <= time.monotonic():
            began = time.process_time()
            pids = [name for name in names("/proc") if name.isdigit() and name != "1"]
            statuses = {pid: contents(f"/proc/{pid}/status") for pid in pids}
            self._limit_memory(statuses)
            limit_disks(pids)
            if sum(total(status, b"Threads") for status in statuses.values()) > CROWD:
                self._calm(pids)
            rest = max(EVERY, 4 * (time.process_time() - began))
            self.due = time.monotonic() + rest if pids else None
        return self.due and max(0, self.due - time.monotonic())

    def _limit_memory(self, statuses: dict[str, bytes]) -> None:
        on_host = [disk for disk, overlay in OVERLAYS.items() if overlay.on_host]
        disks = [os.statvfs(disk) for disk in self.disks if disk not in on_host]
        before, self._inodes = self._inodes, INODE * sum(d.f_files - d.f_ffree for d in disks)
        if self._inodes > max(self.limit, before):
            send_signal(-1, SIGKILL)
            return
        segments = [line.split() for line in contents("/proc/sysvipc/shm").splitlines()[1:]]
        loose = {int(row[1]): int(row[14]) + int(row[15]) for row in segments if row[6] == b"0"}
        room = max(SPARED, self.limit - self._inodes)
        held = {pid: memfds(pid) for pid in statuses}
        files = {inode: size for each in held.values() for inode, size in each.items()}
        sizes = {
            pid: 1024 * total(status, b"RssAnon", b"RssShmem", b"VmSwap", b"VmPTE")
            for pid, status in statuses.items()
        }
        unowned = sum(files.values()) + sum(loose.values())
        if sum(sizes.values()) + unowned <= room:
            return
        # That sum counts a shared page once for each process. This one is exact, but dear.
        for pid in sizes:
            if exact := contents(f"/proc/{pid}/smaps_rollup"):
                sizes[pid] = 1024 * total(exact, b"Pss_Anon", b"Pss_Shmem", b"SwapPss")
                sizes[pid] += 1024 * total(statuses[pid], b"VmPTE")
        excess = sum(sizes.values()) + unowned - room
        weights = {pid: size + sum(held[pid].values()) for pid, size in sizes.items()}
        weights |= {f"segment {key}": size for key, size in loose.items()}
        for hog in sorted(weights, key=lambda hog: -weights[hog]):
            if excess <= 0:
                break
            excess -= weights[hog]
            if hog.isdigit():
                send_signal(int(hog), SIGKILL)
            else:
                libc.shmctl(int(hog.split()[1]), IPC_RMID, None)

    def _calm(self, pids: list[str]) -> None:
        """Leave a crowd only the CPU time that nothing else on the host wants."""
        running = {}
        for pid in pids:
            for thread in names(f"/proc/{pid}/task"):
                fields = contents(f"/proc/{pid}/task/{thread}/stat").rpartition(b")")[2].split()
                if fields[:1] == [b"R"]:
                    running[int(thread)] = fields[3]
        if len(running) <= CROWD:
            return
        # Where the kernel gives each session a share of its own, no priority holds these back.
        scattered = len(set(running.values())) > 2 * CROWD
        for runner in running:
            if scattered:
                send_signal(runner, SIGKILL)
            try:
                os.sched_setscheduler(runner, os.SCHED_IDLE, os.sched_param(0))
            except OSError:
                continue
