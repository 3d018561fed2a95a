"""What every call to a model has in common, whoever provides it."""

import asyncio
import json
from pathlib import Path

import pytest

from app.models.caller import Purse
from app.models.providers import Providers
from app.models.spec import resolve
from app.settings import Settings
from sandbox.evidence import ModelCall, Usage
from tests.doubles.anthropic import KEY as ANTHROPIC_KEY
from tests.doubles.openai import KEY as OPENAI_KEY

pytestmark = pytest.mark.anyio


async def test_waiting_for_the_database_to_take_a_payment_is_not_the_agents_time(anthropic):
    class Slow(Purse):
        async def pay(self, dollars):
            await asyncio.sleep(1.1)

    Path("models.yaml").write_text("claude-x: {price: {input: 1, output: 1}}")
    call, lost = ModelCall(model="claude-x"), []

    async def once():
        call.usage = Usage(output=5)

    async with Providers(Settings.load()) as providers:
        caller = providers.caller(resolve("claude-x", providers.settings), Slow())
        await caller.make(call, once, lost.append)

    assert sum(lost) > 1


@pytest.mark.parametrize("agent", ["anthropic", "openai"])
async def test_a_named_server_gets_no_header_that_was_meant_for_the_usual_one(
    agent, anthropic, openai, monkeypatch
):
    double, key = (openai, OPENAI_KEY) if agent == "openai" else (anthropic, ANTHROPIC_KEY)
    settings = Settings.load()
    usual = resolve(f"{agent}:small", settings)
    entry = {"model": usual.name, "server": usual.address(settings), "key_variable": "ITS_KEY"}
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
