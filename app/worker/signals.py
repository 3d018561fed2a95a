"""Stopping on request.

SIGTERM drains. Ctrl-C and a closed terminal stop promptly. A second signal ends at once.
"""

import asyncio
import contextlib
import os
import queue
import signal
import threading
from collections.abc import Awaitable, Callable, Iterator
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    # Importing it would load DBOS.
    from app.worker.worker import Worker

_LAST_SECONDS = 2


@dataclass
class Signals:
    """Whether a signal has asked this process to stop, and which. Made by `watch_signals`."""

    received: signal.Signals | None = None
    asked: asyncio.Event = field(default_factory=asyncio.Event)

    async def until(self, work: Awaitable[object]) -> bool:
        """Wait for `work`, or cancel it on a signal. True if it finished."""
        tasks = [asyncio.ensure_future(work), asyncio.ensure_future(self.asked.wait())]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        if tasks[0] in done and not self.received:
            tasks[0].result()
        return tasks[0] in done and not tasks[0].exception()

    async def wind_down(self, worker: "Worker", tell: Callable[[str], None]) -> None:
        if self.received == signal.SIGTERM:
            tell("Finishing the runs under way, and taking no more. Signal again to stop now.")
            await worker.drain()


@contextlib.contextmanager
def watch_signals(first: Callable[[], None] = lambda: None) -> Iterator[Signals]:
    """At the first signal, `first` is called in a thread. A second signal gives it time to end."""
    loop, signals = asyncio.get_running_loop(), Signals()
    # A signal handler may put to a SimpleQueue, but neither start a thread nor take a lock.
    signalled = queue.SimpleQueue[bool]()
    calling = threading.Thread(target=lambda: first() if signalled.get() else None, daemon=True)
    calling.start()

    def handle(number: int, _: object) -> None:
        if signals.received:
            # As safe as kill -9, and it waits only briefly on a database that is down.
            calling.join(_LAST_SECONDS)
            os._exit(128 + number)
        signalled.put(True)
        signals.received = signal.Signals(number)
        signals.asked.set()
        loop.call_soon_threadsafe(lambda: None)

    numbers = [signal.SIGINT, signal.SIGTERM]
    # Under `nohup`, a closed terminal is to change nothing.
    numbers += [signal.SIGHUP] * (signal.getsignal(signal.SIGHUP) != signal.SIG_IGN)
    before = {number: signal.signal(number, handle) for number in numbers}
    try:
        yield signals
    finally:
        signalled.put(False)
        calling.join()
        for number, handler in before.items():
            signal.signal(number, handler)
