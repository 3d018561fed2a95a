"""Whatever goes wrong, Langfuse ends with one trace for a run and one score for a check."""

import asyncio
import json
import threading
import time
from datetime import UTC, datetime
from pathlib import Path

import pytest

from app.cli.diagnosis import examine
from app.settings import Settings
from app.store import runs, tables
from app.store.database import Database
from app.worker.delivery import Delivery
from sandbox.evidence import Command, ToolCall
from tests.doubles.finished import finish, regrade, verdicts, worked
from tests.doubles.langfuse.common import Answer
from tests.doubles.team import NAME, Folder, bench
from tests.doubles.user import process, until

PASSED = {"outcome": "pass", "passed": 1, "greeted": 1}
SPANS, SCORES = "POST /otel", "POST /ingestion"


class Clock:
    """Shared with the double, so that minutes pass at once."""

    def __init__(self):
        self.began = self.now = time.time() + 60

    def __call__(self):
        return self.now


@pytest.fixture
def clock(langfuse, tmp_path):
    Folder.made(tmp_path / "tasks")
    langfuse.clock, langfuse.lag = Clock(), 6
    return langfuse.clock


def ended(**options):
    return finish("X1", folder=Path("tasks"), **options)


def deliver(clock, seconds=600, workers=1, eager=False):
    """Let time pass until nothing waits, or for `seconds`. Gives what still does."""
    settings, deadline = Settings.load(), clock.now + seconds
    deliveries = [
        Delivery(Database(settings.database), settings, clock=clock) for _ in range(workers)
    ]
    while deliveries[0].waiting() and clock.now < deadline:
        threads = [threading.Thread(target=d.step, kwargs={"eager": eager}) for d in deliveries[1:]]
        [thread.start() for thread in threads]
        deliveries[0].step(eager=eager)
        [thread.join() for thread in threads]
        clock.now += 2
    return deliveries[0].waiting()


def assert_once(langfuse, its_runs, spans=4, scores=PASSED):
    sizes = {id: len(found) for id, found in langfuse.traces().items()}
    assert sizes == {run.trace_id: spans for run in its_runs}
    assert all(langfuse.scores_of(run.trace_id) == scores for run in its_runs)


FAULTS = [401, 413, 429, 500, 503, "drop", "store, then drop", "store, then 500", "swallow"]


@pytest.mark.parametrize("route", [SPANS, SCORES])
@pytest.mark.parametrize("how", FAULTS)
def test_every_fault_in_sending_ends_with_one_copy(langfuse, clock, route, how):
    """With "swallow", langfuse/langfuse#14797; with 500, langfuse/langfuse#7741."""
    its_runs = ended(repeats=2)
    langfuse.fail(route, how, times=3)
    assert not deliver(clock)
    assert_once(langfuse, its_runs)
    assert langfuse.faults[0][2] < 3


def test_faults_in_reading_send_nothing_twice(langfuse, clock):
    its_runs = ended()
    for route in ("/health", "/projects", "/v2/datasets", "/v2/observations", "/v3/scores"):
        for how in (401, 429, 503, "drop", Answer(200, "garbled")):
            langfuse.fail(f"GET {route}", how)
    langfuse.fail("GET /v2/observations", "swallow")
    assert not deliver(clock, 3600)
    assert_once(langfuse, its_runs)


def test_what_was_accepted_but_never_shows_stays_waiting(langfuse, clock):
    ended()
    langfuse.fail(SCORES, "swallow", times=999)
    (entry,) = deliver(clock, 120)
    assert entry.missing == "3 scores" and len(langfuse.spans) == 4


def test_retry_after_is_obeyed(langfuse, clock):
    its_runs, times = ended(repeats=3), []
    langfuse.fail(SPANS, Answer(429, "limit", {"Retry-After": "45"}))
    langfuse.fail(SPANS, lambda _: times.append(clock.now), times=9)
    assert not deliver(clock)
    assert min(times) >= clock.began + 45
    assert_once(langfuse, its_runs)


def test_a_run_that_langfuse_rejects_holds_up_no_other(langfuse, clock):
    bad, good = ended(repeats=2)
    langfuse.fail(SPANS, lambda call: 400 if bad.trace_id in str(call.body) else None, times=99)
    (entry,) = deliver(clock, 60)
    assert entry.run_id == bad.id and "400" in entry.problem
    assert_once(langfuse, [good])


def test_workers_side_by_side_send_each_run_once(langfuse, clock):
    its_runs = ended(repeats=6)
    langfuse.fail(SPANS, "swallow", times=3)
    assert not deliver(clock, workers=3)
    assert_once(langfuse, its_runs)


def test_a_hundred_runs_are_confirmed_in_five_minutes_within_the_hobby_limits(langfuse, clock):
    checks = verdicts(**{f"check_{n}": True for n in range(7)})
    its_runs = ended(repeats=100, evidence=worked(steps=12), checks=checks)
    langfuse.hobby = True
    assert not deliver(clock, 300)
    assert not [call for call in langfuse.calls if call.status in (413, 429)]
    scores = {"outcome": "pass", "passed": 1} | {check.name: 1 for check in checks}
    assert_once(langfuse, its_runs, spans=37, scores=scores)


def test_oversized_evidence_is_cut_with_a_mark_and_kept_whole_here(langfuse, clock):
    """langfuse/langfuse#7740 and #1676, with the lone surrogate of #15916."""
    evidence = worked(output="start \udc00" + "é" * 5_000_000 + "end")
    for number in range(500):
        evidence.add(Command(command=f"step {number}", output="x" * 3000, exit_code=0))
    (run,) = ended(evidence=evidence)
    langfuse.fail(SPANS, 413)
    langfuse.fail(SPANS, 503)
    assert not deliver(clock)
    sent = json.dumps(langfuse.traces()[run.trace_id], ensure_ascii=False)
    assert "start \ufffd" in sent and "characters omitted" in sent and "éend" in sent
    assert "102 events omitted" in sent and "step 499" in sent
    assert max(call.size for call in langfuse.calls) < 4_500_000
    stored = runs.evidence_of(Database(Settings.load().database), run)
    assert len(stored.of(Command)[0].output) > 5_000_000


def test_a_proxy_with_a_small_limit_gets_smaller_requests(langfuse, clock):
    its_runs = ended(evidence=worked(output="x" * 19_000))
    langfuse.most_bytes = 6000
    assert not deliver(clock)
    assert_once(langfuse, its_runs)


def test_no_key_reaches_langfuse(langfuse, clock, monkeypatch):
    key = 'sk-ant-"0123456789'
    monkeypatch.setenv("ANTHROPIC_API_KEY", key)
    # The cut falls inside the second copy.
    output = f"{key} {langfuse.secret_key}".ljust(9_990, "x") + key + "x" * 20_000
    checks = [verdicts(greeted=True)[0].model_copy(update={"reason": f"It printed {key}."})]
    ended(evidence=worked(output=output), checks=checks)
    assert not deliver(clock)
    sent = json.dumps([call.body for call in langfuse.calls])
    assert "[secret] [secret]" in sent and "sk-ant" not in sent and "sk-lf" not in sent


def test_a_new_grade_replaces_the_scores_and_sends_no_span(langfuse, clock):
    just_before_midnight = datetime(2026, 3, 1, 23, 59, 55, 990_000, UTC).timestamp()
    (run,) = ended(evidence=worked(began=just_before_midnight), checks=verdicts(a=True, b=True))
    assert not deliver(clock)
    for checks, scores in [
        (verdicts(a=False, b=True), {"outcome": "fail", "passed": 0, "a": 0, "b": 1}),
        (verdicts(a=None, c=True), {"outcome": "ungraded", "c": 1}),
        (verdicts(a=True), {"outcome": "pass", "passed": 1, "a": 1}),
    ]:
        regrade(run, checks)
        assert not deliver(clock)
        assert_once(langfuse, [run], scores=scores)


def test_a_grade_that_changes_while_it_is_sent_is_not_lost(langfuse, clock):
    (run,) = ended()
    langfuse.fail(SCORES, lambda _: regrade(run, verdicts(greeted=False)))
    langfuse.fail(SCORES, lambda _: regrade(run, verdicts(greeted=None)))
    assert not deliver(clock)
    assert_once(langfuse, [run], scores={"outcome": "ungraded"})


@pytest.mark.parametrize("how", [None, "store, then drop", "swallow"])
@pytest.mark.parametrize("version", ["3.150.0", "4.16.0"])
def test_a_server_without_experiments_gets_one_dataset_run_item_for_each_run(
    langfuse, clock, how, version
):
    langfuse.version, langfuse.opted_in = version, False
    its_runs = ended(repeats=2)
    langfuse.fail("POST /dataset-run-items", how)
    assert not deliver(clock)
    assert_once(langfuse, its_runs)
    items = sorted((item["datasetRunName"], item["traceId"]) for item in langfuse.run_items)
    assert items == [(f"{r.model} #{r.repeat} ({r.batch_id})", r.trace_id) for r in its_runs]
    assert {item["datasetItemId"] for item in langfuse.run_items} == {f"greetings:{NAME}"}


@pytest.mark.parametrize("opted_in", [True, False])
def test_a_server_that_changes_its_tables_under_a_worker_gets_no_span_twice(
    langfuse, clock, opted_in
):
    langfuse.opted_in = opted_in
    its_runs = ended()
    langfuse.fail(SCORES, lambda _: setattr(langfuse, "opted_in", not opted_in))
    assert not deliver(clock)
    assert_once(langfuse, its_runs)


def test_a_confirmed_run_that_the_plan_now_hides_gets_its_new_scores_once(langfuse, clock):
    langfuse.hobby = True
    (run,) = ended()
    assert not deliver(clock)
    clock.now += 31 * 86_400
    langfuse.calls.clear()
    regrade(run, verdicts(greeted=False))
    assert not deliver(clock)
    assert [call.path for call in langfuse.writes] == ["/ingestion"]
    assert_once(langfuse, [run], scores={"outcome": "fail", "passed": 0, "greeted": 0})


def test_a_run_that_is_too_old_to_be_shown_is_not_sent_for_ever(langfuse, clock):
    langfuse.hobby = True
    (run,) = ended(evidence=worked(began=time.time() - 31 * 86_400))
    langfuse.fail(SPANS, 500)
    assert not deliver(clock)
    assert_once(langfuse, [run])


def test_past_fifty_deletions_a_day_only_deletions_wait(langfuse, clock):
    langfuse.hobby = True
    old = ended(repeats=2, checks=verdicts(greeted=True, **{f"c{n}": True for n in range(26)}))
    assert not deliver(clock)
    for run in old:
        regrade(run, verdicts(greeted=True))
    (entry,) = deliver(clock, 120)
    assert "waits to be deleted" in entry.problem

    (new,) = ended()
    regrade(old[1], verdicts(greeted=False))
    assert [one.run_id for one in deliver(clock, 60)] == [old[1].id]
    assert langfuse.scores_of(new.trace_id) == PASSED
    assert langfuse.scores_of(old[1].trace_id)["passed"] == 0
    clock.now += 86_400
    assert not deliver(clock)
    assert langfuse.scores_of(old[1].trace_id) == {"outcome": "fail", "passed": 0, "greeted": 0}


def test_a_deletion_that_langfuse_has_queued_is_not_asked_for_again_for_hours(langfuse, clock):
    (run,) = ended(checks=verdicts(greeted=True, dropped=True))
    assert not deliver(clock)
    regrade(run, verdicts(greeted=True))
    langfuse.fail("DELETE", "swallow")

    (entry,) = deliver(clock, 1200)

    assert "removal of an old score" in entry.missing
    assert "dropped" in langfuse.scores_of(run.trace_id)
    assert not deliver(clock)


def test_a_plan_that_is_used_up_is_named_and_loses_nothing(langfuse, clock):
    its_runs, langfuse.suspended = ended(), True
    (entry,) = deliver(clock, 10)
    assert "plan's units" in entry.problem and "KEY" not in entry.problem
    langfuse.suspended = False
    assert not deliver(clock)
    assert_once(langfuse, its_runs)


def test_a_server_that_would_change_our_ids_is_sent_nothing(langfuse, clock):
    ended()
    langfuse.version = "3.80.1"
    (entry,) = deliver(clock, 10)
    assert "Upgrade it to 3.139" in entry.problem and not langfuse.writes


@pytest.mark.parametrize(("version", "status"), [("3.138.9", "failed"), ("3.139.0", "ok")])
def test_doctor_knows_the_oldest_server(langfuse, version, status):
    langfuse.version = version
    findings = asyncio.run(examine(Settings.load()))
    assert next(one.status for one in findings if one.part == "Langfuse") == status


def test_a_tool_that_a_model_answered_brings_its_tokens_and_cost(langfuse, clock):
    evidence = worked()
    evidence.add(ToolCall(tool="ask", arguments={}, answered_by="helper", answer=worked(steps=2)))
    ended(evidence=evidence)
    assert not deliver(clock)
    (own,) = (span["attributes"] for span in langfuse.spans if span["name"] == "ask")
    assert json.loads(own["observation.usage_details"]) == {"input": 280, "output": 40}
    assert json.loads(own["observation.cost_details"]) == {"total": 0.004}


def erase(run):
    this = tables.runs.update().where(tables.runs.c.id == run.id)
    Database(Settings.load().database).change(this.values(evidence_digest=None))


@pytest.mark.parametrize("seconds", [1, 600], ids=["sent", "confirmed"])
def test_a_run_whose_evidence_was_deleted_keeps_its_trace(langfuse, clock, seconds):
    (run,) = ended(evidence=worked(began=time.time() - 3 * 86_400))
    deliver(clock, seconds)
    before = json.dumps(langfuse.traces())
    erase(run)
    regrade(run, verdicts(greeted=False))
    assert not deliver(clock)
    assert json.dumps(langfuse.traces()) == before
    assert_once(langfuse, [run], scores={"outcome": "fail", "passed": 0, "greeted": 0})


def test_a_run_whose_evidence_was_deleted_before_it_was_sent_says_so(langfuse, clock):
    (run,) = ended()
    erase(run)
    assert not deliver(clock)
    assert_once(langfuse, [run], spans=1)
    assert "evidence was deleted" in str(langfuse.spans)


def test_a_langfuse_that_never_answers_is_asked_only_briefly(langfuse, clock):
    langfuse.fail("", "hang", times=99)
    done = bench("run", "--tasks", "tasks", "--model", "control:reference", "--repeats", 1)
    assert "gave no answer" in done and "publish --wait" in done
    # Before the batch, from the background, and after it.
    assert len(langfuse.calls) <= 3
    langfuse.faults.clear()
    assert not deliver(clock) and len(langfuse.traces()) == 1


@pytest.mark.parametrize("stored", [True, False], ids=["after storing", "before storing"])
@pytest.mark.full
def test_kill_9_in_mid_send_ends_with_one_copy(langfuse, clock, stored):
    its_runs, arrived, killed = ended(repeats=2), threading.Event(), threading.Event()

    def hang(_):
        arrived.set()
        killed.wait(90)
        return "store, then drop" if stored else "drop"

    langfuse.fail(SPANS, hang)
    with process("publish", "--wait") as child:
        assert arrived.wait(90), child.output()
    clock.now = time.time()
    killed.set()
    until(lambda: bool(langfuse.spans) == stored)
    assert not deliver(clock)
    assert_once(langfuse, its_runs)


def test_publish_says_what_waits_and_why(langfuse, clock, monkeypatch):
    langfuse.lag = 0
    (run,) = ended()
    monkeypatch.setenv("LANGFUSE_SECRET_KEY", "sk-lf-mistaken")
    done = bench("publish", code=4)
    assert run.id in done and "refused the keys" in done and "sk-lf-mistaken" not in done
    assert "not sent yet" in bench("show", run.id)
    for name in ("LANGFUSE_PUBLIC_KEY", "LANGFUSE_SECRET_KEY"):
        monkeypatch.delenv(name)
    assert "no Langfuse keys" in bench("publish", code=4)
    for name, value in langfuse.env.items():
        monkeypatch.setenv(name, value)
    assert json.loads(bench("publish", "--wait", "--json").out) == {"delivered": 1, "waiting": []}
    assert f"{langfuse.url}/project/local-project/traces/{run.trace_id}" in bench("show", run.id)
