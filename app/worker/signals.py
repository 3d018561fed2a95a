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
from typing import Protocol

_LAST_SECONDS = 2


class Drainable(Protocol):
    """A worker. Naming its class here would load DBOS."""

    async def drain(self) -> None: ...


class Signals:
    """Whether a signal has asked this process to stop, and which. Made by `watch_signals`."""

    def __init__(self, first: Callable[[], None]) -> None:
        self.received: signal.Signals | None = None
        self.asked = asyncio.Event()
        # A signal handler may put to a SimpleQueue, but neither start a thread nor take a lock.
        self._signalled = queue.SimpleQueue[bool]()
        self._first = threading.Thread(target=self._await_first, args=(first,), daemon=True)
        self._first.start()

    @property
    def exit_code(self) -> int:
        return 128 + self.received if self.received else 0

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

    async def wind_down(self, worker: Drainable, tell: Callable[[str], None]) -> None:
        if self.received == signal.SIGTERM:
            tell("Finishing the runs under way, and taking no more. Signal again to stop now.")
            await worker.drain()

    def _await_first(self, first: Callable[[], None]) -> None:
        if self._signalled.get():
            first()

    def _receive(self, number: signal.Signals) -> None:
        if self.received:
            # As safe as kill -9, and it waits only briefly on a database that is down.
            self._first.join(_LAST_SECONDS)
            os._exit(128 + number)
        self._signalled.put(True)
        self.received = number
        self.asked.set()

    def _close(self) -> None:
        self._signalled.put(False)
        self._first.join()


@contextlib.contextmanager
def watch_signals(first: Callable[[], None] = lambda: None) -> Iterator[Signals]:
    """At the first signal, `first` is called in a thread. A second signal gives it time to end."""
    loop, signals = asyncio.get_running_loop(), Signals(first)

    def handle(number: int, _: object) -> None:
        signals._receive(signal.Signals(number))
        loop.call_soon_threadsafe(lambda: None)

    numbers = [signal.SIGINT, signal.SIGTERM]
    # Under `nohup`, a closed terminal is to change nothing.
    numbers += [signal.SIGHUP] * (signal.getsignal(signal.SIGHUP) != signal.SIG_IGN)
    before = {number: signal.signal(number, handle) for number in numbers}
    try:
        yield signals
    finally:
        signals._close()
        for number, handler in before.items():
            signal.signal(number, handler)
