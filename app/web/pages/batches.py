"""Starting a batch, watching it, resuming it and cancelling it."""

import asyncio
import contextlib
import secrets

from fastapi import APIRouter, HTTPException, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse
from starlette.datastructures import QueryParams

from app.agents.models import named_models
from app.reports.names import models_run
from app.store import batches, workers
from app.store.models import is_control
from app.web.api import resume_batch, submit
from app.web.browsing import list_batches, read_progress
from app.web.context import Context, Given
from app.web.paging import Paged
from app.web.rendering import form_of, page
from app.worker.submit import BatchRequest
from prompts.documents import Document
from sandbox.errors import BadInput, Fault
from sandbox.schema import clean

router = APIRouter()

_CONTROLS = {
    "control:reference": "does the task as it should be done",
    "control:violation": "breaks a rule, and must fail",
    "control:idle": "does nothing, and must fail",
}


@router.get("/batches")
def batch_list(request: Request, context: Given, window: Paged) -> HTMLResponse:
    return page(request, "batches", batches=list_batches(context, window), window=window)


@router.get("/batches/new")
def new_batch(request: Request, context: Given) -> HTMLResponse:
    """The query fills the form in."""
    return _form(request, context, request.query_params)


@router.post("/batches")
async def start(request: Request, context: Given) -> Response:
    """The form carries a key of its own, so that sending it twice starts one batch."""
    form = await form_of(request)
    try:
        batch = await submit(context, _order(form), clean(form.get("key", ""))[:200] or None)
    except (BadInput, Fault) as error:
        problem = str(error)
    except HTTPException:
        problem = "This form has started a batch already. Press Start again to start another."
    else:
        return RedirectResponse(f"/batches/{batch.id}", 303)
    return await asyncio.to_thread(_form, request, context, form, problem)


@router.get("/batches/{id}")
def batch(id: str, request: Request, context: Given, window: Paged) -> HTMLResponse:
    found = read_progress(id, context, window)
    going = found.status not in ("done", "cancelled")
    wanted = found.status in ("queued", "running")
    unattended = wanted and not context.has_worker and not workers.alive(context.database)
    return page(request, "batch", batch=found, window=window, going=going, unattended=unattended)


@router.post("/batches/{id}/cancel")
def cancel(id: str, context: Given) -> Response:
    batches.stop(context.database, id)
    return RedirectResponse(f"/batches/{id}", 303)


@router.post("/batches/{id}/resume")
def resume(id: str, context: Given) -> Response:
    resume_batch(id, context)
    return RedirectResponse(f"/batches/{id}", 303)


def _order(form: QueryParams) -> BatchRequest:
    def chosen(name: str) -> list[str]:
        return form.getlist(name) + form.get(f"other_{name}", "").replace(",", " ").split()

    if not chosen("tasks"):
        raise BadInput("Choose a suite, or name a task.")
    if not chosen("models"):
        raise BadInput("Choose a model, or name one. A control needs no key.")
    numbers = {name: form[name] for name in ("repeats", "budget") if form.get(name)}
    asked = {"tasks": chosen("tasks"), "models": chosen("models"), **numbers}
    return Document(asked, "The form").parse(BatchRequest)


def _form(
    request: Request, context: Context, given: QueryParams, problem: str | None = None
) -> HTMLResponse:
    known = context.task_cache.look()
    models = {name for name in models_run(context.database) if not is_control(name)}
    # Starting the batch says what is wrong with models.yaml.
    with contextlib.suppress(BadInput):
        models |= set(named_models(context.settings))
    models |= set(given.getlist("models")) - set(_CONTROLS)
    return page(
        request,
        "new_batch",
        422 if problem else 200,
        suites=known.catalogue.suites if known.catalogue else [],
        models=sorted(models),
        controls=_CONTROLS,
        given=given,
        problem=problem,
        key=secrets.token_hex(16),
    )
