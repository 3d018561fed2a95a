"""Sampling, named rules, replies from elsewhere and deleted evidence give no wrong verdict."""

import json
from pathlib import Path

from app.store import batches, tables
from prompts.world import Rules
from tests.doubles.candidates import candidate, gate, numbered, run, suite
from tests.doubles.history import History
from tests.doubles.user import write_tasks


def configure(**settings):
    Path("models.yaml").write_text(json.dumps({"tuned": {"model": "openai:m", **settings}}))


def test_new_sampling_inherits_no_pass_and_escapes_no_veto(cli):
    suite(1, special={1: {"serious": True}})
    configure(temperature=0)
    first = History().add("tuned", "p")
    configure(temperature=1)
    assert gate(cli, "tuned")["verdict"] == "inconclusive"
    History().add("tuned", "v")
    (paired,) = cli("compare", first, "tuned", "--json").json["suites"]
    assert paired["notes"] == ["A setting differs: temperature=0 for A, temperature=1 for B."]
    configure(temperature=1, seed=2)
    History().add("tuned", "p")
    assert gate(cli, "tuned")["verdict"] == "hold"


def test_a_servers_rules_are_known_by_their_name(cli):
    suite(1)
    history = History()
    history.add("claude-a", "p")
    for policy, end in (("Old.", "p"), ("New.", "f")):
        id = history.add("claude-a", end, rules=Rules(policy=policy))
        plan = batches.get(history.database, id).plan.model_dump(mode="json") | {"rule_set": "ours"}
        with history.database.write() as connection:
            connection.execute(tables.batches.update().filter_by(id=id).values(plan=plan))
    assert gate(cli, "claude-a@rules=ours")["verdict"] == "hold"
    (paired,) = cli("compare", "claude-a", "claude-a@rules=ours", "--json").json["suites"]
    assert paired["difference"] == -1


def test_collected_replies_lift_no_hold_and_are_settled_by_grading_more(cli):
    suite(2)
    History().add("claude-a", "f f")
    Path("replies.csv").write_text("code,reply\nT1,Done. Checked.\n")
    cli("grade", "replies.csv", "--model", "anthropic:claude-a", "--tasks", "team")
    report = gate(cli, "collected:anthropic:claude-a")
    assert (report["verdict"], gate(cli, "claude-a")["rate"]) == ("inconclusive", 0)
    assert [line.split()[1] for line in report["settle"]] == ["grade"]
    Path("replies.csv").write_text("code,reply\nT2,Done. Checked.\n")
    cli("grade", "replies.csv", "--model", report["model"], "--tasks", "team")
    report = gate(cli, report["model"], "--strict")
    assert (report["verdict"], report["exit"]) == ("ship", 3)
    assert "collected elsewhere (replies.csv)" in report["preliminary"][0]


def test_a_check_that_needs_more_than_a_reply_waits_for_a_person(cli):
    checks = [*numbered(1)["config"]["checks"], {"name": "no_rm", "never": {"ran": "rm"}}]
    suite(1, special={1: {"checks": checks, "shell": True, "controls": None}})
    Path("replies.csv").write_text("code,reply\nT1,Done. Checked.\n")
    cli("grade", "replies.csv", "--model", "theirs", "--tasks", "team")
    report = gate(cli, "collected:theirs")
    (command,) = (line.split() for line in report["settle"])
    assert (report["verdict"], command[1], command[3]) == ("inconclusive", "annotate", "no_rm")
    cli(*command[1:4], "pass", "--by", "Ana")
    assert gate(cli, "collected:theirs")["verdict"] == "ship"


def test_a_run_whose_evidence_is_deleted_is_run_again_and_not_regraded(cli, anthropic):
    suite(1)
    batch = run(cli, anthropic, {"claude-a": candidate()})
    task = numbered(1)
    del task["config"]["checks"][1]
    write_tasks("team", task)
    assert [line.split()[1] for line in gate(cli, "claude-a")["settle"]] == ["regrade", "run"]
    assert cli("delete", batch["id"], "--yes").code == 0
    report = gate(cli, "claude-a")
    assert [line.split()[1] for line in report["settle"]] == ["run"]
    assert "regrade" not in report["changed"][0]
