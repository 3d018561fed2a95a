"""`publish`: send what waits in the outbox, renew the verdicts, and say why anything still does."""

import time
from collections.abc import Collection
from functools import cache, partial
from typing import Annotated

import typer

from app.cli.opening import open_database
from app.cli.options import Json
from app.cli.terminal import emit_json, remark, say, table
from app.judging.verdicts import LAG_SECONDS, any_published, renew
from app.reports.sources import Read
from app.settings import Settings
from app.store import outbox
from app.store.database import Database
from app.worker.project import outage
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
    deadline = time.time() + timeout
    left = publish_waiting(database, settings, remark, seconds=timeout if wait else None, here=here)
    patience = max(0, deadline - time.time()) if wait and not left else 0
    behind = renew(database, settings, patience=patience)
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
    _warn(behind)
    failed = bool(behind and settings.langfuse)
    raise typer.Exit(4 * (failed or any(wait or entry.problem for entry in left)))


def update_langfuse(database: Database, settings: Settings, changed: Collection[str] = ()) -> None:
    """Send the new grades of these runs, by id, renew the verdicts, and say how that went."""
    down = cache(partial(outage, settings))
    published = publish_changes(database, settings, changed, down)
    if published.waiting:
        why = why_waiting(published.waiting[0])
        remark(
            f"Stored here, but not yet in Langfuse. {why}\nTo finish: miadi-bench publish --wait"
        )
    elif published.runs:
        remark(f"Updated in Langfuse: {plural(published.runs, 'run')}.")
    if any_published(database):
        update_verdicts(database, settings, down(), lag=0 if published.waiting else LAG_SECONDS)


def update_verdicts(
    database: Database,
    settings: Settings,
    down: str | None,
    read: Read | None = None,
    lag: float = LAG_SECONDS,
) -> None:
    _warn(renew(database, settings, down, lag=lag, read=read))


def _warn(cause: str | None) -> None:
    if cause:
        remark(
            f"The verdict in Langfuse may be out of date. {cause}\n"
            "To renew it: miadi-bench publish --wait"
        )
