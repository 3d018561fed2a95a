"""What an SQLite file needs of its disk, and what to tell a person whose file is damaged."""

import contextlib
import os
import sqlite3
from pathlib import Path

from sandbox.errors import BadInput

MOUNTS = Path("/proc/self/mountinfo")
_NETWORKED = {
    *("9p", "afs", "beegfs", "ceph", "cifs", "gpfs", "lustre", "nfs", "nfs4", "smb3", "vboxsf"),
    *(f"fuse.{name}" for name in ("gcsfuse", "glusterfs", "juicefs", "rclone", "s3fs", "sshfs")),
}
_DAMAGED = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def require_local(path: Path) -> None:
    """SQLite's log is shared through memory, which a network file system does not keep in step."""
    folder = path.resolve().parent
    device = folder.stat().st_dev
    for mount in MOUNTS.read_text("latin-1").splitlines() if MOUNTS.exists() else ():
        number, kind = mount.split()[2], mount.partition(" - ")[2].split()[0]
        if number == f"{os.major(device)}:{os.minor(device)}" and kind in _NETWORKED:
            raise BadInput(
                f"{folder} is on a network file system ({kind}), where SQLite can lose results. "
                "Set MIADI_BENCH_HOME to a folder on a local disk, and move any bench.db* files "
                "there. To share results between machines, set MIADI_BENCH_DATABASE_URL to a "
                "Postgres. Nothing was changed."
            )


def queue_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-queue")


def was_emptied(path: Path) -> bool:
    """SQLite takes an empty file for a new database. A new one has no queue beside it yet."""
    return queue_of(path).exists() and path.exists() and not path.stat().st_size


def is_damage(error: BaseException | None) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGED


def flaw(path: Path) -> str | None:
    """Read the whole file, and give the first thing that is wrong in it."""
    try:
        with contextlib.closing(sqlite3.connect(path, timeout=30)) as connection:
            [(found,)] = connection.execute("PRAGMA quick_check(1)")
    except sqlite3.DatabaseError as error:
        if not is_damage(error):
            raise
        return str(error)
    return None if found == "ok" else str(found).splitlines()[-1]


def damaged(path: Path, cause: str) -> str:
    return (
        f"The database {path} is damaged or was cut short ({cause}). Stop every miadi-bench "
        f"process, move {path.name}* to another folder, and copy a backup to {path}. With no "
        f"backup, `sqlite3 OLD .recover | sqlite3 {path.name}` saves what it can. A new, empty "
        "database would know no earlier failure or veto."
    )


def queue_damaged(queue: Path, cause: str) -> str:
    return (
        f"The queue {queue} is damaged or was cut short ({cause}). It holds no result. Stop every "
        f"miadi-bench process and delete {queue}*; it then refills itself."
    )
