"""Reading the CLI's requests."""

import json
from dataclasses import dataclass
from typing import Any

from app.providers.messages_api import blocks

_CONVERSATION = ("system", "messages", "tools", "stream")


@dataclass(frozen=True)
class CliRequest:
    """One request from the CLI."""

    target: str
    headers: dict[str, str]
    body: bytes
    data: dict[str, Any]

    @property
    def thread(self) -> str:
        """`main`, or else what kind of side request this is and whose."""
        agent = self.headers.get("x-claude-code-agent-id", "")
        kind = self.headers.get("x-claude-code-request-class", "subagent" if agent else "main")
        return kind if kind == "main" else f"{kind} {agent}".strip()

    @property
    def results(self) -> list[dict[str, Any]]:
        """The tool results that are new in this request."""
        said = [message for message in self.data["messages"] if message["role"] != "system"]
        return [b for m in said[-1:] for b in blocks(m["content"]) if b["type"] == "tool_result"]

    def with_options_of(self, other: "CliRequest") -> "CliRequest":
        """The same conversation, with the headers and all other fields of another request."""
        data = {name: value for name, value in other.data.items() if name not in _CONVERSATION}
        data |= {name: self.data[name] for name in _CONVERSATION if name in self.data}
        return CliRequest(self.target, other.headers, json.dumps(data).encode(), data)

    def told(self, prompt: str) -> str:
        """Of a first request: all that the model is told besides the person's words."""
        parts = [self.data.get("system"), *(m["content"] for m in self.data["messages"])]
        texts = [block.get("text", "").strip() for part in parts for block in blocks(part)]
        skipped = ("", prompt.strip())
        return "\n\n".join(t for t in texts if t not in skipped and not t.startswith("x-anthropic"))


def text_of(content: Any) -> str:
    return "\n".join(block.get("text", f"[{block['type']}]") for block in blocks(content))
