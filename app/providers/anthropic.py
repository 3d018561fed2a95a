"""The Anthropic Messages API."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from typing import Any

import anthropic
import httpx2

from app.providers.chat import Response, ToolResult, ToolSpec, overruled
from app.providers.messages_api import MessagesResponse, as_tried
from app.providers.policy import NO_SUCH_ROUTE, STOPS, ProviderFailure
from app.providers.request import CallAttempt, ModelRequest
from app.providers.spec import CLAUDE_MAX_TOKENS, Model
from sandbox.errors import BadInput, Fault
from sandbox.schema import clean

_ASK_TOKENS = 16_000
_ASK_SECONDS = 600
_UPDATES = {
    "thinking": {"type": "adaptive", "display": "updates"},
    "extra_headers": {"anthropic-beta": "thinking-display-updates-2026-08-18"},
}
"""Without this, what Claude says between tool calls comes back as empty thinking blocks."""
_BEFORE_UPDATES = re.compile(r"claude-([a-z]+-)?[1-4](?!\d)")
"""These say it as text, and would be made to think by being asked."""


class Anthropic:
    def __init__(self, key: str, address: str, *, named: bool) -> None:
        """`named` is for a server from models.yaml, which gets no key but its own."""
        undone = overruled("ANTHROPIC_CUSTOM_HEADERS", {"x-api-key": key}, anthropic.omit)
        self._client = anthropic.AsyncAnthropic(
            api_key=key,
            base_url=address,
            default_headers=undone if named else None,
            max_retries=0,
            open_telemetry=False,
        )

    async def confirm(self, model: Model) -> Model:
        try:
            info = await self._client.models.retrieve(model.api_id, timeout=15)
        except anthropic.AuthenticationError as error:
            raise BadInput(f"{model.name}: {self._told(_failure(error))}") from None
        except anthropic.NotFoundError as error:
            # A gateway without this route answers 404 too, but not about the model.
            if str(error.api_message).startswith("model:"):
                raise BadInput(
                    f"The provider has no model {model.id} for this key. Check the spelling."
                ) from None
            return model
        except (anthropic.APIError, ValueError):
            return model
        fitted: dict[str, Any] = {}
        if most := getattr(info, "max_tokens", None):
            fitted["max_tokens"] = min(model.max_tokens or CLAUDE_MAX_TOKENS, most)
        effort = getattr(getattr(info, "capabilities", None), "effort", None)
        if effort and not effort.supported:
            fitted["effort"] = None
        return model.model_copy(update=fitted)

    async def reach(self) -> bool:
        try:
            with _translated():
                await self._client.models.with_raw_response.list(limit=1, timeout=15)
        except ProviderFailure as failure:
            if failure.status not in NO_SUCH_ROUTE:
                raise Fault(self._told(failure)) from None
            return False
        return True

    def chat(
        self, model: Model, system: str, tools: Sequence[ToolSpec], silence: float
    ) -> "_MessagesChat":
        return _MessagesChat(self._client, model, system, tools, silence)

    def question(
        self, model: Model, system: str, question: str, schema: dict[str, Any]
    ) -> ModelRequest[MessagesResponse]:
        most = min(model.max_tokens or _ASK_TOKENS, _ASK_TOKENS)
        body = {
            "model": model.id,
            "max_tokens": most,
            "system": system,
            "messages": [{"role": "user", "content": question}],
            "output_config": {"format": {"type": "json_schema", "schema": schema}} | _effort(model),
        }
        return ModelRequest(body, most, lambda one: _send(self._client, body, one, _ASK_SECONDS))

    async def close(self) -> None:
        await self._client.close()

    def _told(self, failure: ProviderFailure) -> str:
        return str(failure).replace(str(self._client.api_key), "[key]")


class _MessagesChat:
    def __init__(
        self,
        client: anthropic.AsyncAnthropic,
        model: Model,
        system: str,
        tools: Sequence[ToolSpec],
        silence: float,
    ) -> None:
        self._client, self._silence = client, silence
        self._messages: list[Any] = []
        optional = {"system": system, "tools": [vars(tool) for tool in tools]}
        self._body: dict[str, Any] = {
            "model": model.id,
            "max_tokens": model.max_tokens or CLAUDE_MAX_TOKENS,
            "stream": True,
            "messages": self._messages,
            "cache_control": {"type": "ephemeral"},
            **{k: v for k, v in (optional | {"output_config": _effort(model)}).items() if v},
        }
        self._updates = bool(tools) and "claude" in model.id
        self._updates &= not _BEFORE_UPDATES.search(model.id)

    def tell(self, text: str) -> None:
        self._messages.append({"role": "user", "content": text})

    def report(self, results: Sequence[ToolResult]) -> None:
        blocks = [
            {
                "type": "tool_result",
                "tool_use_id": r.use.id,
                "content": r.text,
                "is_error": r.is_error,
            }
            for r in results
        ]
        self._messages.append({"role": "user", "content": blocks})

    def request(self) -> ModelRequest[Response]:
        return ModelRequest(self._body, self._body["max_tokens"], self._respond)

    def keep(self, response: Response) -> None:
        if response.message:
            self._messages.append(response.message)

    async def _respond(self, attempt: CallAttempt) -> Response:
        answered = await self._send(attempt)
        stop_reason = str(answered.stop_reason)
        uses = [] if stop_reason == "refusal" else answered.uses
        # The API refuses blank text and unanswered calls in a history, though it can send them.
        kept = [
            block
            for block in answered.content
            if (uses or block["type"] != "tool_use")
            and (block["type"] != "text" or (block.get("text") or "").strip())
        ]
        if not kept or STOPS.get(stop_reason) == "discard":
            return Response(stop_reason, uses)
        return Response(stop_reason, uses, {"role": "assistant", "content": clean(kept)})

    async def _send(self, attempt: CallAttempt) -> MessagesResponse:
        if self._updates:
            try:
                return await _send(self._client, self._body | _UPDATES, attempt, self._silence)
            except ProviderFailure as failure:
                # Not every model or gateway takes the setting.
                named = re.search(r"(?i)thinking|display|beta", failure.said)
                if failure.kind != "refused" or not named:
                    raise
                self._updates = False
        return await _send(self._client, self._body, attempt, self._silence)


async def _send(
    client: anthropic.AsyncAnthropic, body: dict[str, Any], attempt: CallAttempt, silence: float
) -> MessagesResponse:
    body, timeout = as_tried(body, attempt), anthropic.Timeout(silence, connect=15)
    answered = MessagesResponse(body)
    with _translated():
        async with client.messages.with_streaming_response.create(**body, timeout=timeout) as got:
            await answered.read(got.iter_bytes(), attempt, silence)
    return answered


def _effort(model: Model) -> dict[str, str]:
    return {"effort": model.effort} if model.effort else {}


def _failure(error: anthropic.APIStatusError) -> ProviderFailure:
    return ProviderFailure.reported(error.body, error.status_code, error.response.headers)


@contextlib.contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except anthropic.APIStatusError as error:
        raise _failure(error) from None
    except (anthropic.APIConnectionError, httpx2.ReadTimeout) as error:
        raise ProviderFailure.unreached(error) from None
    except (httpx2.HTTPError, anthropic.APIError) as error:
        raise ProviderFailure.cut_off(str(error) or repr(error)) from None
