"""A person grades a check, and their verdict stands."""

import difflib
import time
from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from app.store import annotations, runs
from app.store.annotations import Annotation
from app.store.database import Database
from app.store.records import Run
from graders.annotations import same_person
from graders.verdicts import Outcome, Verdict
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
