"""OpenAI's Responses API. Our own requests store nothing there, and carry the whole history."""

import itertools
import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

import openai

from app.providers.chat import ToolResult, ToolSpec, ToolUse, blocks, objects_in, text_of
from app.providers.openai_server import OpenAIServer
from app.providers.policy import Blocked, ProviderFailure
from app.providers.provider import CliRequest, merged
from app.providers.request import SILENT_SECONDS, ModelRequest
from app.providers.response import CHARACTERS_A_TOKEN, CallAttempt, ResponseReader
from app.store.models import Model
from sandbox.doors.server import HttpRequest
from sandbox.evidence import ModelCall, Usage
from sandbox.schema import clean

_CAP = "max_output_tokens"
_INCOMPLETE = {_CAP: "max_tokens", "max_tokens": "max_tokens", "content_filter": "refusal"}
_ENDS = ("response.completed", "response.incomplete", "response.failed", "response.done")
_OFF_RECORD = (
    *("background", "conversation", "prompt", "moderation"),
    *("models", "fallbacks", "plugins"),
)
"""An answer that is fetched later, what the provider has stored, and other models."""
_BUILT_IN = {
    "local_shell_call": "action",
    "shell_call": "action",
    "apply_patch_call": "operation",
    "tool_search_call": "arguments",
}
"""Calls of the tools that the API defines and the client runs, each with its arguments' field."""
_CALLS = ("function_call", "custom_tool_call", *_BUILT_IN)


class Responses(OpenAIServer):
    conversation_fields = ("instructions", "input", "tools", "stream", "previous_response_id")

    def chat(
        self, model: Model, system: str, tools: Sequence[ToolSpec], silence: float
    ) -> tuple[list[Any], ModelRequest]:
        # Unless it is told not to, this API makes every argument required.
        offered = [
            {"type": "function", "name": tool.name, "description": tool.description}
            | {"parameters": tool.input_schema, "strict": False}
            for tool in tools
        ]
        history: list[Any] = []
        plain = self._response(model, system, history, silence, tools=offered)
        include = ["reasoning.encrypted_content"]
        full = self._response(model, system, history, silence, tools=offered, include=include)
        # A model that does not reason refuses to be asked for its reasoning.
        return history, full.or_else(plain, lambda f: bool(re.search("(?i)encrypted", f.said)))

    def call_messages(self, text: str, use: ToolUse) -> list[Any]:
        call = {"type": "function_call", "call_id": use.id, "name": use.name}
        said = [self.assistant_message(text)] if text else []
        return [*said, call | {"arguments": json.dumps(use.arguments)}]

    def result_messages(self, results: Sequence[ToolResult]) -> list[Any]:
        return [
            {"type": "function_call_output", "call_id": r.id, "output": r.text} for r in results
        ]

    def _question(self, model: Model, system: str, text: str, shape: Any) -> ModelRequest:
        form = shape and {"format": {"type": "json_schema", **shape}}
        return self._response(model, system, [self.user_message(text)], SILENT_SECONDS, text=form)

    def as_messages(self, body: Mapping[str, Any]) -> Mapping[str, Any]:
        items = _items(body)
        tools = [*(body.get("tools") or ()), *(t for i in items for t in i.get("tools") or ())]
        messages = [_as_message(item) for item in items]
        return {"system": body.get("instructions"), "messages": messages, "tools": tools}

    def read_request(self, request: HttpRequest) -> CliRequest | None:
        if request.target.partition("?")[0] != "/v1/responses":
            return None
        data = json.loads(request.body)
        items, plain = _items(data), self.as_messages(data)
        new = [*itertools.takewhile(lambda item: not _is_the_models(item), reversed(items))]
        said = [part for item in items if "role" in item for part in blocks(item.get("content"))]
        return CliRequest(
            http=request,
            data=data,
            model=data.get("model"),
            streamed=bool(data.get("stream")),
            max_tokens=data.get(_CAP),
            off_record=not all(map(_is_run_by_client, plain["tools"]))
            or any(map(data.get, _OFF_RECORD))
            or any(item.get("model") not in (None, data.get("model")) for item in items)
            or any(map(_is_fetched, objects_in(items))),
            texts=[data.get("instructions") or "", *(part.get("text", "") for part in said)],
            results=[
                ToolResult(item.get("call_id") or item["id"], _output(item), False)
                for item in reversed(new)
                if _kind(item).endswith("_output")
            ],
        )

    def error_event(self, message: str) -> bytes:
        error = {"code": "invalid_prompt", "message": message}
        event = {"type": "response.failed", "response": {"status": "failed", "error": error}}
        return f"event: response.failed\ndata: {json.dumps(event)}\n\n".encode()

    def _sampled(self, body: dict[str, Any], sampling: Mapping[str, Any]) -> dict[str, Any]:
        return merged(body, sampling)

    def _prepare(self, body: dict[str, Any], attempt: CallAttempt) -> ResponseReader:
        tried = dict(body)
        if attempt.preface:
            tried["instructions"] = attempt.preface + (body.get("instructions") or "")
        if attempt.max_tokens:
            tried[_CAP] = attempt.max_tokens
        return _ItemReader(tried)

    def _response(
        self, model: Model, system: str, items: list[Any], silence: float, **more: Any
    ) -> ModelRequest:
        reasoning = model.effort and {"effort": model.effort}
        optional = {"instructions": system, "reasoning": reasoning, _CAP: model.max_tokens, **more}
        body = {"model": model.id, **{name: value for name, value in optional.items() if value}}
        body |= {"input": items, "store": False, "stream": True}
        return self._request(openai, self._client.responses, body, silence, _CAP)


def _items(body: Mapping[str, Any]) -> list[dict[str, Any]]:
    given = body["input"]
    return [{"role": "user", "content": given}] if isinstance(given, str) else [*given]


def _kind(item: dict[str, Any]) -> str:
    return str(item.get("type") or "message")


def _is_the_models(item: dict[str, Any]) -> bool:
    return item.get("role") == "assistant" or _kind(item) in (*_CALLS, "reasoning")


def _as_message(item: dict[str, Any]) -> dict[str, Any]:
    kind = _kind(item)
    if kind == "message":
        return {"role": item["role"], "content": text_of(item["content"])}
    if kind.endswith("_output"):
        return {"role": "tool", "content": _output(item)}
    if kind == "reasoning":
        return {"role": "assistant", "reasoning": ""}
    return {"role": "assistant", "arguments": item.get("arguments") or item.get("input")}


def _output(item: dict[str, Any]) -> str:
    output = item.get("output")
    if isinstance(output, list) and not all("type" in part for part in output):
        return json.dumps(output)
    return text_of(output)


def _is_run_by_client(tool: dict[str, Any]) -> bool:
    match tool.get("type"):
        case "namespace":
            return all(map(_is_run_by_client, tool["tools"]))
        case "tool_search":
            return tool.get("execution") == "client"
        case "shell":
            return (tool.get("environment") or {}).get("type") == "local"
        case kind:
            return kind in ("function", "custom", "local_shell", "apply_patch")


def _is_fetched(part: Mapping[str, Any]) -> bool:
    """The provider would fetch it, from the web or from the account's files."""
    if not str(part.get("type")).startswith("input_"):
        return False
    places = (value for name, value in part.items() if name.endswith(("_url", "_id")) and value)
    return any(not str(place).startswith("data:") for place in places)


def _use(item: dict[str, Any], unnamed: str) -> ToolUse:
    """A custom tool's text is its argument `input`. A namespace's tool is `NAMESPACE__NAME`."""
    id, kind = item.get("call_id") or item.get("id") or unnamed, item["type"]
    if kind in _BUILT_IN:
        return ToolUse.read(id, kind.removesuffix("_call"), json.dumps(item.get(_BUILT_IN[kind])))
    name = item.get("name") or "unnamed"
    if (space := item.get("namespace")) and space != "functions":
        name = f"{space.rstrip('_')}__{name}"
    given = {"input": item.get("input")} if kind == "custom_tool_call" else item.get("arguments")
    return ToolUse.read(id, name, json.dumps(given) if isinstance(given, dict) else given or "")


class _ItemReader(ResponseReader):
    def __init__(self, sent: dict[str, Any]) -> None:
        super().__init__(sent)
        self._items: list[dict[str, Any]] = []
        self._open_item = ""
        self._open_text = ""
        """That of a message which has not ended."""
        self._written = 0
        self._end: dict[str, Any] = {}
        self._model = ""

    @property
    def stop_reason(self) -> str | None:
        if not self._end or self._end.get("error"):
            return None
        if (status := self._end.get("status") or "completed") != "completed":
            reason = str((self._end.get("incomplete_details") or {}).get("reason") or status)
            return _INCOMPLETE.get(reason, reason)
        if self.uses:
            return "tool_use"
        return "refusal" if self._joined("message", "refusal") else "end_turn"

    @property
    def uses(self) -> list[ToolUse]:
        unnamed = f"call_{len(self.sent['input'])}"
        calls = (item for item in self._items if item["type"] in _CALLS)
        return [_use(item, f"{unnamed}_{at}") for at, item in enumerate(calls)]

    def history(self, uses: list[ToolUse]) -> list[Any]:
        """Items go back as they came, but malformed arguments as `{}`."""
        kept, left = [], iter(uses)
        for item in self._items:
            if item["type"] in _CALLS:
                if use := next(left, None):
                    whole = use.malformed is None and isinstance(item.get("arguments"), str)
                    mended = {} if whole else {"arguments": json.dumps(use.arguments)}
                    kept.append(item | {"call_id": use.id} | mended)
            # Nothing is stored, so the API would not find reasoning that is only an id.
            elif item.get("encrypted_content") or item.get("content"):
                kept.append(item)
        # It refuses reasoning without the item that followed it.
        while kept and kept[-1]["type"] == "reasoning":
            kept.pop()
        return list(clean(kept))

    def _take_event(self, name: str, event: dict[str, Any]) -> bool:
        kind = event.get("type") or name
        if kind == "error" or event.get("error"):
            raise ProviderFailure.reported(event)
        self._model = (event.get("response") or {}).get("model") or self._model
        if kind in _ENDS:
            status = kind.removeprefix("response.").replace("done", "completed")
            self._done = True
            self._take_whole({"status": status} | event["response"])
        elif kind == "response.output_item.added":
            self._open_item = event["item"]["type"]
        elif kind == "response.output_item.done":
            self._keep([*self._items, event["item"]])
        elif kind.endswith(".delta") and isinstance(piece := event.get("delta"), str):
            self._written += len(piece)
            if kind in ("response.output_text.delta", "response.refusal.delta"):
                self._open_text += piece
            return bool(piece)
        return kind == "response.output_item.done"

    def _take_whole(self, response: dict[str, Any]) -> None:
        self._end, self._model = response, response.get("model") or self._model
        # Some servers give the items only at the end, and some only before it.
        if len(output := response.get("output") or []) > len(self._items):
            self._keep(output)
        if response.get("error"):
            raise ProviderFailure.reported(response)

    def _keep(self, items: list[dict[str, Any]]) -> None:
        self._items, self._open_item, self._open_text = items, "", ""
        # What is not the protocol must show here, and not when the call is filled in.
        self._written = max(self._written, len(self._text + self._thinking) + len(self.uses))

    def _require_answer(self) -> None:
        if (stop_reason := self.stop_reason) is None:
            raise ProviderFailure.cut_off("the stream ended before the response did")
        if stop_reason in ("failed", "cancelled", "in_progress", "queued"):
            raise ProviderFailure.cut_off(f"the response ended as {stop_reason}")
        if stop_reason == "refusal" and self._end.get("status") == "incomplete":
            filters = self._end.get("content_filters") or ()
            results = [(one.get("content_filter_results") or {}).items() for one in filters]
            found = (name for pairs in results for name, one in pairs if one.get("filtered"))
            raise Blocked(", ".join(dict.fromkeys(found)))
        if not (self._written or self._usage.get("output_tokens")):
            raise ProviderFailure.without_tokens(stop_reason)

    def _drop_output(self) -> None:
        self._items, self._end = [], {}

    @property
    def _is_thinking(self) -> bool:
        return self._open_item == "reasoning"

    def _fill(self, call: ModelCall) -> None:
        call.text, call.thinking, call.stop_reason = self._text, self._thinking, self.stop_reason
        if answer := self._joined("message", "text", "refusal", phase="final_answer"):
            call.text, call.remarks = answer, self._joined("message", "text", phase="commentary")
        usage, details = self._usage, self._usage.get("input_tokens_details") or {}
        read, cached = usage.get("input_tokens") or 0, details.get("cached_tokens") or 0
        stored = details.get("cache_write_tokens") or 0
        call.usage = Usage(
            input=max(0, read - cached - stored),
            # Some servers count reasoning only in the total.
            output=max(usage.get("output_tokens") or 0, (usage.get("total_tokens") or 0) - read),
            cache_read=cached,
            cache_write=stored,
        )
        call.estimated = not read and bool(self._written or call.stop_reason)
        if call.estimated:
            lengths = len(json.dumps(self.sent)), self._written
            read, wrote = (-(-length // CHARACTERS_A_TOKEN) for length in lengths)
            call.usage = Usage(input=read, output=max(wrote, call.usage.output))

    @property
    def _usage(self) -> dict[str, Any]:
        return self._end.get("usage") or {}

    @property
    def _text(self) -> str:
        whole = self._joined("message", "text", "refusal")
        return "\n".join(filter(None, [whole, self._open_text]))

    @property
    def _thinking(self) -> str:
        return self._joined("reasoning", "text")

    def _joined(self, kind: str, *fields: str, phase: str | None = None) -> str:
        """A message that names no phase is part of the answer."""
        texts = (
            part.get(field)
            for item in self._items
            if item["type"] == kind and phase in (None, item.get("phase") or "final_answer")
            for part in blocks(item.get("content") or item.get("summary"))
            for field in fields
        )
        return "\n".join(filter(None, texts))
