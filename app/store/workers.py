"""Heartbeats: how workers learn that one of them has died."""

import os
from pathlib import Path

import sqlalchemy as sa

from app.store.database import Database
from app.store.tables import workers

DEAD_SECONDS = 30


def beat(database: Database, id: str) -> None:
    process = _process(os.getpid())
    database.change(database.upsert(workers, id=id, beat_at=database.now(), process=process))


def retire(database: Database, id: str) -> None:
    """Let the others take over at once. The rows of long-dead workers go too."""
    gone = (workers.c.id == id) | (workers.c.beat_at < database.now() - 86_400)
    database.change(workers.delete().where(gone))


def alive(database: Database, *, trust_silence: bool = True) -> set[str]:
    """A worker on this machine is known to be dead as soon as its process is."""
    query = sa.select(workers.c.id, workers.c.process)
    if trust_silence:
        query = query.where(workers.c.beat_at >= database.now() - DEAD_SECONDS)
    return {row.id for row in database.rows(query) if not _has_ended(row.process)}


def _has_ended(process: str | None) -> bool:
    ours = _process(os.getpid())
    if process is None or ours is None or process.split()[0] != ours.split()[0]:
        return False
    return _process(int(process.split()[1])) != process


def _process(pid: int) -> str | None:
    """Where process ids mean the same as ours and are visible to us, then the id and its birth."""
    try:
        boot = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
        place = f"{boot}/{os.readlink('/proc/self/ns/pid')}/{os.getuid()}"
        state, *fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except (FileNotFoundError, ProcessLookupError, PermissionError):
        return None
    return None if state == "Z" else f"{place} {pid} {fields[18]}"
