"""`cancel`: stop a batch."""

from app.cli.opening import open_database
from app.cli.terminal import remark
from app.store import batches


def cancel(batch: str) -> None:
    """Runs under way are cut short, graded and kept."""
    _, database = open_database()
    batches.stop(database, batch)
    stopped = batches.get(database, batch).stop_cause
    remark(f"Batch {batch} {'is cancelled' if stopped else 'had already ended'}.")
