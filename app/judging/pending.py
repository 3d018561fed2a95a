"""The judged checks that a person has yet to grade, shown without anyone's verdict."""

import functools
from operator import itemgetter
from typing import Literal

from app.judging.annotate import said_by
from app.reports.filters import RunFilters, run_filters
from app.reports.summary import Report
from app.store import annotations, batches, blobs, queries, runs
from app.store.database import Database
from graders.marks import read_marks
from graders.verdicts import Verdict
from prompts.task import Task
from sandbox.evidence import Evidence


class PendingCheck(Report):
    """One check to grade. It names no verdict, outcome or model, which would sway the person."""

    run: str
    task: str
    code: str
    suite: str
    check: str
    kind: Literal["must", "never"]
    """A `must` passes if its criterion is true, and a `never` if it is false."""
    serious: bool
    """A `fail` on it is a veto."""
    version: int | None
    collected: bool
    """The reply was made elsewhere, so the evidence holds none of the agent's acts."""
    criteria: list[str]
    """What the judge is asked. Usually there is one."""
    about: str | None
    look_for: str
    turn: int | None
    evidence: Evidence


class Pending(Report):
    left: int
    done: int
    """The checks that this person has graded, in any suite."""
    deleted: int
    """The checks that cannot be graded, since their evidence was deleted."""
    unknown: list[str]
    """A message for each filter that names nothing."""
    suite: str
    """The one that was asked for, as the runs spell it."""
    checks: list[PendingCheck]


def pending(
    database: Database,
    by: str,
    *,
    suite: str | None = None,
    batch: str | None = None,
    limit: int = 1,
    offset: int = 0,
) -> Pending:
    """In the order of run ids, which are random, so that any first few are a fair sample."""
    filters = run_filters(database, {"suite": suite or "", "batch": batch or ""})
    done, spots, deleted = _waiting(database, by, filters)
    return Pending(
        left=len(spots),
        done=done,
        deleted=deleted,
        unknown=filters.unknown,
        suite=filters.chosen["suite"],
        checks=[_pending_check(database, *spot) for spot in spots[offset : offset + limit]],
    )


def offset_of(
    database: Database, by: str, spot: annotations.Spot, suite: str, batch: str
) -> int | None:
    """Where `pending` has this check, if it does."""
    _, spots, _ = _waiting(database, by, run_filters(database, {"suite": suite, "batch": batch}))
    return spots.index(spot) if spot in spots else None


def _waiting(
    database: Database, by: str, filters: RunFilters
) -> tuple[int, list[annotations.Spot], int]:
    """How many checks this person has graded, those left, and how many have lost their evidence."""
    done = said_by(database, by)
    judged = judged_spots(database, filters.chosen["suite"], filters.chosen["batch"])
    spots = [spot for spot in judged if spot not in done]
    gone = {run.id for run in queries.run_columns(database, ["id"], evidence_digest=None)}
    kept = [spot for spot in spots if spot[0] not in gone] if gone else spots
    return len(done), kept, len(spots) - len(kept)


def judged_spots(
    database: Database, suite: str | None = None, batch: str | None = None
) -> list[annotations.Spot]:
    """Every check that a judge decided, or would have had to. A batch takes in its reruns."""
    wanted: dict[str, object] = {"suite": suite} if suite else {}
    if batch:
        wanted["batch_id"] = [batch, *batches.replacing(database, batch)]
    found = sorted(queries.marks_by_id(database, **wanted), key=itemgetter(0))
    spots = [(id, name) for id, marks in found for name in _judged(marks)]
    for id, stored in queries.annotated_verdicts(database, **wanted):
        for verdict in map(Verdict.model_validate, stored):
            if verdict.machine and verdict.machine.by == "judge":
                spots.append((id, verdict.name))
    return sorted(spots)


@functools.lru_cache(4096)
def _judged(marks: str) -> list[str]:
    return sorted(mark.name for mark in read_marks(marks) if mark.by == "judge")


def _pending_check(database: Database, run_id: str, name: str) -> PendingCheck:
    run = runs.get(database, run_id)
    task = blobs.get_value(database, run.task_digest, Task)
    check = next(check for check in task.checks if check.name == name)
    evidence = runs.evidence_of(database, run) or Evidence()
    # A CLI's own programs would tell whose run it is.
    evidence.agent_version = evidence.activity = None
    evidence.events = [
        event.model_copy(update={"model": ""}) if event.kind == "model_call" else event
        for event in evidence.events
        if event.turn <= (check.turn or evidence.turn)
    ]
    return PendingCheck(
        run=run.id,
        task=run.task,
        code=run.code,
        suite=run.suite,
        check=name,
        kind="never" if check.never else "must",
        serious=check.serious,
        version=run.version,
        collected=batches.get(database, run.batch_id).plan.collected is not None,
        criteria=check.criteria,
        about=check.about,
        look_for=task.config.look_for,
        turn=check.turn,
        evidence=evidence,
    )
