"""What our loop and the judge need from a provider."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Protocol

from app.providers.request import ModelRequest
from app.providers.spec import Model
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


@dataclass(frozen=True)
class ToolResult:
    use: ToolUse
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


class Provider(Protocol):
    async def confirm(self, model: Model) -> Model:
        """Ask, at no cost, whether the key and the id are good, and fit the model's settings.

        Raises `BadInput` on a clear no. A provider that cannot say is given the benefit.
        """

    async def reach(self) -> bool:
        """Whether the key could be tried for free: a gateway may have no route for that.

        Raises `BadInput` or `Fault` if the provider does not answer, or refuses the key.
        """

    async def close(self) -> None: ...


class ChatProvider(Provider, Protocol):
    def chat(self, model: Model, system: str, tools: Sequence[ToolSpec], silence: float) -> Chat:
        """A response fails when nothing has come for `silence` seconds."""

    def question(
        self, model: Model, system: str, question: str, schema: dict[str, Any]
    ) -> ModelRequest[Any]:
        """For an answer that fits a JSON Schema."""


def overruled(variable: str, own: dict[str, str], omit: Any) -> dict[str, Any]:
    """Headers that undo those which an SDK takes from this variable, keeping the `own` ones.

    They often hold a gateway's key, and the SDK would send them to any server.
    """
    lines = os.environ.get(variable, "").split("\n")
    names = [line.partition(":")[0].strip() for line in lines if ":" in line]
    return {name: own.get(name.lower(), omit) for name in names}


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
