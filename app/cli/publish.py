"""`publish`: send what waits in the outbox, and say why anything still does."""

from collections.abc import Collection
from typing import Annotated

import typer

from app.cli.opening import open_database
from app.cli.options import Json
from app.cli.terminal import emit_json, remark, say, table
from app.settings import Settings
from app.store import outbox
from app.store.database import Database
from app.worker.publishing import publish_changes, publish_waiting, why_waiting
from sandbox.text import plural

_MOST_ROWS = 20


def publish(
    wait: Annotated[
        bool, typer.Option("--wait", help="Keep trying until Langfuse confirms every run.")
    ] = False,
    timeout: Annotated[
        float, typer.Option(min=0, metavar="SECONDS", help="When --wait gives up.")
    ] = 1800,
    here: Annotated[
        bool, typer.Option("--here", help="This project takes them, whichever they were meant for.")
    ] = False,
    json: Json = False,
) -> None:
    """Exits 4 if it fails, or if --wait gives up."""
    settings, database = open_database()
    left = publish_waiting(database, settings, remark, seconds=timeout if wait else None, here=here)
    delivered = outbox.count_delivered(database)
    rows = [
        {"run": e.run_id, "task": e.task, "model": e.model, "why": why_waiting(e)} for e in left
    ]
    if json:
        emit_json({"delivered": delivered, "waiting": rows})
    else:
        say(f"Confirmed in Langfuse: {plural(delivered, 'run')}. Waiting: {len(left):,}.")
        if rows:
            table([*rows[0]], [[*row.values()] for row in rows[:_MOST_ROWS]])
        if len(rows) > _MOST_ROWS:
            say(f"And {len(rows) - _MOST_ROWS:,} more; --json lists them all.")
    raise typer.Exit(4 * any(wait or entry.problem for entry in left))


def update_langfuse(database: Database, settings: Settings, changed: Collection[str]) -> None:
    """Send the new grades of these runs, by id, and say how that went."""
    published = publish_changes(database, settings, changed)
    if published.waiting:
        why = why_waiting(published.waiting[0])
        remark(
            f"Stored here, but not yet in Langfuse. {why}\nTo finish: miadi-bench publish --wait"
        )
    elif published.runs:
        remark(f"Updated in Langfuse: {plural(published.runs, 'run')}.")
