"""Signing a browser in and out."""

import asyncio
import re

from fastapi import APIRouter, Request, Response
from fastapi.responses import RedirectResponse

from app.web import session
from app.web.context import Given
from app.web.rendering import form_of, page

router = APIRouter()


@router.get("/sign-in")
def ask(request: Request, context: Given, next: str = "/") -> Response:
    token = context.settings.token
    if not token or session.signed_in(context.database, request, token):
        return RedirectResponse(_ours(next), 303)
    return page(request, "signin", next=_ours(next), wrong=False)


@router.post("/sign-in")
async def sign_in(request: Request, context: Given) -> Response:
    form, token = await form_of(request), context.settings.token
    back = _ours(form.get("next", "/"))
    if token and not session.same(form.get("token", "").strip(), token.strip()):
        return page(request, "signin", 401, next=back, wrong=True)
    response = RedirectResponse(back, 303)
    if token:
        # The browser forgets its earlier cookie, so nobody could end that one later.
        await asyncio.to_thread(session.end, context.database, request, token)
        # Lax, so that a link to a run opens signed in. No page changes anything when it is read.
        response.set_cookie(
            session.cookie_name(request),
            await asyncio.to_thread(session.begin, context.database, token),
            max_age=session.SECONDS,
            httponly=True,
            samesite="lax",
            secure=request.headers.get("origin", "").startswith("https://"),
        )
    return response


@router.post("/sign-out")
def sign_out(request: Request, context: Given) -> Response:
    if token := context.settings.token:
        session.end(context.database, request, token)
    response = RedirectResponse("/sign-in", 303)
    response.delete_cookie(session.cookie_name(request))
    return response


def _ours(address: str) -> str:
    """A browser reads `//host` and `/\\host` as another site, and skips tabs and line ends."""
    return address if re.fullmatch(r"/(?!/)[^\\\x00-\x1f]*", address) else "/"
