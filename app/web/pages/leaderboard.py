"""The leaderboard, and two of its sides compared."""

import contextlib

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from app.reports.compare import compare
from app.reports.groups import Grouping
from app.reports.leaderboard import leaderboard
from app.reports.listings import suites_run
from app.reports.names import suite_named
from app.reports.sides import Sides
from app.web.browsing import Filter
from app.web.context import Context, Given
from app.web.rendering import page
from sandbox.errors import BadInput, Fault

router = APIRouter()

_MOST_DATES = 30


@router.get("/leaderboard")
def standings(
    request: Request,
    context: Given,
    suite: Filter = "",
    controls: bool = False,
    by: Grouping = "dimension",
) -> HTMLResponse:
    """One suite at a time: by default, the one that ran last."""
    database = context.database
    suites, last = suites_run(database)
    sources = context.sources(afresh=False)
    found = leaderboard(database, sources, suite or last, by=by, controls=controls)
    board = next(iter(found.suites), None)
    return page(
        request,
        "leaderboard",
        suites=suites,
        board=board,
        gates=board.gates(database) if board else {},
        by=by,
        controls=controls,
        controls_hidden=found.controls_hidden,
    )


@router.get("/compare")
def comparison(
    request: Request,
    context: Given,
    suite: Filter = "",
    a: Filter = "",
    b: Filter = "",
    task: Filter = "",
) -> HTMLResponse:
    database = context.database
    suite = suite and suite_named(database, suite)
    every = Sides(database, context.sources(afresh=False), suite or None)
    sides = {
        name: dict(list(dates.items())[:_MOST_DATES]) if len(dates) > 1 else {}
        for name, dates in every.on_offer().items()
    }
    found, problem, status = None, None, 200
    try:
        found = compare(every, a, b, task=task or None) if a and b else None
    except (BadInput, Fault) as error:
        problem, status = str(error), 503 if isinstance(error, Fault) else 422
    values = {"suite": suite, "a": a, "b": b, "task": task, "sides": sides, "problem": problem}
    return page(
        request, "compare", status, comparison=found, tasks=every.tasks_on_offer(), **values
    )


def warm_up(context: Context) -> None:
    """Read the runs that the first visitor would wait for. That visitor is told of any failure."""
    with contextlib.suppress(BadInput, Fault):
        for board in leaderboard(context.database, context.sources(afresh=False)).suites:
            board.gates(context.database)
