"""Claude Code's provider: its own requests, passed on from outside the sandbox with the key."""

import asyncio
import json
from typing import TYPE_CHECKING

import httpx2

from app.providers.claude_code.messages import CliRequest
from app.providers.claude_code.process import version_of
from app.providers.claude_code.program import find_program
from app.providers.messages_api import MessagesResponse, as_tried
from app.providers.policy import ProviderFailure
from app.providers.request import CallAttempt, ModelRequest
from app.providers.spec import SUBSCRIBER_TOKEN, Model
from app.settings import Settings

if TYPE_CHECKING:
    from app.providers.anthropic import Anthropic

_NOT_PASSED = {
    *("authorization", "x-api-key", "host", "connection"),
    *("content-length", "transfer-encoding", "accept-encoding"),
}


class Rejected(ProviderFailure):
    """The provider's objection to a request. The CLI may have an answer, such as compacting."""


class Relay:
    def __init__(self, key: str, address: str, settings: Settings, *, named: bool) -> None:
        self.subscriber = key.startswith("sk-ant-oat") or key == settings.variable(SUBSCRIBER_TOKEN)
        self._key, self._address, self._settings = key, address, settings
        self._named = named
        self._client = httpx2.AsyncClient(limits=httpx2.Limits(max_connections=None))
        self._direct: Anthropic | None = None

    async def confirm(self, model: Model) -> Model:
        await version_of(find_program(self._settings))
        direct = self._with_key()
        fitted = await direct.confirm(model) if direct else model
        return model.model_copy(update={"effort": fitted.effort})

    async def reach(self) -> bool:
        direct = self._with_key()
        return direct is not None and await direct.reach()

    def request(
        self, asked: CliRequest, silence: float, accepted: CliRequest | None = None
    ) -> ModelRequest[MessagesResponse]:
        """`accepted` is an earlier request that the provider took.

        The agent can write the CLI's settings, and through them a request's options. If those
        are refused, the call is made with the earlier ones, so that it cannot end its run that way.
        """

        async def send(attempt: CallAttempt) -> MessagesResponse:
            try:
                return await self._forward(asked, attempt, silence)
            except ProviderFailure as failure:
                if accepted is None or failure.kind != "refused":
                    raise
                plain = asked.with_options_of(accepted)
                if (plain.data, _options(plain)) == (asked.data, _options(asked)):
                    raise
                return await self._forward(plain, attempt, silence)

        most = asked.data.get("max_tokens")
        return ModelRequest(asked.data, most if isinstance(most, int) else None, send)

    async def _forward(
        self, asked: CliRequest, attempt: CallAttempt, silence: float
    ) -> MessagesResponse:
        """One try, read to its end, so that the CLI never acts on a response that then breaks."""
        if (data := as_tried(asked.data, attempt)) != asked.data:
            asked = CliRequest(asked.target, asked.headers, json.dumps(data).encode(), data)
        answered = MessagesResponse(data)
        try:
            response = await self._client.send(self._request(asked, silence), stream=True)
            try:
                if response.status_code != 200:
                    await response.aread()
                    raise _failure(response)
                await answered.read(response.aiter_bytes(), attempt, silence)
            finally:
                await response.aclose()
        except httpx2.HTTPError as error:
            raise ProviderFailure.unreached(error) from None
        return answered

    async def count_tokens(self, asked: CliRequest) -> bytes | None:
        """It is free, and the CLI estimates if it fails."""
        try:
            async with asyncio.timeout(30):
                response = await self._client.send(self._request(asked, 30))
        except (TimeoutError, httpx2.HTTPError):
            return None
        return response.content if response.status_code == 200 else None

    async def close(self) -> None:
        await self._client.aclose()
        if self._direct:
            await self._direct.close()

    def _with_key(self) -> "Anthropic | None":
        """A subscriber's token is for Claude Code, so we make no request of our own with it."""
        if self._direct is None and not self.subscriber:
            from app.providers.anthropic import Anthropic

            self._direct = Anthropic(self._key, self._address, named=self._named)
        return self._direct

    def _request(self, asked: CliRequest, silence: float) -> httpx2.Request:
        headers = {name: value for name, value in asked.headers.items() if name not in _NOT_PASSED}
        bearer = {"authorization": f"Bearer {self._key}"}
        headers |= bearer if self.subscriber else {"x-api-key": self._key}
        url, timeout = self._address + asked.target, httpx2.Timeout(silence, connect=15)
        return self._client.build_request(
            "POST", url, headers=headers, content=asked.body, timeout=timeout
        )


def _options(asked: CliRequest) -> dict[str, str]:
    """Without the headers that differ from one request to the next."""
    varying = ("x-claude-", "x-stainless-", "x-client-request-id", "content-length")
    return {name: value for name, value in asked.headers.items() if not name.startswith(varying)}


def _failure(response: httpx2.Response) -> ProviderFailure:
    try:
        body = response.json()
    except ValueError:
        body = response.text or response.reason_phrase
    status, headers = response.status_code, response.headers
    failure = ProviderFailure.reported(body, status, headers)
    if status in (400, 413) and failure.kind in ("refused", "full", "max_tokens", "own_call"):
        return Rejected.reported(body, status, headers)
    return failure
