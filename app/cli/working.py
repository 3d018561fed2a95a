"""Working on batches in the foreground. However the command stops, they stop with it."""

import contextlib
import signal
from collections.abc import Sequence

from app.cli.progress import Paused, follow
from app.cli.terminal import remark
from app.providers.providers import Providers
from app.store import batches
from app.store.database import Database, DatabaseDown
from app.store.records import Batch
from app.worker.signals import watch_signals
from app.worker.worker import working


async def work_on(
    database: Database, providers: Providers, own: Sequence[Batch], to_go_on: str
) -> int:
    """Lift any pause, and work until all are over. Otherwise pause them, and give an exit code."""
    ids, finished, paused = [batch.id for batch in own], False, False

    def pause() -> None:
        nonlocal paused
        with contextlib.suppress(DatabaseDown):
            batches.pause(database, ids)
            paused = True

    async def follow_all() -> None:
        for batch in own:
            if len(own) > 1:
                remark(f"Batch {batch.id}. {batch.plan.ablation}")
            await follow(database, batch)

    with watch_signals(pause) as signals:
        try:
            batches.resume(database, ids)
            for plan in (batch.plan for batch in own):
                for model in filter(None, [*plan.models, plan.judge]):
                    model.announce(providers.settings)
            async with working(database, providers, only=own) as worker:
                with contextlib.suppress(Paused):
                    finished = await signals.until(follow_all())
                await signals.wind_down(worker, remark)
                with contextlib.suppress(DatabaseDown):
                    await worker.heed_pauses()
        finally:
            if not finished:
                pause()
                # The terminal may be gone.
                with contextlib.suppress(OSError):
                    remark(_stopped(ids, to_go_on, paused=paused))
    return 0 if finished else signals.exit_code or 128 + signal.SIGINT


def _stopped(ids: Sequence[str], to_go_on: str, *, paused: bool) -> str:
    state = "Paused; finished runs are kept."
    if not paused:
        state = "Stopped here, but the database took no pause, so a server or worker would go on."
    cancel = "; ".join(f"miadi-bench cancel {id}" for id in ids)
    return f"\n{state}\nTo go on: {to_go_on}\nTo drop the rest: {cancel}"
