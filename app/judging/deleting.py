"""Deleting the evidence of batches. What their runs count for in a verdict does not change."""

import time
from collections.abc import Sequence

from app.reports.summary import Report
from app.store import annotations, batches, evidence_removal, outbox, queries
from app.store.database import Database
from sandbox.errors import BadInput

_COLUMNS = ["id", "batch_id", "outcome", "ended_at", "evidence_digest", "vetoed"]


class BatchEvidence(Report):
    batch_id: str
    ended_at: float
    suites: list[str]
    models: list[str]
    runs: int
    """Those that still have evidence."""


class Deletion(Report):
    """What `delete` will remove."""

    batches: list[BatchEvidence]
    bytes: int
    kept: dict[str, str]
    """By batch: why it was passed over."""
    vetoes: int
    ungraded: int
    annotated: int
    """These three count runs that one may yet want to read, grade or calibrate on."""


def choose(
    database: Database, ids: Sequence[str], older_than_days: float | None, *, unsent: bool
) -> Deletion:
    """A batch's age is that of its newest run. With `unsent`, Langfuse is not waited for."""
    if bool(ids) == (older_than_days is not None):
        raise BadInput("Name some batches, or give --older-than DAYS, but not both.")
    named = [batches.get(database, id) for id in dict.fromkeys(ids)]
    before = time.time() - 86_400 * (older_than_days or 0)
    waiting = {entry.batch_id for entry in outbox.waiting(database)}
    chosen, kept, going = [], {}, []
    for batch in named or [b for b in reversed(batches.where(database)) if b.created_at < before]:
        rows = queries.run_columns(database, [*_COLUMNS, "suite", "model"], batch_id=batch.id)
        ended_at = max(row.ended_at or 0 for row in rows)
        played = [row for row in rows if row.evidence_digest]
        if not named and (ended_at >= before or not played):
            continue
        if not all(row.outcome for row in rows):
            kept[batch.id] = f"It has not ended. To stop it: miadi-bench cancel {batch.id}"
        elif not played:
            continue
        elif batch.id in waiting and not unsent:
            kept[batch.id] = (
                "Langfuse lacks some of it. Run `miadi-bench publish`, or add --unsent."
            )
        else:
            going += played
            chosen.append(
                BatchEvidence(
                    batch_id=batch.id,
                    ended_at=ended_at,
                    suites=sorted({row.suite for row in played}),
                    models=sorted({row.model for row in played}),
                    runs=len(played),
                )
            )
    annotated = {run_id for run_id, _ in annotations.opinions(database)}
    return Deletion(
        batches=chosen,
        bytes=evidence_removal.size(database, [one.batch_id for one in chosen]),
        kept=kept,
        vetoes=sum(row.vetoed for row in going),
        ungraded=sum(row.outcome == "ungraded" for row in going),
        annotated=sum(row.id in annotated for row in going),
    )


def delete(database: Database, deletion: Deletion) -> None:
    """Also finishes giving back the disk after a deletion that was cut short."""
    for one in deletion.batches:
        evidence_removal.remove(database, one.batch_id)
    database.compact()
