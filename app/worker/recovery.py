"""Finding runs that nobody is working on, and putting them back on their way."""

import asyncio
import time

from app.store import runs, workers
from app.store.database import Database
from app.worker.queue import Queue, QueuedRun
from app.worker.runner import Runner

_BEAT_GAP = 15
# A job is idle as it starts and ends, and on a busy machine that can take seconds.
_LOST_SECONDS = 15
_HOPELESS = "Its worker died each time that it was tried."


class Recovery:
    def __init__(
        self, id: str, database: Database, runner: Runner, queue: Queue, only: list[str] | None
    ) -> None:
        self._id, self._database, self._runner, self._queue = id, database, runner, queue
        self._only = only
        self._beat_at = time.monotonic()
        self._steady_since = -float("inf")
        self._idle_since: dict[QueuedRun, float] = {}

    async def beat(self) -> None:
        await asyncio.to_thread(workers.beat, self._database, self._id, self._only)
        if time.monotonic() - self._beat_at > _BEAT_GAP:
            self._steady_since = time.monotonic()
        self._beat_at = time.monotonic()

    async def take_over(self) -> None:
        """Free the jobs of dead workers, and those that this one holds but has lost."""
        held = await self._queue.held()
        # After an outage of the database everyone has been silent, and needs time to beat again.
        now = time.monotonic()
        steady = now - self._beat_at < _BEAT_GAP and now - self._steady_since > workers.DEAD_SECONDS
        alive = await asyncio.to_thread(workers.alive, self._database, trust_silence=steady)
        if dead := set(held.values()) - alive - {self._id}:
            await self._queue.take_over(sorted(dead))
        idle = {job for job, holder in held.items() if holder == self._id} - self._queue.under_way
        self._idle_since = {job: self._idle_since.get(job, now) for job in idle}
        await self._queue.drop([job for job in idle if now - self._idle_since[job] > _LOST_SECONDS])

    async def requeue(self, jobs: set[QueuedRun]) -> None:
        """Of these jobs, some may be over although their runs are not."""
        for job, hopeless in (await self._queue.over(jobs)).items():
            wanted = {"id": job.run_id, "handoffs": job.handoffs, "outcome": None}
            for run in await asyncio.to_thread(runs.where, self._database, **wanted):
                if hopeless:
                    await self._runner.abandon(run.id, _HOPELESS)
                else:
                    await asyncio.to_thread(runs.hand_back, self._database, run)
