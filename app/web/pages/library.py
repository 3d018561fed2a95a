"""The prompt library."""

from fastapi import APIRouter, Request
from fastapi.responses import HTMLResponse

from app.web.browsing import Filter, read_library, read_rules
from app.web.context import Given
from app.web.paging import Paged
from app.web.rendering import page

router = APIRouter()


@router.get("/")
def library(
    request: Request,
    context: Given,
    window: Paged,
    q: Filter = "",
    suite: Filter = "",
    domain: Filter = "",
) -> HTMLResponse:
    found = read_library(context, window, q, suite, domain)
    return page(
        request,
        "library",
        404 if found.unknown else 200,
        library=found,
        in_langfuse=context.task_cache.in_langfuse,
        rules=read_rules(context),
        window=window,
        q=q,
    )
