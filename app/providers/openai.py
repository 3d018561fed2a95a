"""Chat Completions, as OpenAI, vLLM, llama.cpp and Ollama speak it."""

import asyncio
import contextlib
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai

from app.providers.chat import (
    CHARACTERS_A_TOKEN,
    Response,
    ToolResult,
    ToolSpec,
    ToolUse,
    overruled,
    read_arguments,
)
from app.providers.policy import NO_SUCH_ROUTE, Blocked, ProviderFailure
from app.providers.request import PINGING_SILENCES, SILENT_SECONDS, CallAttempt, ModelRequest
from app.providers.spec import Model
from sandbox.errors import BadInput, Fault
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


class OpenAI:
    def __init__(self, key: str, address: str, *, named: bool) -> None:
        """`named` is for a server from models.yaml, which gets no key but its own."""
        undone = overruled("OPENAI_CUSTOM_HEADERS", {"authorization": f"Bearer {key}"}, openai.omit)
        undone |= dict.fromkeys(("OpenAI-Organization", "OpenAI-Project"), openai.omit)
        self._client = openai.AsyncOpenAI(
            api_key=key,
            base_url=address,
            default_headers=undone if named else None,
            max_retries=0,
        )
        own = (urlsplit(address).hostname or "").endswith((".openai.com", ".azure.com"))
        self._cap = "max_completion_tokens" if own else "max_tokens"

    async def confirm(self, model: Model) -> Model:
        """A list of models settles nothing: llama.cpp, for one, answers to any name."""
        try:
            await self._client.models.retrieve(model.id, timeout=15)
        except openai.AuthenticationError:
            raise BadInput(f"{model.name}: The provider answered 401. Check the key.") from None
        except openai.NotFoundError as error:
            if error.code == "model_not_found" or f"model '{model.id}' not found" in error.message:
                raise BadInput(
                    f"The provider has no model {model.id} for this key. Check the spelling."
                ) from None
        except (openai.APIError, ValueError):
            pass
        return model

    async def reach(self) -> bool:
        try:
            with _translated():
                await self._client.models.with_raw_response.list(timeout=15)
        except ProviderFailure as failure:
            if failure.status not in NO_SUCH_ROUTE:
                raise Fault(str(failure).replace(self._client.api_key, "[key]")) from None
            return False
        return True

    def chat(
        self, model: Model, system: str, tools: Sequence[ToolSpec], silence: float
    ) -> "_CompletionsChat":
        functions = [
            {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
            for tool in tools
        ]
        offered = [{"type": "function", "function": function} for function in functions]
        request = self._request(model, tools=offered)
        return _CompletionsChat(self._client, request, self._cap, system, silence)

    def question(
        self, model: Model, system: str, question: str, schema: dict[str, Any]
    ) -> ModelRequest[Response]:
        def request(system: str, **more: Any) -> ModelRequest[Response]:
            fields = self._request(model, **more)
            chat = _CompletionsChat(self._client, fields, self._cap, system, SILENT_SECONDS)
            chat.tell(question)
            return chat.request()

        shape = {"name": "answer", "schema": schema, "strict": True}
        strict = request(system, response_format={"type": "json_schema", "json_schema": shape})
        told = request(f"{system}\n\nThe answer must fit this JSON Schema: {json.dumps(schema)}")

        async def send(attempt: CallAttempt) -> Response:
            try:
                return await strict.send(attempt)
            except ProviderFailure as failure:
                # Not every server takes a schema as a setting.
                if failure.status not in (400, 422) or failure.kind != "refused":
                    raise
                return await told.send(attempt)

        return ModelRequest(strict.body, strict.max_tokens, send)

    async def close(self) -> None:
        await self._client.close()

    def _request(self, model: Model, **more: Any) -> dict[str, Any]:
        optional = {"reasoning_effort": model.effort, self._cap: model.max_tokens, **more}
        return {"model": model.id, **{name: value for name, value in optional.items() if value}}


class _CompletionsChat:
    def __init__(
        self,
        client: openai.AsyncOpenAI,
        fields: dict[str, Any],
        cap: str,
        system: str,
        silence: float,
    ) -> None:
        """`cap` is this server's name for `max_tokens`."""
        self._client, self._fields, self._cap, self._silence = client, fields, cap, silence
        self._messages: list[Any] = [{"role": "system", "content": system}] if system else []

    def tell(self, text: str) -> None:
        self._messages.append({"role": "user", "content": text})

    def report(self, results: Sequence[ToolResult]) -> None:
        self._messages += [
            {"role": "tool", "tool_call_id": result.use.id, "content": result.text}
            for result in results
        ]

    def request(self) -> ModelRequest[Response]:
        body = self._fields | {"messages": self._messages}
        return ModelRequest(body, self._fields.get(self._cap), self._respond)

    def keep(self, response: Response) -> None:
        if response.message:
            self._messages.append(response.message)

    async def _respond(self, attempt: CallAttempt) -> Response:
        answer, call = _StreamedMessage(), attempt.call
        body = self._fields | {"messages": _prefaced(self._messages, attempt.preface)}
        if attempt.max_tokens:
            body[self._cap] = attempt.max_tokens
        try:
            with _translated():
                await self._stream(body, answer, attempt)
        finally:
            answer.fill(call, body)
        answer.require_answer(call)
        uses = [] if call.stop_reason == "refusal" else answer.uses(len(self._messages))
        return Response(str(call.stop_reason), uses, answer.message(uses))

    async def _stream(
        self, body: dict[str, Any], answer: "_StreamedMessage", attempt: CallAttempt
    ) -> None:
        """The SDK hides the comments that keep a stream alive, but its read timeout sees them."""
        loop, longest = asyncio.get_running_loop(), self._silence * PINGING_SILENCES
        async with asyncio.timeout(longest) as idle:
            stream = await self._client.chat.completions.create(
                stream=True,
                stream_options={"include_usage": True},
                timeout=openai.Timeout(self._silence, connect=15),
                **body,
            )
            async with stream:
                async for chunk in stream:
                    if answer.take(chunk.to_dict(warnings=False)):
                        idle.reschedule(loop.time() + longest)
                        attempt.progress()


def _prefaced(messages: list[Any], preface: str) -> list[Any]:
    """In the first message, since some templates take no second system message."""
    return [messages[0] | {"content": preface + messages[0]["content"]}, *messages[1:]]


class _StreamedMessage:
    """One streamed message. Servers differ in what they leave out, so no field is relied on."""

    def __init__(self) -> None:
        self._texts = dict.fromkeys(("content", "refusal", *_THINKING), "")
        self._calls: list[dict[str, Any]] = []
        self._finish: str | None = None
        self._native_finish = ""
        self._categories: list[str] = []
        self._usage: dict[str, Any] = {}

    def take(self, chunk: dict[str, Any]) -> bool:
        """True if the chunk holds output of the model's."""
        self._usage = chunk.get("usage") or self._usage
        choice = (chunk.get("choices") or [{}])[0]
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

    def fill(self, call: ModelCall, sent: Any) -> None:
        texts, usage = self._texts, self._usage
        call.text = texts["content"] + texts["refusal"]
        call.thinking = texts["reasoning_content"] or texts["reasoning"]
        call.stop_reason = self._finish and _STOPS.get(self._finish, self._finish)
        if self._finish and texts["refusal"]:
            call.stop_reason = "refusal"
        written = call.text + call.thinking + "".join(c["arguments"] for c in self._calls)
        call.estimated = not usage.get("prompt_tokens") and bool(written or self._finish)
        if call.estimated:
            read, wrote = (-(-len(t) // CHARACTERS_A_TOKEN) for t in (json.dumps(sent), written))
            call.usage = Usage(input=read, output=wrote)
        elif usage:
            details = usage.get("prompt_tokens_details") or {}
            read, cached = usage.get("prompt_tokens") or 0, details.get("cached_tokens") or 0
            stored = details.get("cache_write_tokens") or 0
            # Some servers count reasoning only in the total.
            rest = (usage.get("total_tokens") or 0) - read - (cached if cached > read else 0)
            call.usage = Usage(
                # A count that is less than its cached part has left that part out.
                input=read if cached > read else max(0, read - cached - stored),
                output=max(usage.get("completion_tokens") or 0, rest),
                cache_read=cached,
                cache_write=stored,
            )

    def require_answer(self, call: ModelCall) -> None:
        """Raises `NoAnswer` where the stream's end is the server's doing, and not the model's."""
        if call.stop_reason is None:
            raise ProviderFailure.cut_off("the stream ended before the message did")
        for reason in (self._native_finish, call.stop_reason):
            if _FAILED.search(reason):
                raise ProviderFailure.cut_off(f"the response ended with {reason}")
        if call.stop_reason == "refusal" and (self._categories or not call.text.strip()):
            raise Blocked(", ".join(dict.fromkeys(self._categories)))
        if not (self._calls or call.text or call.thinking or call.usage.output):
            raise ProviderFailure.without_tokens(call.stop_reason)

    def uses(self, position: int) -> list[ToolUse]:
        return [
            ToolUse(
                clean(call["id"] or f"call_{position}_{at}"),
                clean(call["name"] or "unnamed"),
                *read_arguments(call["arguments"]),
            )
            for at, call in enumerate(self._calls)
        ]

    def message(self, uses: list[ToolUse]) -> Any:
        """Malformed arguments go back as `{}`, since servers parse the history and refuse them."""
        texts = self._texts
        message: dict[str, Any] = {"role": "assistant", "content": texts["content"]}
        message["content"] += texts["refusal"]
        if uses:
            message |= {kind: texts[kind] for kind in _THINKING if texts[kind]}
            message["tool_calls"] = [
                {
                    "id": use.id,
                    "type": "function",
                    "function": {"name": use.name, "arguments": json.dumps(use.arguments)},
                    **call["more"],
                }
                for use, call in zip(uses, self._calls, strict=True)
            ]
        return clean(message)


@contextlib.contextmanager
def _translated() -> Iterator[None]:
    try:
        yield
    except openai.APIStatusError as error:
        raise ProviderFailure.reported(
            error.body, error.status_code, error.response.headers
        ) from None
    except (openai.APIConnectionError, httpx2.ReadTimeout) as error:
        raise ProviderFailure.unreached(error) from None
    except openai.APIError as error:
        raise ProviderFailure.reported(error.body or error.message) from None
    except TimeoutError:
        raise ProviderFailure(None, "it sent nothing but pings") from None
    except (httpx2.HTTPError, ValueError, AttributeError, TypeError) as error:
        # The last three are how we trip over an answer that is not the protocol.
        raise ProviderFailure.cut_off(str(error) or repr(error)) from None
