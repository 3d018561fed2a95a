"""What holds for every exchange: a limit on what comes in, and safeguards on what goes out."""

import json

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from sandbox.masking import Mask

MOST_BYTES = 1024 * 1024
TOO_LARGE = f"A request's body may hold {MOST_BYTES:,} bytes, and this has more. Split it."

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    # With `no-referrer`, a browser would send our own forms with `Origin: null`.
    "Referrer-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}


class SizeLimit(RequestBodyLimitMiddleware):
    """Starlette counts the bytes as they come. A declared length is refused here, since Starlette
    would first run a route that reads no body, and then answer in plain text."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        declared = Headers(scope=scope).get("content-length", 0) if scope["type"] == "http" else 0
        if int(declared) > self.max_body_size:
            return await JSONResponse({"detail": TOO_LARGE}, 413)(scope, receive, send)
        return await super().__call__(scope, receive, send)


class SecurityHeaders:
    """Adds the security headers, and masks keys in JSON. Pages mask them as they are drawn.

    A route may put another mask in `request.state.mask`.
    """

    def __init__(self, app: ASGIApp, mask: Mask, *, private: bool) -> None:
        """A browser keeps no copy of what is `private`, so Back shows nothing after signing out."""
        self._app, self._mask, self._private = app, mask, private

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        held: list[Message] = []
        state = scope.setdefault("state", {})

        async def guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if self._private and not scope["path"].startswith("/static/"):
                    headers["Cache-Control"] = "no-store"
                if headers.get("content-type") == "application/json":
                    return held.append(message)
            elif held:
                start = held.pop()
                mask = state.get("mask", self._mask)
                if not message.get("more_body") and mask.is_in(message.get("body", b"")):
                    message["body"] = json.dumps(mask(json.loads(message["body"]))).encode()
                    MutableHeaders(scope=start)["content-length"] = str(len(message["body"]))
                await send(start)
            return await send(message)

        await self._app(scope, receive, guarded)
