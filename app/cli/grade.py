"""`grade`: grade replies that were collected elsewhere."""

from pathlib import Path
from typing import Annotated

import typer

from app.cli.closing import close_batch
from app.cli.importing import ColumnMaps, Ignored, Sheet
from app.cli.opening import open_database, with_providers
from app.cli.options import Folder, Json, OtherJudge
from app.cli.terminal import remark
from app.judging.collected import GradeRequest, grade_file


def grade(
    file: Annotated[Path, typer.Argument(help="Rows of a task's `code` and its `reply`.")],
    model: Annotated[str, typer.Option(metavar="NAME", help="What wrote the replies.")],
    folder: Folder = None,
    judge: OtherJudge = None,
    maps: ColumnMaps = None,
    ignore: Ignored = None,
    sheet: Sheet = None,
    no_publish: Annotated[bool, typer.Option("--no-publish", help="Send nothing.")] = False,
    json: Json = False,
) -> None:
    """They are stored as runs of `collected:NAME`. A check that needs more is unscored.

    Exits 0 whatever the pass rate, and 1 if the judge failed.
    """
    settings, database = open_database()
    asked = GradeRequest(
        file, model, folder, judge, maps or (), sheet, not no_publish, ignore or ()
    )
    done = with_providers(settings, lambda ours: grade_file(database, ours, asked, remark))
    try:
        close_batch(database, settings, done.batch, json)
    except typer.Exit:
        if not done.outage:
            raise
    remark(
        f"The judge failed. {done.outage}\nThe replies are kept. To finish, grade the file again."
    )
    raise typer.Exit(1)
