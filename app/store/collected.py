"""Storing a batch of replies that were collected elsewhere."""

from collections.abc import Iterable, Mapping, Sequence

from app.store import blobs, runs, tables
from app.store.database import Database
from app.store.records import Batch, Grade, Run
from sandbox.evidence import Evidence
from sandbox.schema import Strict


def add(
    database: Database,
    batch: Batch,
    ended: Sequence[tuple[Run, Evidence, Grade]],
    parts: Iterable[Strict],
) -> None:
    """In one transaction, so that no worker ever meets one of its runs waiting."""
    with database.write() as connection:
        connection.execute(tables.batches.insert(), batch.model_dump(mode="json"))
        for part in parts:
            blobs.put_value(database, connection, part)
        for run, evidence, grade in ended:
            kept = blobs.put(database, connection, evidence.model_dump_json().encode())
            row = run.model_dump(mode="json") | runs.standing(grade) | {"evidence_digest": kept}
            connection.execute(tables.runs.insert(), row)
            connection.execute(tables.grades.insert(), grade.model_dump(mode="json"))
            if run.trace_id:
                runs.announce(database, connection, run.id)


def restore(database: Database, evidence: Mapping[str, Evidence]) -> None:
    """Give runs, by their ids, the replies that `delete` took from them."""
    with database.write() as connection:
        for id, one in evidence.items():
            kept = blobs.put(database, connection, one.model_dump_json().encode())
            this = tables.runs.update().where(tables.runs.c.id == id)
            connection.execute(this.values(evidence_digest=kept, deleted_at=None))
