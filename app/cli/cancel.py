"""`cancel`: stop a batch."""

from app.cli.opening import open_database, with_providers
from app.cli.publish import update_langfuse
from app.cli.terminal import remark
from app.store import batches, runs
from app.worker.cancelling import cancel_batch
from sandbox.text import plural


def cancel(batch: str) -> None:
    """Runs under way are cut short, graded and kept."""
    settings, database = open_database()
    with_providers(settings, lambda providers: cancel_batch(database, providers, batch))
    if not batches.get(database, batch).stop_cause:
        remark(f"Batch {batch} had already ended.")
    elif left := runs.where(database, batch_id=batch, outcome=None):
        under_way = plural(len(left), "run")
        remark(f"Batch {batch} is cancelled. A worker is ending and grading its last {under_way}.")
    else:
        remark(f"Batch {batch} is cancelled.")
    update_langfuse(database, settings)
