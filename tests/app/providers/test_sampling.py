import json
from pathlib import Path

import pytest

from app.agents.models import resolve
from app.agents.table import AGENTS
from app.reports.candidates import Candidate
from app.settings import Settings
from sandbox.errors import BadInput
from tests.app.agents import tiny_cli
from tests.doubles.anthropic import Failure, say, script
from tests.doubles.user import talk, write_tasks

SAMPLING = {"temperature": 0, "top_p": 0.9, "extra_body": {"top_k": 20, "timeout": {"on": False}}}
SPELLINGS = ["anthropic:m", "openai:m", "tiny:anthropic/m", "tiny:openai/m"]


def configure(spelling="openai:m", **settings):
    Path("models.yaml").write_text(json.dumps({"tuned": {"model": spelling, **settings}}))


@pytest.fixture
def play(cli, anthropic, openai, monkeypatch):
    monkeypatch.setitem(AGENTS, "tiny", tiny_cli.KIND)

    def play(spelling, answer, **settings):
        server = openai if "openai" in spelling else anthropic
        server.models["m"] = script(answer)
        configure(spelling, **settings)
        folder = write_tasks("s", talk(), repeats=1)
        [run] = cli("run", "--tasks", folder, "--model", "tuned", "--json").json["runs"]
        return run, server.requests[0]

    return play


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_it_reaches_the_server_under_our_loop_and_through_the_door(play, spelling):
    seed = {"seed": 0} if "openai" in spelling else {}
    run, sent = play(spelling, say("Done."), **SAMPLING, **seed)

    assert run["outcome"] == "pass"
    wanted = {"temperature": 0, "top_p": 0.9, **SAMPLING["extra_body"], **seed}
    assert {name: sent[name] for name in wanted} == wanted


@pytest.mark.parametrize("spelling", ["anthropic:m", "tiny:openai/m"])
def test_a_setting_that_the_server_refuses_is_an_error_with_the_remedy(play, spelling):
    run, _ = play(spelling, Failure(400, "`temperature` is deprecated for this model."), **SAMPLING)

    assert run["outcome"] == "error"
    assert "Change or remove temperature in models.yaml." in run["detail"]


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"spelling": "claude-x", "seed": 1}, "has no seed. Remove it"),
        ({"spelling": "claude-code:claude-x", "temperature": 1.5}, "1 at most"),
        ({"temperature": -1}, "tuned.temperature"),
        ({"top_p": 2}, "tuned.top_p"),
        ({"extra_body": {"Model": "other"}}, "cannot set model"),
        ({"extra_body": {"messages": []}}, "cannot set messages"),
        ({"extra_body": {"tools": []}}, "cannot set tools"),
        ({"extra_body": {"tool_choice": "none"}}, "cannot set tool_choice"),
        ({"extra_body": {"models": ["other"]}}, "cannot set models"),
        ({"extra_body": {"max_completion_tokens": 1}}, "write `max_tokens` beside it"),
    ],
)
def test_what_cannot_be_sent_is_refused(settings, complaint):
    configure(**settings)
    with pytest.raises(BadInput, match=complaint):
        resolve("tuned", Settings.load())


@pytest.mark.parametrize(
    ("settings", "term"),
    [
        ({"temperature": 0}, "temperature=0"),
        ({"top_p": 0.95}, "top_p=0.95"),
        ({"seed": 0}, "seed=0"),
        ({"extra_body": {"top_k": 1}}, "extra_body="),
    ],
)
def test_each_makes_another_candidate_but_lifts_no_veto(settings, term):
    configure()
    plain = Candidate.of(resolve("tuned", Settings.load()))
    configure(**settings)
    sampled = Candidate.of(resolve("tuned", Settings.load()))

    assert plain == Candidate("tuned", config="openai:m")
    [differs] = sampled.terms(plain)
    assert differs.startswith(term)
    assert sampled.shares_vetoes_with(plain)


@pytest.mark.full
def test_it_reaches_the_server_from_the_real_claude_code(play, claude_code):
    run, sent = play("claude-code:m", say("Done."), **SAMPLING)

    assert (run["outcome"], sent["temperature"], sent["top_k"]) == ("pass", 0, 20)
    assert "temperature=0" in run["agent_version"]
