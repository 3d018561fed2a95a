"""`sync`: keep task files and Langfuse in step."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.options import Folder, Json, Selection
from app.cli.terminal import emit_json, remark, say, table

if TYPE_CHECKING:
    from prompts.library import Library
    from sync.survey import Pair

commands = typer.Typer()
sync = typer.Typer(help="Keep task files and Langfuse in step.", no_args_is_help=True)
commands.add_typer(sync, name="sync")

DryRun = Annotated[bool, typer.Option("--dry-run", help="Say what would change; change nothing.")]

_NEXT = {
    "file changed": "sync push",
    "only in files": "sync push",
    "Langfuse changed": "sync pull",
    "only in Langfuse": "sync pull",
    "both changed": "choose a side",
    "name taken": "rename the task",
}


@sync.command()
def status(
    selection: Selection = None, folder: Folder = None, dry_run: DryRun = False, json: Json = False
) -> None:
    """Say which side of each task and suite has changed since they last agreed."""
    from app.settings import Settings
    from app.worker.source import connect
    from sync.push import ways_out
    from sync.survey import survey

    library = _files(folder)
    with connect(Settings.load()) as connection:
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


@sync.command()
def push(
    selection: Selection = None,
    folder: Folder = None,
    label: Annotated[str, typer.Option(help="The label for what is pushed.")] = "production",
    force: Annotated[
        bool, typer.Option("--force", help="The file wins where both changed, or if named.")
    ] = False,
    dry_run: DryRun = False,
) -> None:
    """Prove the tasks that changed in the files, then store them in Langfuse."""
    from app.authoring import pushing
    from app.settings import Settings
    from app.worker.source import connect

    settings, library = Settings.load(), _files(folder)
    with connect(settings) as connection:
        remark(f"Pushing {library.source} to Langfuse at {connection.url}.")
        options = {"force": force, "dry_run": dry_run}
        pushing.push(settings, connection, library, say, selection or [], label=label, **options)


@sync.command()
def pull(
    selection: Selection = None,
    folder: Folder = None,
    force: Annotated[
        bool, typer.Option("--force", help="Langfuse wins where both changed, or if named.")
    ] = False,
    dry_run: DryRun = False,
) -> None:
    """Write what changed in Langfuse into the files, keeping their comments and layout."""
    from app.authoring.pushing import refuse_conflicts
    from app.settings import Settings
    from app.worker.source import connect
    from prompts.library import Library
    from prompts.loader import BUNDLED
    from sandbox.errors import BadInput
    from sync.pull import Pull
    from sync.survey import survey

    if folder is None and not (BUNDLED.parent.parent / "pyproject.toml").exists():
        raise BadInput("The bundled tasks are part of the installation. Give --tasks DIR.")
    new = folder is not None and not folder.exists()
    library = Library(f"the new folder {folder}") if new else _files(folder)
    with connect(Settings.load()) as connection:
        pairs = survey(connection, library, selection or [], force=force)
    remark(f"Pulling from Langfuse at {connection.url} into {library.source}.")
    refuse_conflicts(pairs)
    for pair in pairs:
        if pair.state == "file changed" and not pair.forced:
            say(f"{pair.title}: changed in its file, so left as it is; `sync push` sends it")
    pulling = Pull(library, folder or BUNDLED, dry_run=dry_run)
    for line in pulling.run(pairs):
        say(line)
    if pulling.problems:
        raise BadInput("\n".join([*pulling.problems, "That was not pulled. Mend it in Langfuse."]))
    if not pulling.changes:
        say("Nothing to pull.")


def _files(folder: Path | None) -> "Library":
    """A file that cannot be read might be any task's, so nothing is compared until it is mended."""
    from prompts.loader import load
    from sandbox.errors import BadInput

    library = load(folder)
    if library.broken:
        raise BadInput("\n".join(broken.problem for broken in library.broken))
    return library


def _row(pair: "Pair") -> dict[str, object]:
    from sandbox.errors import BadInput
    from sync.library import parse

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


def _labels(pair: "Pair") -> str:
    return ", ".join(n for n in pair.newest.labels if n != "latest") if pair.newest else ""
