"""`publish`: send what waits in the outbox, and say why anything still does."""

import contextlib
import time
from collections.abc import Callable, Collection
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.options import Json
from app.cli.terminal import emit_json, remark, say, table
from app.reports.phrases import plural
from sandbox.errors import Fault

if TYPE_CHECKING:
    from app.settings import Settings
    from app.store.database import Database
    from app.store.outbox import OutboxEntry
    from app.worker.delivery import Delivery

commands = typer.Typer()

_BRIEF_SECONDS = 20
_MOST_ROWS = 20


@commands.command()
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
    """Send waiting results to Langfuse. Exits 4 if it fails, or if --wait gives up."""
    from app.settings import Settings
    from app.store import outbox
    from app.store.database import Database
    from app.worker.delivery import Delivery

    settings = Settings.load()
    database = Database(settings.database)
    left = outbox.waiting(database)
    if left and settings.langfuse:
        remark(f"Publishing {plural(len(left), 'run')}.")
        outbox.note(database, left, due_at=0, problem=None)
        delivery = Delivery(database, settings, here=here)
        with delivery.connection:
            left = _persist(delivery, timeout) if wait else _settle(delivery)
    elif left:
        unset = "There are no Langfuse keys here. Set LANGFUSE_PUBLIC_KEY and LANGFUSE_SECRET_KEY."
        left = [entry.model_copy(update={"problem": unset}) for entry in left]
    delivered = outbox.count_delivered(database)
    rows = [{"run": e.run_id, "task": e.task, "model": e.model, "why": _why(e)} for e in left]
    if json:
        emit_json({"delivered": delivered, "waiting": rows})
    else:
        say(f"Confirmed in Langfuse: {plural(delivered, 'run')}. Waiting: {len(left):,}.")
        if rows:
            table([*rows[0]], [[*row.values()] for row in rows[:_MOST_ROWS]])
        if len(rows) > _MOST_ROWS:
            say(f"And {len(rows) - _MOST_ROWS:,} more; --json lists them all.")
    raise typer.Exit(4 * any(wait or entry.problem for entry in left))


def publish_batch(
    database: "Database", settings: "Settings", batch: str, show: Callable[[], None]
) -> None:
    """End a `run`: send, so that `show` has the links, and then wait briefly for confirmation."""
    from app.store import outbox, runs
    from app.worker.delivery import Delivery

    published = [run.id for run in runs.of_batch(database, batch) if run.trace_id]
    if not published or settings.langfuse is None:
        show()
        return
    delivery, legacy = Delivery(database, settings, [batch]), True
    with delivery.connection:
        try:
            outbox.note(database, [e for e in delivery.waiting() if not e.attempts], due_at=0)
            delivery.step()
        finally:
            show()
        if left := _settle(delivery):
            remark(
                f"Stored here, but not yet confirmed in Langfuse: {plural(len(left), 'run')}. "
                f"{_why(left[0])}\nTo finish: miadi-bench publish --wait"
            )
            return
        with contextlib.suppress(Fault):
            legacy = delivery.connection.version.startswith("3.")
    remark(f"Confirmed in Langfuse: {plural(len(published), 'run')}.")
    for link in () if legacy else dict.fromkeys(_comparisons(database, batch)):
        remark(f"Side by side: {link}")


def publish_changes(database: "Database", settings: "Settings", changed: Collection[str]) -> None:
    """Send the new grades of these runs, by id. What fails stays in the outbox."""
    from app.store import outbox, runs

    stale = [entry.run_id for entry in outbox.waiting(database) if entry.run_id in changed]
    if not stale:
        return
    why = "There are no Langfuse keys here."
    if settings.langfuse:
        from app.worker.delivery import Delivery

        delivery = Delivery(database, settings, {runs.get(database, id).batch_id for id in stale})
        with delivery.connection:
            left = [entry for entry in _settle(delivery) if entry.run_id in changed]
        if not left:
            remark(f"Updated in Langfuse: {plural(len(stale), 'run')}.")
            return
        why = _why(left[0])
    remark(f"Stored here, but not yet in Langfuse. {why}\nTo finish: miadi-bench publish --wait")


def _comparisons(database: "Database", batch: str) -> list[str]:
    """For each suite, the models' first repeats."""
    from app.store import runs
    from sync.traces import comparison_link

    first = [run for run in runs.of_batch(database, batch) if run.trace_url and run.repeat == 1]
    return [
        comparison_link(run.trace_url or "", run.suite, batch, [r.model for r in first])
        for run in first
    ]


def _settle(delivery: "Delivery") -> list["OutboxEntry"]:
    """Wait out Langfuse's usual lag, but no failure."""
    from sync.connection import RateLimited

    deadline = time.time() + _BRIEF_SECONDS
    while True:
        delivery.step()
        left, brakes = delivery.waiting(), delivery.trouble
        stuck = any(not isinstance(b.error, RateLimited) or b.until > deadline for b in brakes)
        if stuck or time.time() > deadline or (not brakes and all(e.problem for e in left)):
            return left
        time.sleep(0.1)


def _persist(delivery: "Delivery", seconds: float) -> list["OutboxEntry"]:
    """Waiting mends neither wrong keys nor the wrong project."""
    deadline = time.time() + seconds
    told: set[str] = set()
    while True:
        delivery.step()
        left = delivery.waiting()
        shut_out = any(
            getattr(brake.error, "status", 0) in (401, 403) and brake.failures > 4
            for brake in delivery.trouble
        )
        if all(e.run_id in delivery.refused for e in left) or shut_out or time.time() > deadline:
            return left
        for problem in (
            {entry.problem for entry in left if entry.problem} - told - {*delivery.refused.values()}
        ):
            remark(f"{problem} Still trying.")
            told.add(problem)
        time.sleep(0.1)


def _why(entry: "OutboxEntry") -> str:
    if not entry.attempts:
        return entry.problem or "Not sent yet."
    lacking = f"Langfuse does not yet show {entry.missing or 'its new grade'}."
    if (seconds := entry.spans_at - time.time()) > 0 and "span" in (entry.missing or ""):
        lacking += f" What is still missing in {seconds:.0f} s is sent again."
    return " ".join(filter(None, [entry.problem, lacking]))
