"""Looking at a batch from outside the processes that work on it."""

import asyncio
import contextlib
import threading
from pathlib import Path

from app.agents.providers import Providers
from app.settings import Settings
from app.store import runs
from app.store.database import Database
from app.worker.submit import BatchRequest, draft
from prompts.loader import load
from tests.doubles.anthropic import say


class Ledger:
    def __init__(self):
        self.database = Database(Settings.load().database)

    def submit(self, folder, **order):
        async def submit():
            async with Providers(Settings.load()) as providers:
                asked = BatchRequest(
                    **{"tasks": [Path(folder).name], "models": ["claude-x"]} | order
                )
                return (await draft(asked, load(folder), providers)).store(self.database).id

        return asyncio.run(submit())

    def runs(self):
        return runs.where(self.database)

    def ended(self):
        """When each run that has an outcome was played, by its id."""
        return {run.id: run.started_at for run in self.runs() if run.outcome}

    def assert_each_passed_once(self, number):
        assert [(run.outcome, run.detail) for run in self.runs()] == [("pass", "")] * number
        assert [len(runs.grades_of(self.database, run.id)) for run in self.runs()] == [1] * number


class Turnstile:
    """A model that answers only as many calls as it is allowed, and holds the others."""

    def __init__(self, allowed=0):
        self.calls = self.held = self.most_held = 0
        self._allowed, self._changed = allowed, threading.Condition()

    def allow(self, total=float("inf")):
        with self._changed:
            self._allowed = total
            self._changed.notify_all()

    def __call__(self, request):
        with self._changed:
            self.calls, self.held = self.calls + 1, self.held + 1
            number, self.most_held = self.calls, max(self.most_held, self.held)
            self._changed.wait_for(lambda: number <= self._allowed, 300)
            self.held -= 1
        return say("Done.")


def processes_with(word):
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            found += [path.parent.name] if word.encode() in path.read_bytes() else []
    return found
