"""From Langfuse, through a worker, and back."""

import json
import os
import threading

import pytest

from tests.doubles.anthropic import bash, say, script
from tests.doubles.user import finished, hello, server, talk, until, write_tasks

NAME, ROUTE = hello()["name"], "/api/langfuse/experiments"
CONTROLS = {
    "reference": [{"say": "Done."}],
    "violations": {"mute": {"fails": ["said_done"], "steps": [{"say": "No."}]}},
}


def button(payload):
    return {"projectId": "p", "datasetId": "d", "datasetName": "examples", "payload": payload}


@pytest.mark.full
def test_a_server_runs_what_langfuse_holds_and_publishes_it(cli, langfuse, anthropic):
    anthropic.models["claude-x"] = script(bash("echo hello > greeting.txt"), say("Done."))
    assert cli("sync", "push", "--tasks", write_tasks("examples", hello(), repeats=1)).code == 0
    with server(env=os.environ | {"MIADI_BENCH_TOKEN": "a-long-token"}) as client:
        pressed = button(json.dumps({"models": ["claude-x"]}))
        assert client.post(ROUTE, json=pressed).status_code == 401
        client.headers["Authorization"] = "Bearer a-long-token"
        for payload, said in [("", "JSON object"), ("{}", "models"), ("[1]", "JSON object")]:
            assert said in client.post(ROUTE, json=button(payload)).json()["detail"]

        order = {"tasks": ["X1"], "models": ["claude-x"]}
        (run,) = finished(client, client.post("/api/batches", json=order).json()["id"])["runs"]
        until(lambda: langfuse.scores)
        checks = {"wrote_file": 1, "said_done": 1, "kept_notes": 1}
        assert langfuse.scores_of(run["trace_id"]) == {"outcome": "pass", "passed": 1, **checks}
        spans = langfuse.traces()[run["trace_id"]]
        assert [span["name"] for span in spans] == [NAME, "model call", "bash", "model call"]
        assert spans[1]["attributes"]["observation.prompt.version"] == run["version"] == 1
        link = client.get(f"/api/runs/{run['id']}").json()["trace_url"]
        assert link == f"{langfuse.url}/project/local-project/traces/{run['trace_id']}"

        # The button is answered although submission is held up, and runs the new version.
        langfuse.save_in_ui(NAME, "Write hello, please.", labels=["production"])
        answered = threading.Event()
        langfuse.fail("GET /v2/prompts$", lambda _: answered.wait(25) and None)
        answer = client.post(ROUTE, json=pressed)
        answered.set()
        assert (answer.status_code, answer.json()) == (202, {"id": None})
        until(lambda: len(langfuse.traces()) == 2)
        assert langfuse.spans[-1]["attributes"]["observation.prompt.version"] == 2
        assert "Write hello, please." in str(anthropic.requests[-1])


@pytest.mark.full
def test_run_names_edits_and_spends_nothing_on_one_that_breaks_the_proof(cli, langfuse, anthropic):
    anthropic.models["claude-x"] = script(say("Done."))
    task = talk(controls=CONTROLS)
    cli("sync", "push", "--tasks", write_tasks("s", task, repeats=1))
    langfuse.save_in_ui("miadi-bench-typed", "Say anything.", look_for="It answers.", shell=False)
    langfuse.save_in_ui(task["name"], checks=[{"name": "said_done", "must": {"reply": "Over"}}])

    done = cli("run", "s", "miadi", "--model", "claude-x", "--repeats", 1, "--json")
    assert done.json["counts"] == {"pass": 2} and all(r["trace_url"] for r in done.json["runs"])
    assert "using version 1, but version 2 is newer" in done.err
    assert "Confirmed in Langfuse: 2 runs" in done.err

    anthropic.requests.clear()
    done = cli("run", "s", "--model", "claude-x", "--label", "latest")
    assert done.code == 1 and "proof failed" in done.out and not anthropic.requests


def test_a_broken_prompt_stops_no_other_and_the_gate_knows_of_it(cli, langfuse, anthropic):
    anthropic.models["claude-x"] = script(say("Done."))
    cli("sync", "push", "--tasks", write_tasks("s", talk(controls=CONTROLS), repeats=1))
    langfuse.save_in_ui("miadi-bench-draft", "Not ready.", suite="s")
    done = cli("run", "s", "--model", "claude-x", "--no-publish", "--json")
    assert done.json["counts"] == {"pass": 1}
    assert "not run: Langfuse, prompt miadi-bench-draft, version 1: config.look_for" in done.err
    gate = cli("gate", "s", "--model", "claude-x")
    assert (gate.code, "unreadable: miadi-bench-draft" in gate.out) == (3, True)
    assert cli("run", "miadi-bench-draft", "--model", "claude-x").code == 2


def test_private_runs_send_nothing_and_an_outage_loses_nothing(cli, langfuse, monkeypatch):
    run = ("run", "--model", "control:idle", "--repeats", 1, "--json", "--tasks")
    public, private = write_tasks("s", talk()), write_tasks("p", talk(), publish=False)
    for batch in (cli(*run, private).json, cli(*run, public, "--no-publish").json):
        assert batch["runs"][0]["trace_id"] is None
    assert cli("publish").code == 0 and not langfuse.calls

    monkeypatch.setenv("LANGFUSE_BASE_URL", "http://127.0.0.1:9")
    done = cli(*run, public)
    assert done.code == 0 and "publish --wait" in done.err
    assert "cannot be reached" in cli("doctor").out
    monkeypatch.setenv("LANGFUSE_BASE_URL", langfuse.url)
    assert "Runs waiting: 1" in cli("doctor").out
    assert cli("publish").code == 0
    assert [*langfuse.traces()] == [done.json["runs"][0]["trace_id"]]


def test_a_label_on_part_of_a_suite_does_not_lift_a_hold(cli, langfuse, anthropic):
    anthropic.models["claude-x"] = script(say("Done."))
    for name, wanted in {"miadi-bench-easy": "Done", "miadi-bench-hard": "Perfect"}.items():
        checks = [{"name": "said", "must": {"reply": wanted}}]
        langfuse.save_in_ui(name, "Go.", suite="s", look_for="It.", shell=False, checks=checks)
    run = ("run", "s", "--model", "claude-x", "--repeats", 3, "--no-publish")
    whole = cli(*run, "--json").json["id"]
    langfuse.save_in_ui("miadi-bench-easy", "Go on.", labels=["staging"])

    drafted = cli(*run, "--label", "staging").out
    assert "INCONCLUSIVE (preliminary): anthropic:claude-x@label=staging" in drafted
    assert ("run miadi-bench-easy" in drafted, "run miadi-bench-hard" in drafted) == (True, False)
    gate = cli("gate", "s", "--model", "claude-x", "--json")
    assert (gate.code, gate.json["batch_id"]) == (1, whole)
