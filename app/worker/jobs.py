"""Doing a server's jobs in the background, and taking up those of a server that has stopped."""

import asyncio
import contextlib
import logging
import secrets
import threading
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Mapping
from concurrent.futures import Future
from typing import Any

from tenacity import Retrying, retry_if_exception_type, stop_when_event_set, wait_fixed

from app.settings import Settings
from app.store import jobs
from app.store.database import Database, DatabaseDown
from app.store.jobs import Job, JobProgress
from app.store.waiting import every, patiently
from sandbox.errors import BadInput, Fault

_SAVE_SECONDS = 1
_LOOK_SECONDS = 2
_MOST_CLAIMS = 20

log = logging.getLogger(__name__)

Work = Callable[[Job, Settings, threading.Event], None]
"""It blocks, fills in the job's progress, and ends early once the event is set."""


class JobRunner:
    """Each job has a thread, so it holds up no request. Jobs of one kind take turns."""

    def __init__(self, database: Database, settings: Settings, works: Mapping[str, Work]) -> None:
        self._database, self._settings, self._works = database, settings, works
        self._held: dict[str, asyncio.Task[None]] = {}
        self._turns = defaultdict[Work, asyncio.Lock](asyncio.Lock)
        self._starting = asyncio.Lock()

    async def start(
        self, kind: str, by: str, request: dict[str, Any], batch_id: str | None = None
    ) -> Job:
        """The same request again, while it is under way, gives the same job."""
        async with self._starting:
            going = await asyncio.to_thread(jobs.where, self._database, kind=kind, ended_at=None)
            if same := [job for job in going if (job.by, job.request) == (by, request)]:
                return same[0]
            about = {"kind": kind, "by": by, "request": request, "batch_id": batch_id}
            job = Job(
                id=secrets.token_hex(6), created_at=time.time(), progress=JobProgress(), **about
            )
            await asyncio.to_thread(jobs.add, self._database, job)
            self._hold(job)
            return job

    @contextlib.asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        """When the block ends, the jobs under way are left to the next server."""
        looking = asyncio.create_task(every(_LOOK_SECONDS, self._take_over))
        try:
            yield
        finally:
            for task in (tasks := [looking, *self._held.values()]):
                task.cancel()
            await asyncio.wait(tasks)

    async def _take_over(self) -> None:
        for job in await asyncio.to_thread(jobs.abandoned, self._database):
            mine = job.kind in self._works and job.id not in self._held
            if mine and (claimed := await asyncio.to_thread(jobs.claim, self._database, job)):
                self._hold(claimed)

    def _hold(self, job: Job) -> None:
        self._held[job.id] = task = asyncio.create_task(self._keep(job))
        task.add_done_callback(lambda _: self._held.pop(job.id))

    async def _keep(self, job: Job) -> None:
        """Save its progress until it ends, or is no longer ours."""
        database, stopped = self._database, threading.Event()
        doing = asyncio.create_task(self._do(job, stopped))
        try:
            while not (await asyncio.wait([doing], timeout=_SAVE_SECONDS))[0]:
                if not await patiently(lambda: jobs.save(database, job)):
                    return
            job.problem, job.ended_at = doing.result(), time.time()
            await patiently(lambda: jobs.save(database, job))
        except asyncio.CancelledError:
            with contextlib.suppress(DatabaseDown):
                await asyncio.to_thread(jobs.save, database, job, hold=False)
            raise
        finally:
            stopped.set()
            doing.cancel()

    async def _do(self, job: Job, stopped: threading.Event) -> str | None:
        """Gives the problem that ended it, if one did."""
        if job.claims > _MOST_CLAIMS:
            return "Its server stopped each time that it was tried."
        work, ended = self._works[job.kind], Future[str | None]()

        through_outages = Retrying(
            retry=retry_if_exception_type(DatabaseDown),
            wait=wait_fixed(_LOOK_SECONDS),
            stop=stop_when_event_set(stopped),
            reraise=True,
        )

        def in_thread(settings: Settings) -> None:
            try:
                through_outages(work, job, settings, stopped)
                ended.set_result(None)
            except (BadInput, Fault) as error:
                ended.set_result(str(error))
            except Exception as error:
                log.exception("Job %s failed.", job.id)
                ended.set_result(f"A fault of ours; please report it: {error!r}")

        async with self._turns[work]:
            job.progress.started = ended.set_running_or_notify_cancel()
            # A daemon delays no exit. With a copy, no change to .env parts a key from its address.
            copy = self._settings.model_copy()
            threading.Thread(target=in_thread, args=(copy,), daemon=True).start()
            return await asyncio.wrap_future(ended)
