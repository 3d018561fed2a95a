"""A server keeps the batches that have ended. No write by another connection leaves them stale."""

import pytest

from app.judging.annotate import AnnotationRequest, annotate
from app.reports.discarding import discard
from app.reports.gate import gate
from app.reports.history import read_history
from app.reports.sources import Sources
from app.settings import Settings
from app.store import annotations, batches, runs
from app.store.database import Database
from app.store.records import Grade
from tests.doubles.candidates import suite
from tests.doubles.history import History

WAITING = {"outcome": None, "verdicts": [], "cause": None}


@pytest.fixture
def writer():
    suite(1)
    history = History()
    yield history
    history.database.close()


@pytest.fixture
def server(writer):
    database = Database(Settings.load().database)
    yield database
    database.close()


def verdict(server):
    return gate(server, Sources(Settings.load()), "team", "claude-a").verdict


def graded(run, like):
    kept = like.model_dump(include={"created_at", "task_digest", "checks_hash", "judge", "outcome"})
    return Grade(run_id=run.id, verdicts=like.verdicts, **kept)


def test_ended_batches_are_read_once_while_another_is_graded(writer, server):
    [passed] = runs.of_batch(writer.database, writer.add("claude-a", "p", days_ago=1))
    first, _ = runs.of_batch(writer.database, writer.add("claude-a", "pp", **WAITING))
    ended, going = read_history(server, "team").shares
    runs.add_first_grade(writer.database, graded(first, passed))
    same, further = read_history(server, "team").shares
    assert same is ended
    assert [share.rows[0].outcome for share in (going, further)] == [None, "pass"]


def test_a_new_batch_or_an_annotation_has_only_its_own_batch_read(writer, server):
    [failed] = runs.of_batch(writer.database, writer.add("claude-a", "f", days_ago=2))
    [run] = runs.of_batch(writer.database, writer.add("claude-a", "p", days_ago=1, **WAITING))
    runs.add_first_grade(writer.database, graded(run, failed))
    untouched, _ = read_history(server, "team").shares
    writer.add("claude-a", "f")
    asked = AnnotationRequest(run=run.id, check="said_done", verdict="pass", by="Ana")
    annotate(writer.database, asked)
    shares = read_history(server, "team").shares
    assert shares[0] is untouched
    assert [share.rows[0].outcome for share in shares] == ["fail", "pass", "fail"]


def test_each_kind_of_write_moves_the_verdict_at_once(writer, server):
    database = writer.database
    [failed] = runs.of_batch(database, writer.add("claude-b", "f"))
    [passed] = runs.of_batch(database, writer.add("claude-b", "p"))
    [run] = runs.of_batch(database, writer.add("claude-a", "p", **WAITING))
    assert verdict(server) == "inconclusive"

    runs.add_first_grade(database, graded(run, passed))
    assert verdict(server) == "ship"

    annotations.add_grade(database, run, graded(run, failed), runs.case_of(database, run).task)
    assert verdict(server) == "hold"

    annotate(database, AnnotationRequest(run=run.id, check="said_done", verdict="pass", by="Ana"))
    assert verdict(server) == "ship"

    mistake = writer.add("claude-a", "f")
    assert verdict(server) == "hold"

    discard(database, mistake, "Ana", "The wrong server.")
    assert verdict(server) == "ship"


def test_a_cancelled_batch_is_not_kept_as_it_was_while_it_waited(writer, server):
    batch = writer.add("claude-a", "p", **WAITING)
    assert not read_history(server, "team").shares[0].ended
    batches.stop(writer.database, batch)
    assert read_history(server, "team").shares[0].void
