"""`delete`: remove the evidence of batches, and give the disk back."""

import sys
from typing import Annotated

import typer
from rich.filesize import decimal

from app.cli.opening import open_database
from app.cli.options import Json
from app.cli.terminal import emit_json, one_line, remark
from app.judging import deleting
from app.judging.deleting import Deletion
from app.reports.phrases import day, moment
from sandbox.errors import BadInput
from sandbox.text import listed, plural


def delete(
    batches: Annotated[
        list[str] | None, typer.Argument(metavar="[BATCH]...", show_default=False)
    ] = None,
    older_than: Annotated[
        int | None,
        typer.Option(min=0, max=100_000, metavar="DAYS", help="All that ended this long ago."),
    ] = None,
    unsent: Annotated[
        bool, typer.Option("--unsent", help="Also those that still wait to go to Langfuse.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
    json: Json = False,
) -> None:
    """Their outcomes stay in every verdict; `discard` takes those out.

    Exits 1 if a batch that you named is kept.
    """
    _, database = open_database()
    deletion = deleting.choose(database, batches or [], older_than, unsent=unsent)
    _preview(deletion)
    if not dry_run:
        if deletion.batches and not yes:
            _ask()
        before = database.size()
        deleting.delete(database, deletion)
        remark(f"The database took {decimal(before)}, and now takes {decimal(database.size())}.")
    if json:
        emit_json(deletion.model_dump() | {"deleted": not dry_run})
    raise typer.Exit(bool(batches and deletion.kept))


def _preview(deletion: Deletion) -> None:
    for one in deletion.batches:
        what = f"{listed(one.models)} on {listed(one.suites)}, {plural(one.runs, 'run')}"
        remark(f"{one.batch_id}  {day(moment(one.ended_at))}  {one_line(what)}")
    for id, why in deletion.kept.items():
        remark(f"Batch {id} is kept. {why}")
    if not (runs := sum(one.runs for one in deletion.batches)):
        remark("There is no evidence to delete.")
        return
    remark(
        f"This deletes the transcripts and files of {plural(runs, 'run')}: "
        f"{decimal(deletion.bytes)}. They can never be read or regraded again.\n"
        "Their outcomes and each check's reason stay, and so does any copy in Langfuse."
    )
    for number, loss in (
        (deletion.vetoes, "Vetoes, which still stand"),
        (deletion.ungraded, "Ungraded runs, which no judge can then settle"),
        (deletion.annotated, "Annotated runs, which `calibrate` can then not ask a judge about"),
    ):
        if number:
            remark(f"{loss}: {number:,}.")


def _ask() -> None:
    if not sys.stdin.isatty():
        raise BadInput("Nothing was deleted, since there is nobody to ask. Add --yes to go ahead.")
    typer.confirm("Delete it?", abort=True, err=True)
