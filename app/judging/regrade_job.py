"""A regrade that a server does in the background. After a restart, it goes on where it was."""

import asyncio
import threading
from dataclasses import replace

from pydantic import Field

from app.agents.providers import Providers
from app.judging.regrade import Regraded
from app.judging.regrading import RegradeRequest, choose_regrade
from app.settings import Settings
from app.store import batches
from app.store.database import Database
from app.store.jobs import Job
from app.worker.submit import Signer, Word
from sandbox.errors import BadInput, Fault
from sandbox.schema import Strict


class RegradeOrder(Strict):
    """As `miadi-bench regrade` takes it. `runs`, `batch` and `model` narrow each other."""

    by: Signer
    runs: list[Word] = Field([], max_length=1000)
    """Suites, codes, names, batches or runs."""
    batch: Word | None = None
    model: Word | None = None
    judge: Word | None = None
    """In place of the server's."""
    label: Word | None = None
    same_checks: bool = False
    """Use the checks that each run has now."""
    skip_changed: bool = False
    """Pass over runs whose situation has changed."""
    dry_run: bool = False
    """Grade, and list what would flip; store nothing."""

    @property
    def request(self) -> RegradeRequest:
        return RegradeRequest(self.runs, **self.model_dump(exclude={"by", "runs"}))


def vet(database: Database, settings: Settings, order: RegradeOrder) -> str | None:
    """Refuse now what the job would. Gives its runs' batch, if they have only one."""
    if not (order.runs or order.batch or order.model):
        newest = "".join(f", such as {batch.id}" for batch in batches.where(database, limit=1))
        raise BadInput(f"Say which runs to regrade. Give `runs`, `model` or a `batch`{newest}.")
    choice = choose_regrade(database, settings, order.request, lambda _: None)
    first, *others = {run.batch_id for run, _ in choice.work}
    return None if others else first


def regrade(database: Database, job: Job, settings: Settings, stopped: threading.Event) -> None:
    progress, order = job.progress, RegradeOrder.model_validate(job.request)
    choice, done = (
        choose_regrade(database, settings, order.request, progress.lines.append),
        {*progress.done},
    )
    choice = replace(choice, work=[pair for pair in choice.work if pair[0].id not in done])
    progress.total = len(done) + len(choice.work)

    def advance(result: Regraded) -> None:
        if result.flips or result.why or result.outcome != result.outcome_before:
            progress.results.append(result.model_dump(mode="json"))
        progress.done.append(result.run)
        if stopped.is_set():
            raise Fault("It was left to another server.")

    async def grade() -> None:
        async with Providers(settings) as providers:
            await choice.grade(database, providers, progress.lines.append, advance)

    asyncio.run(grade())
