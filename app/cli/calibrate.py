"""`calibrate`: how far a judge agrees with people."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.options import Folder, Json, Label, Selection
from app.cli.terminal import emit_json, remark, say, table
from app.reports.phrases import clock, plural
from sandbox.errors import BadInput, Fault

if TYPE_CHECKING:
    from app.reports.calibration import CalibrationView, Difference, GraderComparison
    from app.settings import Settings
    from app.store.database import Database
    from graders.agreement import Estimate

commands = typer.Typer()

_MOST_LISTED = 30


@commands.command()
def calibrate(
    selection: Selection = None,
    judge: Annotated[
        str | None, typer.Option(metavar="M", help="In place of MIADI_BENCH_JUDGE.")
    ] = None,
    examples: Annotated[
        bool, typer.Option("--examples", help="Use the checks' model-labelled example replies.")
    ] = False,
    stored: Annotated[
        bool, typer.Option("--stored", help="Use stored answers: ask no judge, record nothing.")
    ] = False,
    between: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="A B", help="Compare two people or two judges; A gives the labels."),
    ] = None,
    limit: Annotated[
        int, typer.Option(min=1, help="With --between: the most checks to put to a judge.")
    ] = 100,
    folder: Folder = None,
    label: Label = None,
    json: Json = False,
) -> None:
    """Ask the judge about annotated checks, and say whether it has earned trust."""
    import asyncio

    from app.reports.calibration import CalibrationView
    from app.settings import Settings
    from app.store.database import Database

    if sum(map(bool, (examples, stored, between))) > 1:
        raise BadInput("Give only one of --examples, --stored and --between.")
    if (stored or between) and (selection or folder or label or (between and judge)):
        own = "--between takes only --limit" if between else "--stored takes only --judge"
        raise BadInput(f"{own} and --json. Leave the rest out.")
    settings = Settings.load()
    database = Database(settings.database)
    if settings.langfuse and not (examples or stored):
        _pull(settings, database)
    if between:
        result = asyncio.run(_between(settings, database, between, limit))
    elif stored:
        result = _stored(settings, database, judge)
    else:
        words = selection or []
        result = asyncio.run(_ask(settings, database, judge, words, examples, folder, label))
    if json:
        emit_json(result.model_dump(mode="json"))
        return
    _show(result)
    if isinstance(result, CalibrationView):
        _conclude(result)


def _pull(settings: "Settings", database: "Database") -> None:
    from app.cli.annotate import take_from_langfuse
    from app.cli.publish import publish_changes

    try:
        changes = take_from_langfuse(settings, database)
    except Fault as error:
        remark(f"Going on without any new annotations from Langfuse. {error}")
        return
    publish_changes(database, settings, {change.run for change in changes})


def _stored(settings: "Settings", database: "Database", judge: str | None) -> "GraderComparison":
    from app.providers.spec import resolve
    from app.reports.calibration import calibration_now, dossier

    if judge and not dossier(database, judge).answers:
        judge = resolve(judge, settings).as_judge
    return calibration_now(database, judge)


async def _between(
    settings: "Settings", database: "Database", names: tuple[str, str], limit: int
) -> "GraderComparison":
    from app.judging.between import between
    from app.providers.providers import Providers

    async with Providers(settings) as providers:
        return await between(database, providers, names, limit, remark)


async def _ask(
    settings: "Settings",
    database: "Database",
    spelling: str | None,
    words: list[str],
    examples: bool,
    folder: Path | None,
    label: str | None,
) -> "GraderComparison":
    from app.judging.asking import need_judge
    from app.judging.calibrate import calibrate
    from app.judging.examples import try_examples
    from app.providers.providers import Providers
    from app.store import annotations
    from app.worker.source import open_library
    from prompts.case import Case

    async with Providers(settings) as providers:
        judge = await need_judge(providers, spelling)
        if not examples and annotations.opinions(database):
            chosen = (
                open_library(settings, folder, label=label).select(words) if folder or label else []
            )
            return await calibrate(database, judge, words, [one.task for one in chosen], remark)
        library = open_library(settings, folder, label=label)
        lead = "Using" if examples else "Nobody has annotated a check yet, so this uses"
        remark(f"{lead} the example replies from {library.source}.")
        cases = [Case.of(listed, library) for listed in library.select(words)]
        return await try_examples(database, judge, cases, remark)


def _show(result: "GraderComparison") -> None:
    figures = result.figures
    say(f"{result.second} against {result.first}, on {plural(figures.labels, 'check')}\n", "bold")
    agreed = f"{figures.both_pass + figures.both_fail} of {figures.labels}"
    caught = f"{figures.both_fail} of {figures.failures}"
    rows = [
        ["agreement", *_cells(figures.agreement, ".0%"), agreed],
        ["kappa", *_cells(figures.kappa, ".2f"), ""],
        ["failures caught", *_cells(figures.caught, ".0%"), caught],
    ]
    table(["", "value", "95% interval", "checks"], rows)
    if result.unscored:
        say(f"Left out, since one side gave no verdict: {result.unscored}.")
    _list("Disagreements", result.disagreements)


def _conclude(view: "CalibrationView") -> None:
    if drift := view.drift:
        since = clock(drift.since) if drift.since else "grading"
        then = "" if drift.kappa_before is None else f" Kappa was {drift.kappa_before:.2f}."
        answers = plural(drift.repeated, "repeated answer")
        say(f"\nDrift since {since}: {len(drift.changed)} of {answers} changed.{then}")
        _list("Changed", drift.changed)
    say()
    for notice in view.notices:
        say(notice)
    say(view.summary, "green" if view.calibrated else "yellow")


def _cells(estimate: "Estimate | None", form: str) -> list[str]:
    if estimate is None:
        return ["undefined", ""]
    return [f"{estimate.value:{form}}", f"{estimate.low:{form}} to {estimate.high:{form}}"]


def _list(title: str, differences: Sequence["Difference"]) -> None:
    from graders.annotations import WORDS
    from graders.verdicts import brief

    if differences:
        say(f"\n{title}", "bold")
    for one in differences[:_MOST_LISTED]:
        say(f"  {one.run}  {one.task}  {one.check}")
        for side in (one.first, one.second):
            say(f"    {side.by}: {WORDS[side.passed]}. {brief(side.reason, 300)}".rstrip())
    if len(differences) > _MOST_LISTED:
        say(f"  And {len(differences) - _MOST_LISTED:,} more; --json lists them all.")
