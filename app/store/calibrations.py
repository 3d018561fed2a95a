"""Each time that a judge was put to labelled checks, with what it answered."""

from typing import Literal

import sqlalchemy as sa

from app.store.database import Database
from app.store.records import Grade, Record
from app.store.tables import annotations, calibrations, grades, runs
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


def graded_answers(
    database: Database, judge: str, *, annotated: bool = False
) -> list[tuple[float, JudgeAnswer]]:
    """What a judge said in grading, and when; oldest first. `annotated` keeps to such runs."""
    query = sa.select(grades, runs.c.task).join_from(grades, runs).where(grades.c.judge == judge)
    if annotated:
        query = query.where(grades.c.run_id.in_(sa.select(annotations.c.run_id)))
    with database.read() as connection:
        found = connection.execute(query.order_by(grades.c.id)).mappings()
        rows = [(row["task"], Grade.model_validate(row)) for row in found]
    return [
        (grade.created_at, JudgeAnswer.of(grade.run_id, task, verdict))
        for task, grade in rows
        for verdict in grade.verdicts
        if verdict.by == "judge"
    ]


def last_judge(database: Database) -> str | None:
    query = sa.select(grades.c.judge).where(grades.c.judge.is_not(None))
    with database.read() as connection:
        judge: str | None = connection.scalar(query.order_by(grades.c.id.desc()).limit(1))
    return judge


def last_graded(database: Database) -> list[str]:
    """For each task, the digest that its newest grade was made with."""
    newest = sa.select(sa.func.max(grades.c.id)).join_from(grades, runs).group_by(runs.c.task)
    query = sa.select(grades.c.task_digest).where(grades.c.id.in_(newest.correlate(None)))
    with database.read() as connection:
        return list(connection.scalars(query))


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
