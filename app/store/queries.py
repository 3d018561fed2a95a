"""The queries that reports and workers ask, by the names and values of columns."""

from collections import Counter
from collections.abc import Mapping, Sequence
from operator import itemgetter
from typing import Any

import sqlalchemy as sa

from app.store.database import Database
from app.store.tables import annotations, batches, grades, runs

_MEASURES = {
    "cost": runs.c.measures["cost"].as_float(),
    "seconds": runs.c.measures["seconds"].as_float(),
    "output_tokens": runs.c.measures["tokens", "output"].as_float(),
    "answering_seconds": runs.c.measures["model_seconds"].as_float()
    - runs.c.measures["outage_seconds"].as_float(),
}
_GOING = sa.select(runs.c.batch_id).where(runs.c.outcome.is_(None)).correlate(None)


def matching(table: sa.Table, wanted: Mapping[str, object]) -> list[sa.ColumnElement[bool]]:
    """Each column holds that value, or one of a list or set of them. None asks for no value."""
    return [
        table.c[name].in_(value) if isinstance(value, list | set) else table.c[name] == value
        for name, value in wanted.items()
    ]


def run_columns(
    database: Database, names: Sequence[str], *, limit: int | None = None, **wanted: object
) -> Sequence[Any]:
    """Some columns of the runs, in the order of submission."""
    query = sa.select(*runs.c[tuple(names)]).where(*matching(runs, wanted))
    return database.rows(query.order_by(runs.c.created_at, runs.c.position).limit(limit))


def runs_in_bulk(
    database: Database, own: Sequence[str], shared: Sequence[str], **wanted: object
) -> list[Any]:
    """For each run, in the order of submission: its `own` columns, of which a measure is one,
    its `shared` ones as one JSON array, and its marks. Its place in that order follows them.

    The driver's time goes by the number of values, and a database is slow to sort wide rows.
    """
    columns = [_MEASURES[name] if name in _MEASURES else runs.c[name] for name in own]
    array = sa.func.json_array if database.is_sqlite else sa.func.json_build_array
    packed = sa.cast(array(*runs.c[tuple(shared)]), sa.Text)
    query = sa.select(*columns, packed, runs.c.marks, runs.c.created_at, runs.c.position)
    return sorted(database.rows(query.where(*matching(runs, wanted))), key=itemgetter(-2, -1))


def run_counts(database: Database, names: Sequence[str], **wanted: object) -> Sequence[Any]:
    """For each set of these columns' values: those, how many runs have them, and how many began."""
    keys = [runs.c[name] for name in names]
    query = sa.select(*keys, sa.func.count(), sa.func.count(runs.c.started_at))
    return database.rows(query.where(*matching(runs, wanted)).group_by(*keys))


def batches_ended(database: Database, suite: str) -> dict[str, bool]:
    """For each batch that has runs of a suite: whether all its runs, of any suite, have ended."""
    query = sa.select(runs.c.batch_id, runs.c.batch_id.not_in(_GOING)).filter_by(suite=suite)
    return dict(database.rows(query.group_by(runs.c.batch_id)))


def amendments(database: Database) -> tuple[int, ...]:
    """Rises with every change to what reports read of a batch that has ended, and never falls.

    Its runs change only in the transaction that appends an annotation or a grade.
    """
    count = sa.select(sa.func.count())
    going = count.select_from(grades.join(runs)).where(runs.c.batch_id.in_(_GOING))
    graded = count.select_from(grades).scalar_subquery() - going.scalar_subquery()
    [counts] = database.rows(sa.select(graded, count.select_from(annotations).scalar_subquery()))
    return tuple(counts)


def amendments_by_batch(database: Database, suite: str) -> Counter[str]:
    """The grades and annotations of each batch's runs of a suite."""
    query = sa.select(runs.c.batch_id, sa.func.count()).filter_by(suite=suite)
    queries = (query.join(table).group_by(runs.c.batch_id) for table in (grades, annotations))
    graded, annotated = (Counter[str](dict(database.rows(one))) for one in queries)
    return graded + annotated


def deleted_runs(database: Database, suite: str) -> set[str]:
    query = sa.select(runs.c.id).filter_by(suite=suite).where(runs.c.deleted_at.is_not(None))
    return set(database.column(query))


def suites_and_models(database: Database) -> Sequence[tuple[str, str]]:
    """Each suite with each model that has run it. An index has this order, which keeps it quick."""
    return database.rows(sa.select(runs.c.suite, runs.c.model).distinct())


def work_to_do(database: Database) -> list[tuple[str, str]]:
    """The batches and models that have runs to go and are not paused, oldest first."""
    query = sa.select(runs.c.batch_id, runs.c.model).join_from(runs, batches)
    query = query.where(runs.c.outcome.is_(None), ~batches.c.paused)
    query = query.group_by(runs.c.batch_id, runs.c.model)
    return list(database.rows(query.order_by(sa.func.min(runs.c.created_at), runs.c.model)))


def newest_runs(
    database: Database, limit: int, offset: int, **wanted: object
) -> tuple[list[str], int]:
    """The ids of a page of runs, newest batch first, and how many runs match in all."""
    conditions = matching(runs, wanted)
    page = sa.select(runs.c.id).where(*conditions).limit(limit).offset(offset)
    total = sa.select(sa.func.count()).select_from(runs).where(*conditions)
    ids = database.column(page.order_by(runs.c.created_at.desc(), runs.c.position))
    return ids, database.column(total)[0]


def runs_called(database: Database, word: str) -> list[str]:
    """The ids of the runs whose suite, code, task or batch is this word, in any case."""
    names = (runs.c.suite, runs.c.code, runs.c.task, runs.c.batch_id)
    called = sa.or_(*(sa.func.lower(column) == sa.func.lower(word) for column in names))
    return database.column(sa.select(runs.c.id).where(called))


def marks_by_id(database: Database, **wanted: object) -> Sequence[tuple[str, str]]:
    """Each run's id and marks, in no order."""
    return database.rows(sa.select(runs.c.id, runs.c.marks).where(*matching(runs, wanted)))


def annotated_verdicts(database: Database, **wanted: object) -> Sequence[tuple[str, Any]]:
    """The id and verdicts of each run that a person has graded."""
    query = sa.select(runs.c.id, runs.c.verdicts).where(*matching(runs, wanted))
    return database.rows(query.where(runs.c.id.in_(sa.select(annotations.c.run_id))))
