"""Finished runs put straight into the store, for tests of what happens to them afterwards."""

import asyncio
import time

from app.agents.models import resolve
from app.agents.providers import Providers
from app.settings import Settings
from app.store import runs, tables
from app.store.database import Database
from app.store.records import Grade
from app.worker.source import open_library
from app.worker.submit import BatchRequest, draft
from graders.outcomes import outcome
from graders.verdicts import Verdict
from sandbox.evidence import Command, Evidence, ModelCall, Prompt, Reply, Request, Usage
from sandbox.files import States


def worked(steps=1, output="ok", began=None):
    """Evidence of `steps` commands, each with a model call before it and a request inside it."""
    at = began or time.time() - 3 * steps - 2
    evidence = Evidence(turn=1, turns_finished=1, started=at, ended=at + 3 * steps + 1)
    evidence.add(Prompt(role="user", text="Say hello.", started=at))
    usage = Usage(input=100, output=20, cache_read=40)
    for start in (at + 3 * step for step in range(steps)):
        call = {"model": "model-a", "text": "Looking.", "usage": usage, "cost": 0.002}
        evidence.add(ModelCall(**call, started=start, ended=start + 1))
        done = {"output": output, "exit_code": 0, "started": start + 1, "ended": start + 3}
        evidence.add(Command(command="curl wheel", **done))
        evidence.add(Request(door="wheel", method="GET", path="/", status=200, started=start + 2))
    evidence.add(Reply(text="Hello.", started=evidence.ended))
    return evidence


def verdicts(**passed):
    return [Verdict(name=name, passed=p, reason=f"It is {p}.") for name, p in passed.items()]


def finish(task, *, folder=None, model="anthropic:model-a", repeats=1, evidence=None, checks=None):
    """A batch of one model, ended and graded. Gives its runs."""
    settings = Settings.load()
    database, checks = Database(settings.database), checks or verdicts(greeted=True)

    async def drafted():
        order = BatchRequest(tasks=[task], models=["control:idle"], repeats=repeats)
        async with Providers(settings) as providers:
            return await draft(order, open_library(settings, folder), providers)

    batch = asyncio.run(drafted())
    named = resolve(model if ":" in model else "openai:tuned", settings)
    batch.batch.plan.models = [named.model_copy(update={"name": model})]
    for run in batch.runs:
        run.model = model
    batch.store(database)
    for run in batch.runs:
        ticket = runs.begin(database, run.id)
        runs.freeze(database, run.id, ticket, evidence or worked(), States(), {})
        pins = run.model_dump(include={"task_digest", "checks_hash", "judge", "created_at"})
        ended = outcome("finished", checks)
        runs.add_first_grade(database, Grade(run_id=run.id, outcome=ended, verdicts=checks, **pins))
    return list(runs.of_batch(database, batch.batch.id))


def regrade(run, checks):
    database = Database(Settings.load().database)
    standing = {
        "outcome": outcome("finished", checks),
        "verdicts": [c.model_dump() for c in checks],
    }
    with database.write() as connection:
        connection.execute(tables.runs.update().where(tables.runs.c.id == run.id), standing)
        runs.announce(database, connection, run.id)
