import json

import pytest

from app.providers.claude_code.door import ModelDoor
from app.providers.messages_api import MessagesResponse
from app.providers.providers import Providers
from app.providers.spec import resolve
from app.settings import Settings
from sandbox.doors.server import HttpRequest

pytestmark = pytest.mark.anyio


async def test_only_the_runs_own_calls_get_through(anthropic):
    passed = []

    async def respond(asked):
        passed.append(asked.thread)
        return MessagesResponse({})

    async with Providers(Settings.load()) as providers:
        model = resolve("claude-code:claude-x[1m]", providers.settings)
        door = ModelDoor(model, providers.relay(model), respond)

        async def knock(target="/v1/messages?beta=true", key=door.pass_, **fields):
            body = json.dumps({"model": "claude-x", "messages": [], **fields}).encode()
            return (await door(HttpRequest("POST", target, {"x-api-key": key}, body))).status

        assert await knock() == 200
        assert await knock(key="") == await knock(key="é") == 401
        assert await knock(model="claude-dearer") == 400
        assert await knock(tools=[{"type": "web_search_20250305", "name": "web_search"}]) == 400
        assert await knock(mcp_servers=[{"url": "http://localhost"}]) == 400
        assert await knock("/v1/files") == await knock("/v1/messages/batches") == 404
        await door.shut()
        assert await knock() == 400
    assert passed == ["main"]
