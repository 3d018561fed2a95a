"""Each command names a destination once, on standard error, before it connects there."""

import socket
import sys
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from tests.app.worker.watching import Ledger
from tests.doubles.anthropic import KEY, Failure, say, script, verdict
from tests.doubles.postgres import Postgres
from tests.doubles.user import finished, server, talk, write_tasks

RULE = "End every reply to the harbour with the word Done."
CHECKS = [{"name": "polite", "must": {"judge": "The reply is polite."}}]
CONTROLS = {
    "reference": [{"say": "Gladly."}],
    "violations": {"rude": {"fails": ["polite"], "steps": [{"say": "Go away."}]}},
}
MODEL = ["--model", "openai:m", "--tasks", "s"]


@pytest.fixture
def lines(anthropic, openai, langfuse):
    """A suite, and the line that names each of its three destinations."""
    openai.models["m"] = script(say("Done."))
    anthropic.judge = lambda request: verdict("no" if "Go away" in str(request) else "yes")
    Path("s/worlds/w/rules").mkdir(parents=True)
    Path("s/worlds/w/world.yaml").touch()
    Path("s/worlds/w/rules/CLAUDE.md").write_text(f"- {RULE}\n")
    write_tasks("s", talk(checks=CHECKS, controls=CONTROLS, world="w", rules=[RULE]), repeats=1)
    return {
        "model": f"Model openai:m: {openai.url}",
        "judge": f"Judge anthropic:claude-sonnet-5-6: {anthropic.url}",
        "Langfuse": f"Langfuse, with the keys in the environment: {langfuse.url}",
    }


@pytest.fixture
def reached(cli, lines, monkeypatch):
    """Run a command, and give the destinations that it connected to."""
    ports = {urlsplit(line.split()[-1]).port: name for name, line in lines.items()}
    connect, named_by_then = socket.socket.connect, []

    def watched(self, address):
        if name := ports.get(address[1]):
            named_by_then.append((name, lines[name] in sys.stderr.getvalue()))
        return connect(self, address)

    monkeypatch.setattr(socket.socket, "connect", watched)

    def reached(*command):
        named_by_then.clear()
        done = cli(*command)
        assert all(named for _, named in named_by_then), done.err
        assert all(done.err.count(line) <= 1 and line not in done.out for line in lines.values())
        assert KEY not in done.err
        return {name for name, _ in named_by_then}

    return reached


@pytest.mark.full
def test_commands_that_play_or_grade(cli, reached, lines, openai):
    everything = set(lines)
    assert reached("run", *MODEL, "--dry-run") == everything
    assert reached("run", *MODEL) == everything
    assert reached("resume", Ledger().submit(Path("s"), models=["openai:m"])) == everything
    assert reached("rules", "ablate", "CLAUDE.md:1", *MODEL, "--repeats", 1) >= {"model", "judge"}

    answer, openai.models["m"] = openai.models["m"], script(Failure(401))
    batch = cli("run", *MODEL, "--json").json
    openai.models["m"] = answer
    assert reached("rerun", batch["id"]) == everything

    first = Ledger().runs()[0]
    assert reached("annotate", first.id, "polite", "pass", "--by", "Ana") == {"Langfuse"}
    assert reached("calibrate", "--examples", "--tasks", "s") == {"judge"}
    task = Path("s/miadi-bench-t1-talk.yaml")
    task.write_text(task.read_text().replace("is polite", "is courteous"))
    assert reached("regrade", first.id, "--tasks", "s") >= {"judge"}


def test_the_other_commands(reached, lines, openai, monkeypatch):
    Path("models.yaml").write_text(f"openai:m: {{server: '{openai.url}', key_variable: OWN}}")
    monkeypatch.setenv("OWN", openai.key)
    monkeypatch.delenv("OPENAI_API_KEY")
    assert reached("doctor") == set(lines)
    assert reached("validate", "--tasks", "s", "--judge") == {"judge"}
    assert "model" in reached("rules", "draft", "CLAUDE.md:1", *MODEL, "--repairs", 0)
    for verb in ("push", "status", "pull"):
        assert reached("sync", verb, "--tasks", "s") == {"Langfuse"}


@pytest.mark.full
def test_a_server_names_its_database_without_the_password(lines, monkeypatch):
    with Postgres() as postgres:
        url = postgres.url.replace("bench@", "bench:hunter2@")
        monkeypatch.setenv("MIADI_BENCH_DATABASE_URL", url)
        with server("--tasks", "s") as client:
            for _ in range(2):
                batch = client.post("/api/batches", json={"tasks": ["s"], "models": ["openai:m"]})
                assert finished(client, batch.json()["id"])["counts"] == {"pass": 1}
            said = client.process.output()
    named = [*lines.values(), f"Database: {postgres.url.replace('bench@', '')}"]
    assert [said.count(line) for line in named] == [1] * 4
    assert "hunter2" not in said
