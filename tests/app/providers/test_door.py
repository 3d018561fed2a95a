import json

import pytest

from app.agents.models import resolve
from app.agents.providers import Providers
from app.providers.door import ModelDoor
from app.settings import Settings
from sandbox.doors.server import HttpRequest
from sandbox.evidence import ModelCall
from tests.doubles.anthropic import say, script

pytestmark = pytest.mark.anyio

MESSAGES = "claude-code:claude-x[1m]", "/v1/messages?beta=true", "x-api-key"
COMPLETIONS = "openai:claude-x", "/v1/chat/completions", "authorization"
SEARCH = {"tools": [{"type": "web_search_20250305", "name": "web_search"}]}


@pytest.fixture
async def knock(request, anthropic, openai):
    spelling, route, header = request.param
    anthropic.models["claude-x"] = openai.models["claude-x"] = script(say("Done."))
    async with Providers(Settings.load()) as providers:
        caller = providers.caller(resolve(spelling, providers.settings))

        async def respond(asked):
            knock.calls.append(ModelCall(model="claude-x"))
            return await caller.make(knock.calls[-1], caller.provider.relay(asked, 5))

        door = ModelDoor(caller.model, caller.provider, respond)

        async def knock(target=route, key=door.pass_, body=None, **fields):
            hello = [{"role": "user", "content": "Hello."}]
            usual = {"model": "claude-x", "messages": hello, "stream": True}
            body = body or json.dumps(usual | fields).encode()
            headers = {header: f"Bearer {key}" if header == "authorization" else key}
            knock.answer = await door(HttpRequest("POST", target, headers, body))
            return knock.answer.status

        knock.door, knock.calls = door, []
        yield knock


@pytest.mark.parametrize(
    ("knock", "off_record"),
    [
        (MESSAGES, [SEARCH, {"mcp_servers": [{"url": "http://localhost"}]}]),
        (COMPLETIONS, [SEARCH, {"web_search_options": {}}, {"models": ["dearer"]}, {"n": 2}]),
    ],
    indirect=["knock"],
)
async def test_only_the_runs_own_calls_get_through(knock, off_record):
    assert await knock() == 200
    assert await knock(key="") == await knock(key="é") == 401
    assert await knock(model="claude-dearer") == 400
    for fields in (*off_record, {"messages": 1}, {"messages": [{}]}, {"tools": [1]}):
        assert await knock(**fields) == 400, fields
    assert await knock(body=b"[]") == await knock(body=b"{") == 400
    assert await knock("/v1/files") == await knock("/v1/messages/batches") == 404
    assert not knock.door.ended.done()
    await knock.door.shut()
    assert await knock() == 400
    assert [call.text for call in knock.calls] == ["Done."]


@pytest.mark.parametrize("knock", [COMPLETIONS], indirect=True)
async def test_usage_is_always_asked_for_but_shown_only_to_a_cli_that_wants_it(knock, openai):
    await knock()
    assert openai.requests[-1]["stream_options"] == {"include_usage": True}
    assert b"Done." in knock.answer.body and b"usage" not in knock.answer.body
    assert (knock.calls[-1].usage.total, knock.calls[-1].estimated) == (160, False)

    await knock(stream_options={"include_usage": True})
    assert b"prompt_tokens" in knock.answer.body
