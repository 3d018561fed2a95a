"""Each time that a judge was put to labelled checks, with what it answered."""

import time
from typing import Literal

import sqlalchemy as sa

from app.store.database import Database
from app.store.records import Record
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


def add(
    database: Database, judge: str, labels: Labels, wordings: list[str], answers: list[JudgeAnswer]
) -> Calibration:
    new = Calibration(
        created_at=time.time(), judge=judge, labels=labels, wordings=wordings, answers=answers
    )
    database.change(calibrations.insert().values(new.model_dump(mode="json")))
    return new


def of(database: Database, judge: str, labels: Labels) -> list[Calibration]:
    """Oldest first."""
    query = calibrations.select().filter_by(judge=judge, labels=labels).order_by(calibrations.c.id)
    return database.records(Calibration, query)


def graded_answers(
    database: Database, judge: str, *, annotated: bool = False
) -> list[tuple[float, JudgeAnswer]]:
    """What a judge said in grading, and when; oldest first. `annotated` keeps to such runs."""
    query = sa.select(grades, runs.c.task).join_from(grades, runs).where(grades.c.judge == judge)
    if annotated:
        query = query.where(grades.c.run_id.in_(sa.select(annotations.c.run_id)))
    return [
        (grade.created_at, JudgeAnswer.of(grade.run_id, grade.task, verdict))
        for grade in database.rows(query.order_by(grades.c.id))
        for verdict in map(Verdict.model_validate, grade.verdicts)
        if verdict.by == "judge"
    ]


def last_judge(database: Database) -> str | None:
    query = sa.select(grades.c.judge).where(grades.c.judge.is_not(None))
    return next(iter(database.column(query.order_by(grades.c.id.desc()).limit(1))), None)


def last_graded(database: Database) -> list[str]:
    """For each task, the digest that its newest grade was made with."""
    newest = sa.select(sa.func.max(grades.c.id)).join_from(grades, runs).group_by(runs.c.task)
    query = sa.select(grades.c.task_digest).where(grades.c.id.in_(newest.correlate(None)))
    return database.column(query)


def stamp(database: Database) -> tuple[object, ...]:
    """Changes with any annotation, any calibration, and any grade of an annotated run."""
    regraded = grades.c.run_id.in_(sa.select(annotations.c.run_id))
    counts = [
        sa.select(sa.func.count()).select_from(annotations),
        sa.select(sa.func.max(calibrations.c.created_at)),
        sa.select(sa.func.count()).select_from(grades).where(regraded),
    ]
    return tuple(database.rows(sa.select(*(q.scalar_subquery() for q in counts)))[0])
