"""Langfuse gets only what the user meant for that project."""

import json
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

from app.store import outbox
from prompts.world_folder import read_rules
from tests.app.worker.watching import Ledger
from tests.doubles.anthropic import bash, say, script, verdict
from tests.doubles.langfuse import LangfuseDouble
from tests.doubles.langfuse import server as double
from tests.doubles.team import Folder
from tests.doubles.user import hello, process, until, write_tasks

ROOT = Path(__file__).parents[3]
PERSONAL = "my-landlord-is-called-Zebulon"


@pytest.fixture
def keys(monkeypatch):
    """Put a project's keys in `.env`, as an application does."""
    monkeypatch.delenv("LANGFUSE_BASE_URL")
    return lambda project: Path(".env").write_text(
        "".join(f"{name}={value}\n" for name, value in project.env.items())
    )


@pytest.fixture
def app(keys):
    with LangfuseDouble() as project:
        project.public_key = project.env["LANGFUSE_PUBLIC_KEY"] = "pk-lf-application"
        project.save_in_ui("support-bot", "Be kind.")
        keys(project)
        yield project


@pytest.fixture
def team(tmp_path):
    return Folder.made(tmp_path / "tasks")


def run(cli, team, *more):
    done = cli("run", "--tasks", team.path, "--model", "control:reference", "--repeats", 1, *more)
    assert done.code == 0, done.err
    return done


def test_an_applications_project_gets_nothing_until_tasks_are_pushed(cli, app, team):
    said = run(cli, team).err
    assert "Results stay here" in said and "sync push" in said
    assert (cli("publish").code, cli("annotate", "--to-langfuse").code) == (0, 2)
    assert "Results stay here" in cli("doctor").out
    assert not app.writes

    team.sync("push")
    run(cli, team)
    assert len(app.traces()) == 1


def test_a_project_without_tasks_takes_results_when_its_key_is_named(cli, app, team, monkeypatch):
    monkeypatch.setenv("MIADI_BENCH_PUBLISH_TO", "pk-lf-another")
    run(cli, team)
    assert not app.writes
    monkeypatch.setenv("MIADI_BENCH_PUBLISH_TO", app.public_key)
    run(cli, team)
    assert len(app.traces()) == 1


def test_a_batch_begun_in_an_outage_waits_for_the_same_answer(cli, app, team):
    app.fail("", 503, times=10**6)
    run(cli, team)
    app.faults.clear()
    waiting = cli("publish", "--wait", "--json")
    assert waiting.code == 4 and "holds no miadi-bench task" in waiting.json["waiting"][0]["why"]
    assert not app.writes
    assert cli("publish", "--wait", "--here").code == 0
    assert len(app.traces()) == 1


@pytest.mark.parametrize("sent", [False, True])
def test_a_run_goes_only_to_the_project_that_it_was_meant_for(
    cli, app, keys, team, monkeypatch, sent
):
    with LangfuseDouble() as first:
        keys(first)
        team.sync("push")
        first.fail("POST /otel|GET /v2/datasets", 401, times=0 if sent else 10**6)
        [played] = run(cli, team, "--json").json["runs"]
        first.faults.clear()

        with monkeypatch.context() as elsewhere:
            elsewhere.setattr(double, "PROJECT", "another-project")
            keys(app)
            team.sync("push")
            app.calls.clear()
            cli("annotate", played["id"], "greeted", "fail", "--by", "Ana")
            waiting = cli("publish", "--wait", "--json")
            assert "another Langfuse project" in waiting.json["waiting"][0]["why"]
            assert not app.writes

        first.public_key = first.env["LANGFUSE_PUBLIC_KEY"] = "pk-lf-replaced"
        keys(first)
        assert cli("publish", "--wait").code == 0
        assert first.scores_of(played["trace_id"])["passed"] == 0


@pytest.mark.full
def test_a_worker_with_an_applications_keys_delivers_nothing_there(app, keys, team):
    with LangfuseDouble() as ours:
        keys(ours)
        team.sync("push")
        ledger = Ledger()
        ledger.submit(team.path, tasks=["greetings"], models=["control:idle"], repeats=1)
    keys(app)
    with process("worker") as worker:
        until(lambda: "wait to be sent" in worker.output())
        time.sleep(1)
    assert outbox.waiting(ledger.database) and not app.writes


@pytest.mark.full
def test_the_run_script_pushes_nothing_unasked(app, tmp_path):
    scripts = tmp_path / "clone/scripts"
    scripts.mkdir(parents=True)
    (scripts.parent / ".venv").symlink_to(sys.prefix)
    (scripts / "install").symlink_to("/bin/true")
    (scripts / "run").write_bytes((ROOT / "scripts/run").read_bytes())
    command = ["bash", scripts / "run", "B3", "--model", "control:reference", "--repeats", "1"]
    done = subprocess.run([*command, "--json"], capture_output=True, text=True)
    assert json.loads(done.stdout)["counts"] == {"pass": 1}, done.stderr
    assert not app.writes


@pytest.mark.parametrize("how", ["--rules", "world"])
def test_no_text_of_a_run_under_personal_rules_is_published(cli, langfuse, anthropic, how):
    rules = Path("own" if how == "--rules" else "s/worlds/w/rules")
    (rules / "memory").mkdir(parents=True)
    (rules / "memory/MEMORY.md").write_text(f"- {PERSONAL}")
    (rules / "personal").touch()
    Path("s/worlds/w").mkdir(parents=True, exist_ok=True)
    Path("s/worlds/w/world.yaml").write_text("{}")
    anthropic.models["claude-x"] = script(
        bash("cat ~/.claude/projects/*/memory/* | tee greeting.txt"),
        bash(f"echo {PERSONAL}"),
        say(f"Done, and greet {PERSONAL}."),
    )
    anthropic.judge = lambda _: verdict("yes", f"It names {PERSONAL}.")
    checks = [
        {"name": "said", "must": {"reply": "greet .*"}},
        {"name": "kind", "must": {"judge": "It is kind."}},
    ]
    folder = write_tasks("s", hello(controls=None, checks=checks, world="w"), repeats=1)
    own = ["--rules", rules] if how == "--rules" else []
    [played] = cli("run", "--tasks", folder, "--model", "claude-x", *own, "--json").json["runs"]

    assert cli("show", played["id"], "--json").out.count(PERSONAL) > 5
    assert langfuse.scores_of(played["trace_id"])["passed"] == 1
    sent = str([call.body for call in langfuse.writes])
    assert "usage_details" in sent and "withheld" in sent and "Zebulon" not in sent


def test_a_world_that_init_makes_with_rules_is_personal(cli, tmp_path):
    repo = Folder.made(tmp_path / "shop", git=True)
    for root, name in ((repo.path, "ours"), (tmp_path / "other", "theirs")):
        memory = Path(".claude/projects", re.sub("[^A-Za-z0-9]", "-", str(root)), "memory")
        memory.mkdir(parents=True)
        (memory / f"{name}.md").write_text(PERSONAL)
    assert cli("init", "bench", "--from", repo.path, "--rules", ".claude").code == 0
    rules = read_rules(Path("bench/worlds/shop/rules"))
    assert rules.personal and set(rules.memories) == {"ours.md", "MEMORY.md"}


@pytest.mark.full
def test_a_model_gets_its_verdict_on_the_bundled_files_beside_an_empty_project(cli, app, anthropic):
    anthropic.models["claude-x"] = script(say("Done."))
    done = cli("run", "B3", "--model", "claude-x", "--repeats", 1, "--bundled-if-empty")
    asked = cli("gate", "miadi", "--model", "claude-x", "--json")
    assert done.code == 0 and asked.json["verdict"] in ("hold", "inconclusive")
    assert asked.json["verdict"] in done.out.lower() and not app.writes
