"""The leaderboard, and two of its sides compared."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from app.reports.compare import compare
from app.reports.leaderboard import leaderboard
from app.reports.listings import suites_run
from app.reports.names import suite_named
from app.reports.sides import Sides
from app.web.browsing import Filter
from app.web.context import Given
from app.web.rendering import page
from sandbox.errors import BadInput

router = APIRouter()

_MOST_DATES = 30


@router.get("/leaderboard")
def standings(
    request: Request, context: Given, suite: Filter = "", controls: bool = False
) -> HTMLResponse:
    """One suite at a time: by default, the one that ran last."""
    database = context.database
    suites, last = suites_run(database)
    found = leaderboard(database, context.sources(afresh=False), suite or last, controls=controls)
    board = next(iter(found.suites), None)
    return page(
        request,
        "leaderboard",
        suites=suites,
        board=board,
        gates=board.gates(database) if board else {},
        controls=controls,
        controls_hidden=found.controls_hidden,
    )


@router.get("/compare")
def comparison(
    request: Request, context: Given, suite: Filter = "", a: Filter = "", b: Filter = ""
) -> HTMLResponse:
    database = context.database
    suite = suite and suite_named(database, suite)
    every = Sides(database, context.sources(afresh=False), suite or None)
    sides = {
        name: dict(list(dates.items())[:_MOST_DATES]) if len(dates) > 1 else {}
        for name, dates in every.on_offer().items()
    }
    found = problem = None
    try:
        found = compare(every, a, b) if a and b else None
    except BadInput as error:
        problem = str(error)
    values = {"suite": suite, "a": a, "b": b, "sides": sides, "problem": problem}
    return page(request, "compare", 422 if problem else 200, comparison=found, **values)
