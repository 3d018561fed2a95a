"""Heartbeats: which workers are alive, and which runs each of them leaves waiting."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Literal

import sqlalchemy as sa

from app.store.database import Database
from app.store.records import Record
from app.store.tables import workers

DEAD_SECONDS = 30


class LeftWaiting(Record):
    """Why a worker does not take one model's runs of a batch."""

    batch_id: str
    model: str
    cause: Literal["lacking", "behind", "leaving"]
    detail: str = ""
    """What it lacks, with the remedy; or the id of the batch that goes first."""


class LiveWorker(Record):
    process: str | None
    only: list[str] | None
    """The batches of the command that it works for. None if it takes any."""
    waits: list[LeftWaiting]

    def covers(self, batch_id: str) -> bool:
        return self.only is None or batch_id in self.only


def beat(database: Database, id: str, only: list[str] | None = None) -> None:
    own = {"beat_at": database.now(), "process": _process(os.getpid()), "only": only}
    database.change(database.upsert(workers, id=id, **own))


def note_waits(database: Database, id: str, waits: Sequence[LeftWaiting]) -> None:
    this = workers.update().where(workers.c.id == id)
    database.change(this.values(waits=[one.model_dump() for one in waits]))


def at_work(database: Database) -> list[LiveWorker]:
    heard = workers.select().where(workers.c.beat_at >= database.now() - DEAD_SECONDS)
    found = database.records(LiveWorker, heard.order_by(workers.c.id))
    return [worker for worker in found if not _has_ended(worker.process)]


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
