"""Taking a batch that was made by mistake out of every verdict, on the record."""

import time

from app.reports.overriding import signed
from app.reports.reruns import family, unfinished
from app.reports.summary import Report
from app.store import batches, discards
from app.store.database import Database
from app.store.records import Batch
from app.worker.waits import not_ended
from sandbox.errors import BadInput


class DiscardResult(Report):
    batch_id: str
    discarded: bool
    runs: int
    """With those of its reruns."""
    vetoes: list[str]
    """Those of them that failed a serious check. No discard removes that."""


def discard(
    database: Database, id: str, by: str, reason: str, *, undo: bool = False
) -> DiscardResult:
    by, reason = signed("A discard", by, reason)
    id = batches.get(database, id).id
    own = family(database, id)
    said = [one for one in discards.every(database) if one.batch_id == id]
    if undo != bool(said and not said[-1].undone):
        state = "is not discarded" if undo else "is discarded already"
        raise BadInput(f"Batch {id} {state}. Nothing was changed.")
    if undo and _graded_again(database, batches.get(database, id), said[-1].created_at):
        raise BadInput(
            f"Replies have been graded since batch {id} was discarded, and some could then count "
            "twice. Give its file to `miadi-bench grade` again, which adds only what is new."
        )
    if not undo and (going := unfinished(own)):
        why = not_ended(database, batches.get(database, going[0]))
        raise BadInput(f"{why} Stop it first: miadi-bench cancel {going[0]}")
    entry = discards.Discard(created_at=time.time(), batch_id=id, undone=undo, by=by, reason=reason)
    discards.add(database, entry)
    some = [row for share in own for row in share.rows]
    vetoes = [row.id for row in some if row.vetoed]
    return DiscardResult(batch_id=id, discarded=not undo, runs=len(some), vetoes=vetoes)


def _graded_again(database: Database, batch: Batch, since: float) -> bool:
    """Whether it holds collected replies, and its model has had more of them since."""
    model = batch.plan.models[0].name
    later = (other for other in batches.where(database) if other.created_at > since)
    return bool(batch.plan.collected) and any(o.plan.models[0].name == model for o in later)
