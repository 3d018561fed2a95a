"""One call to a model, in a form that can be priced, and sent more than once."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from app.providers.policy import ProviderFailure
from app.providers.response import CallAttempt, ResponseReader

SILENT_SECONDS = 300
"""A stream that sends not even a ping for this long, times the time scale, has failed."""


@dataclass(frozen=True)
class ModelRequest:
    body: Mapping[str, Any]
    max_tokens: int | None
    send: Callable[[CallAttempt], Awaitable[ResponseReader]]
    """It leaves the conversation as it was. Raises `NoAnswer`."""

    def or_else(
        self, other: "ModelRequest", when: Callable[[ProviderFailure], bool] = lambda _: True
    ) -> "ModelRequest":
        """Send `other` if the provider refuses this one, `when` the refusal is of that sort."""

        async def send(attempt: CallAttempt) -> ResponseReader:
            try:
                return await self.send(attempt)
            except ProviderFailure as failure:
                if failure.kind != "refused" or not when(failure):
                    raise
                return await other.send(attempt)

        return replace(self, send=send)
