"""The routes for annotations and the judge's calibration."""

from typing import Annotated

from fastapi import APIRouter, Query

from app.judging.annotate import AnnotationRequest, Change, annotate
from app.judging.pending import Pending, pending
from app.judging.trust import stored_answers
from app.reports.calibration import CalibrationView
from app.web.context import Given

router = APIRouter()

Name = Annotated[str | None, Query(max_length=300, pattern=r"^[^\x00]*$")]


@router.post("/api/annotations")
def create_annotation(remark: AnnotationRequest, context: Given) -> Change:
    """A person's verdict stands as the check's grade. Saying the same again changes nothing."""
    return annotate(context.database, remark)


@router.get("/api/annotations/pending")
def list_pending(
    context: Given,
    by: Annotated[str, Query(min_length=1, max_length=100)],
    suite: Name = None,
    batch: Name = None,
    limit: Annotated[int, Query(ge=1, le=50)] = 1,
    offset: Annotated[int, Query(ge=0)] = 0,
) -> Pending:
    """Judged checks that this person has not graded, without the judge's verdict."""
    return pending(context.database, by, suite=suite, batch=batch, limit=limit, offset=offset)


@router.get("/api/calibration")
def read_calibration(context: Given, judge: Name = None) -> CalibrationView:
    """From stored answers; no judge is called. By default, for the judge that graded last."""
    return stored_answers(context.database, context.settings, judge)
