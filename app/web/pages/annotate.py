"""Grading judged checks one after another, blind to the judge."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from app.judging.annotate import AnnotationRequest, annotate, last_effect
from app.judging.pending import offset_of, pending
from app.reports.calibration import calibration_now
from app.reports.explanation import moments_of, worth_reading
from app.reports.names import suites_of
from app.web.browsing import Filter
from app.web.context import Given
from app.web.rendering import form_of, page, url
from graders.agreement import LEAST_FAILURES, LEAST_KAPPA, LEAST_LABELS
from prompts.documents import Document

router = APIRouter()

_NEEDED = {"labels": LEAST_LABELS, "failures": LEAST_FAILURES, "kappa": float(LEAST_KAPPA)}


@router.get("/annotate")
def next_check(
    request: Request,
    context: Given,
    by: Annotated[str, Query(max_length=100)] = "",
    suite: Filter = "",
    batch: Filter = "",
    skip: Annotated[int, Query(ge=0)] = 0,
    undone: bool = False,
) -> HTMLResponse:
    database, by = context.database, by.strip()
    queue = pending(database, by, suite=suite or None, batch=batch or None, offset=skip)
    blind = context.mask.whole(queue.checks[0]) if queue.checks and by else None
    return page(
        request,
        "annotate",
        404 if queue.unknown else 200,
        place={"by": by, "suite": queue.suite, "batch": batch, "skip": skip},
        suites=suites_of(database),
        queue=queue,
        blind=blind,
        moments=worth_reading(moments_of(blind.evidence.events)) if blind else [],
        calibration=calibration_now(database),
        needed=_NEEDED,
        last=last_effect(database, by),
        undone=undone,
    )


@router.post("/annotate")
async def grade(request: Request, context: Given) -> Response:
    form = await form_of(request)
    remark = Document(
        {k: form[k] for k in AnnotationRequest.model_fields if k in form}, "The form"
    ).parse(AnnotationRequest)
    change = await asyncio.to_thread(annotate, context.database, remark)
    place: dict[str, object] = {name: form.get(name) for name in ("by", "suite", "batch", "skip")}
    if remark.verdict == "withdraw":
        # Back to that check, whatever was skipped since.
        spot, among = (
            (change.run, change.check.name),
            (form.get("suite", ""), form.get("batch", "")),
        )
        at = await asyncio.to_thread(offset_of, context.database, remark.by, spot, *among)
        place |= {"undone": "true", "skip": place["skip"] if at is None else at}
    return RedirectResponse(url("/annotate", **place), 303)
