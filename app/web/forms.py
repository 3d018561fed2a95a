"""What the forms for a person's acts share: reading one, and answering it."""

from typing import TypeVar
from urllib.parse import quote, unquote

from fastapi import HTTPException, Request
from fastapi.responses import RedirectResponse
from pydantic import BaseModel
from starlette.datastructures import QueryParams

from app.web import session
from prompts.documents import Document
from sandbox.errors import BadInput, Fault
from sandbox.schema import clean

M = TypeVar("M", bound=BaseModel)

REFUSALS = (BadInput, Fault, HTTPException)
_NAME = "miadi_bench_by"


def parsed(form: QueryParams, schema: type[M], **more: object) -> M:
    """A field that is empty was left out."""
    given = {name: value for name, value in form.items() if name in schema.model_fields}
    filled = {name: value.replace("\r\n", "\n") for name, value in given.items() if value.strip()}
    if "by" not in filled and schema.model_fields["by"].is_required():
        raise BadInput("Give your name. It is kept with what you do.")
    return Document(filled | more, "The form").parse(schema)


def refusal(error: Exception) -> str:
    return str(error.detail if isinstance(error, HTTPException) else error)


def person(request: Request, form: QueryParams) -> str:
    """The name that was typed, or else the last one that this browser gave."""
    return str(clean(form.get("by") or unquote(request.cookies.get(_NAME, ""))))[:100]


def onward(address: str, by: str) -> RedirectResponse:
    response = RedirectResponse(address, 303)
    if by:
        response.set_cookie(_NAME, quote(by), max_age=session.SECONDS, httponly=True)
    return response
