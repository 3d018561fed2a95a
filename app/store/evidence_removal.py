"""Measuring and removing the evidence of runs. Their outcomes and grades stay."""

import time
from collections.abc import Collection

import sqlalchemy as sa

from app.store.database import Database
from app.store.tables import blobs, runs

_PARTS = (runs.c.evidence_digest, runs.c.base_digest, runs.c.changes_digest)


def _only_of(batch_ids: Collection[str]) -> list[sa.ColumnElement[bool]]:
    """The blobs that no other batch shares, as runs of one world do their first files."""
    theirs = runs.c.batch_id.in_(batch_ids)
    kept = (sa.select(part).where(~theirs, part.is_not(None)) for part in _PARTS)
    return [_of(batch_ids), blobs.c.digest.not_in(sa.union(*kept))]


def _of(batch_ids: Collection[str]) -> sa.ColumnElement[bool]:
    held = (sa.select(part).where(runs.c.batch_id.in_(batch_ids)) for part in _PARTS)
    return blobs.c.digest.in_(sa.union(*held))


def size(database: Database, batch_ids: Collection[str]) -> int:
    """In bytes, as stored."""
    total = sa.select(sa.func.sum(sa.func.length(blobs.c.data))).where(*_only_of(batch_ids))
    return int(database.column(total)[0] or 0)


def remove(database: Database, batch_id: str) -> None:
    """All of one batch's, or none of it."""
    with database.write() as connection:
        # A run that is being stored may share one. On Postgres, this waits until it can be seen.
        lock = sa.select(blobs.c.digest).where(_of([batch_id])).order_by(blobs.c.digest)
        connection.execute(lock.with_for_update())
        connection.execute(blobs.delete().where(*_only_of([batch_id])))
        played = runs.update().where(runs.c.batch_id == batch_id, _PARTS[0].is_not(None))
        connection.execute(played.values({**dict.fromkeys(_PARTS), runs.c.deleted_at: time.time()}))
