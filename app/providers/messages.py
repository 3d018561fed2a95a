"""The Anthropic Messages API."""

import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import anthropic
from socksio import SOCKSError

from app.providers.chat import ToolResult, ToolSpec, ToolUse, blocks, text_of
from app.providers.policy import STOPS, Blocked, ProviderFailure
from app.providers.provider import CliRequest, Endpoint, Provider, failures_of, no_such_model
from app.providers.request import ModelRequest
from app.providers.response import CHARACTERS_A_TOKEN, CallAttempt, ResponseReader
from app.store.models import Model
from sandbox.doors.server import HttpRequest
from sandbox.errors import BadInput
from sandbox.evidence import ModelCall, Usage
from sandbox.schema import clean

_FEATURES = "anthropic-beta"
_ASK_TOKENS = 16_000
_ASK_SECONDS = 600
_UPDATES = {"thinking": {"type": "adaptive", "display": "updates"}}
"""Without this, what Claude says between tool calls comes back as empty thinking blocks."""
_UPDATES_BETA = "thinking-display-updates-2026-08-18"
_BEFORE_UPDATES = re.compile(r"claude-([a-z]+-)?[1-4](?!\d)")
"""These say it as text, and would be made to think by being asked."""
_USAGE = {
    "input": "input_tokens",
    "output": "output_tokens",
    "cache_read": "cache_read_input_tokens",
    "cache_write": "cache_creation_input_tokens",
}
_WRITTEN = ("text", "thinking", "partial_json")
_FEWEST_THINKING_TOKENS = 1024
_ROUTE, _COUNTING = "/v1/messages", "/v1/messages/count_tokens"
_OUTWARD = ("mcp_servers", "container", "fallbacks")
_ERRORS = {401: "authentication_error", 404: "not_found_error"}


class Messages(Provider):
    key_prefix = "sk-ant-"
    ping = b'event: ping\ndata: {"type": "ping"}\n\n'
    conversation_fields = ("system", "messages", "tools", "stream")
    _client: anthropic.AsyncAnthropic

    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(endpoint)
        self._client = self._connect(
            base_url=endpoint.address,
            default_headers=self._overruled("ANTHROPIC_CUSTOM_HEADERS", anthropic.omit)
            | dict(endpoint.headers),
            max_retries=0,
            open_telemetry=False,
        )

    def _connect(self, **options: Any) -> Any:
        if self.endpoint.bearer:
            return anthropic.AsyncAnthropic(auth_token=self.endpoint.key, **options)
        return anthropic.AsyncAnthropic(api_key=self.endpoint.key, **options)

    async def close(self) -> None:
        await super().close()
        await self._client.close()

    def chat(
        self, model: Model, system: str, tools: Sequence[ToolSpec], silence: float
    ) -> tuple[list[Any], ModelRequest]:
        history: list[Any] = []
        optional = {"system": system, "tools": [vars(tool) for tool in tools]}
        body = {
            "model": model.id,
            "max_tokens": _max_tokens(model),
            "stream": True,
            "messages": history,
            "cache_control": {"type": "ephemeral"},
            **{k: v for k, v in (optional | {"output_config": _effort(model)}).items() if v},
        }
        plain = self._message(body, silence)
        if not (tools and "claude" in model.id) or _BEFORE_UPDATES.search(model.id):
            return history, plain
        refused = False

        def refuses_updates(failure: ProviderFailure) -> bool:
            """Not every model or gateway takes the setting, and is then not sent it again."""
            nonlocal refused
            refused = bool(re.search(r"(?i)thinking|display|beta", failure.said))
            return refused

        beta = {"extra_headers": self._feature_header(_UPDATES_BETA)}
        updated = self._message(body | _UPDATES | beta, silence).or_else(plain, refuses_updates)
        return history, replace(plain, send=lambda one: (plain if refused else updated).send(one))

    def call_messages(self, text: str, use: ToolUse) -> list[Any]:
        call = {"type": "tool_use", "id": use.id, "name": use.name, "input": use.arguments}
        return [{"role": "assistant", "content": [*blocks(text or None), call]}]

    def result_messages(self, results: Sequence[ToolResult]) -> list[Any]:
        content = [
            {"type": "tool_result", "tool_use_id": r.id, "content": r.text, "is_error": r.is_error}
            for r in results
        ]
        return [self.user_message(content)]

    def question(self, model: Model, system: str, text: str, schema: object) -> ModelRequest:
        body = {
            "model": model.id,
            "max_tokens": min(model.max_tokens or _ASK_TOKENS, _ASK_TOKENS),
            "system": system,
            "messages": [self.user_message(text)],
            "output_config": {"format": {"type": "json_schema", "schema": schema}} | _effort(model),
        }
        return self._message(body, _ASK_SECONDS)

    async def confirm(self, model: Model) -> Model:
        try:
            info = await self._client.models.retrieve(model.api_id, timeout=15)
        except anthropic.AuthenticationError as error:
            failure = ProviderFailure.reported(error.body, error.status_code)
            raise BadInput(f"{model.name}: {self.without_key(str(failure))}") from None
        except anthropic.NotFoundError as error:
            # A gateway without this route answers 404 too, but not about the model.
            if str(error.api_message).startswith("model:"):
                raise no_such_model(model) from None
            return model
        except (anthropic.APIError, ValueError, SOCKSError):
            return model
        fitted: dict[str, Any] = {}
        if most := getattr(info, "max_tokens", None):
            fitted["max_tokens"] = min(_max_tokens(model), most)
        effort = getattr(getattr(info, "capabilities", None), "effort", None)
        if effort and not effort.supported:
            fitted["effort"] = None
        return model.model_copy(update=fitted)

    async def _list_models(self) -> None:
        with failures_of(anthropic):
            await self._client.models.with_raw_response.list(limit=1, timeout=15)

    def read_request(self, request: HttpRequest) -> CliRequest | None:
        if (route := request.target.partition("?")[0]) not in (_ROUTE, _COUNTING):
            return None
        data = json.loads(request.body)
        served = any(tool.get("type") not in (None, "custom") for tool in data.get("tools") or ())
        parts = [data.get("system"), *(message["content"] for message in data["messages"])]
        said = [message["content"] for message in data["messages"] if message["role"] != "system"]
        return CliRequest(
            http=request,
            data=data,
            model=data.get("model"),
            streamed=bool(data.get("stream")),
            max_tokens=data.get("max_tokens"),
            free=route == _COUNTING,
            off_record=served or any(map(data.get, _OUTWARD)),
            texts=[block.get("text", "") for part in parts for block in blocks(part)],
            results=[
                ToolResult(b["tool_use_id"], text_of(b.get("content")), bool(b.get("is_error")))
                for b in blocks(said[-1] if said else None)
                if b["type"] == "tool_result"
            ],
        )

    def error_body(self, status: int, message: str) -> bytes:
        error = {"type": _ERRORS.get(status, "invalid_request_error"), "message": message}
        return json.dumps({"type": "error", "error": error}).encode()

    def _prepare(self, body: dict[str, Any], attempt: CallAttempt) -> ResponseReader:
        tried = dict(body)
        if attempt.preface:
            tried["system"] = [*blocks(attempt.preface), *blocks(body.get("system"))]
        if attempt.max_tokens and attempt.max_tokens != body.get("max_tokens"):
            tried["max_tokens"] = attempt.max_tokens
            if (body.get("thinking") or {}).get("budget_tokens", 0) >= attempt.max_tokens:
                tried["thinking"] = body["thinking"] | {"budget_tokens": attempt.max_tokens - 1}
                if attempt.max_tokens <= _FEWEST_THINKING_TOKENS:
                    del tried["thinking"]
        return _MessageReader(tried)

    def _message(self, body: dict[str, Any], silence: float) -> ModelRequest:
        return self._request(anthropic, self._client.messages, body, silence, "max_tokens")

    def _headers_for(self, asked: CliRequest) -> dict[str, str]:
        return super()._headers_for(asked) | self._feature_header(asked.http.headers.get(_FEATURES))

    def _feature_header(self, needed: str | None) -> dict[str, str]:
        """The features in a gateway's headers are added to a request's own."""
        features = ",".join(filter(None, [needed, dict(self.endpoint.headers).get(_FEATURES)]))
        return {_FEATURES: features} if features else {}

    def _key_headers(self) -> dict[str, str]:
        endpoint = self.endpoint
        bearer = endpoint.subscriber or endpoint.bearer
        return super()._key_headers() if bearer else {"x-api-key": endpoint.key}


def _effort(model: Model) -> dict[str, str]:
    return {"effort": model.effort} if model.effort else {}


def _max_tokens(model: Model) -> int:
    """This API has no default of its own."""
    return model.max_tokens or model.usual_max_tokens or _ASK_TOKENS


class _MessageReader(ResponseReader):
    def __init__(self, sent: dict[str, Any]) -> None:
        super().__init__(sent)
        self.stop_reason: str | None = None
        self._blocks: dict[int, dict[str, Any]] = {}
        self._open_block = ""
        self._usage: dict[str, int] = {}
        self._details: dict[str, Any] = {}
        self._model = ""

    @property
    def uses(self) -> list[ToolUse]:
        return [_use(block) for block in self._blocks.values() if block.get("type") == "tool_use"]

    def history(self, uses: list[ToolUse]) -> list[Any]:
        """Malformed arguments go back as `{}`."""
        kept = [
            {name: value for name, value in block.items() if name != "partial_json"}
            | ({"input": _use(block).arguments} if block["type"] == "tool_use" else {})
            for block in self._blocks.values()
            # The API refuses blank text and unanswered calls in a history, though it can send them.
            if (uses or block["type"] != "tool_use")
            and (block["type"] != "text" or (block.get("text") or "").strip())
        ]
        if not kept or STOPS.get(str(self.stop_reason)) == "discard":
            return []
        return [{"role": "assistant", "content": clean(kept)}]

    def _take_event(self, name: str, event: dict[str, Any]) -> bool:
        match kind := event.get("type") or name:
            case "message_start":
                self._count(event["message"])
                self._model = str(event["message"].get("model"))
            case "content_block_start":
                self._blocks[event["index"]] = block = event["content_block"]
                self._open_block = block["type"]
            case "content_block_delta":
                block = self._blocks[event["index"]]
                for field in (*_WRITTEN, "signature"):
                    if piece := event["delta"].get(field):
                        block[field] = (block.get(field) or "") + piece
            case "content_block_stop":
                self._open_block = ""
            case "message_delta":
                self._stop(event["delta"])
                self._count(event)
            case "error":
                raise ProviderFailure.reported(event)
        return kind == "content_block_delta"

    def _take_whole(self, response: dict[str, Any]) -> None:
        if response.get("error"):
            raise ProviderFailure.reported(response)
        self._blocks = dict(enumerate(response["content"]))
        self._model = str(response.get("model"))
        self._count(response)
        self._stop(response)

    def _drop_output(self) -> None:
        self._blocks = {}

    @property
    def _is_thinking(self) -> bool:
        return self._open_block == "thinking"

    def _count(self, message: dict[str, Any]) -> None:
        """Some servers end with a zero for the input that they counted at the start."""
        for name, tokens in (message.get("usage") or {}).items():
            if isinstance(tokens, int) and (tokens or name == "output_tokens"):
                self._usage[name] = tokens

    def _stop(self, message: dict[str, Any]) -> None:
        self.stop_reason = message.get("stop_reason") or self.stop_reason
        self._details = message.get("stop_details") or self._details

    def _require_answer(self) -> None:
        if self.stop_reason is None:
            raise ProviderFailure.cut_off("the stream ended before the message did")
        category = self._details.get("category")
        if self.stop_reason == "refusal" and (category or not self._joined("text").strip()):
            raise Blocked(category, self._details.get("explanation"))
        if not (self.uses or self._written or self._usage.get("output_tokens")):
            raise ProviderFailure.without_tokens(self.stop_reason)

    def _fill(self, call: ModelCall) -> None:
        call.text, call.stop_reason = self._joined("text"), self.stop_reason
        if self._thinking_is_remarks:
            call.remarks = self._joined("thinking")
        else:
            call.thinking = self._joined("thinking")
        call.usage = Usage(**{ours: self._usage.get(name) or 0 for ours, name in _USAGE.items()})
        if self.stop_reason is None or not call.usage.output:
            # The count comes last, and what was written before a stream broke is billed.
            call.usage.output = max(call.usage.output, self._written // CHARACTERS_A_TOKEN)
        call.estimated = bool(self._blocks) and call.usage.total == call.usage.output
        if call.estimated:
            call.usage.input = len(json.dumps(self.sent)) // CHARACTERS_A_TOKEN

    @property
    def _thinking_is_remarks(self) -> bool:
        """So asked, Claude leaves its reasoning out. Other models' servers ignore the setting."""
        thinking = self.sent.get("thinking") or {}
        asked = thinking.get("display") == "updates" or thinking.get("type") == "between_tools"
        return asked and "claude" in f"{self.sent.get('model')} {self._model}".lower()

    @property
    def _written(self) -> int:
        return sum(len(b.get(field) or "") for b in self._blocks.values() for field in _WRITTEN)

    def _joined(self, kind: str) -> str:
        texts = (block.get(kind) for block in self._blocks.values() if block.get("type") == kind)
        return "\n".join(filter(None, texts))


def _use(block: dict[str, Any]) -> ToolUse:
    arguments = block.get("partial_json") or json.dumps(block.get("input", {}))
    return ToolUse.read(block["id"], block["name"], arguments)
