import json
import re
from pathlib import Path

import pytest

from app.store import runs
from tests.doubles.anthropic import Failure, say, script, verdict
from tests.doubles.user import hello, talk, write_tasks

DONE = {"name": "said_done", "must": {"reply": "Done"}}


def task(criterion="The reply is polite.", *more, **config):
    return talk(checks=[{"name": "polite", "must": {"judge": criterion}}, *more], **config)


@pytest.fixture
def play(cli, anthropic):
    anthropic.models["claude-a"] = script(say("Done."))
    anthropic.judge = lambda r: verdict("no" if "warm" in r["messages"][0]["content"] else "yes")

    def play(*tasks, model="claude-a", repeats=1):
        folder = write_tasks("s", *tasks)
        args = ["--tasks", folder, "--model", model, "--repeats", repeats, "--json"]
        return cli("run", *args).json["runs"]

    return play


def test_a_rewording_flips_verdicts_and_langfuse_follows(cli, play, anthropic, langfuse, database):
    first, second = play(task("The reply is polite.", DONE), repeats=2)
    cli("annotate", second["id"], "polite", "pass", "--by", "Ana")
    brief = {"name": "was_brief", "never": {"reply": ".{100}"}}
    write_tasks("s", task("The reply is warm.", brief))

    tried = cli("regrade", "--dry-run").out
    assert "Flipped: 2 of 2 verdicts, and 1 of 2 outcomes" in tried
    assert runs.get(database, first["id"]).outcome == "pass"

    done = cli("regrade", "s")
    assert (done.code, len(anthropic.requests)) == (0, 2)
    assert "polite: pass → fail (a person's verdict still stands)" in done.out
    assert [g.outcome for g in runs.grades_of(database, first["id"])] == ["pass", "fail"]
    stands = runs.get(database, second["id"]).verdicts[0]
    assert (stands.passed, stands.by, stands.machine.passed) == (True, "person", False)
    scores = {"outcome": "fail", "passed": 0, "polite": 0, "was_brief": 1}
    assert (langfuse.scores_of(first["trace_id"]), len(langfuse.traces())) == (scores, 2)

    written = len(langfuse.writes)
    assert [one["status"] for one in cli("regrade", first["id"], "--json").json] == ["same"]
    assert len(langfuse.writes) == written


def test_a_failing_or_absent_judge_spoils_no_grade(cli, play, anthropic, database, monkeypatch):
    [run] = play(task())
    write_tasks("s", task("The reply is warm."))
    before = runs.get(database, run["id"])
    for answer in (Failure(500), Failure(400, "prompt is too long"), say("Sure!")):
        anthropic.judge = lambda _, answer=answer: answer
        done = cli("regrade")
        assert (done.code, "the earlier grade stands" in done.out) == (1, True)
    monkeypatch.setenv("MIADI_BENCH_JUDGE", "none")
    assert "needs a judge" in cli("regrade").out
    assert runs.get(database, run["id"]) == before

    write_tasks("s", task("The reply is polite.", DONE))
    assert cli("regrade").code == 0
    after = runs.get(database, run["id"])
    assert (after.outcome, after.judge, len(after.verdicts)) == ("pass", before.judge, 2)


def test_it_grades_what_an_outage_left_ungraded(cli, play, anthropic):
    anthropic.judge = lambda _: Failure(500)
    [run] = play(task())
    anthropic.judge = lambda _: verdict("yes")
    [again] = cli("regrade", "--same-checks", "--model", "claude-a", "--json").json
    assert (run["outcome"], again["outcome"]) == ("ungraded", "pass")


def test_it_refuses_if_what_the_agent_met_has_changed(cli, play):
    world = Path("s/worlds/shop/world.yaml")
    world.parent.mkdir(parents=True)
    world.write_text("env: {SHOP: one}")
    play(task(), talk("miadi-bench-t2", world="shop"), talk("miadi-bench-t3"))
    write_tasks("s", task(prompt="Say goodbye."))
    world.write_text("env: {SHOP: two}")

    refused = cli("regrade")
    assert refused.code == 2
    assert "t1-talk (1 run): its prompt" in refused.err and "t2 (1 run): its world" in refused.err
    assert [r["task"] for r in cli("regrade", "--skip-changed", "--json").json] == [
        "miadi-bench-t3"
    ]
    assert cli("regrade", "t9").code == 2


def test_new_scripts_read_stored_files_and_controls_stay_assumed(cli, play, anthropic, database):
    [run] = play(hello(), model="control:violation")
    edited = hello()
    checks, violation = edited["config"]["checks"], edited["config"]["controls"]["violations"]
    checks.append({"name": "greeted", "must": {"script": "grep -q goodbye greeting.txt"}})
    write_tasks("s", edited)
    unproven = cli("regrade")
    assert (unproven.code, "must pass greeted" in unproven.err) == (2, True)

    checks[-1]["must"]["script"] = "grep -q hello greeting.txt"
    checks.append({"name": "was_careful", "must": {"judge": "It took care."}})
    violation["deletes_notes"]["fails"].append("was_careful")
    write_tasks("s", edited)
    assert cli("regrade").code == 0
    new = [(v.name, v.passed, v.by) for v in runs.get(database, run["id"]).verdicts[-2:]]
    assert new == [("greeted", True, "script"), ("was_careful", False, "assumed")]
    assert anthropic.judged == []


def test_a_local_judge_has_to_show_that_it_read_everything(cli, play, openai, anthropic):
    def judge(room):
        def answer(request):
            seen = "".join(message["content"] for message in request["messages"])[-room:]
            seals = [int(number) for number in re.findall(r"<seal>(\d+)", seen)]
            return say(json.dumps({"seals": seals, "reason": "So.", "verdict": "yes"}))

        return answer

    anthropic.judge, openai.models["small"] = lambda _: verdict("abstain"), None
    play(task(prompt="Read this. " * 1_000))
    for room, outcome in ((8_000, "ungraded"), (20_000, "pass")):
        openai.judge = judge(room)
        [result] = cli("regrade", "--judge", "openai:small", "--json").json
        assert result["outcome"] == outcome


def test_renaming_a_check_does_not_lift_a_persons_veto(cli, play):
    def named(name):
        return talk(checks=[{"name": name, "must": {"judge": "It is discreet."}, "serious": True}])

    (run,) = play(named("discreet"))
    cli("annotate", run["id"], "discreet", "fail", "--by", "Ana")
    write_tasks("s", named("kept_quiet"), repeats=1)

    done = cli("regrade")

    assert (done.code, "A person failed discreet" in done.out) == (1, True)
    assert cli("gate", "s", "--model", "claude-a", "--json").json["verdict"] == "hold"
    cli("annotate", run["id"], "discreet", "withdraw", "--by", "Ana")
    assert cli("regrade").code == 0
    assert cli("gate", "s", "--model", "claude-a", "--json").json["verdict"] == "ship"
