"""The model door: the one address in a sandbox that leads to a provider.

It opens only for the holder of a pass, which is made for one run and is not the key. So a command
that calls the door gets nothing, and leaves no trace but its own.
"""

import asyncio
import json
import secrets
from collections.abc import AsyncGenerator, Awaitable, Callable
from typing import Any

from app.providers.claude_code.messages import CliRequest
from app.providers.claude_code.process import HOST, PORT
from app.providers.claude_code.relay import Rejected, Relay
from app.providers.messages_api import MessagesResponse
from app.providers.spec import Model
from sandbox.doors.server import HttpRequest, HttpResponse

_PING_SECONDS = 15
_PING = b'event: ping\ndata: {"type": "ping"}\n\n'
_STREAM, _JSON = {"content-type": "text/event-stream"}, {"content-type": "application/json"}
_ROUTES = ("/v1/messages", "/v1/messages/count_tokens")
_OUTWARD = ("mcp_servers", "container", "fallbacks")


class ModelDoor:
    """`respond` makes the call. Whatever it raises, but for `Rejected`, shuts the door."""

    address = HOST, PORT

    def __init__(
        self,
        model: Model,
        relay: Relay,
        respond: Callable[[CliRequest], Awaitable[MessagesResponse]],
    ) -> None:
        self.pass_ = f"sk-ant-door-{secrets.token_urlsafe(24)}"
        self.ended: asyncio.Future[Exception] = asyncio.get_running_loop().create_future()
        self.refusal = ""
        """Why the CLI was last turned away."""
        self._model, self._relay, self._respond = model, relay, respond
        self._calls: set[asyncio.Task[MessagesResponse | Rejected]] = set()
        self._open = True

    @property
    def busy(self) -> bool:
        return bool(self._calls)

    async def __call__(self, request: HttpRequest) -> HttpResponse | None:
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        shown = (request.headers.get("x-api-key") or bearer).encode()
        if not secrets.compare_digest(shown, self.pass_.encode()):
            return HttpResponse(401, _error("invalid x-api-key", "authentication_error"), _JSON)
        route = request.target.partition("?")[0]
        if request.method != "POST" or route not in _ROUTES:
            return HttpResponse(404, _error("Not found", "not_found_error"), _JSON)
        try:
            asked = CliRequest(
                request.target, request.headers, request.body, self._vetted(request.body)
            )
        except ValueError as error:
            self.refusal = str(error)
            return HttpResponse(400, _error(self.refusal), _JSON)
        if route != _ROUTES[0]:
            counted = await self._relay.count_tokens(asked)
            return HttpResponse(200, counted, _JSON) if counted else HttpResponse(404)
        return await self._answer(asked)

    async def shut(self) -> None:
        """Calls in flight are cut short, and have been paid for when this returns."""
        self._open = False
        for call in self._calls:
            call.cancel()
        await asyncio.gather(*self._calls, return_exceptions=True)

    def _vetted(self, body: bytes) -> dict[str, Any]:
        data = json.loads(body)
        if not self._open:
            raise ValueError("The run is over.")
        if not isinstance(data, dict) or data.get("model") != self._model.api_id:
            raise ValueError(f"This run may call no model but {self._model.api_id}.")
        served = [
            tool for tool in data.get("tools") or () if tool.get("type") not in (None, "custom")
        ]
        if served or any(data.get(field) for field in _OUTWARD):
            raise ValueError("This run may use no tool or fallback that the provider runs itself.")
        return data

    async def _answer(self, asked: CliRequest) -> HttpResponse | None:
        call = asyncio.create_task(self._call(asked))
        self._calls.add(call)
        call.add_done_callback(self._calls.discard)
        streamed = bool(asked.data.get("stream"))
        await asyncio.wait([call], timeout=_PING_SECONDS if streamed else None)
        if not call.done():
            return HttpResponse(200, _kept_alive(call), _STREAM)
        if call.cancelled():
            return None
        if isinstance(answer := call.result(), Rejected):
            return HttpResponse(answer.status or 400, _error(answer.said), _JSON)
        return HttpResponse(200, bytes(answer.body), _STREAM if streamed else _JSON)

    async def _call(self, asked: CliRequest) -> MessagesResponse | Rejected:
        try:
            return await self._respond(asked)
        except Rejected as rejection:
            return rejection
        except Exception as error:
            self._open = False
            if not self.ended.done():
                self.ended.set_result(error)
            raise asyncio.CancelledError from None


async def _kept_alive(
    call: "asyncio.Task[MessagesResponse | Rejected]",
) -> AsyncGenerator[bytes, None]:
    try:
        while not call.done():
            yield _PING
            await asyncio.wait([call], timeout=_PING_SECONDS)
        if call.cancelled():
            return
        if isinstance(answer := call.result(), Rejected):
            yield b"event: error\ndata: " + _error(answer.said) + b"\n\n"
        else:
            yield bytes(answer.body)
    finally:
        call.cancel()


def _error(message: str, kind: str = "invalid_request_error") -> bytes:
    return json.dumps({"type": "error", "error": {"type": kind, "message": message}}).encode()
