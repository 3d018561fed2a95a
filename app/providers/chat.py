"""A conversation with a model, in terms that every API has."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from app.providers.request import ModelRequest
from sandbox.schema import clean

CHARACTERS_A_TOKEN = 4
"""For usage that a server does not report."""


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    input_schema: dict[str, Any]


@dataclass(frozen=True)
class ToolUse:
    id: str
    name: str
    arguments: dict[str, Any]
    malformed: str | None = None
    """What the model wrote, if it is not a JSON object."""

    @property
    def given(self) -> dict[str, Any]:
        """The arguments as evidence keeps them."""
        return self.arguments if self.malformed is None else {"malformed": self.malformed}


@dataclass(frozen=True)
class ToolResult:
    id: str
    """That of its use."""
    text: str
    is_error: bool


@dataclass(frozen=True)
class Response:
    stop_reason: str
    """A key of `policy.STOPS`, if it is one that we know."""
    uses: list[ToolUse] = field(default_factory=list)
    message: Any = None
    """What the history keeps of it, if anything, in the provider's own form."""


class Chat(Protocol):
    """One conversation. Its history is only ever appended to."""

    def tell(self, text: str) -> None: ...

    def report(self, results: Sequence[ToolResult]) -> None: ...

    def request(self) -> ModelRequest[Response]:
        """For the model's next response."""

    def keep(self, response: Response) -> None: ...


def blocks(content: Any) -> list[dict[str, Any]]:
    """A message's content, which may be given as plain text."""
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def text_of(content: Any) -> str:
    return "\n".join(block.get("text", f"[{block['type']}]") for block in blocks(content))


def read_arguments(text: str) -> tuple[dict[str, Any], str | None]:
    """A call's arguments or, if they are no JSON object, none and the text."""
    try:
        arguments = json.loads(text.strip() or "{}")
        # NaN and Infinity are not JSON, though Python reads them.
        json.dumps(arguments, allow_nan=False)
        if isinstance(arguments, dict):
            return clean(arguments), None
    except (ValueError, RecursionError):
        pass
    return {}, clean(text)
