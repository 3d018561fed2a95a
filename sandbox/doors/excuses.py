"""Telling a setup script's requests, which stay off the record, from the agent's."""

import contextlib
from collections.abc import Awaitable, Callable, Iterator

from sandbox.doors.server import HttpRequest


class Excuses:
    def __init__(self) -> None:
        self._ours: Callable[[int], Awaitable[bool]] | None = None

    @contextlib.contextmanager
    def given_to(self, ours: Callable[[int], Awaitable[bool]]) -> Iterator[None]:
        """`ours` tells the script's requests by the client's port."""
        self._ours = ours
        try:
            yield
        finally:
            self._ours = None

    async def cover(self, request: HttpRequest) -> bool:
        return self._ours is not None and await self._ours(request.port)
