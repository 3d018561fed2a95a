"""What we rely on Langfuse for, asked only through its public API.

These run against the double. To run them against a real v4 server, name a scratch project in
CONTRACT_LANGFUSE_BASE_URL, CONTRACT_LANGFUSE_PUBLIC_KEY and CONTRACT_LANGFUSE_SECRET_KEY.
"""

import json
import os
import secrets
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta

import pytest

from app.authoring.pushing import push
from app.settings import Settings
from app.worker.source import connect, open_library
from sync import dashboard, prompts
from sync.connection import Refused
from sync.traces import experiment_id, experiment_name
from sync.versions import content_hash
from tests.doubles.finished import finish, regrade, verdicts, worked
from tests.doubles.team import Folder, bench


@pytest.fixture
def server(langfuse, monkeypatch):
    if "CONTRACT_LANGFUSE_BASE_URL" in os.environ:
        for name in langfuse.env:
            monkeypatch.setenv(name, os.environ[f"CONTRACT_{name}"])
    with connect(Settings.load()) as connection:
        yield connection


@pytest.fixture
def suite(server, tmp_path):
    """With names of its own, since a real project keeps what earlier tests left."""
    folder = Folder(tmp_path / "tasks")
    folder.name = f"contract {secrets.token_hex(4)}"
    folder.task = f"{folder.name}/a b"
    folder.path.mkdir()
    (folder.path / "suite.yaml").write_text(f"name: {folder.name}\ngate: {{min_pass_rate: 1.0}}\n")
    folder.add(folder.task)
    (folder.file,) = folder.path.glob("contract*")
    return folder


def held(suite):
    library = open_library(Settings.load(), None)
    return library.select([suite.name]), library.suite(suite.name)


def since():
    return (datetime.now(UTC) - timedelta(hours=1)).isoformat().replace("+00:00", "Z")


@pytest.mark.parametrize(
    "prompt",
    [
        '"  Fill {{ {\\"a\\": 1} }} and {{name}}: é😀\\r\\n\\n"',
        "[{role: system, content: 'Be brief. '}, {role: user, content: '{{x}}'}]",
    ],
    ids=["text", "chat"],
)
def test_a_task_comes_back_as_it_went(server, suite, prompt):
    """A slash in the name is langfuse/langfuse#8006; JSON inside braces is #4605."""
    suite.edit("Say hello.", prompt)
    odd = "limits: {run_seconds: 60.0, command_seconds: 0.1}\n  drafted_by: null\n  rules: ['2']"
    suite.edit("shell: false", f"shell: false\n  {odd}")
    suite.sync("push")
    files = open_library(Settings.load(), suite.path)
    (listed,), gate = held(suite)
    assert (listed.task, listed.version) == (files.tasks[0].task, 1)
    assert gate == files.suite(suite.name)
    assert "Nothing to push" in suite.sync("push")
    assert "Nothing to pull" in suite.sync("pull", suite.name)


def test_an_edit_there_is_kept_pulled_and_labelled(server, suite):
    suite.sync("push")
    (listed,), _ = held(suite)
    server.send("POST", "/v2/prompts", json=listed.document | {"prompt": "Typed."})
    assert "left as it is" in suite.sync("push")
    suite.sync("pull", suite.name)
    assert "labelled version 2 production" in suite.sync("push")
    (listed,), _ = held(suite)
    assert (listed.task.prompt, listed.version, listed.newest) == ("Typed.", 2, 2)
    chat = listed.document | {"prompt": [{"role": "user", "content": "Hi"}]}
    with pytest.raises(Refused, match="different prompt type"):
        prompts.create(server, chat, "", [])


def test_the_hash_survives_javascripts_numbers(server, suite):
    config = {"suite": suite.name, "z": 1.0, "10": 2**53 + 1, "2": 0.1 + 0.2, "n": None}
    document = {"name": suite.task, "prompt": "x", "config": config}
    assert prompts.create(server, document, "", []).content == content_hash(document)


def test_pushes_at_once_of_the_same_files_all_end_well(server, suite):
    """langfuse/langfuse#15923"""
    settings = Settings.load()

    def one(_):
        with connect(settings) as own:
            push(settings, own, open_library(settings, suite.path), lambda _: None, prove=False)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(one, range(3)))
    (listed,), _ = held(suite)
    assert listed.version == listed.newest and suite.state(suite.task) == "in step"


def test_five_repeats_of_two_models_read_back_as_ten(server, suite):
    """Listed by /experiments is langfuse/langfuse#16835, tokens #14068, repeats #15935."""
    suite.sync("push")
    good = finish(suite.name, repeats=5, evidence=worked(output="a\udc00b"))
    bad = finish(suite.name, repeats=5, model="anthropic:model-b", checks=verdicts(greeted=False))
    bench("publish", "--wait", "--timeout", 120)

    experiments = [
        one
        for one in server.pages("/experiments", fromStartTime=since())
        if good[0].batch_id in one["name"] or bad[0].batch_id in one["name"]
    ]
    assert [one["itemCount"] for one in experiments] == [1] * 10
    query = {"experimentId": experiments[0]["id"], "fields": "core,dataset,io,scores"}
    (item,) = server.pages("/experiment-items", fromStartTime=since(), **query)
    assert item["experimentItemId"] == f"{suite.name}:{suite.task}"
    assert (item["input"], item["output"]) == ("Say hello.", "Hello.")
    assert "The reply greets." in item["expectedOutput"]
    assert {score["name"] for score in item["scores"]} == {"outcome", "passed", "greeted"}

    fields = "core,basic,io,model,usage,prompt"
    spans = server.pages("/v2/observations", traceId=good[0].trace_id, fields=fields)
    by_type = {span["type"]: span for span in spans}
    call, command = by_type["GENERATION"], by_type["TOOL"]
    assert (call["inputUsage"], call["outputUsage"], call["totalCost"]) == (140, 20, 0.002)
    assert call["promptId"] and (call["promptName"], call["promptVersion"]) == (suite.task, 1)
    assert (
        command["output"] == "a\ufffdb" and by_type["SPAN"]["parentObservationId"] == command["id"]
    )

    metrics = [
        {"measure": m["measure"], "aggregation": m["agg"]} for m in dashboard.PASS_RATE["metrics"]
    ]
    period = {"fromTimestamp": since(), "toTimestamp": "2100-01-01T00:00:00Z"}
    query = dashboard.PASS_RATE | period | {"metrics": metrics, "config": {"row_limit": 1000}}
    rows = server.send("GET", "/v2/metrics", params={"query": json.dumps(query)})["data"]
    rates = {
        row["traceVersion"]: (row["avg_value"], int(row["count_count"]))
        for row in rows
        if row["traceName"] == suite.task
    }
    assert rates == {"anthropic:model-a": (1, 5), "anthropic:model-b": (0, 5)}


def test_a_regrade_changes_and_removes_scores_in_place(server, suite):
    (run,) = finish(
        suite.name, folder=suite.path, model="control:idle", checks=verdicts(a=True, b=True)
    )

    def published():
        bench("publish", "--wait", "--timeout", 180)
        found = server.pages("/v3/scores", traceId=run.trace_id, fields="details")
        return sorted((score["name"], score["value"], score["environment"]) for score in found)

    assert {environment for *_, environment in published()} == {"miadi-bench-controls"}
    regrade(run, verdicts(a=False, b=None))
    assert [row[:2] for row in published()] == [
        ("a", False),
        ("outcome", "fail"),
        ("passed", False),
    ]


def test_the_verdict_is_on_the_experiment_and_changes_in_place(server, suite):
    suite.sync("push")

    def shown(run):
        bench("publish", "--wait", "--timeout", 120)
        id = experiment_id(suite.name, experiment_name(run.model, 1, run.batch_id))
        query = {"id": id, "fields": "core,scores", "fromStartTime": since()}
        (experiment,) = server.pages("/experiments", **query)
        (score,) = experiment["scores"]
        (whole,) = server.pages("/v3/scores", id=score["id"], fields="details")
        return score["name"], score["value"], whole["comment"]

    first = finish(suite.name, repeats=5)[0]
    name, value, reason = shown(first)
    assert (name, value) == ("verdict", "ship") and "pass rate is 100%" in reason
    regrade(first, verdicts(greeted=False))
    assert shown(first)[1] == "hold"
    second = finish(suite.name)[0]
    assert (shown(first)[1], shown(second)[1]) == ("superseded", "hold")


def test_the_configs_and_the_dashboard_are_made_once(server):
    first = dashboard.ensure_score_configs(server)
    dashboard.ensure_dashboard(server)
    assert dashboard.ensure_score_configs(server) == first
    assert dashboard.ensure_dashboard(server) is None
