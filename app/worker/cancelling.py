"""Cancelling a batch so that it ends, whether or not a worker is there."""

import asyncio

from app.agents.providers import Providers
from app.store import batches, runs
from app.store.database import Database
from app.worker.runner import Runner


async def cancel_batch(database: Database, providers: Providers, id: str) -> None:
    """A run that a dead worker played may hold a veto, so it is graded here if nobody else will."""
    await asyncio.to_thread(batches.stop, database, id)
    if not await asyncio.to_thread(batches.is_attended, database, id):
        runner = Runner(database, providers)
        for run in await asyncio.to_thread(runs.where, database, batch_id=id, outcome=None):
            await asyncio.to_thread(batches.end_unplayed, database, run.id, "cancelled")
            await runner.grade(run.id)
