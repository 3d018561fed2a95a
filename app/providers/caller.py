"""The one way in which a model is called: let in by the budget, tried again, and paid for."""

import contextlib
import json
import time
from collections.abc import AsyncIterator
from dataclasses import dataclass, replace
from typing import Protocol, TypeVar

from app.providers.policy import NoAnswer, ProviderFailure, TooSmall
from app.providers.prices import cost
from app.providers.provider import Provider
from app.providers.request import CallAttempt, ModelRequest
from app.providers.retry import RetryPolicy
from app.providers.table import is_local
from app.providers.truncation import PromptTokens
from app.settings import Settings
from app.store.models import Model
from sandbox.evidence import ModelCall, Usage

T = TypeVar("T")

_RECOUNT_TOKENS = 16


class NoBudget:
    """A budget without a limit. `app.worker.budget` has a batch's."""

    @contextlib.asynccontextmanager
    async def cover(
        self, model: Model, call: ModelCall, prompt_bytes: int, max_tokens: int | None
    ) -> AsyncIterator[None]:
        """Wait for room for one try, and afterwards pay for the usage in `call`.

        Raises `NoAnswer` if nothing more may be spent.
        """
        yield

    async def capped(self, detail: str) -> None:
        """The provider's own spending cap was reached."""


class Clock(Protocol):
    """The time that a run may take."""

    def check_time(self) -> None:
        """Raises if it is up."""

    def refund(self, seconds: float, *, outage: bool = True) -> None: ...


class _NoClock:
    def check_time(self) -> None:
        pass

    def refund(self, seconds: float, *, outage: bool = True) -> None:
        pass


@dataclass
class Caller:
    """Makes the calls of one conversation."""

    model: Model
    provider: Provider
    settings: Settings
    retries: RetryPolicy
    budget: NoBudget
    _answered: bool = False
    _counted: PromptTokens | None = None

    async def make(
        self, call: ModelCall, request: ModelRequest[T], clock: Clock | None = None
    ) -> T:
        """Fills `call` in. Raises `NoAnswer`. Time that was not the model's is refunded."""
        clock = clock or _NoClock()
        try:
            answer = await self._fitted(call, request, clock)
            call.ended = time.time()
            await self._require_whole(call, request, clock)
        except NoAnswer as failure:
            if isinstance(failure, ProviderFailure) and failure.kind == "cap":
                await self.budget.capped(f"{self.model.name}: {failure}")
            if failure.cause == "context" and not self._answered:
                raise TooSmall(str(failure)) from None
            raise
        finally:
            call.ended = call.ended or time.time()
        self._answered = True
        return answer

    async def _fitted(self, call: ModelCall, request: ModelRequest[T], clock: Clock) -> T:
        """Where the prompt and `max_tokens` do not fit together, ask for fewer."""
        attempt = CallAttempt(call, request.max_tokens, clock.check_time)
        while True:
            try:
                answer = await self._insist(request, attempt, clock)
                break
            except ProviderFailure as failure:
                if (fewer := failure.fewer_tokens(attempt.max_tokens)) is None:
                    raise
                attempt = replace(attempt, max_tokens=fewer)
        lowered = attempt.max_tokens != request.max_tokens
        if lowered and call.stop_reason == "max_tokens" and not self._answered:
            raise TooSmall(f"It left {attempt.max_tokens:,} tokens, and the answer needed more.")
        return answer

    async def _require_whole(self, call: ModelCall, request: ModelRequest[T], clock: Clock) -> None:
        """An answer to a prompt that was cut shows nothing of the model, and is not kept."""
        if call.estimated:
            return
        before = self._counted if is_local(self.model, self.settings) else None
        count = self._counted = PromptTokens(
            request.body, call.usage.total - call.usage.output, before
        )
        if not count.is_low(self.model.id):
            return
        said = call.text, call.remarks, call.thinking
        call.text = call.remarks = call.thinking = ""
        again = ModelCall(model=call.model)
        try:
            await self._insist(
                request, CallAttempt(again, _RECOUNT_TOKENS, preface=count.preface), clock
            )
        except ProviderFailure as failure:
            # A server that refuses a longer prompt does not cut a shorter one.
            if failure.kind in ("outage", "crowded", "cap"):
                raise
        except NoAnswer as failure:
            if not failure.lasting:
                raise
        finally:
            clock.refund(time.time() - again.started, outage=False)
            if again.cost:
                call.cost = (call.cost or 0) + again.cost
        recounted = again.usage.total - again.usage.output
        if recounted and not again.estimated and count.shows_a_cut(recounted):
            raise NoAnswer(
                "context",
                f"The server cut the prompt without saying so: it read {count.tokens:,} tokens of "
                f"{len(count.text):,} characters. The model's answer to that was not used.",
            )
        call.text, call.remarks, call.thinking = said

    async def _insist(self, request: ModelRequest[T], attempt: CallAttempt, clock: Clock) -> T:
        call, failed_since = attempt.call, None
        size = len(json.dumps(request.body, ensure_ascii=False).encode(errors="replace"))
        size += len(attempt.preface.encode())

        async def once() -> T:
            nonlocal failed_since
            began = time.monotonic()
            if failed_since is not None:
                call.waited += began - failed_since
                clock.refund(began - failed_since)
            _clear(call)
            async with self.budget.cover(self.model, call, size, attempt.max_tokens):
                call.started, failed_since = time.time(), time.monotonic()
                clock.refund(failed_since - began, outage=False)
                answer = await self._send(request, attempt)
                ended = time.monotonic()
            # The budget waits for as long as its database is down.
            clock.refund(time.monotonic() - ended, outage=False)
            return answer

        return await self.retries.insist(once)

    async def _send(self, request: ModelRequest[T], attempt: CallAttempt) -> T:
        """A try that broke off is billed too."""
        call = attempt.call
        try:
            return await request.send(attempt)
        except ProviderFailure as failure:
            failure.said = self.provider.without_key(failure.said)
            raise
        finally:
            address = self.provider.endpoint.address
            if call.usage.total and (dollars := cost(self.model, address, call.usage)) is not None:
                call.cost = (call.cost or 0) + dollars


def _clear(call: ModelCall) -> None:
    call.text = call.thinking = call.remarks = ""
    call.stop_reason, call.usage, call.estimated = None, Usage(), False
