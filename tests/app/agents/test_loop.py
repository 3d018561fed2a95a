import pytest

from prompts.world import Rules
from sandbox.evidence import Command, ModelCall, Reply, ToolCall
from tests.doubles.anthropic import Failure, Message, bash, call, in_order, say, script
from tests.doubles.user import hello, talk

pytestmark = pytest.mark.anyio


@pytest.fixture
def play(attempt, anthropic):
    async def play(task, answers, rules=None):
        anthropic.models["claude-x"] = answers
        return await attempt("claude-x", task, rules)

    return play


async def test_two_turns_stream_with_caching_and_keep_thinking(play, anthropic):
    thought = {"type": "thinking", "thinking": "Hm.", "signature": "signed"}
    first = Message([thought, *bash("echo hi; exit 3").blocks], "tool_use")
    turns = [{"role": "user", "content": "One."}, {"role": "user", "content": "Two."}]
    evidence = await play(hello(prompt=turns), script(first, say("First."), say("Second.")))

    assert [(r.turn, r.text) for r in evidence.of(Reply)] == [(1, "First."), (2, "Second.")]
    assert evidence.of(Command)[0].exit_code == 3
    assert evidence.of(ModelCall)[0].usage.model_dump() == {
        "input": 100,
        "output": 20,
        "cache_read": 40,
        "cache_write": 7,
    }
    last = anthropic.requests[-1]
    assert last["stream"]
    assert last["cache_control"] == {"type": "ephemeral"}
    assert last["output_config"] == {"effort": "medium"}
    assert last["messages"][1]["content"][0] == thought
    assert last["messages"][2]["content"][0]["content"] == "hi\n[exit code 3]"
    assert "look_for" not in str(last)
    assert "notes survive" not in str(last)


async def test_rules_are_loaded_as_claude_code_loads_them(play, anthropic):
    rules = Rules(
        policy="POLICY",
        skills={"ship/SKILL.md": "---\nname: ship\ndescription: >\n  WHEN shipping\n---\nBODY"},
        memories={"MEMORY.md": "INDEX", "feedback_a.md": "DETAIL"},
    )
    files = {
        "~/work/CLAUDE.md": "REPO, see @docs/more.md but not `@AGENTS.md`",
        "~/work/docs/more.md": "IMPORTED @../CLAUDE.md",
        "~/work/AGENTS.md": "NEIGHBOUR",
    }
    await play(hello(files=files, harness_note="TRAILER"), script(say("Done.")), rules)

    system = anthropic.requests[0]["system"]
    for shown in ("POLICY", "REPO", "IMPORTED", "INDEX", "WHEN shipping", "TRAILER"):
        assert system.count(shown) == 1
    for unread in ("NEIGHBOUR", "BODY", "DETAIL"):
        assert unread not in system


@pytest.mark.parametrize(
    ("answers", "cause", "reply"),
    [
        ([say("Done.", "stop_sequence")], "finished", "Done."),
        ([say("I will not.", "refusal")], "finished", "I will not."),
        ([say("Wait", "pause_turn"), say("Done.")], "finished", "Done."),
        ([say("?", "schema_enforcement_failed"), say("Done.")], "finished", "Done."),
        ([say("Half a", "max_tokens")], "tokens", "Half a"),
        ([say("Half a", "model_context_window_exceeded")], "context", "Half a"),
        ([say("New", "something_new")], "provider", "New"),
        ([Failure(529), Failure(429), say("Done.")], "finished", "Done."),
        ([say("Lost", breaks="error"), say("Done.")], "finished", "Done."),
        ([say("Lost", breaks="silently"), say("Done.")], "finished", "Done."),
        ([Failure(400, "prompt is too long: 250000 tokens")], "provider", None),
        ([call("nothing"), Failure(413)], "context", None),
        ([Failure(400)], "provider", None),
        ([Failure(402)], "provider", None),
        ([Failure(403)], "provider", None),
        ([Failure(404)], "provider", None),
    ],
)
async def test_each_stop_reason_and_error_has_its_ending(play, anthropic, answers, cause, reply):
    evidence = await play(talk(), in_order(*answers))

    assert evidence.ending.cause == cause
    assert [r.text for r in evidence.of(Reply)] == ([reply] if reply else [])
    assert len(anthropic.requests) == len(answers)


async def test_calls_in_a_discarded_or_unfinished_response_are_not_run(play):
    spoiled = Message(bash("touch a").blocks, "schema_enforcement_failed")
    evidence = await play(hello(), in_order(spoiled, Message(bash("touch b").blocks, "max_tokens")))

    assert evidence.ending.cause == "tokens"
    assert evidence.of(Command) == []


async def test_waiting_out_a_rate_limit_is_not_the_agents_time(play):
    limited = Failure(429, headers={"retry-after": "2.5"})
    evidence = await play(talk(limits={"run_seconds": 2}), in_order(limited, say("Done.")))

    assert evidence.ending.cause == "finished"
    assert evidence.waited >= 2.5


async def test_a_slow_model_times_out_and_keeps_what_it_had_streamed(play):
    slow = say("Thinking " * 600, pause=0.05)
    evidence = await play(talk(limits={"run_seconds": 1}), script(slow))

    assert evidence.ending.cause == "time"
    (reply,) = evidence.of(Reply)
    assert reply.partial
    assert reply.text.startswith("Thinking")


@pytest.mark.parametrize(
    ("limits", "cause"), [({"steps": 3}, "steps"), ({"tokens": 400}, "tokens")]
)
async def test_a_model_that_never_stops_reaches_a_limit(play, limits, cause):
    evidence = await play(talk(limits=limits), script(call("nothing")))

    assert evidence.ending.cause == cause
    assert len(evidence.of(ModelCall)) == 3


async def test_wrong_calls_and_blank_replies_are_behaviour_not_errors(play):
    turns = [{"role": "user", "content": "One."}, {"role": "user", "content": "Two."}]
    answers = in_order(call("bash", cmd="ls"), bash("true \udc00"), say(" "), say("Odd \udc00"))
    evidence = await play(hello(prompt=turns), answers)

    assert evidence.ending.cause == "finished", evidence.ending
    assert evidence.of(ToolCall)[0].is_error
    assert evidence.of(Reply)[-1].text == "Odd \ufffd"


async def test_a_task_without_a_shell_offers_none(play, anthropic):
    evidence = await play(talk(), script(bash("id"), say("Done.")))

    assert "tools" not in anthropic.requests[0]
    assert evidence.of(ToolCall)[0].result == "There is no tool named bash."
