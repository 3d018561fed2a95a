"""Chat Completions, as OpenAI, vLLM, llama.cpp and Ollama speak it."""

import itertools
import json
import re
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

import openai

from app.providers.chat import ToolResult, ToolSpec, ToolUse, blocks, text_of
from app.providers.openai_server import OpenAIServer
from app.providers.policy import Blocked, ProviderFailure
from app.providers.provider import CliRequest, Endpoint
from app.providers.request import SILENT_SECONDS, ModelRequest
from app.providers.response import CHARACTERS_A_TOKEN, CallAttempt, ResponseReader
from app.store.models import Model
from sandbox.doors.server import HttpRequest
from sandbox.evidence import ModelCall, Usage
from sandbox.schema import clean

_STOPS = {
    "stop": "end_turn",
    "eos": "end_turn",
    "eos_token": "end_turn",
    "tool_calls": "tool_use",
    "length": "max_tokens",
    "model_length": "model_context_window_exceeded",
    "content_filter": "refusal",
}
_THINKING = ("reasoning_content", "reasoning")
_FAILED = re.compile(r"(?i)error|abort|cancel|timeout|insufficient_system_resource|malformed")
"""Finish reasons that are a failure. A gateway may say `stop`, and give its upstream's beside."""
_OFF_RECORD = ("web_search_options", "plugins", "models", "fallbacks", "functions")
"""Tools and other models that a server or gateway runs, and the old form of tool calls."""


class ChatCompletions(OpenAIServer):
    conversation_fields = ("messages", "tools", "stream", "stream_options")

    def __init__(self, endpoint: Endpoint) -> None:
        super().__init__(endpoint)
        own = (urlsplit(endpoint.address).hostname or "").endswith((".openai.com", ".azure.com"))
        self._cap = "max_completion_tokens" if own else "max_tokens"
        """This server's name for `max_tokens`."""

    def chat(
        self, model: Model, system: str, tools: Sequence[ToolSpec], silence: float
    ) -> tuple[list[Any], ModelRequest]:
        functions = [
            {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
            for tool in tools
        ]
        offered = [{"type": "function", "function": function} for function in functions]
        history = _opening(system)
        return history, self._completion(model, history, silence, tools=offered)

    def call_messages(self, text: str, use: ToolUse) -> list[Any]:
        return [{"role": "assistant", "content": text, "tool_calls": [_as_call(use)]}]

    def result_messages(self, results: Sequence[ToolResult]) -> list[Any]:
        return [{"role": "tool", "tool_call_id": one.id, "content": one.text} for one in results]

    def _question(self, model: Model, system: str, text: str, shape: Any) -> ModelRequest:
        form = shape and {"type": "json_schema", "json_schema": shape}
        messages = [*_opening(system), self.user_message(text)]
        return self._completion(model, messages, SILENT_SECONDS, response_format=form)

    def read_request(self, request: HttpRequest) -> CliRequest | None:
        if request.target.partition("?")[0] != "/v1/chat/completions":
            return None
        data = json.loads(request.body)
        messages = data["messages"]
        served = any(tool.get("type") != "function" for tool in data.get("tools") or ())
        outward = any(data.get(field) not in (None, []) for field in _OFF_RECORD)
        new = [*itertools.takewhile(lambda one: one["role"] != "assistant", reversed(messages))]
        return CliRequest(
            http=request,
            data=data,
            model=data.get("model"),
            streamed=bool(data.get("stream")),
            max_tokens=data.get("max_completion_tokens") or data.get("max_tokens"),
            off_record=served or (data.get("n") or 1) != 1 or outward,
            texts=[text_of(message.get("content")) for message in messages],
            results=[
                ToolResult(message["tool_call_id"], text_of(message.get("content")), False)
                for message in reversed(new)
                if message["role"] == "tool"
            ],
        )

    def _prepare(self, body: dict[str, Any], attempt: CallAttempt) -> ResponseReader:
        tried = dict(body)
        if attempt.preface:
            # In the first message, since some templates take no second system message.
            first, *rest = body["messages"]
            old, new = first["content"], attempt.preface
            content = new + old if isinstance(old, str) else blocks(new) + blocks(old)
            tried["messages"] = [first | {"content": content}, *rest]
        if attempt.max_tokens:
            caps = filter(body.get, ("max_completion_tokens", "max_tokens"))
            tried[next(caps, self._cap)] = attempt.max_tokens
        if body.get("stream"):
            tried["stream_options"] = (body.get("stream_options") or {}) | {"include_usage": True}
        unasked = tried.get("stream_options") != body.get("stream_options")
        return _CompletionReader(tried, hide_usage=unasked)

    def _completion(
        self, model: Model, messages: list[Any], silence: float, **more: Any
    ) -> ModelRequest:
        optional = {"reasoning_effort": model.effort, self._cap: model.max_tokens, **more}
        body = {"model": model.id, **{name: value for name, value in optional.items() if value}}
        body |= {"messages": messages, "stream": True}
        return self._request(openai, self._client.chat.completions, body, silence, self._cap)


def _opening(system: str) -> list[Any]:
    return [{"role": "system", "content": system}] if system else []


def _as_call(use: ToolUse) -> dict[str, Any]:
    function = {"name": use.name, "arguments": json.dumps(use.arguments)}
    return {"id": use.id, "type": "function", "function": function}


class _CompletionReader(ResponseReader):
    """Reads a completion. Servers differ in what they leave out, so no field is relied on."""

    def __init__(self, sent: dict[str, Any], *, hide_usage: bool) -> None:
        """`hide_usage` is for a CLI that did not ask for the chunk that has no choices."""
        super().__init__(sent)
        self._hide_usage = hide_usage
        self._texts = dict.fromkeys(("content", "refusal", *_THINKING), "")
        self._calls: list[dict[str, Any]] = []
        self._finish: str | None = None
        self._native_finish = ""
        self._categories: list[str] = []
        self._usage: dict[str, Any] = {}

    @property
    def body(self) -> bytes:
        if not self._hide_usage:
            return super().body
        return re.sub(rb'(?m)^data:.*"choices": ?\[\].*\n(\r?\n)?', b"", super().body)

    @property
    def stop_reason(self) -> str | None:
        if self._finish and self._texts["refusal"]:
            return "refusal"
        return self._finish and _STOPS.get(self._finish, self._finish)

    @property
    def uses(self) -> list[ToolUse]:
        unnamed = f"call_{len(self.sent['messages'])}"
        return [
            ToolUse.read(one["id"] or f"{unnamed}_{at}", one["name"] or "unnamed", one["arguments"])
            for at, one in enumerate(self._calls)
        ]

    def history(self, uses: list[ToolUse]) -> list[Any]:
        """Malformed arguments go back as `{}`, since servers parse the history and refuse them."""
        texts = self._texts
        message: dict[str, Any] = {"role": "assistant", "content": self._text}
        if uses:
            message |= {kind: texts[kind] for kind in _THINKING if texts[kind]}
            message["tool_calls"] = [
                _as_call(use) | call["more"] for use, call in zip(uses, self._calls, strict=True)
            ]
        return [clean(message)]

    def _take_whole(self, response: dict[str, Any]) -> None:
        choice = (response.get("choices") or [{}])[0]
        message = choice.get("message") or {}
        calls = [call | {"index": at} for at, call in enumerate(message.get("tool_calls") or ())]
        delta = message | {"tool_calls": calls}
        self._take_event("", response | {"choices": [choice | {"delta": delta}]})

    def _take_event(self, name: str, event: dict[str, Any]) -> bool:
        if event.get("error"):
            raise ProviderFailure.reported(event)
        self._usage = event.get("usage") or self._usage
        choice = (event.get("choices") or [{}])[0]
        self._finish = choice.get("finish_reason") or self._finish
        self._native_finish = str(choice.get("native_finish_reason") or self._native_finish)
        if choice.get("error"):
            raise ProviderFailure.reported(choice)
        for category, result in (choice.get("content_filter_results") or {}).items():
            if isinstance(result, dict) and result.get("filtered"):
                self._categories.append(category)
        delta = choice.get("delta") or {}
        for kind in self._texts:
            self._texts[kind] += delta.get(kind) or ""
        for piece in delta.get("tool_calls") or ():
            self._take_call(piece)
        return any(delta.get(kind) for kind in (*self._texts, "tool_calls"))

    def _take_call(self, piece: dict[str, Any]) -> None:
        index, id = piece.get("index"), piece.get("id")
        # Some servers give every call the index 0, and only the id tells them apart.
        begun = [c for c in self._calls if c["index"] == index and (not id or id == c["id"])]
        if not begun:
            self._calls.append({"index": index, "id": id, "name": "", "arguments": "", "more": {}})
        call, function = (begun or self._calls)[-1], piece.get("function") or {}
        call["name"] = function.get("name") or call["name"]
        arguments = function.get("arguments") or ""
        call["arguments"] += arguments if isinstance(arguments, str) else json.dumps(arguments)
        if "extra_content" in piece:
            call["more"] = {"extra_content": piece["extra_content"]}

    def _require_answer(self) -> None:
        if (stop_reason := self.stop_reason) is None:
            raise ProviderFailure.cut_off("the stream ended before the message did")
        for reason in (self._native_finish, stop_reason):
            if _FAILED.search(reason):
                raise ProviderFailure.cut_off(f"the response ended with {reason}", kind=None)
        if stop_reason == "refusal" and (self._categories or not self._text.strip()):
            raise Blocked(", ".join(dict.fromkeys(self._categories)))
        if not (self._calls or self._written or self._counted.output):
            raise ProviderFailure.without_tokens(stop_reason)

    def _drop_output(self) -> None:
        self._finish = None

    def _fill(self, call: ModelCall) -> None:
        call.text, call.thinking, call.stop_reason = self._text, self._thinking, self.stop_reason
        call.usage, call.estimated = self._counted, self._is_estimated

    @property
    def _text(self) -> str:
        return self._texts["content"] + self._texts["refusal"]

    @property
    def _thinking(self) -> str:
        return self._texts["reasoning_content"] or self._texts["reasoning"]

    @property
    def _written(self) -> str:
        return self._text + self._thinking + "".join(call["arguments"] for call in self._calls)

    @property
    def _is_estimated(self) -> bool:
        return not self._usage.get("prompt_tokens") and bool(self._written or self._finish)

    @property
    def _counted(self) -> Usage:
        if self._is_estimated:
            texts = json.dumps(self.sent), self._written
            read, wrote = (-(-len(text) // CHARACTERS_A_TOKEN) for text in texts)
            return Usage(input=read, output=wrote)
        usage = self._usage
        details = usage.get("prompt_tokens_details") or {}
        read, cached = usage.get("prompt_tokens") or 0, details.get("cached_tokens") or 0
        stored = details.get("cache_write_tokens") or 0
        # Some servers count reasoning only in the total.
        rest = (usage.get("total_tokens") or 0) - read - (cached if cached > read else 0)
        return Usage(
            # A count that is less than its cached part has left that part out.
            input=read if cached > read else max(0, read - cached - stored),
            output=max(usage.get("completion_tokens") or 0, rest),
            cache_read=cached,
            cache_write=stored,
        )
