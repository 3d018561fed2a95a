"""A run, and lists of runs."""

from typing import Annotated

from fastapi import APIRouter, Depends, Request
from fastapi.responses import HTMLResponse

from app.providers import text_calls
from app.reports.explanation import expectations, story
from app.reports.views import run_detail
from app.store import blobs, runs
from app.web.browsing import Filtered, list_runs
from app.web.context import Given
from app.web.paging import Paged, Window, window
from app.web.rendering import page
from prompts.task import Task

router = APIRouter()


@router.get("/runs")
def run_list(request: Request, context: Given, window: Paged, filters: Filtered) -> HTMLResponse:
    found = list_runs(context, window, filters)
    values = {"runs": found, "expected": expectations(context.database, found), "filters": filters}
    return page(request, "runs", 404 if filters.unknown else 200, window=window, **values)


@router.get("/runs/{id}")
def run(
    id: str, request: Request, context: Given, window: Annotated[Window, Depends(window(200))]
) -> HTMLResponse:
    database = context.database
    found = context.mask.whole(run_detail(database, id))
    task = blobs.get_value(database, runs.get(database, found.id).task_digest, Task)
    told = story(found, task.checks)
    places = {moment.at: place for place, moment in enumerate(told.timeline)}
    shown = window.cut(told.timeline)

    def link(at: int) -> str:
        """To an event, on whichever page of the timeline it is."""
        place = places.get(at, 0)
        here = window.offset <= place < window.end
        return f"{'' if here else window.at(place - place % window.limit)}#event-{at}"

    values = {"story": told, "moments": shown, "calls_as_text": text_calls.NOTE}
    return page(request, "run", run=found, window=window, link=link, **values)
