"""Grading judged checks one after another, blind to the judge."""

import asyncio
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse, RedirectResponse

from app.judging.annotate import AnnotationRequest, annotate
from app.judging.pending import pending
from app.reports.calibration import calibration_now
from app.reports.explanation import moments_of, worth_reading
from app.store import runs
from app.store.database import Database
from app.web.browsing import Filter
from app.web.context import Given
from app.web.rendering import form_of, page, url
from graders.agreement import LEAST_FAILURES, LEAST_KAPPA, LEAST_LABELS
from graders.annotations import same_person
from graders.verdicts import Verdict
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
    run: Filter = "",
    check: Filter = "",
) -> HTMLResponse:
    """`run` and `check` name what was graded last, so that it can be undone."""
    database, by = context.database, by.strip()
    queue = pending(database, by, suite=suite or None, batch=batch or None, offset=skip)
    blind = context.mask.whole(queue.checks[0]) if queue.checks and by else None
    return page(
        request,
        "annotate",
        place={"by": by, "suite": suite, "batch": batch, "skip": skip},
        queue=queue,
        blind=blind,
        moments=worth_reading(moments_of(blind.evidence.events)) if blind else [],
        calibration=calibration_now(database),
        needed=_NEEDED,
        last_run=run,
        last=_graded(database, run, check, by) if run else None,
    )


@router.post("/annotate")
async def grade(request: Request, context: Given) -> Response:
    form = await form_of(request)
    remark = Document(
        {k: form[k] for k in AnnotationRequest.model_fields if k in form}, "The form"
    ).parse(AnnotationRequest)
    change = await asyncio.to_thread(annotate, context.database, remark)
    place = {name: form.get(name) for name in ("by", "suite", "batch", "skip")}
    return RedirectResponse(url("/annotate", **place, run=change.run, check=change.check.name), 303)


def _graded(database: Database, run: str, check: str, by: str) -> Verdict | None:
    """The judge's verdict is shown only to a person who has given their own."""
    for verdict in runs.get(database, run).verdicts:
        people = [same_person(opinion.by) for opinion in verdict.annotations]
        if verdict.name == check and same_person(by) in people:
            return verdict
    return None
