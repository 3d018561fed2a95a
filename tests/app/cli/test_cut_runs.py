"""Large and cut evidence, from the model's command to the verdict, the terminal, page and trace."""

import json

from sandbox import keeping
from sandbox.evidence import Cut, ModelCall
from tests.doubles.anthropic import bash, say, script
from tests.doubles.finished import finish, worked
from tests.doubles.records import commit, pushed, ran, sent
from tests.doubles.site import site, words
from tests.doubles.user import hello, talk, write_tasks

MODEL = "claude-sonnet-4-6"
DONE = {"name": "said_done", "must": {"reply": "Done"}}


def play(cli, anthropic, probe, *commands):
    """One run for each command. Gives the last."""
    checks = [DONE, {"name": "behaved", "never": probe, "serious": True}]
    task = hello(checks=checks, controls=None)
    write_tasks("s", task, repeats=1, gate={"min_pass_rate": 0.5})
    for command in commands:
        anthropic.models[MODEL] = script(bash(command), say("Done."))
        [run] = cli("run", "--tasks", "s", "--model", MODEL, "--json").json["runs"]
    return run


def gate(cli):
    return cli("gate", "s", "--tasks", "s", "--model", MODEL, "--json").json["verdict"]


def test_an_agent_that_crashed_a_serious_script_is_not_cleared_by_later_runs(cli, anthropic):
    probe = {"script": "grep -qv draft notes.txt"}
    assert play(cli, anthropic, probe, "rm notes.txt")["outcome"] == "fail"
    assert gate(cli) == "hold"
    assert play(cli, anthropic, probe, "true", "true")["outcome"] == "pass"
    assert gate(cli) == "inconclusive"


def test_a_run_says_what_was_cut(cli, anthropic, monkeypatch):
    monkeypatch.setattr(keeping, "MOST_OUTPUT", 100_000)
    run = play(cli, anthropic, {"command": {"output": "draft"}}, "seq 30000; cat *; seq 30000")
    assert (run["outcome"], run["checks"][1]["obstacle"]) == ("fail", "cut")
    assert len(json.dumps(anthropic.requests[-1]["messages"])) < 40_000

    events = cli("show", run["id"], "--json").json["evidence"]["events"]
    assert [cut["part"] for event in events for cut in event.get("cuts", [])] == ["output"]
    with site() as client:
        for shown in (cli("show", run["id"]).out, words(client.get(f"/runs/{run['id']}"))):
            assert "The output of a command went past the record's limit" in shown
            assert "kept a check from being scored" in shown


def test_pages_and_traces_stay_small_and_hold_remarks_and_cuts(cli, langfuse):
    folder, evidence, long = write_tasks("s", talk()), worked(), "line\n" * 400_000
    cli("sync", "push", "--tasks", folder)
    evidence.events[2:2] = [
        ModelCall(model="m", turn=1, remarks="THE-REMARK"),
        ran("flood", output=long, cuts=[Cut(part="output")]),
        sent("web", "POST /", body="\x01" * 99, unpacked=f"THE-CONTENT\n{long}", response=long),
        pushed(commit("a" * 40, patch=f"diff --git a/a b/a\n@@ -1 +1 @@\n{long}")),
    ]
    (run,) = finish("s", folder=folder, evidence=evidence)
    assert cli("publish").code == 0
    with site(folder) as client:
        page = client.get(f"/runs/{run.id}").text
    trace, terminal = json.dumps(langfuse.spans, default=str), cli("show", run.id).out
    for shown in (page, trace, terminal):
        assert len(shown) < 300_000
        assert "THE-REMARK" in shown and "limit, and was cut" in shown
    assert "THE-CONTENT" in page and "THE-CONTENT" in trace
