"""Annotating in Langfuse: runs go to its queue, and people's scores come back."""

import contextlib
import logging
import threading
from collections.abc import Iterator
from dataclasses import dataclass, field

from app.judging.annotate import Change, prepare, store
from app.judging.pending import judged_spots
from app.judging.sheet import remark_of, verdict_of
from app.reports.names import suite_named
from app.settings import Settings
from app.store import annotations, runs
from app.store.database import Database
from app.worker.source import connect
from sandbox.errors import BadInput, Fault
from sync.annotations import Queued, enqueue, people_scores
from sync.connection import Connection

_POLL_SECONDS = 120

log = logging.getLogger(__name__)


@dataclass
class PulledScores:
    changes: list[Change] = field(default_factory=list)
    """Only those that are new."""
    known: int = 0
    passed_over: list[str] = field(default_factory=list)
    """Scores on our traces that grade no check or are no person's, each with the cause."""


def offer(
    database: Database, connection: Connection, queue: str, suite: str | None, limit: int
) -> Queued:
    """Queue up to `limit` published runs that have a judged check which nobody has annotated."""
    suite = suite and suite_named(database, suite)
    said = annotations.opinions(database)
    spots = [spot for spot in judged_spots(database, suite) if spot not in said]
    judged = runs.with_any(database, "id", (run for run, _ in spots))
    published = [run for run in judged if run.trace_url and connection.shows(run.trace_url)]
    chosen = sorted(published, key=lambda run: run.id)[:limit]
    if not chosen:
        raise BadInput(
            "No run in this Langfuse project has a judged check that is still to be annotated. "
            "Run a model on tasks with judged checks, and let `miadi-bench publish` send them."
        )
    # A queue's checks are fixed when it is made, so it gets those of the runs left out too.
    checks = {name for _, name in spots}
    return enqueue(connection, queue, checks, [run.trace_id or "" for run in chosen])


def pull(database: Database, connection: Connection) -> PulledScores:
    """Safe to repeat. A score that has gone withdraws nothing, since Langfuse expires old data."""
    scores, pulled, prepared = people_scores(connection), PulledScores(), []
    traces = (score.trace_id for score in scores)
    ours = {run.trace_id: run for run in runs.with_any(database, "trace_id", traces)}
    for score in scores:
        if run := ours.get(score.trace_id):
            try:
                if score.author is None:
                    raise BadInput("It has no author, so it is no person's verdict.")
                if (verdict := verdict_of(score.value)) not in ("pass", "fail"):
                    raise BadInput(f"{score.value!r} is neither true nor false.")
                said = {"check": score.name, "verdict": verdict, "reason": score.comment[:5000]}
                remark = remark_of({"run": run.id, "by": f"langfuse:{score.author}", **said})
                prepared.append(prepare(database, remark, origin=score.id))
            except BadInput as error:
                pulled.passed_over.append(f"The score {score.name} on run {run.id}: {error}")
    pulled.changes = [change for change in store(database, prepared) if change.stored]
    pulled.known = len(prepared) - len(pulled.changes)
    return pulled


@contextlib.contextmanager
def polling(
    database: Database, settings: Settings, seconds: float = _POLL_SECONDS
) -> Iterator[None]:
    """Pull now and then in the background. After a failure, the next pull tries again."""
    stopped = threading.Event()

    def poll() -> None:
        while not stopped.wait(seconds):
            try:
                with connect(settings) as connection:
                    connection.waits = False
                    pull(database, connection)
            except Fault as error:
                log.info("Annotations could not be read from Langfuse. %s", error)
            except Exception:
                log.exception("Annotations could not be read from Langfuse.")

    if settings.langfuse:
        threading.Thread(target=poll, name="annotations", daemon=True).start()
    try:
        yield
    finally:
        stopped.set()
