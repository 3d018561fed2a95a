"""Syncing with Langfuse, and following a sync or a regrade."""

import asyncio
from typing import get_args

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse
from starlette.datastructures import QueryParams

from app.authoring.sync_job import SyncAct, SyncOrder, own_folder
from app.store import jobs
from app.web.acts import JobView, read_job, read_sync, start_sync
from app.web.context import Context, Given
from app.web.forms import REFUSALS, onward, parsed, person, refusal
from app.web.paging import Paged
from app.web.rendering import form_of, page
from sandbox.errors import BadInput, Fault

router = APIRouter()


@router.get("/sync")
def status(request: Request, context: Given, diff: bool = False) -> HTMLResponse:
    return _status(request, context, QueryParams(), diff=diff)


@router.post("/sync/{act}")
async def sync(act: SyncAct, request: Request, context: Given) -> Response:
    form = await form_of(request)
    try:
        order = parsed(form, SyncOrder, tasks=form.getlist("tasks"))
        job = await start_sync(act, order, context, Response())
    except REFUSALS as error:
        return await asyncio.to_thread(_status, request, context, form, refusal(error))
    return onward(f"/jobs/{job.id}", order.by)


@router.get("/jobs/{id}")
def job(id: str, request: Request, context: Given, window: Paged) -> HTMLResponse:
    found = read_job(id, context)
    by, results = person(request, QueryParams()), window.cut(found.results)
    return page(request, "job", job=found, results=results, window=window, by=by)


def _status(
    request: Request,
    context: Context,
    given: QueryParams,
    problem: str | None = None,
    *,
    diff: bool = False,
) -> HTMLResponse:
    found = unread = None
    try:
        found = read_sync(context, None, diff)
    except (BadInput, Fault) as error:
        unread = str(error)
    recent = jobs.where(context.database, kind=list(get_args(SyncAct)), limit=10)
    return page(
        request,
        "sync",
        422 if problem else 200,
        status=found,
        unread=unread,
        diff=diff,
        has_folder=own_folder(context.settings, context.folder) is not None,
        recent=[JobView.of(job) for job in recent],
        caution=context.settings.caution,
        given=given,
        by=person(request, given),
        problem=problem,
    )
