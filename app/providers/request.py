"""One call to a model, in a form that can be priced, and sent more than once."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from sandbox.evidence import ModelCall

T = TypeVar("T")

SILENT_SECONDS = 300
"""A stream that sends not even a ping for this long, times the time scale, has failed."""
PINGING_SILENCES = 6
"""So has one that sends nothing but pings for this many times as long."""


@dataclass(frozen=True)
class CallAttempt:
    call: ModelCall
    """It is filled in as the response comes, even if that then fails."""
    max_tokens: int | None
    progress: Callable[[], None] = lambda: None
    """Called while the model is seen to work. It may raise, to end the stream."""
    preface: str = ""
    """Text to put before all else in the prompt."""


@dataclass(frozen=True)
class ModelRequest(Generic[T]):
    body: Mapping[str, Any]
    max_tokens: int | None
    send: Callable[[CallAttempt], Awaitable[T]]
    """It leaves the conversation as it was. Raises `NoAnswer`."""
