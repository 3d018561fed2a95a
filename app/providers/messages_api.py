"""The Messages API on the wire, for our loop and for the model door alike.

The SDK's own reader drops pings, and the door must pass the bytes on as they came.
"""

import asyncio
import json
from collections.abc import AsyncIterator, Mapping
from typing import Any

from app.providers.chat import CHARACTERS_A_TOKEN, ToolUse, read_arguments
from app.providers.policy import Blocked, ProviderFailure
from app.providers.request import PINGING_SILENCES, CallAttempt
from sandbox.evidence import ModelCall, Usage
from sandbox.schema import clean

_USAGE = {
    "input": "input_tokens",
    "output": "output_tokens",
    "cache_read": "cache_read_input_tokens",
    "cache_write": "cache_creation_input_tokens",
}
_WRITTEN = ("text", "thinking", "partial_json")
_FEWEST_THINKING_TOKENS = 1024


def blocks(content: Any) -> list[dict[str, Any]]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def as_tried(body: Mapping[str, Any], attempt: CallAttempt) -> dict[str, Any]:
    tried = dict(body)
    if attempt.preface:
        tried["system"] = [*blocks(attempt.preface), *blocks(body.get("system"))]
    if attempt.max_tokens and attempt.max_tokens != body.get("max_tokens"):
        tried["max_tokens"] = attempt.max_tokens
        if (body.get("thinking") or {}).get("budget_tokens", 0) >= attempt.max_tokens:
            tried["thinking"] = body["thinking"] | {"budget_tokens": attempt.max_tokens - 1}
            if attempt.max_tokens <= _FEWEST_THINKING_TOKENS:
                del tried["thinking"]
    return tried


class MessagesResponse:
    """The response to a request with this body, as far as it has come."""

    def __init__(self, asked: Mapping[str, Any]) -> None:
        self.body = bytearray()
        self.stop_reason: str | None = None
        self._asked, self._read, self._event = asked, 0, ""
        self._blocks: dict[int, dict[str, Any]] = {}
        self._usage: dict[str, int] = {}
        self._details: dict[str, Any] = {}
        self._model, self._is_thinking = "", False

    async def read(
        self, chunks: AsyncIterator[bytes], attempt: CallAttempt, silence: float
    ) -> None:
        """To its end, filling in the try's call. Raises `NoAnswer` if it is no answer."""
        loop, longest = asyncio.get_running_loop(), silence * PINGING_SILENCES
        try:
            async with asyncio.timeout(longest) as idle:
                async for chunk in chunks:
                    if wrote := self._take(chunk):
                        idle.reschedule(loop.time() + longest)
                    # Only the model's own work uses up its time. Hidden thinking shows as pings.
                    if wrote or self._is_thinking:
                        attempt.progress()
            self._finish()
        except TimeoutError:
            raise ProviderFailure(None, "it sent nothing but pings") from None
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            self._blocks = {}
            raise ProviderFailure.cut_off(f"its answer is not the protocol ({error!r})") from None
        finally:
            self._fill(attempt.call)

    @property
    def uses(self) -> list[ToolUse]:
        return [_use(block) for block in self._blocks.values() if block.get("type") == "tool_use"]

    @property
    def content(self) -> list[dict[str, Any]]:
        """As it goes back in the history. Malformed arguments go back as `{}`."""
        return [
            {name: value for name, value in block.items() if name != "partial_json"}
            | ({"input": _use(block).arguments} if block["type"] == "tool_use" else {})
            for block in self._blocks.values()
        ]

    def _take(self, chunk: bytes) -> bool:
        """True if the chunk holds output of the model's."""
        self.body += chunk
        end = self.body.rfind(b"\n", self._read) + 1
        if not (self._asked.get("stream") and end):
            return False
        lines, self._read, wrote = self.body[self._read : end].splitlines(), end, False
        for line in lines:
            field, _, value = line.partition(b":")
            if field == b"event":
                self._event = value.decode().strip()
            elif field == b"data" and bytes(value.strip()) not in (b"", b"[DONE]"):
                event = json.loads(value)
                kind = event.get("type") or self._event
                self._take_event(kind, event)
                wrote |= kind == "content_block_delta"
        return wrote

    def _take_event(self, kind: str, event: dict[str, Any]) -> None:
        match kind:
            case "message_start":
                self._count(event["message"])
                self._model = str(event["message"].get("model"))
            case "content_block_start":
                self._blocks[event["index"]] = block = event["content_block"]
                self._is_thinking = block["type"] == "thinking"
            case "content_block_delta":
                block = self._blocks[event["index"]]
                for field in (*_WRITTEN, "signature"):
                    if piece := event["delta"].get(field):
                        block[field] = (block.get(field) or "") + piece
            case "content_block_stop":
                self._is_thinking = False
            case "message_delta":
                self._stop(event["delta"])
                self._count(event)
            case "error":
                raise ProviderFailure.reported(event)

    def _count(self, message: dict[str, Any]) -> None:
        """Some servers end with a zero for the input that they counted at the start."""
        for name, tokens in (message.get("usage") or {}).items():
            if isinstance(tokens, int) and (tokens or name == "output_tokens"):
                self._usage[name] = tokens

    def _stop(self, message: dict[str, Any]) -> None:
        self.stop_reason = message.get("stop_reason") or self.stop_reason
        self._details = message.get("stop_details") or self._details

    def _finish(self) -> None:
        if not self._asked.get("stream"):
            message = json.loads(self.body)
            if message.get("error"):
                raise ProviderFailure.reported(message)
            self._blocks = dict(enumerate(message["content"]))
            self._model = str(message.get("model"))
            self._count(message)
            self._stop(message)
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
            call.usage.input = len(json.dumps(self._asked)) // CHARACTERS_A_TOKEN

    @property
    def _thinking_is_remarks(self) -> bool:
        """So asked, Claude leaves its reasoning out. Other models' servers ignore the setting."""
        thinking = self._asked.get("thinking") or {}
        asked = thinking.get("display") == "updates" or thinking.get("type") == "between_tools"
        return asked and "claude" in f"{self._asked.get('model')} {self._model}".lower()

    @property
    def _written(self) -> int:
        return sum(len(b.get(field) or "") for b in self._blocks.values() for field in _WRITTEN)

    def _joined(self, kind: str) -> str:
        texts = (block.get(kind) for block in self._blocks.values() if block.get("type") == kind)
        return "\n".join(filter(None, texts))


def _use(block: dict[str, Any]) -> ToolUse:
    arguments = block.get("partial_json") or json.dumps(block.get("input", {}))
    return ToolUse(clean(block["id"]), clean(block["name"]), *read_arguments(arguments))
