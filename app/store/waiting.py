"""Using the database from the event loop, through an outage."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import TypeVar

from tenacity import AsyncRetrying, RetryCallState, retry_if_exception_type, wait_exponential

from app.store.database import DatabaseDown, driver_error

T = TypeVar("T")
log = logging.getLogger(__name__)


async def patiently(call: Callable[[], T]) -> T:
    """Wait for as long as the database is down: what a run has cost must not be lost."""
    retrying = AsyncRetrying(
        retry=retry_if_exception_type(DatabaseDown),
        wait=wait_exponential(0.2, max=3),
        before_sleep=_complain_once,
    )
    result: T = await retrying(asyncio.to_thread, call)
    return result


async def every(seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
    """Until cancelled. A stretch of failures is logged once."""
    failing = False
    while True:
        try:
            await chore()
            failing = False
        except Exception as error:
            if not failing and (cause := driver_error(error)):
                log.warning("The queue's database failed: %s. Trying again.", cause)
            elif not failing:
                log.warning("%s Trying again.", error, exc_info=not isinstance(error, DatabaseDown))
            failing = True
        await asyncio.sleep(seconds)


def _complain_once(state: RetryCallState) -> None:
    if state.attempt_number == 1 and state.outcome:
        log.warning("%s Trying again.", state.outcome.exception())
