"""Reading many logs, in several processes if that is worth starting them."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor

from app.agents.logs.format import BadLog, Log
from app.authoring.scanning.reading import LeftOut, Reader, ScannedSession
from sandbox.constants import MEGABYTE

_Read = ScannedSession | LeftOut | BadLog
Reading = tuple[Log, _Read]

_WORTH_PROCESSES = 2 * MEGABYTE
_MOST_PROCESSES = 8
_GROUP_BYTES, _GROUP_LOGS = 4 * MEGABYTE, 50
"""Passing a short session between processes, or committing it, takes a tenth as long as reading."""
_reader: Reader | None = None
"""In a process of the pool."""


def read_in_groups(reader: Reader, logs: Sequence[Log]) -> Iterator[list[Reading]]:
    """In order. Only a few are read ahead, so that memory does not grow with their number."""
    count = min(os.cpu_count() or 1, _MOST_PROCESSES, len(logs))
    if count < 2 or sum(log.size for log in logs) < _WORTH_PROCESSES:
        yield from ([(log, _read(reader, log)) for log in group] for group in _groups(logs, 1))
        return
    pool = ProcessPoolExecutor(count, multiprocessing.get_context("fork"), _begin, (reader,))
    groups = _groups(logs, count)
    ahead: deque[tuple[list[Log], Future[list[_Read]]]] = deque()
    try:
        for number, group in enumerate(groups, 1):
            ahead.append((group, pool.submit(_read_in_pool, group)))
            while len(ahead) > (4 * count if number < len(groups) else 0):
                first, future = ahead.popleft()
                yield list(zip(first, future.result(), strict=True))
    finally:
        pool.shutdown(cancel_futures=True)


def _groups(logs: Sequence[Log], processes: int) -> list[list[Log]]:
    """They grow smaller towards the end, so that the processes finish together."""
    groups: list[list[Log]] = []
    left, room = sum(log.size for log in logs), -1
    for log in logs:
        if log.size > room or len(groups[-1]) == _GROUP_LOGS:
            groups.append([])
            room = min(_GROUP_BYTES, left // (2 * processes))
        groups[-1].append(log)
        left, room = left - log.size, room - log.size
    return groups


def _read(reader: Reader, log: Log) -> _Read:
    try:
        return reader.read(log)
    except BadLog as error:
        # Its traceback would keep all that was read of the log.
        return BadLog(str(error))


def _begin(reader: Reader) -> None:
    global _reader
    _reader = reader
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """Left behind by a scan that was killed, it would hold the lock that the next one waits for."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _read_in_pool(logs: Sequence[Log]) -> list[_Read]:
    """Ctrl-C ends it, and all that are queued. While a result is sent, it would jam the pool."""
    global _reader
    if _reader is None:
        raise KeyboardInterrupt
    try:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, [signal.SIGINT])
        return [_read(_reader, log) for log in logs]
    except KeyboardInterrupt:
        _reader = None
        raise
    finally:
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
