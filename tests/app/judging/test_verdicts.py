"""Langfuse shows the gate's verdict, and never an earlier `ship` in its place."""

import json
import re
import shutil
import time
from pathlib import Path

import pytest

from app.judging import verdicts as renewal
from app.settings import Settings
from app.store import tables
from app.store.database import Database
from app.worker.source import connect
from tests.doubles.anthropic import say, script
from tests.doubles.finished import finish, verdicts
from tests.doubles.team import NAME, Folder, bench
from tests.doubles.user import process, until

MODEL = "anthropic:model-a"
SIGNED = ["--by", "Ana", "--reason"]
SHIP = "ship (preliminary)"
"""Nothing has proved the task of a batch that is put straight into the store."""


@pytest.fixture
def team(langfuse, tmp_path):
    return Folder.made(tmp_path / "tasks")


def ended(passed=True, **options):
    options = {"folder": Path("tasks"), "repeats": 2} | options
    its_runs = finish("greetings", checks=verdicts(greeted=passed), **options)
    bench("publish", "--wait")
    return its_runs[0]


def shown(langfuse, run, field="value"):
    """What the experiments of this run's batch say, which must be one thing."""
    own = [score for name, score in langfuse.verdicts().items() if run.batch_id in name]
    (said,) = {score[field] for score in own}
    return said


def unpublished(run):
    """Make it a batch that was run with --no-publish."""
    own = tables.runs.c.batch_id == run.batch_id
    Database(Settings.load().database).change(
        tables.outbox.delete().filter_by(delivered_at=None),
        tables.runs.update().where(own).values(trace_id=None),
    )


@pytest.mark.parametrize(
    ("version", "opted_in"), [("4.16.0", True), ("4.16.0", False), ("3.150.0", False)]
)
def test_the_newest_batch_carries_the_gates_verdict_with_its_reasons_and_date(
    langfuse, team, version, opted_in
):
    langfuse.version, langfuse.opted_in = version, opted_in
    first = ended()
    assert shown(langfuse, first) == SHIP and len(langfuse.verdicts()) == 2
    second = ended(passed=False)
    report = json.loads(bench("gate", "greetings", "--model", MODEL, "--json", code=1).out)
    assert (shown(langfuse, first), shown(langfuse, second)) == ("superseded", report["verdict"])
    comment = shown(langfuse, second, "comment")
    assert all(reason in comment for reason in report["reasons"])
    assert re.match(r"As of \d{4}-\d\d-\d\d \d\d:\d\d UTC", comment)

    langfuse.calls.clear()
    bench("publish")
    assert not langfuse.writes


def test_a_run_from_the_command_line_ends_with_its_verdict_there(langfuse, team, anthropic):
    anthropic.models["claude-x"] = script(say("Hello."))
    team.sync("push")
    assert "SHIP:" in bench("run", "greetings", "--model", "claude-x", "--model", "control:idle")
    assert [score["value"] for score in langfuse.verdicts().values()] == ["ship", "ship"]

    langfuse.save_in_ui(NAME, "Say hello twice.", labels=["production"])
    bench("publish")
    assert {score["value"] for score in langfuse.verdicts().values()} == {"inconclusive"}


def test_a_push_that_adds_a_task_takes_a_ship_back(langfuse, team):
    run = ended()
    team.add("miadi-bench-x2-new")
    team.sync("push")
    assert shown(langfuse, run) == "inconclusive"


def test_each_act_of_a_person_renews_it(langfuse, team):
    run = ended()
    override = ["override", "greetings", "--model", MODEL, *SIGNED, "Not\nyet.", "--verdict"]
    bench(*override, "hold")
    assert shown(langfuse, run) == "hold (by override)"
    assert "Ana decided hold: Not yet." in shown(langfuse, run, "comment")
    bench(*override, "lift")
    assert shown(langfuse, run) == SHIP
    bench("annotate", run.id, "greeted", "fail", "--by", "Ana")
    assert shown(langfuse, run) == "hold"
    bench("annotate", run.id, "greeted", "pass", "--by", "Ana")

    mistake = ended(passed=False)
    bench("discard", mistake.batch_id, *SIGNED, "A mistake.")
    assert (shown(langfuse, run), shown(langfuse, mistake)) == (SHIP, "discarded")
    bench("discard", mistake.batch_id, "--undo", *SIGNED, "It was none.")
    assert (shown(langfuse, run), shown(langfuse, mistake)) == ("superseded", "hold")

    team.edit("(?i)hello", "(?i)hello|hi")
    bench("regrade", "greetings", "--tasks", team.path)
    assert shown(langfuse, mistake).startswith("ship")


def test_a_draft_has_a_verdict_of_its_own(langfuse, team, anthropic):
    anthropic.models["claude-x"] = script(say("Hello."))
    team.sync("push")
    bench("run", "greetings", "--model", "claude-x", "--repeats", 1)
    langfuse.save_in_ui(NAME, "Say hello twice.")
    bench("run", "greetings", "--model", "claude-x", "--label", "latest")
    draft = "ship (preliminary, label=latest)"
    assert [s["value"] for s in langfuse.verdicts().values()] == ["inconclusive", draft, draft]


@pytest.mark.parametrize("route", ["", "GET /v2/prompts", "POST /ingestion"])
def test_an_outage_is_told_and_made_good(langfuse, team, route):
    run = ended()
    langfuse.fail(route, 503, times=10**6)
    done = bench("discard", run.batch_id, *SIGNED, "A mistake.")
    assert "verdict in Langfuse may be out of date" in done and "503" in done
    assert "may be out of date" in bench("publish", code=4)
    langfuse.faults.clear()
    bench("publish")
    assert shown(langfuse, run) == "discarded"


def test_a_change_without_the_keys_says_what_it_leaves_behind(langfuse, team, monkeypatch):
    run = ended()
    for name in ("LANGFUSE_PUBLIC_KEY", "LANGFUSE_SECRET_KEY"):
        monkeypatch.delenv(name)
    assert "out of date" in bench("discard", run.batch_id, *SIGNED, "A mistake.")


@pytest.mark.parametrize("fault", ["swallowed", "hidden", "restored"])
def test_it_is_sent_until_it_shows_and_no_longer(langfuse, team, fault):
    run, settings, now = ended(), Settings.load(), time.time()
    database = Database(settings.database)
    if fault == "swallowed":
        langfuse.fail("POST /ingestion", "swallow", times=2)
    elif fault == "hidden":
        langfuse.hobby, now = True, now + 31 * 86_400
    else:
        database.change(tables.verdicts.update().values(revision=0))
    langfuse.clock = lambda: now
    team.add("miadi-bench-x2-new")
    with connect(settings) as connection:
        renewal.decide(database, settings, connection)
        for _ in range(20):
            left = renewal.deliver(database, connection, langfuse.clock)
            now += 15
    assert not left and shown(langfuse, run) == "inconclusive"


def test_an_unpublished_batch_leaks_nothing_and_leaves_no_wrong_ship(langfuse, team):
    run = ended()
    langfuse.calls.clear()
    for passed, value in [(True, SHIP), (False, "withheld")]:
        checks = verdicts(greeted=passed)
        private = finish("greetings", folder=team.path, repeats=2, checks=checks)[0]
        unpublished(private)
        bench("publish")
        assert shown(langfuse, run) == value and bool(langfuse.writes) != passed
    bench("override", "greetings", "--model", MODEL, "--verdict", "hold", *SIGNED, "Zebulon")
    assert shown(langfuse, run) == "hold (by override)"
    sent = str([call.body for call in langfuse.writes])
    assert "Zebulon" not in sent and private.batch_id not in sent and "%" not in sent


def test_a_suite_that_is_no_longer_published_takes_its_verdict_back(langfuse, team):
    run = ended()
    team.edit("repeats", "publish: false\nrepeats", "suite.yaml")
    bench("publish")
    assert shown(langfuse, run) == "withheld"


def test_the_reason_for_an_override_under_personal_rules_stays_here(langfuse, team, anthropic):
    anthropic.models["claude-x"] = script(say("Hello."))
    Path("own").mkdir()
    Path("own/CLAUDE.md").write_text("- Greet Zebulon.")
    done = bench("run", "--tasks", team.path, "--model", "claude-x", "--rules", "own", "--json")
    which = ["--model", "claude-x", "--batch", json.loads(done.out)["id"]]
    bench("override", "greetings", *which, "--verdict", "hold", *SIGNED, "It forgot Zebulon.")
    assert all("by override, rules=" in s["value"] for s in langfuse.verdicts().values())
    assert langfuse.verdicts() and "Zebulon" not in str([call.body for call in langfuse.writes])


def test_a_machine_that_cannot_read_the_suite_writes_no_ship(langfuse, team):
    run = ended()
    team.add("miadi-bench-x2-new")
    bench("publish")
    shutil.rmtree(team.path)
    bench("publish")
    assert shown(langfuse, run) == "inconclusive"
    bench("annotate", run.id, "greeted", "fail", "--by", "Ana")
    assert shown(langfuse, run) == "hold"
    bench("annotate", run.id, "greeted", "pass", "--by", "Ana")
    assert not shown(langfuse, run).startswith("ship")


def test_the_background_follows_changes_through_an_outage(langfuse, team, monkeypatch):
    run, settings = ended(), Settings.load()
    with renewal.renewing(Database(settings.database), settings, seconds=0.02):
        langfuse.fail("", 503, times=3)
        for name in ("LANGFUSE_PUBLIC_KEY", "LANGFUSE_SECRET_KEY"):
            monkeypatch.delenv(name)
        bench("annotate", run.id, "greeted", "pass", "--by", "Ana")
        bench("discard", run.batch_id, *SIGNED, "A mistake.")
        until(lambda: {s["value"] for s in langfuse.verdicts().values()} == {"discarded"})


@pytest.mark.full
@pytest.mark.parametrize("command", [["worker"], ["serve", "--port", "0"]])
def test_a_worker_or_a_server_sends_it_unasked(langfuse, team, command):
    run = finish("greetings", folder=team.path, repeats=2)[0]
    with process(*command):
        until(lambda: len(langfuse.verdicts()) == 2)
    assert shown(langfuse, run) == SHIP
