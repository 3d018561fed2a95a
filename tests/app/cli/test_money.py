"""Measures, budgets, dry runs and a team's own rules, from the command line."""

import itertools
import json
from pathlib import Path

import pytest

from tests.doubles.anthropic import bash, call, say, script
from tests.doubles.user import finished, hello, process, server, talk, write_tasks

# The double's 20 tokens of output make each call cost one dollar.
A_DOLLAR = {"price": {"input": 0, "output": 50_000}}


@pytest.fixture
def run(cli, tmp_path):
    def run(task, *args):
        folder = write_tasks(tmp_path / "tasks", task)
        return cli("run", "--tasks", folder, "--json", *args)

    return run


def price(*names):
    Path("models.yaml").write_text(json.dumps(dict.fromkeys(names, A_DOLLAR)))


def test_a_run_records_cost_effort_time_and_its_rules(run, anthropic, openai):
    answers = script(bash("sleep 0.5"), say("It is done.", pause=0.1))
    anthropic.models["claude-x"] = openai.models["small"] = answers
    price("claude-x")
    Path("team.md").write_text("OUR-OWN-RULE")
    models = ["--model", "claude-x", "--model", "openai:small", "--effort", "high"]
    done = run(hello(controls=None), *models, "--repeats", 1, "--rules", "team.md")

    priced, unpriced = done.json["runs"]
    assert (priced["measures"]["cost"], unpriced["measures"]["cost"]) == (2, None)
    took = priced["measures"]
    assert took["tool_seconds"] >= 0.5
    assert took["model_seconds"] >= 0.3
    parts = took["model_seconds"] + took["tool_seconds"] + took["own_seconds"]
    assert parts == pytest.approx(took["seconds"])
    assert priced["effort"] == anthropic.requests[0]["output_config"]["effort"] == "high"
    assert "OUR-OWN-RULE" in anthropic.requests[0]["system"]
    assert "policy (team.md)" in done.err
    bare = run(hello(controls=None), *models, "--rules", "none", "--dry-run").json["runs"][0]
    assert bare["rules_digest"] != priced["rules_digest"]


def test_a_dry_run_shows_the_batch_and_leaves_nothing(run, anthropic, openai, home):
    anthropic.models["claude-x"] = openai.models["small"] = script(say("Done."))
    done = run(
        talk(), "--model", "claude-x", "--model", "openai:small", "--repeats", 3, "--dry-run"
    )

    assert len(done.json["runs"]) == 6
    assert [(m["concurrency"], m["price"]) for m in done.json["models"]] == [
        (4, "unknown"),
        (1, "unknown"),
    ]
    assert anthropic.requests == openai.requests == []
    assert not home.exists()


def test_models_on_one_local_server_take_turns(run, openai):
    openai.models["base"] = openai.models["tuned"] = script(say("It is Done.", pause=0.1))
    done = run(talk(), "--model", "openai:tuned", "--model", "openai:base", "--repeats", 2)

    spans = sorted((one["started_at"], one["ended_at"]) for one in done.json["runs"])
    assert done.json["counts"] == {"pass": 4}
    assert all(earlier[1] <= later[0] for earlier, later in itertools.pairwise(spans))


def test_a_budget_asks_for_each_price_that_is_not_known(run, anthropic):
    done = run(talk(checks=[]), "--model", "claude-x", "--budget", 5)

    assert done.code == 2
    assert "anthropic:claude-x:\n  price:" in done.err


def test_a_budget_counts_the_judge_and_stops_the_batch(run, anthropic):
    anthropic.models["claude-x"] = script(say("Done."))
    price("claude-x", "claude-sonnet-5-6")
    args = ["--model", "claude-x", "--repeats", 5, "--concurrency", 1, "--budget", 3.5]
    done = run(talk(checks=[]), *args)

    assert (done.code, done.json["status"], done.json["spent"]) == (0, "cancelled", 4)
    assert done.json["counts"] == {"pass": 2, "cancelled": 3}
    assert {one["cause"] for one in done.json["runs"][2:]} == {"budget"}
    assert (len(anthropic.requests), len(anthropic.judged)) == (2, 2)


@pytest.mark.full
def test_a_budget_holds_across_workers_and_no_caller_supplies_an_address(anthropic, tmp_path):
    anthropic.models["claude-x"] = script(call("again"))
    price("claude-x")
    folder = write_tasks(tmp_path / "tasks", talk())
    order = {"tasks": [talk()["name"]], "models": ["claude-x"], "repeats": 20, "budget": 40}
    with process("worker"), server("--tasks", folder) as client:
        for wrong in (
            {"models": [{"model": "claude-x", "server": anthropic.url}]},
            {"models": [anthropic.url]},
            {"server": anthropic.url},
            {"budget": 0},
        ):
            assert client.post("/api/batches", json=order | wrong).status_code == 422
        batch = finished(client, client.post("/api/batches", json=order).json()["id"])

    assert batch["spent"] == len(anthropic.requests) == 40
    assert batch["status"] == "cancelled"
    assert "error" not in batch["counts"]
