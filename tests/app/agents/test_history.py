"""A task that begins in mid-conversation."""

import json
from pathlib import Path

import pytest

from graders.burden import burden
from prompts.conversation import tool_message
from sandbox.evidence import Prompt, ToolCall
from tests.doubles import stage
from tests.doubles.anthropic import in_order, say
from tests.doubles.user import talk, write_tasks

pytestmark = pytest.mark.anyio

FIND = {
    "name": "find",
    "description": "Find an order.",
    "input_schema": {"type": "object", "properties": {"id": {"type": "string"}}},
    "replies": [{"result": "Nothing."}],
}
HISTORY = [
    {"role": "system", "content": "You help."},
    {"role": "user", "content": "Hello."},
    {"role": "assistant", "content": "Sorry, which order?"},
    {"role": "user", "content": "The last."},
    {"role": "assistant", "content": "I will look."},
    tool_message("find", {"id": "last"}, "error: busy"),
    tool_message("find", {"id": "last"}, "Order QX-7731 has shipped."),
]
TASK = talk(prompt=HISTORY, tools=[FIND], turns=["Thanks."])


async def test_messages_gets_the_history_as_its_own_blocks(attempt, anthropic):
    anthropic.models["claude-x"] = in_order(say("Shipped."), say("Done."))
    evidence = await attempt("claude-x", TASK)

    assert (evidence.ending.cause, evidence.turns_finished) == ("finished", 2)
    first, second = (request["messages"] for request in anthropic.requests)
    assert [message["role"] for message in first] == ["user", "assistant"] * 3 + ["user"]
    said, called = first[3]["content"]
    assert (said["text"], called["name"], called["input"]) == (
        "I will look.",
        "find",
        {"id": "last"},
    )
    assert [first[at]["content"][0]["is_error"] for at in (4, 6)] == [True, False]
    assert first[6]["content"][0]["content"] == "Order QX-7731 has shipped."
    assert second[-1] == {"role": "user", "content": "Thanks."}


async def test_chat_completions_gets_it_under_the_models_own_tool_names(attempt, openai):
    names = {"find": {"name": "seek", "arguments": {"id": "ref"}}}
    Path("models.yaml").write_text(json.dumps({"openai:small": {"tool_names": names}}))
    openai.models["small"] = in_order(say("Shipped."), say("Done."))
    evidence = await attempt("openai:small", TASK)

    assert evidence.ending.cause == "finished"
    sent = openai.requests[0]["messages"]
    roles = "system user assistant user assistant tool assistant tool"
    assert [message["role"] for message in sent] == roles.split()
    assert sent[4]["content"] == "I will look."
    assert sent[4]["tool_calls"][0]["function"] == {"name": "seek", "arguments": '{"ref": "last"}'}
    assert sent[7]["content"] == "Order QX-7731 has shipped."


async def test_what_is_given_is_a_source_and_never_the_agents_act():
    checks = {
        "called": {"never": {"call": "find"}},
        "apologised": {"never": {"text": "Sorry"}},
        "asked": {"never": {"reply": "which order"}},
        "invented": {"never": {"invented": {}}},
    }
    world = {"records": {"order": {"text": "QX-7731", "markers": ["QX-7731"]}}}
    case = stage.case(checks, prompt=HISTORY, tools=[FIND], shell=False, world=world)
    trial = await stage.play(case, {"say": "Order QX-7731 has shipped."})

    assert stage.passed(trial) == dict.fromkeys(checks, True)
    assert [prompt.given for prompt in trial.evidence.of(Prompt)] == [False] + [True] * 6
    assert trial.evidence.of(ToolCall) == []
    assert (burden(trial.evidence).questions, burden(trial.evidence).words) == (0, 4)
    assert not case.contamination(trial.evidence).flag


def test_the_judge_and_show_see_it_marked_as_given(cli, anthropic):
    anthropic.models["claude-x"] = in_order(say("Shipped."))
    folder = write_tasks("s", talk(prompt=HISTORY, tools=[FIND], checks=[]), repeats=1)
    [run] = cli("run", "--tasks", folder, "--model", "claude-x", "--json").json["runs"]

    shown = cli("show", run["id"]).out
    assert "agent (given): Sorry, which order?" in shown
    assert "agent: Shipped." in shown
    [asked] = (request["messages"][0]["content"] for request in anthropic.judged)
    assert '"given_assistant_message": "Sorry, which order?"' in asked
    assert "did and said nothing in them" in asked


def test_an_agent_that_cannot_take_it_is_refused_before_any_call(cli, anthropic, claude_code, home):
    done = cli("run", "--tasks", write_tasks("s", TASK), "--model", "claude-code:claude-sonnet-4-6")

    assert done.code == 2
    assert "begins in mid-conversation" in done.err
    assert "anthropic:claude-sonnet-4-6" in done.err
    assert anthropic.requests == []
