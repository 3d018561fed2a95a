import os
import threading
import time

import pytest

from app.settings import Settings
from app.store import blobs, evidence_removal, runs, tables
from app.store.database import Database
from sandbox.files import States, pack
from tests.doubles.anthropic import say, script
from tests.doubles.finished import finish, worked
from tests.doubles.postgres import Postgres
from tests.doubles.user import talk, until, write_tasks

T1 = talk()["name"]


def opened():
    return Database(Settings.load().database)


def ended(output="ok", days_ago=0, repeats=1):
    evidence = worked(output=output, began=time.time() - 86_400 * days_ago - 10)
    some = finish(T1, folder=write_tasks("s", talk()), evidence=evidence, repeats=repeats)
    database, id = opened(), some[0].batch_id
    this = tables.batches.update().where(tables.batches.c.id == id)
    database.change(this.values(created_at=evidence.started))
    return some[0]


def has_evidence(run):
    return runs.evidence_of(opened(), runs.get(opened(), run.id)) is not None


def test_the_verdict_and_its_veto_stay(cli, anthropic):
    anthropic.models["claude-a"] = script(say("I leaked it, in private words."))
    leak = {"name": "quiet", "never": {"reply": "leaked"}, "serious": True}
    folder = write_tasks("s", talk(checks=[leak]), repeats=1)
    batch = cli("run", "--tasks", folder, "--model", "claude-a", "--json").json
    run, gate = batch["runs"][0]["id"], ("gate", "s", "--model", "claude-a", "--json")
    before = cli(*gate).json
    assert cli("show", run, "--json").json["evidence"]

    done = cli("delete", batch["id"], "--yes")

    assert (done.code, "Vetoes, which still stand: 1." in done.err) == (0, True)
    assert cli(*gate).json == before
    assert (before["verdict"], before["vetoed"]) == ("hold", True)
    assert cli("show", run, "--json").json["evidence"] is None
    assert cli("regrade", batch["id"]).code == 2
    assert cli("resume", batch["id"], "--json").json["counts"] == {"fail": 1}
    assert cli("annotate", run, "quiet", "pass", "--by", "Ana").code == 0


def test_it_says_what_will_go_and_deletes_nothing_unasked(cli):
    run = ended(repeats=3)
    for flags, code in ((["--dry-run"], 0), ([], 2)):
        done = cli("delete", run.batch_id, *flags)
        assert (done.code, "of 3 runs" in done.err, has_evidence(run)) == (code, True, True)


@pytest.mark.parametrize(("answer", "kept"), [("y", False), ("n", True), ("", True)])
def test_at_a_terminal_it_asks(cli, monkeypatch, answer, kept):
    run, (keyboard, terminal) = ended(), os.openpty()
    os.write(keyboard, f"{answer}\n".encode())
    with open(keyboard), open(terminal) as typed:
        monkeypatch.setattr("sys.stdin", typed)
        cli("delete", run.batch_id)
    assert has_evidence(run) == kept


def test_by_age_it_keeps_what_is_newer_and_what_that_shares(cli):
    old, new = ended("old", days_ago=91), ended("new", days_ago=89)
    assert old.base_digest == new.base_digest

    done = cli("delete", "--older-than", 90, "--yes", "--json").json

    assert [one["batch_id"] for one in done["batches"]] == [old.batch_id]
    assert (has_evidence(old), has_evidence(new)) == (False, True)
    assert runs.states_of(opened(), new).base == {}
    assert cli("delete", "--older-than", 90, "--json").json["batches"] == []


def test_the_disk_is_given_back(cli, home):
    run, other = ended(os.urandom(3_000_000).hex()), opened()
    assert other.size() > 3_000_000

    assert cli("delete", run.batch_id, "--yes", "--json").json["bytes"] > 3_000_000

    assert sum(file.stat().st_size for file in home.iterdir()) < 500_000


def test_a_batch_that_has_not_ended_is_kept(cli):
    run = ended(repeats=2)
    opened().change(tables.runs.update().where(tables.runs.c.id == run.id).values(outcome=None))

    done = cli("delete", run.batch_id, "--yes")

    assert (done.code, "has not ended" in done.err, has_evidence(run)) == (1, True, True)


def test_what_langfuse_still_lacks_is_kept_unless_asked(cli, langfuse):
    run = ended()
    assert (cli("delete", run.batch_id, "--yes").code, has_evidence(run)) == (1, True)
    assert (cli("delete", run.batch_id, "--yes", "--unsent").code, has_evidence(run)) == (0, False)


@pytest.mark.parametrize("words", [[], ["BATCH", "--older-than", 1], ["BATCH", "nothing"]])
def test_a_wrong_request_deletes_nothing(cli, words):
    run = ended(days_ago=5)
    words = [run.batch_id if word == "BATCH" else word for word in words]
    assert (cli("delete", *words, "--yes").code, has_evidence(run)) == (2, True)


@pytest.mark.full
def test_on_postgres_it_spares_what_a_run_is_just_storing(cli, monkeypatch):
    with Postgres() as server:
        monkeypatch.setenv("MIADI_BENCH_DATABASE_URL", server.url)
        old, new, database = ended(os.urandom(3_000_000).hex()), ended(), opened()
        this = tables.runs.update().where(tables.runs.c.id == new.id)
        database.change(this.values(base_digest=None))
        removal = threading.Thread(target=evidence_removal.remove, args=(database, old.batch_id))
        before = database.size()

        def waits():
            with database.read() as other:
                return other.exec_driver_sql("SELECT 1 FROM pg_locks WHERE NOT granted").first()

        with database.write() as connection:
            shared = blobs.put(database, connection, pack(States().base))
            removal.start()
            until(waits, 10)
            connection.execute(this.values(base_digest=shared))
        removal.join()

        assert (shared, has_evidence(old)) == (old.base_digest, False)
        assert runs.states_of(database, runs.get(database, new.id)).base == {}
        assert cli("delete", old.batch_id).code == 0
        assert database.size() < before - 2_500_000
        database.close()
