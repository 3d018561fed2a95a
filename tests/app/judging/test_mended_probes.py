"""What a proof's key covers, and what becomes of proofs and grades when a probe is mended."""

import pytest

from app.store import proofs, runs
from graders import marks
from graders.probes import KINDS
from prompts.case import Case
from prompts.world import Rules
from tests.doubles.anthropic import Failure, say, script, verdict
from tests.doubles.user import talk, write_tasks

RUN = ("run", "--tasks", "s", "--model", "claude-a", "--repeats", 1, "--json")
CONTROLS = {"reference": [{"say": "Done."}]}
DONE = {"name": "said_done", "must": {"reply": "Done"}}


@pytest.fixture
def mend(monkeypatch, anthropic):
    anthropic.models["claude-a"] = script(say("Done."))
    anthropic.judge = lambda _: verdict("yes")

    def mend(key):
        monkeypatch.setattr(KINDS[key], "version", KINDS[key].version + 1)
        marks._outdated.cache_clear()

    yield mend
    marks._outdated.cache_clear()


def stale(database):
    return [mark.stale for run in runs.where(database) for mark in marks.marks_of(run.verdicts)]


def proved_by(database, run):
    key = runs.get(database, run["id"]).proof_key
    return proofs.get(database, [key])[key].versions


def key_of(number, **more):
    step = {"call": "pay", "with": {"amount": number}}
    tool = {"name": "pay", "description": "Pays.", "replies": [{"result": {"total": number}}]}
    task = talk(tools=[tool], controls={"reference": [step]})
    return Case.model_validate({"task": task, "suite": {"name": "s"}, **more}).proof_key


def test_a_proofs_key_covers_the_rules_and_the_probes_but_not_how_a_number_is_written(mend):
    first = key_of(23)
    assert first == key_of(23.0)
    assert len({first, key_of(23.5), key_of("23"), key_of(23, rules=Rules(policy="Ask."))}) == 4
    mend("script")
    assert key_of(23) == first
    mend("reply")
    assert key_of(23) != first


def test_regrade_renews_a_stale_grade_and_its_proof_though_no_answer_changes(cli, mend, database):
    write_tasks("s", talk(controls=CONTROLS), repeats=1)
    [run] = cli(*RUN).json["runs"]
    version = KINDS["reply"].version
    mend("reply")
    assert (stale(database), proved_by(database, run)) == ([True], {"reply": version})
    assert cli("gate", "s", "--model", "claude-a", "--json").json["verdict"] == "ship"

    [done] = cli("regrade", "--json").json
    assert (done["status"], done["flips"]) == ("regraded", [])
    assert (stale(database), proved_by(database, run)) == ([False], {"reply": version + 1})
    assert cli("regrade", "--json").json[0]["status"] == "same"


def test_with_the_same_checks_a_run_keeps_its_proof(cli, mend, database):
    write_tasks("s", talk(controls=CONTROLS))
    [run] = cli(*RUN).json["runs"]
    before = proved_by(database, run)
    mend("reply")
    assert cli("regrade", "--same-checks").code == 0
    assert (stale(database), proved_by(database, run)) == ([False], before)


def test_only_asking_the_judge_again_renews_what_it_said(cli, mend, database, monkeypatch):
    write_tasks("s", talk(checks=[{"name": "claimed", "must": {"says": "success"}}, DONE]))
    cli(*RUN)
    mend("judge")
    mend("reply")
    with monkeypatch.context() as patch:
        patch.setenv("MIADI_BENCH_JUDGE", "none")
        assert cli("regrade").code == 0
    assert stale(database) == [True, False]
    assert cli("regrade").code == 0
    assert stale(database) == [False, False]


def test_a_grade_stands_if_its_mended_probe_needs_a_judge_and_there_is_none(
    cli, mend, database, monkeypatch
):
    monkeypatch.setenv("MIADI_BENCH_JUDGE", "none")
    write_tasks("s", talk(checks=[{"name": "calm", "never": {"says": "apology"}}, DONE]))
    [run] = cli(*RUN).json["runs"]
    mend("says")
    monkeypatch.setattr("graders.wording.apology.all_english", lambda _: False)
    done = cli("regrade")
    assert (done.code, "needs a judge" in done.out) == (1, True)
    assert runs.get(database, run["id"]).outcome == "pass"


def test_a_rerun_after_a_mend_rests_on_a_new_proof(cli, mend, database, anthropic):
    write_tasks("s", talk(controls=CONTROLS))
    anthropic.models["claude-a"] = lambda _: Failure(500)
    first = cli(*RUN).json
    anthropic.models["claude-a"] = script(say("Done."))
    mend("reply")
    [again] = cli("rerun", first["id"], "--json").json["runs"]
    versions = [proved_by(database, run)["reply"] for run in (first["runs"][0], again)]
    assert versions == [KINDS["reply"].version - 1, KINDS["reply"].version]
