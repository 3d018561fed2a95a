"""The judged checks that a person has yet to grade, shown without anyone's verdict."""

from typing import Literal

from app.reports.summary import Report
from app.store import annotations, blobs, queries, runs
from app.store.database import Database
from graders.annotations import same_person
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
    done = {
        spot
        for spot, opinions in annotations.opinions(database).items()
        if any(same_person(opinion.by) == same_person(by) for opinion in opinions)
    }
    spots = [spot for spot in judged_spots(database, suite, batch) if spot not in done]
    shown = [_pending_check(database, *spot) for spot in spots[offset : offset + limit]]
    return Pending(left=len(spots), done=len(done), checks=shown)


def judged_spots(
    database: Database, suite: str | None = None, batch: str | None = None
) -> list[annotations.Spot]:
    """Every check that a judge decided, or would have had to."""
    wanted = {name: value for name, value in (("suite", suite), ("batch_id", batch)) if value}
    spots = []
    for id, marks, stored in queries.judged_runs(database, **wanted):
        spots += [(id, mark.name) for mark in read_marks(marks) if mark.by == "judge"]
        for verdict in map(Verdict.model_validate, stored or ()):
            if verdict.machine and verdict.machine.by == "judge":
                spots.append((id, verdict.name))
    return sorted(spots)


def _pending_check(database: Database, run_id: str, name: str) -> PendingCheck:
    run = runs.get(database, run_id)
    task = blobs.get_value(database, run.task_digest, Task)
    check = next(check for check in task.checks if check.name == name)
    evidence = runs.evidence_of(database, run) or Evidence()
    evidence.agent_version = None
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
        criteria=check.criteria,
        about=check.about,
        look_for=task.config.look_for,
        turn=check.turn,
        evidence=evidence,
    )
