"""A batch stops with the command that works on it, wherever its runs are."""

import os
import pty
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from app.store import batches
from tests.app.worker.watching import Ledger, Turnstile
from tests.doubles.anthropic import bash, script, verdict
from tests.doubles.postgres import Postgres
from tests.doubles.site import site, words
from tests.doubles.user import finished, hello, process, server, talk, until, write_tasks

SIX = ["--model", "claude-x", "--repeats", "6", "--concurrency", "2"]
QUIET_SECONDS = 3
"""Longer than a worker takes to find the runs of one that has ended."""


@pytest.fixture
def model(anthropic):
    anthropic.models["claude-x"] = turnstile = Turnstile()
    yield turnstile
    turnstile.allow()


def batch_of(child):
    return re.search(r"Batch (\w+):", child.output())[1]


def paused(ledger):
    return [batch.paused for batch in batches.where(ledger.database)]


@pytest.mark.full
def test_after_ctrl_c_a_server_spends_nothing_until_the_batch_is_resumed(cli, model):
    ledger, folder = Ledger(), write_tasks("s", talk())
    with process("run", "--tasks", folder, *SIX) as child:
        until(lambda: model.held == 2)
        child.send_signal(signal.SIGINT)
        assert child.wait(60) == 130
    assert f"To go on: miadi-bench resume {batch_of(child)}" in child.output()
    model.allow()

    with server() as client:
        later = ledger.submit(folder, repeats=1)
        assert finished(client, later)["counts"] == {"pass": 1}
        time.sleep(QUIET_SECONDS)
        assert client.get(f"/api/batches/{batch_of(child)}").json()["status"] == "paused"
        assert model.calls == 2 + 1
        assert cli("resume", batch_of(child), "--json").json["counts"] == {"pass": 6}
    ledger.assert_each_passed_once(7)


@pytest.mark.full
def test_a_run_under_way_on_another_worker_stops_and_is_played_again(anthropic):
    anthropic.models["claude-x"] = script(bash("sleep 0.2"))
    ledger = Ledger()
    id = ledger.submit(
        write_tasks("s", hello(controls=None, limits={"steps": 500})), repeats=1, concurrency=1
    )
    with server() as client:
        until(lambda: anthropic.requests)
        with process("resume", id) as child:
            until(lambda: "Model anthropic:claude-x" in child.output())
            child.send_signal(signal.SIGINT)
            child.wait(60)
        until(lambda: not ledger.runs()[0].started_at)
        time.sleep(1)
        calls = len(anthropic.requests)
        time.sleep(QUIET_SECONDS)
        assert (len(anthropic.requests), ledger.ended()) == (calls, {})

        anthropic.models["claude-x"] = Turnstile(allowed=1)
        client.post(f"/api/batches/{id}/resume").raise_for_status()
        assert finished(client, id)["counts"] == {"fail": 1}


@pytest.mark.full
def test_the_judge_is_not_asked_about_a_paused_batch(cli, model, anthropic):
    model.allow()
    held = Turnstile()
    anthropic.judge = lambda request: held(request) and verdict("yes")
    folder = write_tasks("s", talk(checks=[{"name": "kind", "must": {"judge": "It is kind."}}]))
    with process("run", "--tasks", folder, "--model", "claude-x", "--repeats", 1) as child:
        until(lambda: held.held)
        child.send_signal(signal.SIGINT)
        child.wait(60)
    held.allow()
    asked = len(anthropic.judged)
    with process("worker") as worker:
        until(lambda: "takes runs" in worker.output())
        time.sleep(QUIET_SECONDS)
    assert len(anthropic.judged) == asked
    assert cli("resume", batch_of(child), "--json").json["counts"] == {"pass": 1}
    assert model.calls == 1


@pytest.mark.full
def test_a_second_signal_ends_at_once_and_still_pauses(model):
    with process("run", "--tasks", write_tasks("s", talk()), *SIX) as child:
        until(lambda: model.held == 2)
        child.send_signal(signal.SIGINT)
        child.send_signal(signal.SIGTERM)
        assert child.wait(60) in (130, 143)
    assert "To go on" not in child.output()
    assert paused(Ledger()) == [True]


@pytest.mark.full
def test_sigterm_pauses_at_once_and_keeps_the_runs_under_way(model):
    ledger = Ledger()
    with process("run", "--tasks", write_tasks("s", talk()), *SIX) as child:
        until(lambda: model.held == 2)
        child.terminate()
        until(lambda: paused(ledger) == [True] and "Finishing" in child.output())
        time.sleep(QUIET_SECONDS)
        model.allow()
        assert child.wait(60) == 143
    assert (len(ledger.ended()), model.calls) == (2, 2)


@pytest.mark.full
@pytest.mark.parametrize("nohup", [False, True])
def test_a_closed_terminal_pauses_unless_under_nohup(model, nohup):
    ours, theirs = pty.openpty()
    program = str(Path(sys.executable).with_name("miadi-bench"))
    argv = ["setsid", "--ctty", *["nohup"] * nohup, program, "run", *SIX, "--tasks"]
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    with subprocess.Popen([*argv, write_tasks("s", talk())], **streams) as child:
        try:
            os.close(theirs)
            os.set_blocking(ours, False)
            until(lambda: model.held == 2)
            os.close(ours)
            if nohup:
                model.allow()
            child.wait(60)
        finally:
            child.kill()
    assert (paused(Ledger()), len(Ledger().ended())) == ([not nohup], 6 * nohup)


@pytest.mark.full
@pytest.mark.parametrize("command", [["worker"], ["serve", "--port", 0]])
def test_ctrl_c_on_a_server_or_worker_pauses_nothing(model, command):
    ledger = Ledger()
    ledger.submit(write_tasks("s", talk()), repeats=2)
    with process(*command) as child:
        until(lambda: model.held)
        child.send_signal(signal.SIGINT)
        assert child.wait(60) == 0
    assert paused(ledger) == [False]


@pytest.mark.full
def test_a_command_ends_when_its_batch_is_paused_elsewhere(model):
    ledger = Ledger()
    with process("run", "--tasks", write_tasks("s", talk()), *SIX) as child:
        until(lambda: model.held == 2)
        batches.pause(ledger.database, [batch_of(child)])
        assert child.wait(60) == 130
    assert "Paused" in child.output() and not ledger.ended()


def test_the_page_of_a_paused_batch_resumes_or_cancels_it(model):
    ledger, folder = Ledger(), write_tasks("s", talk())
    id = ledger.submit(folder, repeats=2)
    with site(folder) as client:

        def status():
            return client.get(f"/api/batches/{id}").json()["status"]

        batches.pause(ledger.database, [id])
        assert status() == "paused" and "paused" in words(client.get("/batches"))
        assert "Resume the batch" in words(client.get(f"/batches/{id}"))
        assert "Resume the batch" not in words(client.post(f"/batches/{id}/resume"))
        assert status() == "queued"

        batches.pause(ledger.database, [id])
        client.post(f"/batches/{id}/cancel")
        batches.pause(ledger.database, [id])
        assert (status(), paused(ledger)) == ("cancelled", [False])
        assert client.post("/api/batches/none/resume").status_code == 404


@pytest.mark.full
def test_pauses_and_sign_ins_on_postgres(model, monkeypatch):
    with Postgres() as postgres:
        monkeypatch.setenv("MIADI_BENCH_DATABASE_URL", postgres.url)
        monkeypatch.setenv("MIADI_BENCH_TOKEN", "a-long-token")
        ledger = Ledger()
        id = ledger.submit(write_tasks("s", talk()), repeats=2, concurrency=1)
        with server() as client:
            client.headers["Origin"] = str(client.base_url)
            client.post("/sign-in", data={"token": "a-long-token"})
            until(lambda: model.held)
            batches.pause(ledger.database, [id])
            until(lambda: not any(run.started_at for run in ledger.runs()))
            assert client.post(f"/api/batches/{id}/cancel").json()["counts"] == {"cancelled": 2}
