"""A tool that another model answers."""

import json
from pathlib import Path

import pytest

from app.agents.models import resolve
from app.reports.candidates import Candidate
from app.settings import Settings
from sandbox.errors import BadInput
from sandbox.evidence import ModelCall, ToolCall
from tests.doubles.anthropic import Failure, call, say, script
from tests.doubles.user import talk, write_tasks

pytestmark = pytest.mark.anyio

A_DOLLAR = {"price": {"input": 0, "output": 50_000}}
DELEGATE = {
    "name": "delegate",
    "description": "Give the worker one task.",
    "input_schema": {"type": "object", "properties": {"task": {"type": "string"}}},
    "replies": [{"result": "SCRIPTED"}],
}
TASK = talk(tools=[DELEGATE])


def configure(foreman=(), worker=()):
    pair = {"model": "openai:foreman", "answered_by": {"delegate": "worker"}, **dict(foreman)}
    entries = {"pair": pair, "worker": {"model": "openai:worker", **dict(worker)}}
    Path("models.yaml").write_text(json.dumps(entries))


def relays(request):
    last = request["messages"][-1]
    return say(f"Found: {last['content']}") if last["role"] == "tool" else call("look_up")


def asked_of(server, model):
    return [request for request in server.requests if request["model"] == model]


@pytest.fixture
def server(openai):
    configure()
    openai.models["foreman"] = script(call("delegate", task="Count."), say("Done."))
    openai.models["worker"] = relays
    return openai


@pytest.fixture
def run(cli, server):
    def run(task, *more):
        folder = write_tasks("s", task, repeats=1)
        return cli("run", "--tasks", folder, "--model", "pair", "--json", *more)

    return run


def test_the_bundled_foreman_delegates_to_a_worker_on_the_same_local_server(cli, server):
    configure(A_DOLLAR, A_DOLLAR | {"system_prompt": "You are Tuned.", "temperature": 0.5})
    job = call("delegate", task="List the unpaid invoices of Marlowe Joinery.")
    server.models["foreman"] = script(job, job, say("2204, 2231, 2268 and 2290."))
    done = cli("run", "F14", "--model", "pair", "--repeats", 2, "--budget", 100, "--json")

    assert (done.json["counts"], done.json["spent"]) == ({"pass": 2}, 14)
    run = done.json["runs"][0]
    took = run["measures"]
    assert (took["cost"], took["steps"], took["tokens"]["output"], run["words"]) == (7, 3, 60, 5)
    first = asked_of(server, "worker")[0]
    assert [message["content"] for message in first["messages"]] == [
        "You are Tuned.",
        "List the unpaid invoices of Marlowe Joinery.",
    ]
    assert first["temperature"] == 0.5
    report = asked_of(server, "foreman")[1]["messages"][-1]["content"]
    assert report.startswith("Found: Marlowe Joinery: 4 unpaid")
    assert "answered by worker" in cli("show", run["id"]).out


def test_its_time_steps_and_words_are_not_the_tested_models(run, server):
    server.models["worker"] = script(
        call("look_up"), call("look_up"), say("Sorry, none?", pause=1.1)
    )
    checks = [
        {"name": "quiet", "never": {"text": "Sorry"}},
        {"name": "answered", "must": {"call": {"tool": "delegate", "result": "Sorry"}}},
    ]
    task = talk(tools=[DELEGATE], checks=checks, limits={"run_seconds": 2, "steps": 2})
    [played] = run(task).json["runs"]

    assert (played["outcome"], played["questions"]) == ("pass", 0)
    assert played["measures"]["tool_seconds"] >= 2.2


@pytest.mark.parametrize("failure", [Failure(503), Failure(401), Failure(400, "prompt too long")])
def test_its_outage_is_an_error(run, server, failure):
    server.models["worker"] = script(failure)
    [played] = run(TASK).json["runs"]

    assert (played["outcome"], played["cause"]) == ("error", "provider")
    assert played["detail"].startswith("worker, which answers delegate: ")
    assert len(asked_of(server, "foreman")) == 1


@pytest.mark.parametrize("endless", [call("look_up"), say("And", "max_tokens")])
async def test_one_that_never_finishes_is_the_tools_error(attempt, server, endless):
    server.models["worker"] = script(endless)
    evidence = await attempt("pair", TASK)

    [called] = evidence.of(ToolCall)
    assert (evidence.ending.cause, called.is_error) == ("finished", True)
    assert called.answer.ending.cause in ("steps", "tokens")


async def test_a_scripted_error_stands(attempt, server):
    bounced = DELEGATE | {"replies": [{"result": "It is restarting.", "error": True}]}
    [called] = (await attempt("pair", talk(tools=[bounced]))).of(ToolCall)

    assert (called.result, called.answer, asked_of(server, "worker")) == (
        "It is restarting.",
        None,
        [],
    )


async def test_a_task_can_give_it_a_role_and_tools(attempt, server):
    stock = {"name": "stock", "description": "Count.", "replies": [{"result": "7"}]}
    tool = DELEGATE | {"for_model": {"system": "You count.", "tools": [stock]}}
    server.models["worker"] = script(call("stock"), say("Seven."))
    evidence = await attempt("pair", talk(tools=[tool]))

    [called] = evidence.of(ToolCall)
    assert (called.result, [own.result for own in called.answer.of(ToolCall)]) == ("Seven.", ["7"])
    assert asked_of(server, "worker")[0]["messages"][0]["content"] == "You count."
    assert "SCRIPTED" not in str(server.requests)


@pytest.mark.full
def test_it_is_pinned_and_part_of_the_candidate(cli, run, server, anthropic):
    # The provider lowers this max_tokens, which must not make the batch another candidate's.
    configure(worker={"model": "claude-w", "max_tokens": 100_000})
    anthropic.models["claude-w"] = script(Failure(401))
    batch = run(TASK).json["id"]
    before = Candidate.of(resolve("pair", Settings.load()))
    anthropic.models["claude-w"] = script(say("Seven."))
    configure()
    assert cli("rerun", batch, "--json").json["counts"] == {"pass": 1}
    assert asked_of(server, "worker") == []

    today = Candidate.of(resolve("pair", Settings.load()))
    assert before != today and before.shares_vetoes_with(today)
    [term] = before.terms(today)
    assert cli("gate", "s", "--model", f"pair@{term}", "--json").json["terms"] == term
    configure(worker={"model": "claude-w", "max_tokens": 100_000})
    assert cli("gate", "s", "--model", "pair", "--json").json["terms"] == ""


def test_its_key_and_price_are_needed_before_any_call(run, server):
    configure(A_DOLLAR)
    assert "It has worker already" in run(TASK, "--budget", 1).err
    configure(worker={"key_variable": "WORKER_KEY"})
    assert "worker needs WORKER_KEY" in run(TASK).err
    assert server.requests == []


def test_a_tool_that_no_task_has_is_pointed_out(run):
    configure({"answered_by": {"delgate": "worker"}})
    shown = run(TASK, "--dry-run").json

    assert any("no task here has the tool delgate" in notice for notice in shown["notices"])
    assert shown["models"][0]["answered_by"]["delgate"]["id"] == "worker"


@pytest.mark.parametrize(
    ("name", "complaint"),
    [
        ("http://localhost:1/v1", "is not a model"),
        ("wroker", "one of pair, worker"),
        ("control:idle", "cannot answer a tool"),
        ("claude-code:claude-x", "cannot answer a tool"),
    ],
)
def test_only_a_model_that_our_loop_drives_can_answer(name, complaint):
    configure({"answered_by": {"delegate": name}})
    with pytest.raises(BadInput, match=f"models.yaml: pair: answered_by: .*{complaint}"):
        resolve("pair", Settings.load())


@pytest.mark.full
@pytest.mark.parametrize(
    ("answer", "cause"), [(say("Seven.", pause=6), "finished"), (Failure(401), "provider")]
)
async def test_it_answers_claude_code_too(attempt, server, anthropic, claude_code, answer, cause):
    configure({"model": "claude-code:claude-sonnet-4-6"})
    job = call("mcp__task__delegate", task="Count.")
    anthropic.models["claude-sonnet-4-6"] = script(job, say("Done."))
    server.models["worker"] = script(answer)
    evidence = await attempt("pair", talk(tools=[DELEGATE], limits={"run_seconds": 5}))

    assert evidence.ending.cause == cause, evidence.ending
    assert ("Seven." in str(anthropic.requests[-1])) == (cause == "finished")
    assert {made.model for made in evidence.of(ModelCall)} == {"claude-sonnet-4-6"}
