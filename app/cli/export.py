"""`export`: write a suite's criteria, replies and verdicts for anyone to regrade."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.opening import open_database
from app.cli.options import Json, SuiteFolder
from app.cli.terminal import emit_json, say
from app.reports.export import gather
from app.reports.export_files import files_of, write
from app.reports.sources import Sources
from sandbox.text import plural


def export(
    suite: str,
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new or empty folder.")],
    model: Annotated[
        list[str] | None, typer.Option(help="Only this model; can be repeated. Default: all.")
    ] = None,
    folder: SuiteFolder = None,
    json: Json = False,
) -> None:
    """It leaves out what is private, and says what."""
    settings, database = open_database()
    made = gather(database, settings, Sources(settings, folder, strict=True), suite, model or ())
    files = files_of(made)
    write(files, out)
    tasks, runs, models = len(made.tasks), len(made.replies), list(made.verdicts)
    if json:
        counts = {"suite": made.suite.name, "tasks": tasks, "runs": runs, "models": models}
        emit_json(counts | {"files": sorted(files), "left_out": made.left_out})
        return
    say(f"Exported {plural(tasks, 'task')} and {plural(runs, 'run')} into {out}.")
    say("\n  - ".join(["Left out:", *made.left_out]))
    say(f"That is no audit: read the files before you share them. Begin with {out / 'README.md'}.")
