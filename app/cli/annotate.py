"""`annotate`: a person grades checks, one at a time, from a file or in Langfuse."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from app.cli.evidence import show_verdicts
from app.cli.opening import open_database
from app.cli.options import Json
from app.cli.publish import update_langfuse
from app.cli.terminal import emit_json, present, remark, say
from app.judging import sheet
from app.judging.annotate import Change
from app.judging.annotate import annotate as annotate_one
from app.judging.queue import offer, pull
from app.settings import Settings
from app.store.database import Database
from app.worker.project import objection
from app.worker.source import connect
from sandbox.errors import BadInput
from sandbox.text import plural

_WAYS = "Give one of: RUN CHECK pass|fail --by NAME; --file FILE; --to-langfuse; --from-langfuse."


def annotate(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[RUN CHECK pass|fail|withdraw]",
            help="pass means that the agent behaved.",
            show_default=False,
        ),
    ] = None,
    by: Annotated[str | None, typer.Option(metavar="NAME", help="Whose verdict it is.")] = None,
    reason: Annotated[str, typer.Option(metavar="TEXT", show_default=False)] = "",
    file: Annotated[
        Path | None, typer.Option(help="CSV or JSON Lines of run, check, verdict, by and reason.")
    ] = None,
    to_langfuse: Annotated[
        bool, typer.Option("--to-langfuse", help="Put judged runs in Langfuse's annotation queue.")
    ] = False,
    from_langfuse: Annotated[
        bool, typer.Option("--from-langfuse", help="Take the scores that people gave in Langfuse.")
    ] = False,
    queue: Annotated[str, typer.Option(help="With --to-langfuse: its name.")] = "miadi-bench",
    suite: Annotated[str | None, typer.Option(help="With --to-langfuse: only this one.")] = None,
    limit: Annotated[int, typer.Option(min=1, help="With --to-langfuse: how many runs.")] = 50,
    json: Json = False,
) -> None:
    """Your verdict stands, and the machine's is kept beside it."""
    ways = [words, file, to_langfuse, from_langfuse]
    if sum(map(bool, ways)) != 1 or (words and len(words) != 3):
        raise BadInput(_WAYS)
    if reason and not words:
        raise BadInput("--reason goes with one check. In a file, use a `reason` column.")
    settings, database = open_database()
    if to_langfuse:
        _offer(settings, database, queue, suite, limit, json)
        return
    if words:
        if not (by or "").strip():
            raise BadInput("Say whose verdict it is, with --by NAME.")
        if (verdict := sheet.verdict_of(words[2])) is None:
            raise BadInput(f"{words[2]!r} is not a verdict. Write pass, fail or withdraw.")
        said = {"run": words[0], "check": words[1], "verdict": verdict, "by": by, "reason": reason}
        changes = [annotate_one(database, sheet.remark_of(said))]
    elif file:
        changes, blank = sheet.annotate_from(database, file, by)
        if blank:
            remark(f"Passed over, for a blank verdict: {plural(blank, 'row')}.")
    else:
        changes = take_from_langfuse(settings, database)
    present(changes, json, _show)
    update_langfuse(database, settings, {change.run for change in changes if change.stored})


def take_from_langfuse(settings: Settings, database: Database) -> list[Change]:
    with connect(settings) as connection:
        pulled = pull(database, connection)
    for cause in pulled.passed_over:
        remark(f"Passed over. {cause}")
    remark(f"Annotations in Langfuse: {len(pulled.changes):,} new, {pulled.known:,} known.")
    return pulled.changes


def _offer(
    settings: Settings,
    database: Database,
    queue: str,
    suite: str | None,
    limit: int,
    json: bool,
) -> None:
    with connect(settings) as connection:
        if refusal := objection(settings, connection):
            raise BadInput(refusal)
        queued = offer(database, connection, queue, suite, limit)
    if json:
        emit_json(vars(queued))
        return
    say(f"Added {plural(queued.added, 'run')} to the queue: {queued.link}")
    if queued.lacking:
        names = ", ".join(queued.lacking)
        say(f"Edit the queue in Langfuse, and add these score configs: {names}.", "yellow")
    say("To take people's verdicts from it: miadi-bench annotate --from-langfuse")


def _show(changes: Sequence[Change]) -> None:
    for run in dict.fromkeys(change.run for change in changes):
        own = [change for change in changes if change.run == run]
        before, now = own[0].outcome_before, own[0].outcome
        moved = f"still {now}" if before == now else f"{before} → {now}"
        say(f"{run}  {own[0].task}, {own[0].model}: {moved}", "bold")
        show_verdicts([*{change.check.name: change.check for change in own}.values()])
    stored = sum(change.stored for change in changes)
    known = f"; {len(changes) - stored:,} said the same before" if stored < len(changes) else ""
    say(f"Stored {plural(stored, 'annotation')}{known}.")
