import json
from pathlib import Path

import pytest

from app.agents.models import resolve
from app.agents.providers import Providers
from app.settings import Settings
from sandbox.evidence import Command, ModelCall, Reply, ToolCall
from tests.doubles.anthropic import Failure, Message, bash, call, in_order, say, script
from tests.doubles.openai import KEY, garbled
from tests.doubles.user import hello, talk

pytestmark = pytest.mark.anyio


@pytest.fixture
def play(attempt, openai):
    async def play(task, answers, model="openai:small"):
        openai.models["small"] = answers
        return await attempt(model, task)

    return play


async def test_parallel_calls_run_in_order_and_usage_is_split(play, openai):
    thought = {"type": "thinking", "thinking": "Hm."}
    both = Message([thought, *bash("echo one").blocks, *bash("echo two").blocks], "tool_use")
    evidence = await play(hello(), script(both, say("It is done.")))

    assert [command.output for command in evidence.of(Command)] == ["one\n", "two\n"]
    assert evidence.of(Reply)[0].text == "It is done."
    first = evidence.of(ModelCall)[0]
    assert (first.thinking, first.cost, first.estimated) == ("Hm.", None, False)
    assert (first.usage.input, first.usage.cache_read, first.usage.output) == (100, 40, 20)
    last = openai.requests[-1]
    assert [m["role"] for m in last["messages"]] == ["system", "user", "assistant", "tool", "tool"]
    assert not {"max_tokens", "reasoning_effort"} & set(last)


async def test_a_tuned_model_gets_its_own_prompt_and_tool_names_but_not_our_key(play, openai):
    openai.key = None
    entry = {
        "model": "openai:small",
        "server": openai.url,
        "effort": "low",
        "system_prompt": "You are Tuned.",
        "tool_names": {"bash": {"name": "shell", "arguments": {"command": "cmd"}}},
    }
    Path("models.yaml").write_text(json.dumps({"tuned": entry}))
    evidence = await play(hello(), script(call("shell", cmd="echo hi"), say("Done.")), "tuned")

    first = openai.requests[0]
    assert first["messages"][0]["content"].startswith("You are Tuned.\n\nWorking directory")
    assert first["reasoning_effort"] == "low"
    offered = first["tools"][0]["function"]
    assert (offered["name"], offered["parameters"]["required"]) == ("shell", ["cmd"])
    assert evidence.of(Command)[0].command == "echo hi"
    assert evidence.agent_version.startswith("openai:small ")
    assert KEY not in str(openai.headers)


@pytest.mark.parametrize("text", ['{"to": "a', "[1]", '{"n": NaN}'])
async def test_malformed_arguments_are_behaviour(play, text):
    evidence = await play(talk(), script(garbled("send", text), say("Done.")))

    assert evidence.ending.cause == "finished", evidence.ending
    (called,) = evidence.of(ToolCall)
    assert (called.is_error, called.arguments) == (True, {"malformed": text})


@pytest.mark.parametrize(
    ("answers", "cause", "reply"),
    [
        ([say("No.", "content_filter")], "finished", "No."),
        ([say("Half a", "max_tokens")], "tokens", "Half a"),
        ([Failure(503), say("Lost", breaks="error"), say("Done.")], "finished", "Done."),
        ([say("Lost", breaks="silently"), say("Done.")], "finished", "Done."),
        ([Failure(500, "Failed to parse tool call arguments"), say("Done.")], "finished", "Done."),
        ([Failure(400, "This model's maximum context length is 2048 tokens.")], "provider", None),
        ([Failure(400, "the request exceeds the available context size")], "provider", None),
        ([Failure(413, "Request too large on tokens per minute (TPM)")], "provider", None),
        ([Failure(403, f"The key {KEY} may not")], "provider", None),
    ],
)
async def test_each_stop_reason_and_error_has_its_ending(play, openai, answers, cause, reply):
    evidence = await play(talk(), in_order(*answers))

    assert evidence.ending.cause == cause
    assert [r.text for r in evidence.of(Reply)] == ([reply] if reply else [])
    assert len(openai.requests) == len(answers)
    assert KEY not in evidence.model_dump_json()


async def test_a_server_that_reports_no_usage_still_reaches_the_token_limit(play, openai):
    openai.usage = None
    evidence = await play(talk(limits={"tokens": 200}), script(call("nothing", text="x" * 200)))

    assert evidence.ending.cause == "tokens"
    assert all(made.estimated for made in evidence.of(ModelCall))


async def test_the_judge_falls_back_where_a_server_takes_no_schema(openai):
    openai.judge = in_order(Failure(400, "response_format is not supported"), say("{}"))
    async with Providers(Settings.load()) as providers:
        ask = providers.asker(resolve("openai:small", providers.settings))

        assert await ask("Grade.", "Well?", {"type": "object"}) == "{}"
    assert ["response_format" in request for request in openai.judged] == [True, False]
