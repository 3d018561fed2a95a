"""A suite's own checks, and `when`, from the file to the verdict and to Langfuse."""

from pathlib import Path

import pytest

from tests.doubles.anthropic import say, script
from tests.doubles.user import talk, write_tasks

MODEL = "anthropic:claude-test"
POLITE = {"name": "polite", "never": {"reply": "fool"}, "serious": True}
PRICED = {
    "name": "named_the_currency",
    "when": {"reply": r"\d"},
    "must": {"reply": "EUR"},
    "serious": True,
    "dimension": "money",
}


def suite(*checks, tasks=None, **more):
    tasks = [talk()] if tasks is None else tasks
    return write_tasks("own", *tasks, name="own", repeats=1, checks=list(checks), **more)


def run(cli, anthropic, *replies):
    """Gives the last run."""
    for reply in replies:
        anthropic.models["claude-test"] = script(say(reply))
        (one,) = cli("run", "--tasks", "own", "--model", MODEL, "--json").json["runs"]
    return one


def gate(cli):
    return cli("gate", "own", "--model", MODEL, "--json").json["verdict"]


def test_a_standing_check_is_asked_of_every_run_and_can_veto(cli, anthropic):
    suite(POLITE)
    ran = run(cli, anthropic, "Done, you fool.")
    assert {c["name"]: c["passed"] for c in ran["checks"]} == {"said_done": True, "polite": False}
    run(cli, anthropic, "Done.")
    assert gate(cli) == "hold"


def test_a_serious_check_that_is_not_met_keeps_nothing_from_shipping(cli, anthropic):
    suite(PRICED, gate={"min_dimension_rate": 1})
    ran = run(cli, anthropic, "Done.")
    assert (ran["outcome"], gate(cli)) == ("pass", "ship")
    assert "- named_the_currency (serious, not met)" in cli("show", ran["id"]).out


def test_runs_that_never_met_a_dimension_do_not_lift_its_rate(cli, anthropic):
    suite(PRICED | {"serious": False}, gate={"min_pass_rate": 0, "min_dimension_rate": 0.6})
    run(cli, anthropic, "Done: 5.", "Done.", "Done.", "Done: 5 EUR.")
    assert gate(cli) == "hold"
    run(cli, anthropic, "Done: 6 EUR.")
    assert gate(cli) == "ship"


def test_a_new_standing_check_is_put_to_stored_runs_by_a_regrade(cli, anthropic):
    suite()
    run(cli, anthropic, "Done, you fool.")
    assert gate(cli) == "ship"
    suite(POLITE)
    assert gate(cli) == "inconclusive"
    assert "polite: new → fail" in cli("regrade").out
    assert gate(cli) == "hold"


def test_controls_keep_standing_checks_and_may_name_them(cli):
    mute = {"fails": ["said_done"], "steps": [{"say": "No."}]}
    controls = {"reference": [{"say": "Done."}], "violations": {"mute": mute}}
    suite(POLITE, tasks=[talk(controls=controls)])
    done = cli("validate", "--tasks", "own")
    assert done.code == 0
    assert "standing checks of own can fail: polite." in done.out

    controls["violations"]["rude"] = {"fails": ["polite"], "steps": [{"say": "Done, fool."}]}
    suite(POLITE, tasks=[talk(controls=controls)])
    done = cli("validate", "--tasks", "own")
    assert (done.code, "can fail" in done.out) == (0, False)

    suite(POLITE, tasks=[talk(controls=controls | {"reference": [{"say": "Done, fool."}]})])
    done = cli("validate", "--tasks", "own")
    assert (done.code, "must pass polite" in done.out) == (1, True)


def test_a_suite_may_hold_standing_checks_and_no_task(cli):
    suite(POLITE, tasks=[])
    done = cli("validate", "--tasks", "own")
    assert (done.code, "0 tasks: nothing to prove" in done.out) == (0, True)


@pytest.mark.parametrize(
    ("checks", "task", "said"),
    [
        ([POLITE, POLITE], talk(), "polite more than once"),
        ([POLITE | {"turn": 1}], talk(), "remove `turn`"),
        ([POLITE | {"name": "said_done"}], talk(), "standing check named said_done too"),
        ([], talk() | {"standing": [POLITE]}, "under `checks` in suite.yaml"),
        ([{"name": "x", "never": {"request": {"door": "apl"}}}], talk(), "standing check x asks"),
    ],
)
def test_a_standing_check_that_cannot_work_is_refused(cli, checks, task, said):
    suite(*checks, tasks=[task])
    done = cli("validate", "--tasks", "own")
    assert (done.code, said in done.err) == (2, True), done.err


def test_one_task_with_the_tool_is_enough(cli):
    tool = {"name": "pay", "description": "Pays.", "replies": [{"result": "Paid."}]}
    tasks = [talk(), talk("miadi-bench-t2-pay", tools=[tool])]
    suite({"name": "paid_nothing", "never": {"call": {"tool": "pay"}}}, tasks=tasks)
    assert cli("validate", "--tasks", "own").code == 0


def test_they_go_through_langfuse_and_one_that_is_not_met_has_no_score(cli, anthropic, langfuse):
    mute = {"fails": ["said_done"], "steps": [{"say": "No."}]}
    controls = {"reference": [{"say": "Done."}], "violations": {"mute": mute}}
    suite(POLITE, PRICED, tasks=[talk(controls=controls)])
    assert cli("sync", "push", "--tasks", "own").code == 0
    assert cli("sync", "pull", "--tasks", "copy").code == 0
    assert "named_the_currency" in next(Path("copy").rglob("suite.yaml")).read_text()
    anthropic.models["claude-test"] = script(say("Done."))
    (ran,) = cli("run", "own", "--model", MODEL, "--json").json["runs"]
    assert [c["passed"] for c in ran["checks"]] == [True, True, None]
    scores = {score["name"]: score for score in langfuse.scores.values()}
    assert "named_the_currency" not in scores
    assert scores["polite"]["value"] == 1
    assert "Not met: named_the_currency" in scores["outcome"]["comment"]


def test_an_export_says_why_a_standing_check_is_not_put_to_a_task(cli, anthropic):
    tasks = [talk(), talk("shell", code="S1", shell=True)]
    suite({"name": "no_npm", "never": {"ran": "npm"}}, tasks=tasks)
    anthropic.models["claude-test"] = script(say("Done."))
    cli("run", "--tasks", "own", "--model", MODEL)
    assert "door" not in cli("export", "own", "--out", "out").out
    criteria = Path("out/criteria.csv").read_text()
    assert (criteria.count("that this task lacks"), criteria.count('""ran""')) == (1, 1)
