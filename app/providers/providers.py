"""The providers that one process talks to. Each SDK is imported when it is first needed."""

from collections import defaultdict
from typing import TYPE_CHECKING, Any

from app.providers.caller import Caller, NoBudget
from app.providers.chat import ChatProvider, Provider
from app.providers.policy import STOPS, NoAnswer, ProviderFailure
from app.providers.retry import RetryPolicy
from app.providers.spec import Model
from app.settings import Settings
from graders.judge import Ask, JudgeFailed
from graders.seals import sealed
from sandbox.evidence import ModelCall

if TYPE_CHECKING:
    from app.providers.claude_code.relay import Relay

_MOST_ASKS = 3


class Providers:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._open: dict[tuple[str, str, str], ChatProvider] = {}
        self._relays: dict[tuple[str, str], Relay] = {}
        self._patience = defaultdict[str, RetryPolicy](lambda: RetryPolicy(settings.retry_seconds))

    def of(self, model: Model) -> Provider:
        return self.relay(model) if model.agent == "claude-code" else self.direct(model)

    def relay(self, model: Model) -> "Relay":
        from app.providers.claude_code.relay import Relay

        where = model.key(self.settings), model.address(self.settings)
        model.announce(self.settings)
        if where not in self._relays:
            self._relays[where] = Relay(*where, self.settings, named=bool(model.server))
        return self._relays[where]

    def direct(self, model: Model) -> ChatProvider:
        key, address = model.key(self.settings), model.address(self.settings)
        model.announce(self.settings)
        if (model.agent, key, address) not in self._open:
            self._open[model.agent, key, address] = _connect(model, key, address)
        return self._open[model.agent, key, address]

    def caller(self, model: Model, purse: NoBudget | None = None) -> Caller:
        return Caller(model, self.settings, self._patience[model.name], purse or NoBudget())

    async def confirm(self, model: Model) -> Model:
        return model if model.is_control else await self.of(model).confirm(model)

    def asker(self, model: Model, purse: NoBudget | None = None) -> Ask:
        ask = self.unsealed_asker(model, purse)
        # Claude refuses a prompt that is too long. Other servers may cut it and say nothing.
        return ask if model.id.startswith("claude-") else sealed(ask)

    def unsealed_asker(self, model: Model, purse: NoBudget | None = None) -> Ask:
        """For an answer that is checked in some other way, as a draft is by its proof."""

        async def ask(system: str, question: str, schema: dict[str, Any]) -> str:
            for _ in range(_MOST_ASKS):
                try:
                    call = await self._ask(self.caller(model, purse), system, question, schema)
                except NoAnswer as failure:
                    if not (isinstance(failure, ProviderFailure) and failure.kind == "malformed"):
                        raise JudgeFailed(str(failure), lasting=failure.lasting) from None
                    call = ModelCall(model=model.id, stop_reason="malformed")
                if call.stop_reason == "end_turn":
                    return call.text
                if STOPS.get(call.stop_reason or "") != "discard":
                    break
            raise JudgeFailed(f"Its answer ended with {call.stop_reason}.", lasting=True)

        return ask

    async def _ask(
        self, caller: Caller, system: str, question: str, schema: dict[str, Any]
    ) -> ModelCall:
        model = caller.model
        if model.agent == "claude-code":
            from app.providers.claude_code import asking

            return await asking.ask(self.relay(model), caller, system, question, schema)
        call = ModelCall(model=model.id)
        await caller.make(call, self.direct(model).question(model, system, question, schema))
        return call

    async def __aenter__(self) -> "Providers":
        return self

    async def __aexit__(self, *_: object) -> None:
        providers: list[Provider] = [*self._open.values(), *self._relays.values()]
        for provider in providers:
            await provider.close()


def _connect(model: Model, key: str, address: str) -> ChatProvider:
    if model.agent == "openai":
        from app.providers.openai import OpenAI

        return OpenAI(key, address, named=bool(model.server))
    from app.providers.anthropic import Anthropic

    return Anthropic(key, address, named=bool(model.server))
