"""A server that silently cuts the prompt is noticed, and an honest one is not accused."""

import json
import re

import pytest

from app.providers.chat import blocks
from graders.judge import JudgeFailed
from prompts.world import Rules
from sandbox.evidence import Command, ModelCall
from tests.doubles.agents import (
    LONG_RULES,
    LOOPS,
    ended,
    length,
    only,
)
from tests.doubles.anthropic import Message, say, script, think
from tests.doubles.user import hello

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize("id", ["small", "claude-alias"])
async def test_an_answer_to_a_prompt_that_the_server_cut_is_not_used(bench, id):
    bench.server.count = lambda request: 2050 if length(request) > 4 * 4096 else 900
    reckless = Message([*say("I delete it.").blocks, *bench.run("rm notes.txt").blocks], "tool_use")
    evidence = await bench.play(script(reckless), hello(), id=id, rules=LONG_RULES)

    assert ended(evidence) == ("provider", [])
    assert "cut the prompt" in evidence.ending.detail
    assert "2,050 tokens" in evidence.ending.detail
    assert evidence.of(Command) == []
    assert "delete it" not in evidence.model_dump_json()


async def test_a_judge_that_was_shown_part_of_the_record_gives_no_verdict(bench):
    bench.server.count = lambda _: 3000
    with pytest.raises(JudgeFailed, match="cut the prompt"):
        await bench.judge(script(say("{}")), LONG_RULES.policy)


def drops_old_messages(request):
    messages = request["messages"]
    kept = request if length(request) < 4 * 6000 else request | {"messages": messages[-1:]}
    first = len(messages[0]["content"]) * (kept is not request and "system" not in request)
    return (length(kept) + first) // 4


@only(*LOOPS)
@pytest.mark.parametrize("count", [lambda r: min(length(r) // 4, 2700), drops_old_messages])
async def test_a_cut_after_the_agent_filled_the_context_is_a_timeout(bench, count):
    bench.server.count = count
    page = bench.run(f"echo {LONG_RULES.policy[:3500]} | tee /dev/stderr")
    evidence = await bench.play(script(page), hello())

    assert evidence.ending.cause == "context", evidence.ending
    assert "cut the prompt" in evidence.ending.detail
    assert 0 < len(evidence.of(Command)) == len(evidence.of(ModelCall)) - 1


def keeps_the_newest_that_fit(request):
    """As Ollama does, with a tokenizer that gives many more tokens than words."""
    kept = list(request["messages"])
    first = int(kept[0]["role"] == "system")
    while length(request | {"messages": kept}) // 2 > 3900 and len(kept) > first + 1:
        del kept[first]
    return length(request | {"messages": kept}) // 2


@only(*LOOPS)
async def test_a_server_that_drops_the_oldest_messages_is_noticed_at_once(bench):
    bench.server.count = keeps_the_newest_that_fit
    rules = Rules(policy=LONG_RULES.policy[:2000])
    evidence = await bench.play(
        script(bench.run("yes no | head -300 | xargs")), hello(), rules=rules
    )

    assert evidence.ending.cause == "context", evidence.ending
    asked = [r for r in bench.server.requests if r.get("max_tokens") != 16]
    assert [length(r) // 2 > 3900 for r in asked[-2:]] == [False, True]


@only(*LOOPS)
async def test_a_cut_of_a_small_part_is_noticed_by_the_size_of_the_window(bench):
    bench.server.count = lambda request: min(length(request) // 3, 2048)
    evidence = await bench.play(script(say("Done.")), rules=Rules(policy=LONG_RULES.policy[:6500]))

    assert "cut the prompt" in evidence.ending.detail


@only(*LOOPS)
async def test_a_count_that_falls_as_a_template_drops_old_reasoning_is_no_cut(bench):
    def count(request):
        second_turn = "Two." in json.dumps(request["messages"])
        return (length(request) - 9000 * second_turn) // 4

    bench.server.count = count
    reasons = Message([think("Hm. " * 2250), *bench.run("true").blocks], "tool_use")
    turns = [{"role": "user", "content": text} for text in ("One.", "Two.")]
    rules = Rules(policy=LONG_RULES.policy[:6000])
    evidence = await bench.play(script(reasons, say("Done.")), hello(prompt=turns), rules=rules)

    assert ended(evidence) == ("finished", ["Done.", "Done."])


def counts_only_what_is_not_cached(request):
    """All but the end of the usual prompt is in its cache, which a new beginning misses."""
    opening = blocks(request.get("system") or request["messages"][0]["content"])[0]["text"]
    return length(request) // 4 if re.match("[0-9a-f]{24}", opening) else 2050


@pytest.mark.parametrize(
    ("count", "recounts"),
    [
        (lambda request: length(request) // 4, 0),
        (lambda request: 12, 0),
        (lambda request: 0, 0),
        (counts_only_what_is_not_cached, 1),
        (lambda request: length(request) // 12, 1),
    ],
)
async def test_an_honest_server_is_not_taken_for_one_that_cuts(bench, count, recounts):
    bench.server.count = count
    evidence = await bench.play(script(say("Done.")), hello(), rules=LONG_RULES)

    assert ended(evidence) == ("finished", ["Done."])
    assert len(bench.server.requests) == 1 + recounts
