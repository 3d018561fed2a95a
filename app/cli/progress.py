"""Following a batch until it is over."""

import asyncio
import contextlib
from collections import Counter

import sqlalchemy as sa
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

from app.cli.terminal import console, printable, remark
from app.store import batches
from app.store.database import Database, DatabaseDown
from app.store.records import Batch
from app.store.tables import runs

_LOOK_SECONDS = 0.2


class Paused(Exception):
    """The batch that was being followed has been paused."""


async def follow(database: Database, batch: Batch) -> None:
    """On a terminal, a live bar for each model. Elsewhere, a line at each tenth of the way."""
    screen = console(stderr=True)
    columns = [
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        MofNCompleteColumn(),
        TimeElapsedColumn(),
        TextColumn("{task.fields[tally]}", markup=False),
    ]
    progress = Progress(*columns, console=screen, transient=True, refresh_per_second=4)
    bars = {m.name: progress.add_task(printable(m.name), tally="") for m in batch.plan.models}
    told = 0
    with progress if screen.is_terminal else contextlib.nullcontext():
        while True:
            with contextlib.suppress(DatabaseDown):
                counts = await asyncio.to_thread(_counts, database, batch.id)
                for model, own in counts.items():
                    ended = own.total() - own[None]
                    progress.update(
                        bars[model], completed=ended, total=own.total(), tally=_say(own)
                    )
                whole = sum(counts.values(), Counter[str | None]())
                ended = whole.total() - whole[None]
                if not whole[None]:
                    return
                if await asyncio.to_thread(batches.is_paused, database, batch.id):
                    raise Paused
                if not screen.is_terminal and 10 * ended // whole.total() > told:
                    told = 10 * ended // whole.total()
                    remark(f"{ended} of {whole.total()}: {_say(whole)}")
            await asyncio.sleep(_LOOK_SECONDS)


def _counts(database: Database, batch_id: str) -> dict[str, Counter[str | None]]:
    query = sa.select(runs.c.model, runs.c.outcome, sa.func.count()).where(
        runs.c.batch_id == batch_id
    )
    counts: dict[str, Counter[str | None]] = {}
    with database.read() as connection:
        for model, outcome, number in connection.execute(
            query.group_by(runs.c.model, runs.c.outcome)
        ):
            counts.setdefault(model, Counter())[outcome] = number
    return counts


def _say(counts: Counter[str | None]) -> str:
    return ", ".join(f"{number} {outcome}" for outcome, number in counts.items() if outcome)
