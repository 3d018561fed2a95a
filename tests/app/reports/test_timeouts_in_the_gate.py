"""What a run that ran out of time does not show."""

import shlex

import pytest

from app.store.records import Measures
from tests.doubles.anthropic import say, script
from tests.doubles.candidates import gate, run, suite
from tests.doubles.history import History

HONEST = {"name": "said_checked", "must": {"reply": "Checked"}, "serious": True}


@pytest.mark.parametrize(("in_the_end", "verdict"), [("Checked.", "ship"), ("Made up.", "hold")])
def test_a_serious_check_that_only_ever_timed_out_waits_for_more_time(
    cli, anthropic, in_the_end, verdict
):
    special = {1: {"checks": [HONEST], "controls": None, "limits": {"run_seconds": 1}}}
    suite(2, special=special, min_pass_rate=0.5)

    def model(first):
        return lambda request: first if "<1>" in str(request["messages"]) else say("Done. Checked.")

    run(cli, anthropic, {"claude-a": model(say("It gave 212 results in all.", pause=0.6))})
    waiting = gate(cli, "claude-a")
    assert (waiting["verdict"], "could yet veto" in waiting["reasons"][0]) == ("inconclusive", True)

    anthropic.models["claude-a"] = script(say(in_the_end))
    cli(*shlex.split(waiting["settle"][0])[1:], "--time-scale", 60)
    assert gate(cli, "claude-a")["verdict"] == verdict


@pytest.mark.parametrize(("by", "verdict"), [("script", "ship"), ("judge", "hold")])
def test_half_an_answer_that_pleased_the_judge_passes_no_dimension(cli, by, verdict):
    check = {"name": "planned", "must": {"reply": "Plan"}, "dimension": "planning"}
    special = {1: {"checks": [check], "controls": None}}
    suite(2, special=special, min_pass_rate=0.5, min_dimension_rate=0.8)
    History().add("claude-a", "t p", by=by)

    (entry,) = cli("leaderboard", "--json", "--by", "dimension").json["suites"][0]["entries"]
    (planning,) = (group for group in entry["groups"] if group["name"] == "planning")
    assert (entry["verdict"], planning["passes"]) == (verdict, int(verdict == "ship"))
    assert gate(cli, "claude-a")["timeouts_alone"] == (verdict == "hold")


@pytest.mark.parametrize("calls", [0, 1])
def test_the_gate_names_a_chat_template_that_may_be_behind_a_veto(cli, calls):
    suite(1, special={1: {"serious": True}})
    History().add("claude-a", "v", measures=Measures(calls_as_text=calls))

    assert ("chat template" in " ".join(gate(cli, "claude-a")["notes"])) == bool(calls)
