"""Chat Completions, as OpenAI, vLLM, llama.cpp and Ollama speak it."""

import asyncio
import contextlib
import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from urllib.parse import urlsplit

import httpx2
import openai

from app.models.chat import (
    SILENT_SECONDS,
    Response,
    ToolResult,
    ToolSpec,
    ToolUse,
    overruled,
    read_arguments,
)
from app.models.policy import NO_SUCH_ROUTE, ProviderFailure
from app.models.spec import Model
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
_CHARACTERS_A_TOKEN = 4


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
            timeout=openai.Timeout(None, connect=15),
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

    def chat(self, model: Model, system: str, tools: Sequence[ToolSpec], silence: float) -> "_Chat":
        functions = [
            {"name": tool.name, "description": tool.description, "parameters": tool.input_schema}
            for tool in tools
        ]
        offered = [{"type": "function", "function": function} for function in functions]
        return _Chat(self._client, self._request(model, tools=offered), system, silence)

    async def ask(
        self, model: Model, call: ModelCall, system: str, question: str, schema: dict[str, Any]
    ) -> None:
        async def ask(**more: Any) -> None:
            chat = _Chat(self._client, self._request(model, **more), system, SILENT_SECONDS)
            chat.tell(question)
            await chat.respond(call, lambda: None)

        shape = {"name": "answer", "schema": schema, "strict": True}
        try:
            await ask(response_format={"type": "json_schema", "json_schema": shape})
        except ProviderFailure as failure:
            # Not every server takes a schema as a setting.
            if failure.status not in (400, 422) or failure.cause != "provider":
                raise
            system += f"\n\nThe answer must fit this JSON Schema: {json.dumps(schema)}"
            await ask()

    async def close(self) -> None:
        await self._client.close()

    def _request(self, model: Model, **more: Any) -> dict[str, Any]:
        optional = {"reasoning_effort": model.effort, self._cap: model.max_tokens, **more}
        return {"model": model.id, **{name: value for name, value in optional.items() if value}}


class _Chat:
    def __init__(
        self, client: openai.AsyncOpenAI, request: dict[str, Any], system: str, silence: float
    ) -> None:
        self._client, self._request, self._silence = client, request, silence
        self._messages: list[Any] = [{"role": "system", "content": system}] if system else []

    def tell(self, text: str) -> None:
        self._messages.append({"role": "user", "content": text})

    def report(self, results: Sequence[ToolResult]) -> None:
        self._messages += [
            {"role": "tool", "tool_call_id": result.use.id, "content": result.text}
            for result in results
        ]

    async def respond(self, call: ModelCall, progress: Callable[[], None]) -> Response:
        answer = _Answer()
        try:
            with _translated():
                await self._stream(answer, progress)
        finally:
            answer.fill(call, [self._messages, self._request])
        if call.stop_reason in (None, "abort", "error"):
            raise ProviderFailure.cut_off("the stream ended before the message did")
        uses = [] if call.stop_reason == "refusal" else answer.uses(len(self._messages))
        self._messages.append(answer.message(uses))
        return Response(str(call.stop_reason), uses)

    async def _stream(self, answer: "_Answer", progress: Callable[[], None]) -> None:
        loop = asyncio.get_running_loop()
        async with asyncio.timeout(self._silence) as silence:
            stream = await self._client.chat.completions.create(
                messages=self._messages,
                stream=True,
                stream_options={"include_usage": True},
                **self._request,
            )
            async with stream:
                async for chunk in stream:
                    silence.reschedule(loop.time() + self._silence)
                    if answer.take(chunk.to_dict(warnings=False)):
                        progress()


class _Answer:
    """One streamed message. Servers differ in what they leave out, so no field is relied on."""

    def __init__(self) -> None:
        self._texts = dict.fromkeys(("content", "refusal", *_THINKING), "")
        self._calls: list[dict[str, Any]] = []
        self._finish: str | None = None
        self._usage: dict[str, Any] = {}

    def take(self, chunk: dict[str, Any]) -> bool:
        """True if the chunk holds output of the model's."""
        self._usage = chunk.get("usage") or self._usage
        choice = (chunk.get("choices") or [{}])[0]
        self._finish = choice.get("finish_reason") or self._finish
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
            read, wrote = (-(-len(t) // _CHARACTERS_A_TOKEN) for t in (json.dumps(sent), written))
            call.usage = Usage(input=read, output=wrote)
        elif usage:
            cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens") or 0
            call.usage = Usage(
                input=max(0, (usage.get("prompt_tokens") or 0) - cached),
                output=usage.get("completion_tokens") or 0,
                cache_read=cached,
            )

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
        said = error.body.get("message") if isinstance(error.body, dict) else None
        code = "" if str(error.code or 0).isdigit() else error.code
        message = f"{said or error.message} {code}".strip()
        status = 402 if error.code == "insufficient_quota" else error.status_code
        raise ProviderFailure(status, message, error.response.headers) from None
    except openai.APIConnectionError as error:
        raise ProviderFailure(None, str(error.__cause__ or error)) from None
    except TimeoutError:
        raise ProviderFailure(None, "it fell silent") from None
    except (httpx2.HTTPError, openai.APIError, ValueError, AttributeError, TypeError) as error:
        # The last three are how we trip over an answer that is not the protocol.
        raise ProviderFailure.cut_off(str(error) or repr(error)) from None
