"""Format 0001 took a Langfuse score with no author for a person's verdict. This withdraws those."""

import json
import time
import zlib
from typing import Any

import sqlalchemy as sa

from graders.annotations import last_words, overlay
from graders.marks import marks_of, write_marks
from graders.outcomes import outcome
from graders.verdicts import Opinion, Verdict

_NOBODY = "langfuse:unknown"
_REASON = "The score has no author, so it is no person's verdict."

_said = sa.table(
    "annotations",
    *map(sa.column, ("id", "run_id", "name", "created_at", "by", "reason", "origin")),
    sa.column("passed", sa.Boolean),
)
_grades = sa.table("grades", sa.column("id"), sa.column("run_id"), sa.column("verdicts", sa.JSON))
_runs = sa.table(
    "runs",
    *map(sa.column, ("id", "cause", "suite_digest", "outcome", "marks")),
    sa.column("verdicts", sa.JSON),
    sa.column("vetoed", sa.Boolean),
)
_blobs = sa.table("blobs", sa.column("digest"), sa.column("data", sa.LargeBinary))
_OUT_OF_DATE = sa.text(
    "UPDATE outbox SET revision = revision + 1, changed_at = :now, due_at = 0, scores_at = 0, "
    "delivered_at = NULL, missing = NULL WHERE run_id = :run"
)


def withdraw_authorless(connection: sa.Connection) -> None:
    """Call it once suites are filed under their kind."""
    now = time.time()
    imported = sa.select(_said.c.run_id, _said.c.name).distinct()
    imported = imported.where(_said.c.by == _NOBODY, _said.c.origin.is_not(None))
    spots = connection.execute(imported).all()
    for run, check in spots:
        withdrawal = {"created_at": now, "by": _NOBODY, "passed": None, "reason": _REASON}
        connection.execute(_said.insert(), {"run_id": run, "name": check, **withdrawal})
    for run in {spot.run_id for spot in spots}:
        connection.execute(_runs.update().where(_runs.c.id == run), _standing(connection, run))
        connection.execute(_OUT_OF_DATE, {"now": now, "run": run})


def _standing(connection: sa.Connection, id: str) -> dict[str, Any]:
    """The machine's newest grade, with what people have said laid over it."""
    run = connection.execute(_runs.select().where(_runs.c.id == id)).one()
    newest = _grades.select().where(_grades.c.run_id == id).order_by(_grades.c.id.desc()).limit(1)
    said = connection.execute(_said.select().where(_said.c.run_id == id).order_by(_said.c.id)).all()
    verdicts = []
    for machine in map(Verdict.model_validate, connection.execute(newest).one().verdicts):
        opinions = (
            Opinion(by=one.by, passed=one.passed, reason=one.reason, at=one.created_at)
            for one in said
            if one.name == machine.name
        )
        verdicts.append(overlay(machine, last_words(opinions)))
    stored = _blobs.select().where(_blobs.c.digest == f"suite:{run.suite_digest}")
    suite = json.loads(zlib.decompress(connection.execute(stored).one().data))
    marks = marks_of(verdicts)
    return {
        "verdicts": [verdict.model_dump(mode="json") for verdict in verdicts],
        "outcome": outcome(run.cause or "finished", verdicts, allow_partial=suite["partial"]),
        "marks": write_marks(marks),
        "vetoed": any(mark.vetoes for mark in marks),
    }
