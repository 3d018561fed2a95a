"""The worker, the same in `run`, `serve` and `worker`: feeds the queue, and watches over it."""

import asyncio
import contextlib
import logging
import secrets
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence

from app.agents.providers import Providers
from app.store import batches, queries, workers
from app.store.database import Database, DatabaseDown, driver_error
from app.store.records import Batch
from app.worker.delivery import delivering
from app.worker.queue import Queue, QueuedRun, lane, open_queue
from app.worker.recovery import Recovery
from app.worker.runner import Runner

_LOOK_SECONDS = 0.25
_SWEEP_SECONDS = 2
_BEAT_SECONDS = 5

log = logging.getLogger(__name__)


class Worker:
    def __init__(
        self, id: str, database: Database, runner: Runner, queue: Queue, only: list[str] | None
    ) -> None:
        self.id, self._database, self._runner, self._queue = id, database, runner, queue
        self.recovery = Recovery(id, database, runner, queue)
        self._only = only
        self._put: dict[str, set[QueuedRun]] = {}

    async def feed(self) -> None:
        """Queue the runs that wait. For each model, batches take their turns, oldest first."""
        waiting = await asyncio.to_thread(self._waiting)
        self._put = {name: put for name, put in self._put.items() if name in waiting}
        for name, (concurrency, jobs) in waiting.items():
            if name not in self._put:
                await self._queue.open_lane(name, concurrency)
            put = self._put[name] = self._put.get(name, set()) & set(jobs)
            for job in jobs:
                if job not in put:
                    await self._queue.put(name, job)
                    put.add(job)

    async def sweep(self) -> None:
        await self.recovery.take_over()
        await self.recovery.requeue({job for put in self._put.values() for job in put})
        lanes = await self._queue.lanes()
        # One that another worker closed is opened again by the next feed.
        for name in self._put.keys() - lanes:
            del self._put[name]
        to_do = await asyncio.to_thread(queries.work_to_do, self._database)
        for name in lanes - {lane(*row) for row in to_do}:
            await self._queue.close_lane(name)

    async def heed_pauses(self) -> None:
        if under_way := [job.run_id for job in self._queue.under_way]:
            await asyncio.to_thread(batches.take_back, self._database, under_way)

    async def drain(self) -> None:
        """Take no more runs, and wait for those under way."""
        self._runner.draining = True
        if self._queue.tasks:
            await asyncio.wait(list(self._queue.tasks))

    def _waiting(self) -> dict[str, tuple[int, list[QueuedRun]]]:
        """Only a few more than can run: the rest would cost time at the start, and memory."""
        waiting, fed = {}, set[str]()
        for batch_id, model in queries.work_to_do(self._database):
            if model in fed or (self._only is not None and batch_id not in self._only):
                continue
            batch = batches.get(self._database, batch_id)
            shares = batch.plan.model(model).shares
            if shares not in fed and self._runner.takes(batch, model):
                fed |= {model, shares or model}
                concurrency = batch.plan.model(model).concurrency or 1
                rows = queries.run_columns(
                    self._database,
                    ["id", "handoffs"],
                    limit=3 * concurrency + 10,
                    batch_id=batch_id,
                    model=model,
                    outcome=None,
                )
                waiting[lane(batch_id, model)] = concurrency, [QueuedRun(*row) for row in rows]
        return waiting


@contextlib.asynccontextmanager
async def working(
    database: Database, providers: Providers, only: Sequence[Batch] | None = None
) -> AsyncIterator[Worker]:
    """Work on every batch, or `only` on some, until the block ends.

    Runs that are under way at that moment go back to the queue, and start again. With `only`, it
    is for the caller to end the block when they are paused; until then, runs under way go on.
    """
    id, runner = f"{socket.gethostname()}-{secrets.token_hex(4)}", Runner(database, providers)
    own = None if only is None else [batch.id for batch in only]
    workers.beat(database, id)
    try:
        async with open_queue(database, runner, id, only) as queue:
            worker = Worker(id, database, runner, queue, own)
            chores = [
                asyncio.create_task(_every(_LOOK_SECONDS, worker.feed)),
                asyncio.create_task(_every(_LOOK_SECONDS, runner.heed_stops)),
                asyncio.create_task(_every(_SWEEP_SECONDS, worker.sweep)),
                asyncio.create_task(_every(_BEAT_SECONDS, worker.recovery.beat)),
                asyncio.create_task(runner.stalls.watch()),
            ]
            if only is None:
                chores.append(asyncio.create_task(_every(_LOOK_SECONDS, worker.heed_pauses)))
            try:
                with delivering(database, providers.settings, own):
                    yield worker
            finally:
                for chore in chores:
                    chore.cancel()
                await asyncio.wait(chores)
    finally:
        with contextlib.suppress(DatabaseDown):
            workers.retire(database, id)


async def _every(seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
    failing = False
    while True:
        try:
            await chore()
            failing = False
        except Exception as error:
            if not failing and (cause := driver_error(error)):
                log.warning("The queue's database failed: %s. Trying again.", cause)
            elif not failing:
                log.warning("%s Trying again.", error, exc_info=not isinstance(error, DatabaseDown))
            failing = True
        await asyncio.sleep(seconds)
