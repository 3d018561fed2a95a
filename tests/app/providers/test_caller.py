"""What every call to a model has in common, whoever provides it."""

import asyncio
import contextlib
import json
from pathlib import Path

import pytest

from app.agents.meter import Meter
from app.agents.models import resolve
from app.agents.providers import Providers
from app.providers.caller import Budget
from app.providers.request import ModelRequest
from app.providers.table import address_of
from app.settings import Settings
from prompts.task import Limits
from sandbox.evidence import Evidence, ModelCall
from tests.doubles.anthropic import KEY as ANTHROPIC_KEY
from tests.doubles.openai import KEY as OPENAI_KEY

pytestmark = pytest.mark.anyio


async def test_waiting_for_the_budget_or_its_database_is_no_time_of_the_models(anthropic):
    class Slow(Budget):
        @contextlib.asynccontextmanager
        async def cover(self, *_):
            await asyncio.sleep(0.6)
            yield
            await asyncio.sleep(0.6)

    async def send(attempt):
        attempt.progress()

    call, evidence = ModelCall(model="claude-x"), Evidence()
    async with Providers(Settings.load()) as providers:
        caller = providers.caller(resolve("claude-x", providers.settings), Slow())
        meter = Meter(Limits(run_seconds=0.5), evidence)
        await caller.make(call, ModelRequest({}, None, send), meter)

    assert 0 < meter.seconds_left <= 0.5
    assert evidence.waited == call.waited == 0


@pytest.mark.parametrize("agent", ["anthropic", "openai"])
async def test_a_named_server_gets_no_header_that_was_meant_for_the_usual_one(
    agent, anthropic, openai, monkeypatch
):
    double, key = (openai, OPENAI_KEY) if agent == "openai" else (anthropic, ANTHROPIC_KEY)
    settings = Settings.load()
    usual = resolve(f"{agent}:small", settings)
    entry = {"model": usual.name, "server": address_of(usual, settings), "key_variable": "ITS_KEY"}
    Path("models.yaml").write_text(json.dumps({"other": entry}))
    monkeypatch.setenv("ITS_KEY", key)
    monkeypatch.setenv("OPENAI_ORG_ID", "org-hush")
    monkeypatch.setenv("OPENAI_PROJECT_ID", "proj-hush")
    variable, gateway = f"{agent.upper()}_CUSTOM_HEADERS", "X-Gateway-Key: hush"

    async def sent(name, headers):
        monkeypatch.setenv(variable, headers)
        async with Providers(Settings.load()) as providers:
            ask = providers.unsealed_asker(resolve(name, providers.settings))
            await ask("Grade.", "Well?", {"type": "object"})
        return str(double.headers[-1])

    assert "'hush'" in await sent(usual.name, gateway)
    for more in ("", "\nAuthorization: Bearer hush\nx-api-key: hush"):
        other = await sent("other", gateway + more)
        assert ("hush" in other, key in other) == (False, True)
