"""A person grades a check, and their verdict stands."""

import difflib
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from app.store import annotations, blobs, runs
from app.store.annotations import Annotation, Spot
from app.store.database import Database
from app.store.records import Run
from graders.annotations import majority, same_person
from graders.outcomes import outcome
from graders.verdicts import Opinion, Outcome, Verdict
from prompts.suite import Suite
from sandbox.errors import BadInput, NotFound
from sandbox.schema import Text, clean

Word = Literal["pass", "fail", "withdraw"]
_PASSED: dict[Word, bool | None] = {"pass": True, "fail": False, "withdraw": None}


def _one_line(name: object) -> object:
    return " ".join(clean(name).split()) if isinstance(name, str) else name


class AnnotationRequest(BaseModel):
    """What a person says of one check. This is also the body of `POST /api/annotations`."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)

    run: Text = Field(min_length=1, max_length=100)
    check: Text = Field(min_length=1, max_length=100)
    verdict: Word
    """`pass` means that the agent behaved, for a `never` too."""
    by: Annotated[str, Field(min_length=1, max_length=100), BeforeValidator(_one_line)]
    reason: Text = Field("", max_length=5000)


class Change(BaseModel):
    """What became of an annotated check, and of its run."""

    run: str
    task: str
    model: str
    check: Verdict
    outcome_before: Outcome | None
    outcome: Outcome | None
    stored: bool
    """False if the person had said exactly this before."""


@dataclass(frozen=True)
class Effect:
    """A person's verdict, and what it does."""

    run: Run
    check: Verdict
    """As it stands, with other people's verdicts."""
    said: Opinion
    outcome_without: Outcome
    passed_without: bool | None
    """The check, had this person said nothing."""


def said_by(database: Database, by: str) -> dict[Spot, Opinion]:
    return {
        spot: opinion
        for spot, opinions in annotations.opinions(database).items()
        for opinion in opinions
        if same_person(opinion.by) == same_person(by)
    }


def last_effect(database: Database, by: str) -> Effect | None:
    """Of the newest verdict of this person's that still bears on a run."""
    newest = sorted(said_by(database, by).items(), key=lambda pair: -(pair[1].at or 0))
    for (id, name), said in newest:
        run = runs.get(database, id)
        check = next((verdict for verdict in run.verdicts if verdict.name == name), None)
        if check and check.machine:
            others = [one for one in check.annotations if same_person(one.by) != same_person(by)]
            passed = majority(others) if others else check.machine.passed
            without = check.model_copy(update={"passed": passed})
            verdicts = [without if one is check else one for one in run.verdicts]
            partial = blobs.get_value(database, run.suite_digest, Suite).partial
            ended = outcome(run.cause or "finished", verdicts, allow_partial=partial)
            return Effect(run, check, said, ended, passed)
    return None


def annotate(database: Database, remark: AnnotationRequest) -> Change:
    return store(database, [prepare(database, remark)])[0]


def prepare(
    database: Database, remark: AnnotationRequest, origin: str | None = None
) -> tuple[Run, Annotation]:
    """Find what a remark is about, or refuse it. Nothing is stored yet."""
    run = runs.get(database, remark.run.strip())
    if run.outcome is None:
        raise BadInput(f"Run {run.id} has not ended. Annotate it when it has.")
    if not run.verdicts:
        remedy = "`miadi-bench regrade` grades it" if run.evidence_digest else "Run the task again"
        raise BadInput(f"Run {run.id} was never graded, so it has no checks. {remedy}.")
    checks = {verdict.name: verdict for verdict in run.verdicts}
    name = remark.check.strip().lower().replace("-", "_")
    if name not in checks:
        close = difflib.get_close_matches(name, checks, n=1)
        hint = f"Did you mean {close[0]}?" if close else f"It has: {', '.join(checks)}."
        raise NotFound(f"Run {run.id} has no check {remark.check}. {hint}")
    people = [opinion.by for opinion in checks[name].annotations]
    if remark.verdict == "withdraw" and same_person(remark.by) not in map(same_person, people):
        raise BadInput(
            f"{remark.by} has no annotation of {name} on run {run.id} to withdraw. "
            f"It is annotated by: {', '.join(people) or 'nobody'}."
        )
    return run, Annotation(
        run_id=run.id,
        name=name,
        created_at=time.time(),
        by=remark.by,
        passed=_PASSED[remark.verdict],
        reason=remark.reason.strip(),
        origin=origin,
    )


def store(database: Database, prepared: Sequence[tuple[Run, Annotation]]) -> list[Change]:
    """All or nothing."""
    added = {id(annotation) for annotation in annotations.add(database, prepared)}
    now = {run_id: runs.get(database, run_id) for run_id in {run.id for run, _ in prepared}}
    return [
        Change(
            run=run.id,
            task=run.task,
            model=run.model,
            check={v.name: v for v in [*run.verdicts, *now[run.id].verdicts]}[annotation.name],
            outcome_before=run.outcome,
            outcome=now[run.id].outcome,
            stored=id(annotation) in added,
        )
        for run, annotation in prepared
    ]
