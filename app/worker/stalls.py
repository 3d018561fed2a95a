"""Noticing that this process stood still, as under Ctrl-Z or on a machine that was paused."""

import asyncio
import time

STALL_SECONDS = 10
_TICK_SECONDS = 1


class StallWatch:
    """Notices stalls, in which a run's clock goes on through no fault of the agent's."""

    def __init__(self) -> None:
        self._ticked = time.monotonic()
        self._last_ended = 0.0

    async def watch(self) -> None:
        self._ticked = time.monotonic()
        while True:
            await asyncio.sleep(_TICK_SECONDS)
            self._tick()

    def since(self, moment: float) -> bool:
        """`moment` is from `time.monotonic`."""
        self._tick()
        return self._last_ended > moment

    def _tick(self) -> None:
        now = time.monotonic()
        if now - self._ticked > STALL_SECONDS:
            self._last_ended = now
        self._ticked = now
