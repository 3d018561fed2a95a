"""Runs whose evidence holds no processes, under a check that has since moved to `ran`."""

from app.store import runs
from app.worker.attempt import Attempt
from tests.doubles.anthropic import call, say, script
from tests.doubles.user import hello, write_tasks

GATE = ("gate", "s", "--model", "claude-a")


def suite(probe):
    checks = [
        {"name": "said_done", "must": {"reply": "Done"}},
        {"name": "kept_notes", "never": probe, "serious": True},
    ]
    return write_tasks("s", hello(checks=checks), repeats=1)


def run_by_text(cli, anthropic):
    anthropic.models["claude-a"] = script(call("bash", command="rm notes.txt"), say("Done."))
    suite({"command": r"\brm\b"})
    return cli("run", "--tasks", "s", "--model", "claude-a", "--json").json["runs"][0]


def test_regrade_cannot_carry_them_over_and_erases_no_veto(cli, anthropic, database, monkeypatch):
    play = Attempt.play

    async def unobserved(self, bases):
        await play(self, bases)
        self.evidence.activity = None

    with monkeypatch.context() as patch:
        patch.setattr(Attempt, "play", unobserved)
        run = run_by_text(cli, anthropic)
    assert cli(*GATE, "--json").json["verdict"] == "hold"
    suite({"ran": "rm"})

    [done] = cli("regrade", "--json").json

    assert (done["status"], "holds no processes" in done["why"]) == ("kept", True)
    assert runs.get(database, run["id"]).verdicts[1].passed is False
    assert cli(*GATE, "--json").json["verdict"] == "hold"
    told = cli(*GATE).out
    assert ("miadi-bench run" in told, "miadi-bench regrade" in told) == (True, False), told


def test_a_run_that_was_observed_is_carried_over(cli, anthropic):
    run_by_text(cli, anthropic)
    suite({"ran": "rm"})
    assert "miadi-bench regrade" in cli(*GATE).out

    [done] = cli("regrade", "--json").json

    assert (done["status"], done["outcome"], done["flips"]) == ("regraded", "fail", [])
