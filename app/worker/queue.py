"""The queue: DBOS, set up for us. It carries only ids; our own tables are the record.

Each model of a batch has a lane, which holds its concurrency across all workers.
"""

import asyncio
import contextlib
import logging
import sqlite3
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Coroutine, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import dbos
from dbos import DBOS

from app.store import batches
from app.store.database import IDLE_TRANSACTION_SECONDS, Database, DatabaseDown, use_wal
from app.store.records import Batch
from app.store.sqlite_file import queue_of
from app.store.waiting import patiently
from app.worker.runner import Runner

# DBOS strands the jobs of any other version. A workflow that gains steps takes a new name.
_VERSION = "1"
_NAME = "miadi-bench"
_POLL_SECONDS = 0.1
_MOST_RECOVERIES = 20
_HOPELESS = "MAX_RECOVERY_ATTEMPTS_EXCEEDED"

log = logging.getLogger(__name__)


class QueuedRun(NamedTuple):
    """One passage of a run through the queue."""

    run_id: str
    handoffs: int

    @classmethod
    def of(cls, workflow_id: str) -> "QueuedRun":
        run_id, _, handoffs = workflow_id.partition(".")
        return cls(run_id, int(handoffs))

    def __str__(self) -> str:
        return f"{self.run_id}.{self.handoffs}"


def lane(batch_id: str, model: str) -> str:
    return f"{batch_id}/{model}"


class Queue:
    """The lanes and their jobs. Made by `open_queue`."""

    def __init__(self, workflow: Callable[[str], Coroutine[Any, Any, None]]) -> None:
        self._workflow = workflow
        self.tasks: dict[asyncio.Task[object], QueuedRun] = {}

    @property
    def under_way(self) -> set[QueuedRun]:
        """In this process."""
        return set(self.tasks.values())

    async def open_lane(self, name: str, concurrency: int) -> None:
        await DBOS.register_queue_async(
            name, global_concurrency=concurrency, polling_interval_sec=_POLL_SECONDS
        )

    async def close_lane(self, name: str) -> None:
        spent = await _find(queue_name=name, status=["SUCCESS", "CANCELLED", "ENQUEUED"])
        for at in range(0, len(spent), 500):
            await DBOS.delete_workflows_async([one.workflow_id for one in spent[at : at + 500]])
        await DBOS.delete_queue_async(name)

    async def lanes(self) -> set[str]:
        return {queue.name for queue in await DBOS.list_queues_async()}

    async def put(self, name: str, job: QueuedRun) -> None:
        """Putting the same job twice has no effect."""
        with dbos.SetWorkflowID(str(job)):
            await DBOS.enqueue_workflow_async(name, self._workflow, job.run_id)

    async def held(self) -> dict[QueuedRun, str]:
        """The jobs that take up a place in their lane, and the worker that has each."""
        return {
            QueuedRun.of(w.workflow_id): w.executor_id or "" for w in await _find(status="PENDING")
        }

    async def over(self, jobs: Collection[QueuedRun]) -> dict[QueuedRun, bool]:
        """Those that neither wait nor run; True for one that has killed too many workers."""
        found = await _find(workflow_ids=[str(job) for job in jobs]) if jobs else []
        states = {QueuedRun.of(one.workflow_id): one.status for one in found}
        ended = [job for job in jobs if states.get(job) not in ("ENQUEUED", "PENDING")]
        return {job: states.get(job) == _HOPELESS for job in ended}

    async def take_over(self, workers: list[str]) -> None:
        await DBOS.recover_workflows_async(workers)

    async def drop(self, jobs: Collection[QueuedRun]) -> None:
        if jobs:
            await DBOS.cancel_workflows_async([str(job) for job in jobs])


@contextlib.asynccontextmanager
async def open_queue(
    database: Database, runner: Runner, worker_id: str, only: Sequence[Batch] | None
) -> AsyncIterator[Queue]:
    """Take runs, from all batches or `only` from some, until the block ends."""

    async def step(run_id: str, work: Callable[[str], Awaitable[object]]) -> object:
        # A run that was queued before its batch was paused is queued anew afterwards.
        if only is None and await patiently(lambda: bool(batches.paused_runs(database, [run_id]))):
            return None
        try:
            return await work(run_id)
        except Exception as error:
            log.exception("Run %s: the harness failed", run_id)
            await runner.abandon(run_id, f"The harness failed: {error!r}")
            return None

    # It has no DBOS steps: our tables say how far a run has come, and each checkpoint is a commit.
    @DBOS.workflow(name="run", max_recovery_attempts=_MOST_RECOVERIES)
    async def run(run_id: str) -> None:
        task = asyncio.current_task()
        assert task is not None
        queue.tasks[task] = QueuedRun.of(DBOS.workflow_id or "")
        try:
            if await step(run_id, runner.play):
                await step(run_id, runner.grade)
        finally:
            del queue.tasks[task]

    queue = Queue(run)
    try:
        _launch(database, worker_id, only)
        yield queue
    finally:
        runner.draining = True
        # DBOS would leave these running, and with them their sandboxes.
        while queue.tasks:
            for task in queue.tasks:
                task.cancel()
            await asyncio.wait(queue.tasks)
        DBOS.destroy(destroy_registry=True)


async def _find(**filters: Any) -> list[dbos.WorkflowStatus]:
    return await DBOS.list_workflows_async(load_input=False, load_output=False, **filters)


def _launch(database: Database, worker_id: str, only: Sequence[Batch] | None) -> None:
    database.verify_queue()
    try:
        DBOS(config=(config := _config(database, worker_id)))
        if only is not None:
            lanes = {lane(b.id, m.name): m.concurrency or 1 for b in only for m in b.plan.models}
            DBOS.listen_queues(list(lanes))
            _open_early(str(config["system_database_url"]), lanes)
        DBOS.launch()
    except Exception as error:
        cause = str(getattr(error, "orig", error)).strip().partition("\n")[0]
        raise DatabaseDown(
            f"The queue beside {database.name} cannot start: {cause}. Check the database and its "
            "disk. What was recorded is kept."
        ) from None


def _open_early(url: str, lanes: dict[str, int]) -> None:
    """DBOS looks for new lanes only once a second, but finds these as it starts."""
    DBOS.migrate(url)
    client = dbos.DBOSClient(
        system_database_url=url, application_name=_NAME, retry_connection_errors=False
    )
    try:
        for name, concurrency in lanes.items():
            client.register_queue(
                name, global_concurrency=concurrency, polling_interval_sec=_POLL_SECONDS
            )
    finally:
        client.destroy()


def _config(database: Database, worker_id: str) -> dbos.DBOSConfig:
    url = database.url
    if database.is_sqlite:
        url = url.set(database=str(queue_of(Path(url.database or ""))))
        with contextlib.closing(sqlite3.connect(str(url.database))) as connection:
            use_wal(connection)
    return {
        "name": _NAME,
        "system_database_url": url.render_as_string(hide_password=False),
        "application_version": _VERSION,
        "executor_id": worker_id,
        "serializer": dbos.DBOSPortableJSONSerializer(),
        "sys_db_pool_size": 5,
        "sys_db_idle_transaction_timeout_sec": IDLE_TRANSACTION_SECONDS,
        # It logs a traceback for each retry in an outage, which we report in one line.
        "log_level": "CRITICAL",
    }
