"""The runs whose copy in Langfuse is not yet confirmed."""

from collections.abc import Collection
from typing import Any

import sqlalchemy as sa

from app.store.database import Database
from app.store.records import Record
from app.store.tables import outbox, runs


class OutboxEntry(Record):
    run_id: str
    batch_id: str
    task: str
    model: str
    trace_url: str | None
    revision: int
    """Counts the changes to the run's grade."""
    changed_at: float
    claims: int
    """Rises with each claim, so that only one process acts on what several have read."""
    attempts: int
    """Sends that may have arrived."""
    due_at: float
    spans_at: float
    """Missing spans are not sent again before this: one sent twice counts twice."""
    scores_at: float
    missing: str | None
    """What Langfuse lacked when last seen, in words."""
    problem: str | None
    confirmed: bool
    """Its trace has been read back whole from the project that `trace_url` names."""


def waiting(database: Database, batches: Collection[str] | None = None) -> list[OutboxEntry]:
    """Oldest first."""
    query = sa.select(outbox, runs.c.batch_id, runs.c.task, runs.c.model, runs.c.trace_url)
    query = query.join(runs).where(outbox.c.delivered_at.is_(None)).order_by(outbox.c.changed_at)
    if batches is not None:
        query = query.where(runs.c.batch_id.in_(batches))
    return database.records(OutboxEntry, query)


def count_delivered(database: Database) -> int:
    return int(database.column(sa.select(sa.func.count(outbox.c.delivered_at)))[0])


def claim(
    database: Database, entry: OutboxEntry, trace_url: str, **values: Any
) -> OutboxEntry | None:
    """Record an attempt before it is made. None if another process got there first."""
    values["claims"] = entry.claims + 1
    with database.write() as connection:
        if not connection.execute(_unchanged(entry).values(values)).rowcount:
            return None
        connection.execute(runs.update().where(runs.c.id == entry.run_id), {"trace_url": trace_url})
    return entry.model_copy(update=values)


def note(database: Database, entries: Collection[OutboxEntry], **values: Any) -> None:
    """Leaves alone an entry that has been claimed or regraded since it was read."""
    database.change(*(_unchanged(entry).values(values) for entry in entries))


def _unchanged(entry: OutboxEntry) -> sa.Update:
    same = (outbox.c.claims == entry.claims) & (outbox.c.revision == entry.revision)
    return outbox.update().where(outbox.c.run_id == entry.run_id, same)
