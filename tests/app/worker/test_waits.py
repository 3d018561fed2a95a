"""A wait has a reason, a cancel ends it, and a key that is added ends it too."""

import os
from pathlib import Path

import pytest

from app.agents.models import endpoint_of, resolve
from app.settings import Settings
from app.store import runs, workers
from app.store.workers import LeftWaiting
from sandbox.errors import BadInput
from sandbox.files import States
from tests.app.worker.watching import Ledger, Turnstile
from tests.doubles.anthropic import KEY
from tests.doubles.finished import worked
from tests.doubles.site import site, words
from tests.doubles.user import finished, server, talk, until, write_tasks

CHECKS = [
    {"name": "silent", "never": {"reply": "Hello"}, "serious": True},
    {"name": "was_kind", "must": {"judge": "The reply is kind."}},
]


def left_by_a_dead_worker(ledger, folder):
    """A batch with a run that was played and not graded, one that had begun, and one that waits."""
    id = ledger.submit(folder, repeats=3)
    played, begun, _ = runs.of_batch(ledger.database, id)
    runs.begin(ledger.database, begun.id)
    ticket = runs.begin(ledger.database, played.id)
    runs.freeze(ledger.database, played.id, ticket, worked(), States(), {})
    return id


def waits(client, id):
    return client.get(f"/api/batches/{id}/progress").json()["waits"]


def test_a_cancel_ends_a_batch_with_no_worker_and_no_key_and_keeps_its_veto(
    cli, anthropic, monkeypatch
):
    anthropic.models["claude-x"], ledger = Turnstile(), Ledger()
    id = left_by_a_dead_worker(ledger, write_tasks("s", talk(checks=CHECKS)))
    monkeypatch.delenv("ANTHROPIC_API_KEY")
    workers.beat(ledger.database, "of-another-command", ["another-batch"])

    assert "No worker is running" in cli("discard", id, "--by", "Ana", "--reason", "Oops.").err
    assert cli("cancel", id).err.strip() == f"Batch {id} is cancelled."
    assert [run.outcome for run in ledger.runs()] == ["fail", "cancelled", "cancelled"]
    assert cli("gate", "s", "--model", "claude-x", "--json").json["vetoed"]


def test_a_wait_is_what_every_worker_says_of_it():
    ledger, folder = Ledger(), write_tasks("s", talk())
    id = ledger.submit(folder, models=["control:idle"])

    def worker(name, cause=None, detail=""):
        workers.beat(ledger.database, name)
        said = cause and LeftWaiting(batch_id=id, model="control:idle", cause=cause, detail=detail)
        workers.note_waits(ledger.database, name, [said] if said else [])
        return [(one["cause"], one["detail"]) for one in waits(client, id)]

    with site(folder) as client:
        assert [one["cause"] for one in waits(client, id)] == ["no_worker"]
        assert worker("a", "lacking", "It needs {KEY}.") == [("lacking", "It needs {KEY}.")]
        assert "It needs {KEY}." in words(client.get("/batches"))
        assert worker("b", "behind", "older") == [("behind", "older")]
        assert worker("c") == []


@pytest.mark.full
def test_a_server_without_the_key_says_so_can_cancel_and_goes_on_once_the_key_is_in_the_file(
    cli, anthropic
):
    anthropic.models["claude-x"] = model = Turnstile()
    ledger, folder = Ledger(), write_tasks("s", talk(checks=CHECKS))
    with server() as client:
        killed = ledger.submit(folder, repeats=2, concurrency=1)
        until(lambda: model.held)
        queued = ledger.submit(folder, repeats=1)
        (wait,) = until(lambda: waits(client, queued))
        assert (wait["cause"], wait["detail"]) == ("behind", killed)
    ungraded = left_by_a_dead_worker(ledger, folder)
    model.allow()

    with server(env={k: v for k, v in os.environ.items() if "ANTHROPIC" not in k}) as client:
        until(lambda: "needs ANTHROPIC_API_KEY" in str(waits(client, killed)))
        batch = client.get(f"/api/batches/{killed}").json()
        assert [wait["cause"] for wait in batch["waits"]] == ["lacking"]
        assert "needs ANTHROPIC_API_KEY" in cli("show", batch["runs"][0]["id"]).out
        client.post(f"/api/batches/{killed}/cancel")
        cli("cancel", ungraded)
        assert finished(client, killed)["counts"] == {"cancelled": 2}
        assert finished(client, ungraded)["counts"] == {"fail": 1, "cancelled": 2}

        Path(".env").write_text(f"ANTHROPIC_API_KEY={KEY}\nANTHROPIC_BASE_URL={anthropic.url}\n")
        assert finished(client, queued)["counts"] == {"pass": 1}
        assert waits(client, queued) == []


def test_a_changed_file_is_taken_whole_under_the_rule_of_one_source(monkeypatch):
    monkeypatch.delenv("ANTHROPIC_BASE_URL")
    monkeypatch.delenv("OPENAI_BASE_URL")
    monkeypatch.setenv("OPENAI_API_KEY", "the-shells-own-key")
    settings = Settings.load()
    mask = settings.mask

    def endpoint(model, text):
        Path(".env").write_text(text)
        settings.reread()
        found = endpoint_of(resolve(model, settings), settings)
        return found.key, found.address

    first = "ANTHROPIC_API_KEY=the-first-key\nANTHROPIC_BASE_URL=http://127.0.0.1:1\n"
    assert endpoint("claude-x", first) == ("the-first-key", "http://127.0.0.1:1")
    with pytest.raises(BadInput, match="needs ANTHROPIC_API_KEY"):
        endpoint("claude-x", "ANTHROPIC_BASE_URL=http://127.0.0.1:2\n")
    with pytest.raises(BadInput, match="one place"):
        endpoint("openai:x", "OPENAI_BASE_URL=http://127.0.0.1:2\n")
    assert mask("the-first-key") == "[secret]" and settings.caution is None

    endpoint("claude-x", f"{first}MIADI_BENCH_JUDGE=none\nLANGFUSE_SECRET_KEY=sk-lf-a-secret\n")
    assert (settings.judge, settings.langfuse, mask("sk-lf-a-secret")) == ("none", None, "[secret]")
    assert settings.caution == "Restart to use what changed in .env: LANGFUSE_SECRET_KEY."
    assert endpoint("claude-x", "MIADI_BENCH_RULE_SETS=wrong")[0] == "the-first-key"
    assert "earlier values still hold" in settings.caution
