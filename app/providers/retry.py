"""Waiting out a provider's rate limit or outage."""

import logging
import random
import time
from collections.abc import Awaitable, Callable
from typing import TypeVar

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception

from app.providers.policy import ProviderFailure

T = TypeVar("T")

log = logging.getLogger(__name__)

_LONGEST_PAUSE = 20
_LONGEST_RETRY_AFTER = 300
_FEWEST_TRIES = 3
_MOST_SECONDS = 3600
_MOST_EMPTY_TRIES = 8
"""Each is paid for, and the next may well be empty too."""


class RetryPolicy:
    """When a failed call is tried again. All calls to one model share it.

    A call gives up when no call at all has succeeded for `seconds`. So a rate limit that lets
    some through only slows a batch, while a provider that is down ends runs in `error`.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._succeeded = 0.0

    async def insist(self, call: Callable[[], Awaitable[T]]) -> T:
        retrying = AsyncRetrying(
            retry=retry_if_exception(lambda e: isinstance(e, ProviderFailure) and e.retry),
            wait=self._pause,
            stop=self._give_up,
            before_sleep=_log_retry,
            reraise=True,
        )
        result: T = await retrying(call)
        self._succeeded = time.monotonic()
        return result

    def _pause(self, state: RetryCallState) -> float:
        asked = min(_failure(state).retry_after, _LONGEST_RETRY_AFTER)
        own = min(0.25 * 2.0 ** min(state.attempt_number, 10), _LONGEST_PAUSE, self._seconds / 4)
        return max(asked, own * random.uniform(0.5, 1))

    def _give_up(self, state: RetryCallState) -> bool:
        if _failure(state).kind == "empty" and state.attempt_number == _MOST_EMPTY_TRIES:
            return True
        now = time.monotonic()
        in_vain = now - max(state.start_time, self._succeeded) >= self._seconds
        endless = now - state.start_time >= max(_MOST_SECONDS, self._seconds)
        return state.attempt_number >= _FEWEST_TRIES and (in_vain or endless)


def _failure(state: RetryCallState) -> ProviderFailure:
    failure = state.outcome and state.outcome.exception()
    assert isinstance(failure, ProviderFailure)
    return failure


def _log_retry(state: RetryCallState) -> None:
    pause = state.upcoming_sleep
    log.info("A model call failed, and is tried again in %.1f s. %s", pause, _failure(state))
