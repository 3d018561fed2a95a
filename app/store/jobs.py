"""Regrades and syncs that a server was asked for. One server at a time holds each, by a lease."""

from typing import Any

from app.store.database import Database
from app.store.queries import matching
from app.store.records import Record
from app.store.tables import jobs
from sandbox.errors import NotFound
from sandbox.schema import clean

LEASE_SECONDS = 15


class JobProgress(Record):
    started: bool = False
    lines: list[str] = []
    """What the command would have printed."""
    total: int = 0
    done: list[str] = []
    """The runs that it need not look at again."""
    results: list[dict[str, Any]] = []


class Job(Record):
    id: str
    created_at: float
    kind: str
    by: str
    request: dict[str, Any]
    batch_id: str | None = None
    claims: int = 1
    """Rises with each server that takes it, and so voids the hold of the one before."""
    progress: JobProgress
    problem: str | None = None
    ended_at: float | None = None


def add(database: Database, job: Job) -> None:
    """Held by the caller."""
    lease = database.now() + LEASE_SECONDS
    database.change(jobs.insert().values(**clean(job.model_dump(mode="json")), held_until=lease))


def get(database: Database, id: str) -> Job:
    if not (found := where(database, id=clean(id))):
        raise NotFound(f"There is no job {clean(id)} in {database.name}. Check the id.")
    return found[0]


def where(database: Database, *, limit: int | None = None, **wanted: object) -> list[Job]:
    """Newest first. `wanted` is as for `queries.matching`."""
    query = jobs.select().where(*matching(jobs, wanted)).order_by(jobs.c.created_at.desc())
    return database.records(Job, query.limit(limit))


def abandoned(database: Database) -> list[Job]:
    query = jobs.select().where(jobs.c.ended_at.is_(None), jobs.c.held_until < database.now())
    return database.records(Job, query.order_by(jobs.c.created_at))


def claim(database: Database, job: Job) -> Job | None:
    """None if another server got there first, or its holder is back."""
    free = jobs.c.ended_at.is_(None), jobs.c.held_until < database.now()
    this = jobs.update().where(jobs.c.id == job.id, jobs.c.claims == job.claims, *free)
    taken = this.values(claims=job.claims + 1, held_until=database.now() + LEASE_SECONDS)
    return job.model_copy(update={"claims": job.claims + 1}) if database.change(taken) else None


def save(database: Database, job: Job, *, hold: bool = True) -> bool:
    """Renew its lease, or give it up. False if another server has taken it over."""
    values = clean(job.model_dump(mode="json", include={"progress", "problem", "ended_at"}))
    this = jobs.update().where(jobs.c.id == job.id, jobs.c.claims == job.claims)
    lease = database.now() + LEASE_SECONDS if hold else 0
    return bool(
        database.change(this.where(jobs.c.ended_at.is_(None)).values(held_until=lease, **values))
    )
