"""The queries that reports and workers ask, by the names and values of columns."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import sqlalchemy as sa

from app.store.database import Database
from app.store.tables import batches, runs

_MEASURES = ("cost", "seconds")


def matching(table: sa.Table, wanted: Mapping[str, object]) -> list[sa.ColumnElement[bool]]:
    """Each column holds that value, or one of a list or set of them. None asks for no value."""
    return [
        table.c[name].in_(value) if isinstance(value, list | set) else table.c[name] == value
        for name, value in wanted.items()
    ]


def run_columns(
    database: Database, names: Sequence[str], *, limit: int | None = None, **wanted: object
) -> Sequence[Any]:
    """Some columns of the runs, in the order of submission. A measure counts as a column."""
    columns = [runs.c.measures[n].as_float() if n in _MEASURES else runs.c[n] for n in names]
    query = sa.select(*columns).where(*matching(runs, wanted))
    with database.read() as connection:
        return connection.execute(
            query.order_by(runs.c.created_at, runs.c.position).limit(limit)
        ).all()


def run_counts(database: Database, names: Sequence[str], **wanted: object) -> Sequence[Any]:
    """For each set of these columns' values: those, how many runs have them, and how many began."""
    keys = [runs.c[name] for name in names]
    query = sa.select(*keys, sa.func.count(), sa.func.count(runs.c.started_at))
    with database.read() as connection:
        return connection.execute(query.where(*matching(runs, wanted)).group_by(*keys)).all()


def suites_and_models(database: Database) -> list[tuple[str, str]]:
    """Each suite with each model that has run it. An index has this order, which keeps it quick."""
    with database.read() as connection:
        found = connection.execute(sa.select(runs.c.suite, runs.c.model).distinct())
        return [(row.suite, row.model) for row in found]


def work_to_do(database: Database) -> list[tuple[str, str]]:
    """The batches and models that have runs to go and are not paused, oldest first."""
    query = sa.select(runs.c.batch_id, runs.c.model).join_from(runs, batches)
    query = query.where(runs.c.outcome.is_(None), ~batches.c.paused)
    query = query.group_by(runs.c.batch_id, runs.c.model)
    with database.read() as connection:
        ordered = query.order_by(sa.func.min(runs.c.created_at), runs.c.model)
        return [(row.batch_id, row.model) for row in connection.execute(ordered)]


def newest_runs(
    database: Database, limit: int, offset: int, **wanted: object
) -> tuple[list[str], int]:
    """The ids of a page of runs, newest batch first, and how many runs match in all."""
    conditions = matching(runs, wanted)
    page = sa.select(runs.c.id).where(*conditions).limit(limit).offset(offset)
    total = sa.select(sa.func.count()).select_from(runs).where(*conditions)
    with database.read() as connection:
        ids = connection.scalars(page.order_by(runs.c.created_at.desc(), runs.c.position))
        return list(ids), connection.execute(total).scalar_one()


def runs_called(database: Database, word: str) -> list[str]:
    """The ids of the runs whose suite, code, task or batch is this word, in any case."""
    names = (runs.c.suite, runs.c.code, runs.c.task, runs.c.batch_id)
    called = sa.or_(*(sa.func.lower(column) == sa.func.lower(word) for column in names))
    with database.read() as connection:
        return list(connection.scalars(sa.select(runs.c.id).where(called)))


def judged_runs(database: Database, **wanted: object) -> Collection[Any]:
    """Each run that a judge or a person graded: its id and marks, and for a person its verdicts."""
    annotated = runs.c.marks.contains('"person"')
    verdicts = sa.type_coerce(sa.case((annotated, runs.c.verdicts)), runs.c.verdicts.type)
    query = sa.select(runs.c.id, runs.c.marks, verdicts).where(*matching(runs, wanted))
    with database.read() as connection:
        return connection.execute(query.where(runs.c.marks.contains('"judge"') | annotated)).all()
