"""`rerun`: settle the runs that were left out, or ask of timeouts: slow or wrong?"""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.options import Json
from app.cli.terminal import emit_json, remark, say, table
from app.reports.phrases import plural

if TYPE_CHECKING:
    from app.reports.history import ModelBatch
    from app.reports.rows import RunRow
    from app.settings import Settings
    from app.store.database import Database
    from app.store.records import Batch

commands = typer.Typer()
_MORE_TIME, _MOST_TIME = 4, 1000


@dataclass(frozen=True)
class _Part:
    suite: str | None
    model: str | None
    domain: str | None


@commands.command()
def rerun(
    batch: str,
    timeouts: Annotated[
        bool, typer.Option("--timeouts", help="Give the timeouts more time. Replaces nothing.")
    ] = False,
    time_scale: Annotated[
        float | None, typer.Option(help="With --timeouts. Default: 4 times what they had.")
    ] = None,
    suite: Annotated[str | None, typer.Option(help="Only this suite.")] = None,
    model: Annotated[str | None, typer.Option(help="Only this model.")] = None,
    domain: Annotated[str | None, typer.Option(help="Only this domain.")] = None,
    json: Json = False,
) -> None:
    """Run a batch's left-out runs again, so that the gate counts them. No failure is rerun."""
    import asyncio

    from app.settings import Settings
    from sandbox.errors import BadInput

    if time_scale is not None and not timeouts:
        raise BadInput("Left-out runs keep their batch's limits. --time-scale needs --timeouts.")
    part = _Part(suite, model, domain)
    raise typer.Exit(asyncio.run(_rerun(Settings.load(), batch, part, timeouts, time_scale, json)))


async def _rerun(
    settings: "Settings", id: str, part: _Part, timeouts: bool, time_scale: float | None, json: bool
) -> int:
    from app.cli.run import see_through
    from app.providers.providers import Providers
    from app.reports.reruns import family, lost, unfinished
    from app.reports.views import batch_view
    from app.store import batches
    from app.store.database import Database
    from app.store.records import Rerun
    from app.worker.rerun import draft_rerun
    from sandbox.errors import BadInput

    database = Database(settings.database)
    first = batches.get(database, id)
    if first.plan.rerun:
        first = batches.get(database, first.plan.rerun.of)
    shares = family(database, first.id)
    if going := unfinished(shares):
        raise BadInput(
            f"Batch {going[0]} has not ended. Finish it first: miadi-bench resume {going[0]}"
        )
    if shares[0].discarded:
        raise BadInput(f"Batch {first.id} is discarded, so its reruns would not count. Use `run`.")
    shares = _chosen(database, shares, part)
    again, scale = lost(shares), first.plan.time_scale
    if timeouts:
        again, scale = _unanswered(first, shares, time_scale)
    if not again:
        kind = "timeout that is unanswered" if timeouts else "left-out run"
        remark(f"Nothing to rerun: there is no {kind} among these runs of batch {first.id}.")
        if json:
            emit_json(batch_view(database, first.id).model_dump(mode="json"))
        elif timeouts:
            show_timeouts(shares)
        return 0
    purpose = Rerun(of=first.id, kind="timeouts" if timeouts else "left_out")
    async with Providers(settings) as providers:
        draft = await draft_rerun(database, providers, first, again, purpose, scale)
        batch = draft.store(database)
        what = plural(len(again), "timeout" if timeouts else "left-out run")
        more = f", with {scale:g} times the usual time" if timeouts else ""
        remark(f"Batch {batch.id}: {what} of batch {first.id} again{more}.")
        if batch.plan.budget is not None:
            remark(f"It has a budget of its own, the same as that batch's: ${batch.plan.budget:g}.")
        return await see_through(database, providers, batch, json)


def _chosen(database: "Database", shares: list["ModelBatch"], part: _Part) -> list["ModelBatch"]:
    from app.reports.names import model_named, pick

    model = part.model and model_named(database, part.model)
    for field, word in (("suite", part.suite), ("model", model), ("domain", part.domain)):
        if word is not None:
            known = {getattr(row, field) for share in shares for row in share.rows} - {""}
            name = pick(word, known, f"Batch {shares[0].first_batch} has no such {field}.")
            shares = [
                replace(share, rows=own)
                for share in shares
                if (own := [row for row in share.rows if getattr(row, field) == name])
            ]
    return shares


def _unanswered(
    first: "Batch", shares: list["ModelBatch"], asked: float | None
) -> tuple[list["RunRow"], float]:
    from app.reports.reruns import at_usual_time
    from app.reports.timeouts import timeouts
    from sandbox.errors import BadInput

    some = at_usual_time(shares)
    open = {t.run: t.time_scale for t in timeouts(some, shares) if not t.answered}
    had = max(open.values(), default=first.plan.time_scale)
    scale = min(_MORE_TIME * had, _MOST_TIME) if asked is None else asked
    if open and not had < scale <= _MOST_TIME:
        raise BadInput(
            f"These runs have had {had:g} times the usual time. "
            f"Give a --time-scale above that, and at most {_MOST_TIME}."
        )
    return [row for row in some if row.id in open], scale


def show_timeouts(shares: list["ModelBatch"]) -> None:
    from app.reports.reruns import at_usual_time
    from app.reports.rows import grouped
    from app.reports.timeouts import slow_or_wrong, timeouts

    batch_id = shares[0].first_batch
    for model, own in grouped(timeouts(at_usual_time(shares), shares), lambda t: t.model).items():
        say(f"\n{model}: slow or wrong? {slow_or_wrong(own)}.\n", "bold")
        table(
            ["task", "timed out", "rerun", "answer", ""],
            [[t.task, t.run, t.rerun or "", t.answer, t.detail] for t in own],
        )
        say(f"\nBatch {batch_id} keeps its timeouts, and they still count against its rate.")
