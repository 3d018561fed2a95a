"""The routes for the leaderboard, the gate and comparisons."""

from fastapi import APIRouter

from app.reports.compare import Comparison, compare
from app.reports.gate import GateReport, gate
from app.reports.leaderboard import Grouping, Leaderboard, leaderboard
from app.reports.sides import Sides
from app.web.context import Given
from app.web.paging import HEADERS, Whole

router = APIRouter()


@router.get("/api/leaderboard", responses=HEADERS)
def read_leaderboard(
    context: Given,
    window: Whole,
    suite: str | None = None,
    by: Grouping | None = None,
    controls: bool = False,
) -> Leaderboard:
    """Each model's runs on each task, its rate and verdict on each suite, and its rate over time.

    It is paged by suite. `/api/gate` gives the reasons for a verdict.
    """
    found = leaderboard(context.database, context.sources(), suite, by=by, controls=controls)
    return found.model_copy(update={"suites": window.cut(found.suites)})


@router.get("/api/gate")
def read_gate(
    context: Given, suite: str, model: str, batch: str | None = None, domain: str | None = None
) -> GateReport:
    """May this model ship? Answers 404 if it has never run the suite."""
    return gate(context.database, context.sources(), suite, model, batch=batch, domain=domain)


@router.get("/api/compare")
def read_comparison(
    context: Given,
    a: str,
    b: str,
    suite: str | None = None,
    task: str | None = None,
    domain: str | None = None,
    dimension: str | None = None,
) -> Comparison:
    """A side is MODEL, BATCH, or MODEL@ and a date, a batch, `previous`, `label=latest`,
    `version=2` (with `task`) or terms such as `rules=none`."""
    return compare(
        Sides(context.database, context.sources(), suite),
        a,
        b,
        task=task,
        domain=domain,
        dimension=dimension,
    )
