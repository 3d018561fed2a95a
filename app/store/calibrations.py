"""Each time that a judge was put to labelled checks, with what it answered."""

from typing import Literal

import sqlalchemy as sa

from app.store.database import Database
from app.store.records import Record
from app.store.tables import annotations, calibrations, grades
from graders.verdicts import Verdict

Labels = Literal["people", "model"]


class JudgeAnswer(Record):
    run: str
    """A run's id or, for an example reply, `example:pass` or `example:fail`."""
    task: str
    check: str
    wording: str
    passed: bool | None
    reason: str

    @property
    def question(self) -> tuple[str, ...]:
        return self.run, self.task, self.check, self.wording

    @classmethod
    def of(cls, run: str, task: str, verdict: Verdict) -> "JudgeAnswer":
        said = verdict.model_dump(include={"wording", "passed", "reason"})
        return cls(run=run, task=task, check=verdict.name, **said)


class Calibration(Record):
    """Calibrations are appended, never changed."""

    created_at: float
    judge: str
    labels: Labels
    """Who made the labels that it was measured against."""
    wordings: list[str]
    """Of every check that it speaks for."""
    answers: list[JudgeAnswer]


def add(database: Database, calibration: Calibration) -> None:
    with database.write() as connection:
        connection.execute(calibrations.insert(), calibration.model_dump(mode="json"))


def of(database: Database, judge: str, labels: Labels) -> list[Calibration]:
    """Oldest first."""
    query = calibrations.select().order_by(calibrations.c.id)
    query = query.where(calibrations.c.judge == judge, calibrations.c.labels == labels)
    with database.read() as connection:
        return [Calibration.model_validate(row) for row in connection.execute(query).mappings()]


def stamp(database: Database) -> tuple[object, ...]:
    """Changes with any annotation, any calibration, and any grade of an annotated run."""
    regraded = grades.c.run_id.in_(sa.select(annotations.c.run_id))
    counts = [
        sa.select(sa.func.count()).select_from(annotations),
        sa.select(sa.func.max(calibrations.c.created_at)),
        sa.select(sa.func.count()).select_from(grades).where(regraded),
    ]
    with database.read() as connection:
        return tuple(connection.execute(sa.select(*(q.scalar_subquery() for q in counts))).one())
