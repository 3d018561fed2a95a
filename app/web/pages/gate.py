"""One verdict with its reasons, and the form that overrides it."""

import asyncio

from fastapi import APIRouter, Request, Response
from fastapi.responses import HTMLResponse
from starlette.datastructures import QueryParams

from app.reports.gate import find, gate_report
from app.web.acts import OverrideOrder, create_override
from app.web.context import Context, Given
from app.web.forms import REFUSALS, onward, parsed, person, refusal
from app.web.rendering import form_of, page, url
from sandbox.errors import BadInput
from sandbox.schema import clean

router = APIRouter()

_SCOPE = ("suite", "model", "batch", "domain")


@router.get("/gate")
def verdict(request: Request, context: Given) -> HTMLResponse:
    return _verdict(request, context, request.query_params)


@router.post("/gate")
async def override(request: Request, context: Given) -> Response:
    form = await form_of(request)
    try:
        await asyncio.to_thread(create_override, order := parsed(form, OverrideOrder), context)
    except REFUSALS as error:
        return await asyncio.to_thread(_verdict, request, context, form, refusal(error))
    return onward(url("/gate", **order.model_dump(include={*_SCOPE})), order.by)


def _verdict(
    request: Request, context: Context, given: QueryParams, problem: str | None = None
) -> HTMLResponse:
    scope = {name: clean(given[name]) for name in _SCOPE if given.get(name)}
    if not {"suite", "model"} <= scope.keys():
        raise BadInput("A verdict is on one suite and one model. Choose them on the leaderboard.")
    database, sources = context.database, context.sources(afresh=False)
    narrowed = {"batch": scope.get("batch"), "domain": scope.get("domain")}
    standing, domain = find(database, sources, scope["suite"], scope["model"], **narrowed)
    return page(
        request,
        "gate",
        422 if problem else 200,
        gate=gate_report(database, standing, domain),
        domains=sorted({member.domain for member in standing.edition.members} - {""}),
        scope=scope,
        given=given,
        by=person(request, given if problem else QueryParams()),
        problem=problem,
    )
