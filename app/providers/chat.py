"""Tools, their uses and their results, in terms that every API has."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sandbox.schema import clean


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

    @classmethod
    def read(cls, id: str, name: str, arguments: str) -> "ToolUse":
        try:
            parsed = json.loads(arguments.strip() or "{}")
            # NaN and Infinity are not JSON, though Python reads them.
            json.dumps(parsed, allow_nan=False)
            if isinstance(parsed, dict):
                return cls(clean(id), clean(name), clean(parsed))
        except (ValueError, RecursionError):
            pass
        return cls(clean(id), clean(name), {}, clean(arguments))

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


def blocks(content: Any) -> list[dict[str, Any]]:
    """A message's content, which may be given as plain text."""
    return [{"type": "text", "text": content}] if isinstance(content, str) else content or []


def text_of(content: Any) -> str:
    return "\n".join(block.get("text", f"[{block['type']}]") for block in blocks(content))


def objects_in(value: Any) -> Iterator[dict[str, Any]]:
    """Every JSON object, at any depth."""
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    for item in value if isinstance(value, list) else ():
        yield from objects_in(item)
