"""`sync`: keep task files and Langfuse in step."""

from typing import Annotated

import typer

from app.authoring import pulling, pushing
from app.cli.environment import load_settings
from app.cli.options import Folder, Json, Selection
from app.cli.terminal import emit_json, remark, say, table
from app.worker.source import connect
from sandbox.errors import BadInput
from sync.library import parse
from sync.push import ways_out
from sync.survey import Pair, survey

DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would change; change nothing.")]

_NEXT = {
    "file changed": "sync push",
    "only in files": "sync push",
    "Langfuse changed": "sync pull",
    "only in Langfuse": "sync pull",
    "both changed": "choose a side",
    "name taken": "rename the task",
}


def status(
    selection: Selection = None, folder: Folder = None, dry_run: DryRun = False, json: Json = False
) -> None:
    """Changes count from when the file and Langfuse last agreed."""
    library = pushing.whole_library(folder)
    with connect(load_settings()) as connection:
        pairs = survey(connection, library, selection or [])
    remark(f"Comparing {library.source} with Langfuse at {connection.url}.")
    rows = [_row(pair) for pair in pairs]
    if json:
        emit_json(rows)
        return
    table(
        ["name", "state", "newest", "labels", "next"],
        [
            [p.title, p.state, str(r["version"] or ""), _labels(p), _NEXT.get(p.state, "")]
            for p, r in zip(pairs, rows, strict=True)
        ],
    )
    for row in rows:
        if row["problem"]:
            say(f"Cannot be read: {row['problem']}", "yellow")
    if both := [pair for pair in pairs if pair.state == "both changed"]:
        say("\n\n".join(["", *(pair.difference() for pair in both), ways_out(both)])[1:])


def push(
    selection: Selection = None,
    folder: Folder = None,
    label: Annotated[str, typer.Option(help="The label for what is pushed.")] = "production",
    force: Annotated[
        bool, typer.Option("--force", help="The file wins where both changed, or if named.")
    ] = False,
    dry_run: DryRun = False,
) -> None:
    settings, library = load_settings(), pushing.whole_library(folder)
    with connect(settings) as connection:
        remark(f"Pushing {library.source} to Langfuse at {connection.url}.")
        options = {"force": force, "dry_run": dry_run}
        pushing.push(settings, connection, library, say, selection or [], label=label, **options)


def pull(
    selection: Selection = None,
    folder: Folder = None,
    force: Annotated[
        bool, typer.Option("--force", help="Langfuse wins where both changed, or if named.")
    ] = False,
    dry_run: DryRun = False,
) -> None:
    """The files keep their comments and layout."""
    options = {"force": force, "dry_run": dry_run}
    pulling.pull(load_settings(), folder, selection or [], tell=say, begin=remark, **options)


def _row(pair: Pair) -> dict[str, object]:
    problem, newest = None, pair.newest
    try:
        if newest and pair.kind == "task":
            parse(pair.name, newest)
        elif newest and pair.dataset:
            pair.dataset.suite()
    except BadInput as error:
        problem = str(error)
    return {
        "kind": pair.kind,
        "name": pair.name,
        "state": pair.state,
        "path": pair.path and str(pair.path),
        "version": newest.number if newest and pair.kind == "task" else None,
        "labels": list(newest.labels) if newest else [],
        "problem": problem,
    }


def _labels(pair: Pair) -> str:
    return ", ".join(n for n in pair.newest.labels if n != "latest") if pair.newest else ""
