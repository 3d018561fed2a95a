"""A budget holds across calls in flight, and a provider's own cap stops the batch."""

import asyncio
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import sqlalchemy as sa

from app.agents.models import resolve
from app.settings import Settings
from app.store import batches, reservations, tables
from app.store.database import Database
from app.store.records import Batch, Plan
from app.worker.budget import BatchBudget
from sandbox.evidence import ModelCall, Usage
from tests.doubles.anthropic import Failure, say, script
from tests.doubles.postgres import Postgres
from tests.doubles.user import talk, write_tasks

# The double's 20 tokens of output make each call cost one dollar.
A_DOLLAR = {"price": {"input": 0, "output": 50_000}}
CAP = Failure(
    429,
    "You have reached your monthly threshold.",
    more={"details": {"error_code": "enforced_spend_limit_reached"}},
)


@pytest.fixture(params=["sqlite", pytest.param("postgres", marks=pytest.mark.full)])
def database(request, tmp_path):
    if request.param == "sqlite":
        yield from with_a_batch(f"sqlite:///{tmp_path}/bench.db")
    else:
        with Postgres() as server:
            yield from with_a_batch(server.url)


def with_a_batch(url):
    database = Database(url)
    batch = Batch(id="b", created_at=0, plan=Plan(source="here", models=[], budget=2.5))
    with database.write() as connection:
        connection.execute(tables.batches.insert(), batch.model_dump(mode="json"))
    yield database
    database.close()


def held(database):
    with database.read() as connection:
        return connection.scalars(sa.select(tables.reservations.c.id)).all()


def test_of_many_calls_at_once_only_those_that_fit_are_let_in(database):
    def reserve(id):
        return reservations.reserve(database, id, "b", 1, 2.5)

    with ThreadPoolExecutor(16) as pool:
        rooms = list(pool.map(reserve, map(str, range(16))))
    assert (rooms.count("held"), rooms.count("wait")) == (3, 13)

    first, *rest = held(database)
    assert reserve(first) == "held"
    for _ in range(2):
        reservations.settle(database, first, "b", 0.25)
    assert (batches.get(database, "b").spent, reserve("next")) == (0.25, "held")
    for id in [*rest, "next"]:
        reservations.settle(database, id, "b", 0.75)
    assert (reserve("last"), held(database)) == ("spent", [])


def test_a_share_that_is_not_renewed_lapses_and_can_still_be_paid(database, monkeypatch):
    assert reservations.reserve(database, "dead", "b", 1000, 2.5) == "held"
    assert reservations.reserve(database, "other", "b", 1, 2.5) == "wait"

    monkeypatch.setattr(reservations, "LEASE_SECONDS", -1)
    reservations.renew(database, "dead")
    assert reservations.reserve(database, "other", "b", 1, 2.5) == "held"
    reservations.settle(database, "dead", "b", 2)
    assert batches.get(database, "b").spent == 2


@pytest.mark.anyio
async def test_a_long_call_keeps_its_share_and_a_cancelled_one_pays_and_gives_it_back(
    database, anthropic, monkeypatch
):
    monkeypatch.setattr(reservations, "LEASE_SECONDS", 1.5)
    price("claude-x")
    settings, entered = Settings.load(), []

    async def call_for_ever():
        worker = BatchBudget(database, batches.get(database, "b"), settings)
        call = ModelCall(model="claude-x")
        async with worker.cover(resolve("claude-x", settings), call, 100, 32_000):
            entered.append(asyncio.current_task())
            call.usage = Usage(output=10)
            await asyncio.Event().wait()

    calls = [asyncio.create_task(call_for_ever()) for _ in range(2)]
    await asyncio.sleep(3.5)
    assert len(entered) == 1
    for call in sorted(calls, key=lambda call: call in entered):
        call.cancel()
        await asyncio.wait([call])
    assert (held(database), batches.get(database, "b").spent) == ([], 0.5)


def price(*names, **more):
    Path("models.yaml").write_text(json.dumps(dict.fromkeys(names, A_DOLLAR | more)))


@pytest.fixture
def run(cli, tmp_path):
    def run(task, *args):
        return cli("run", "--tasks", write_tasks(tmp_path / "tasks", task), "--json", *args)

    return run


class Slow:
    """Answers after a while, and knows how many calls were in flight at once."""

    def __init__(self, seconds):
        self.most, self._now, self._seconds, self._lock = 0, 0, seconds, threading.Lock()

    def __call__(self, request):
        with self._lock:
            self._now += 1
            self.most = max(self.most, self._now)
        time.sleep(self._seconds)
        with self._lock:
            self._now -= 1
        return say("Done.")


@pytest.mark.parametrize(
    ("model", "own"),
    [
        ("claude-x", {}),
        ("claude-x", {"max_tokens": 20}),
        ("claude-x", {"price": {"input": 1e6 / 147, "output": 0}}),
        ("openai:claude-x", {}),
        pytest.param("claude-code:claude-x", {}, marks=pytest.mark.full),
    ],
)
def test_sixteen_at_once_pass_the_budget_by_less_than_one_call(
    run, anthropic, openai, claude_code, model, own
):
    anthropic.models["claude-x"] = openai.models["claude-x"] = Slow(0.5)
    price(model, "claude-sonnet-5-6", **own)
    many = 5 if model.startswith("claude-code") else 16
    done = run(talk(), "--model", model, "--repeats", many, "--concurrency", many, "--budget", 2.5)

    assert len(anthropic.requests + openai.requests) == 3
    assert (done.json["status"], done.json["spent"]) == ("cancelled", pytest.approx(3))
    assert set(done.json["counts"]) == {"pass", "cancelled"}


def test_a_batch_that_just_fits_finishes_and_its_waits_are_not_the_models_time(run, anthropic):
    anthropic.models["claude-x"] = slow = Slow(0.7)
    price("claude-x", "claude-sonnet-5-6")
    task = talk(checks=[], limits={"run_seconds": 2.5})
    done = run(task, "--model", "claude-x", "--repeats", 6, "--concurrency", 6, "--budget", 12)

    assert (done.json["counts"], done.json["spent"], slow.most) == ({"pass": 6}, 12, 1)
    last = max((one["measures"] for one in done.json["runs"]), key=lambda took: took["seconds"])
    assert last["model_seconds"] < 2.5 < last["own_seconds"]


def test_an_ample_budget_leaves_calls_side_by_side(run, anthropic):
    together = threading.Barrier(4, timeout=60)
    anthropic.models["claude-x"] = lambda request: (together.wait(), say("Done."))[1]
    price("claude-x", "claude-sonnet-5-6", price={"input": 3, "output": 15})
    done = run(talk(), "--model", "claude-x", "--repeats", 4, "--budget", 20)

    assert done.json["counts"] == {"pass": 4}


@pytest.mark.parametrize(
    "model",
    ["claude-x", "openai:claude-x", pytest.param("claude-code:claude-x", marks=pytest.mark.full)],
)
def test_a_spending_cap_stops_the_batch_and_is_named(run, anthropic, openai, claude_code, model):
    anthropic.models["claude-x"] = openai.models["claude-x"] = script(CAP)
    done = run(talk(), "--model", model, "--repeats", 5, "--concurrency", 1)

    assert (done.code, done.json["status"]) == (1, "cancelled")
    assert len(anthropic.requests + openai.requests) == 1
    assert all("enforced_spend_limit_reached" in one["detail"] for one in done.json["runs"])
    assert {one["cause"] for one in done.json["runs"][1:]} == {"spend_cap"}
    assert "enforced_spend_limit_reached" in done.err


def test_the_judges_spending_cap_stops_the_batch_too(run, anthropic):
    anthropic.models["claude-x"], anthropic.judge = script(say("Done.")), script(CAP)
    done = run(talk(checks=[]), "--model", "claude-x", "--repeats", 4, "--concurrency", 1)

    assert (done.code, done.json["counts"]) == (1, {"ungraded": 1, "cancelled": 3})
    assert len(anthropic.judged) == 1
    assert "enforced_spend_limit_reached" in done.err
