"""`sync`: keep task files and Langfuse in step."""

from typing import Annotated

import typer

from app.authoring import syncing
from app.cli.environment import load_settings
from app.cli.options import Folder, Json, Selection
from app.cli.publish import update_langfuse
from app.cli.terminal import emit_json, remark, say, table
from app.store.database import Database

DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would change; change nothing.")]
Diff = Annotated[bool, typer.Option("--diff", help="Show how each file and Langfuse differ.")]


def status(
    selection: Selection = None,
    folder: Folder = None,
    diff: Diff = False,
    dry_run: DryRun = False,
    json: Json = False,
) -> None:
    """Changes count from when the file and Langfuse last agreed."""
    found = syncing.status(load_settings(), folder, selection or [], diff=diff)
    remark(f"Comparing {found.source} with Langfuse at {found.url}.")
    if json:
        emit_json(found.rows)
        return
    table(["name", "state", "newest", "labels", "next"], map(_cells, found.rows))
    for row in found.rows:
        if row.problem:
            say(f"Cannot be read: {row.problem}", "yellow")
        if row.difference:
            say(f"\n{row.difference}")
    if found.advice:
        say("\n".join(["", *found.advice]))


def push(
    selection: Selection = None,
    folder: Folder = None,
    label: Annotated[str, typer.Option(help="The label for what is pushed.")] = "production",
    force: Annotated[
        bool, typer.Option("--force", help="The file wins where both changed, or if named.")
    ] = False,
    diff: Diff = False,
    dry_run: DryRun = False,
) -> None:
    """An adopted prompt keeps its words."""
    settings, options = load_settings(), {"force": force, "dry_run": dry_run, "diff": diff}
    syncing.push(settings, folder, selection or [], label=label, tell=say, begin=remark, **options)
    if not dry_run:
        update_langfuse(Database(settings.database), settings)


def pull(
    selection: Selection = None,
    folder: Folder = None,
    force: Annotated[
        bool, typer.Option("--force", help="Langfuse wins where both changed, or if named.")
    ] = False,
    diff: Diff = False,
    dry_run: DryRun = False,
) -> None:
    """The files keep their comments and layout. A world that the folder lacks is written too."""
    options = {"force": force, "dry_run": dry_run, "diff": diff}
    syncing.pull(load_settings(), folder, selection or [], tell=say, begin=remark, **options)


def adopt(
    selection: Selection = None,
    folder: Folder = None,
    confirm: Annotated[
        bool, typer.Option("--confirm", help="The named prompts ask for the work that is checked.")
    ] = False,
    dry_run: DryRun = False,
) -> None:
    """A prompt is matched to a task by name or code. Its text, type, history and config stay."""
    settings, options = load_settings(), {"confirm": confirm, "dry_run": dry_run}
    syncing.adopt(settings, folder, selection or [], tell=say, begin=remark, **options)
    if not dry_run:
        update_langfuse(Database(settings.database), settings)


def _cells(row: syncing.Row) -> list[str]:
    title = row.name if row.kind == "task" else f"suite {row.name}"
    labels = ", ".join(label for label in row.labels if label != "latest")
    return [title, row.state, str(row.version or ""), labels, row.next]
