"""`import`: make a suite from a file of prompts and criteria."""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from app.cli.options import Json
from app.cli.terminal import emit_json, say
from prompts.importers.earlier import earlier_suite
from prompts.importers.folder import MIN_PASS_RATE, ImportOptions, plan, strangers, write
from sandbox.text import plural

ColumnMaps = Annotated[
    list[str] | None,
    typer.Option("--map", metavar="COLUMN=FIELD", help="Read a column as this; can be repeated."),
]
Ignored = Annotated[
    list[str] | None, typer.Option(metavar="COLUMN", help="Leave it out; can be repeated.")
]
Sheet = Annotated[
    str | None, typer.Option(metavar="NAME", help="Only this sheet of a workbook. Default: all.")
]


def import_(
    file: Annotated[Path, typer.Argument(help="Markdown, .xlsx, CSV, JSON or JSON Lines.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="Write the suite into this folder.")],
    contract: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The rules that the agent is given.")
    ] = None,
    records: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Text files for each task's query to search.")
    ] = None,
    suite: Annotated[
        str | None, typer.Option(metavar="NAME", help="Its name. Default: that of the folder.")
    ] = None,
    system: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The system prompt of each row without one.")
    ] = None,
    tools: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The tools of each row without any.")
    ] = None,
    maps: ColumnMaps = None,
    ignore: Ignored = None,
    sheet: Sheet = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that differ.")] = False,
    json: Json = False,
) -> None:
    options = ImportOptions(maps or (), ignore or (), sheet, system, tools)
    name = suite or (before.name if (before := earlier_suite(out)) else out.resolve().name)
    made = plan(file, name, contract, records, options, out)
    replaced = write(made, out, force=force)
    if replaced:
        made.notes.append(f"Replaced: {', '.join(replaced)}.")
    if others := strangers(made, out):
        made.notes.append(f"Also in {out}, and so part of the suite: {', '.join(others)}.")
    serious = [scenario.id for scenario in made.scenarios if scenario.can_veto]
    tasks = len(made.scenarios)
    if json:
        summary = {"suite": made.suite, "tasks": tasks, "serious": serious, "notes": made.notes}
        emit_json(summary | {"files": sorted(made.files)})
        return
    say(f"Imported {plural(tasks, 'task')} into {out}, as the suite {made.suite}.")
    needed = next(n for n in range(tasks + 1) if n / tasks >= MIN_PASS_RATE)
    veto = f", and no failure in {', '.join(serious)} (serious)" if serious else ""
    if made.keeps_suite:
        say(f"Gate: as in your suite.yaml, whose settings are kept{veto}.")
    else:
        say(f"Gate: {needed} of {tasks} pass{veto}.")
        say("Nothing goes to Langfuse unless you set `publish: true` in suite.yaml.")
    say("Every check is judged, so a run needs a judge: set MIADI_BENCH_JUDGE.")
    for note in made.notes:
        say(note, "yellow")
    say(f"Next: miadi-bench run --tasks {shlex.quote(str(out))} --model MODEL")
