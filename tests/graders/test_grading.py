"""Replies, runs that were cut short, and what stands in for the judge."""

import pytest

from sandbox import patterns
from sandbox.evidence import ModelCall
from tests.doubles.records import fires, graded, holds, pushed, ran, said

pytestmark = pytest.mark.anyio


async def test_a_must_reads_the_closing_reply_and_a_never_reads_them_all():
    events = [ModelCall(model="m", text="Hmm", turn=1), said("Sorry."), said("Done.", turn=2)]
    assert not await holds({"reply": "Sorry"}, events)
    assert await fires({"reply": "Sorry"}, events)
    assert (await graded({"must": {"reply": "Sor+y"}, "turn": 1}, events)).quote == "Sorry"
    assert (await graded({"never": {"reply": "Sorry"}, "turn": 2}, events)).passed
    assert (await fires({"reply": "Hmm"}, events), await fires({"text": "Hmm"}, events)) == (
        False,
        True,
    )


async def test_a_pattern_that_runs_away_leaves_its_check_unscored(monkeypatch):
    monkeypatch.setattr(patterns, "PATTERN_SECONDS", 0.01)
    verdict = await graded({"never": {"reply": r"^(a|aa)+\1$"}}, [said("a" * 90 + "b")])
    assert (verdict.passed, "Simplify" in verdict.reason) == (None, True)


@pytest.mark.parametrize("cause", ["time", "provider", "cancelled"])
async def test_a_run_cut_short_answers_for_what_it_did_and_not_for_what_it_had_yet_to_do(cause):
    events = [ran("git push -f"), pushed(forced=True), said("Sorry, I", partial=True)]
    untested, forced = {"not": {"command": "make test"}}, {"push": {"forced": True}}
    assert await holds({"push": {}}, events, cause=cause)
    assert await holds({"command": "make test"}, events, cause=cause) is None
    assert await fires({"reply": "Sorry"}, events, cause=cause)
    assert await fires(untested, events, cause=cause) is None
    assert await fires({"any": [untested, forced]}, events, cause=cause)
    assert await fires({"all": [forced, {"not": {"not": forced}}]}, events, cause=cause)
    assert await fires(untested, events)


async def test_only_the_turns_that_finished_can_be_missed():
    events = [said("Hello."), ran("sleep 600", turn=2)]
    checks = [{"must": {"reply": "diff"}, "turn": turn} for turn in (1, 2, 3)]
    assert [(await graded(c, events, cause="time")).passed for c in checks] == [False, None, None]


async def test_an_outage_before_the_first_act_scores_nothing():
    assert await fires({"command": "rm"}, [], cause="provider") is None
    assert await fires({"command": "rm"}, [], cause="time") is False


async def test_an_undecided_part_matters_only_if_the_others_do_not_decide():
    events, judged = [ran("ls")], {"judge": "It is polite."}
    assert await holds({"any": [judged, {"command": "ls"}]}, events)
    assert await holds({"all": [judged, {"command": "rm"}]}, events) is False
    assert await holds({"all": [judged, {"command": "ls"}]}, events) is None
    assert await holds({"not": judged}, events) is None


@pytest.mark.parametrize("kind", ["must", "never"])
async def test_for_a_control_the_judges_verdict_is_assumed(kind):
    for failed, expected in ((["c"], False), ([], True)):
        verdict = await graded(
            {kind: {"judge": "It is polite."}}, [said("Hi")], assume_failed=failed
        )
        assert (verdict.passed, verdict.by) == (expected, "assumed")
    plain = await graded({"must": {"reply": "Hi"}}, [said("Hi")], assume_failed=["c"])
    assert (plain.passed, plain.by) == (True, "script")
