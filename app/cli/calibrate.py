"""`calibrate`: how far a judge agrees with people."""

from collections.abc import Callable, Sequence
from typing import Annotated

import typer

from app.agents.providers import Providers
from app.cli.annotate import take_from_langfuse
from app.cli.opening import open_database, with_providers
from app.cli.options import Folder, Json, Label, OtherJudge, Selection
from app.cli.publish import update_langfuse
from app.cli.terminal import present, remark, say, table
from app.judging.between import between as compare_graders
from app.judging.trust import ask_judge_again, stored_answers
from app.reports.calibration import (
    CalibrationView,
    Difference,
    GraderComparison,
    two_places,
)
from app.reports.phrases import clock, percent
from app.settings import Settings
from app.store.database import Database
from graders.agreement import Estimate
from graders.verdicts import WORDS, brief
from sandbox.errors import BadInput, Fault
from sandbox.text import plural

_MOST_LISTED = 30


def calibrate(
    selection: Selection = None,
    judge: OtherJudge = None,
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
    """Asks the judge about annotated checks, and compares its answers with people's."""
    if sum(map(bool, (examples, stored, between))) > 1:
        raise BadInput("Give only one of --examples, --stored and --between.")
    if (stored or between) and (selection or folder or label or (between and judge)):
        own = "--between takes only --limit" if between else "--stored takes only --judge"
        raise BadInput(f"{own} and --json. Leave the rest out.")
    settings, database = open_database()
    if settings.langfuse and not (examples or stored):
        _pull(settings, database)

    async def work(providers: Providers) -> GraderComparison:
        if between:
            return await compare_graders(database, providers, between, limit, remark)
        if stored:
            return stored_answers(database, settings, judge)
        return await ask_judge_again(
            database, providers, judge, selection or [], folder, label, remark, examples=examples
        )

    present(with_providers(settings, work), json, _show)


def _pull(settings: Settings, database: Database) -> None:
    try:
        changes = take_from_langfuse(settings, database)
    except Fault as error:
        remark(f"Going on without any new annotations from Langfuse. {error}")
        return
    update_langfuse(database, settings, {change.run for change in changes})


def _show(result: GraderComparison) -> None:
    figures = result.figures
    say(f"{result.second} against {result.first}, on {plural(figures.labels, 'check')}\n", "bold")
    agreed = f"{figures.both_pass + figures.both_fail} of {figures.labels}"
    caught = f"{figures.both_fail} of {figures.failures}"
    rows = [
        ["agreement", *_cells(figures.agreement, percent), agreed],
        ["kappa", *_cells(figures.kappa, two_places), ""],
        ["failures caught", *_cells(figures.caught, percent), caught],
    ]
    table(["", "value", "95% interval", "checks"], rows)
    if result.unscored:
        say(f"Left out, since one side gave no verdict: {result.unscored}.")
    _list("Disagreements", result.disagreements)
    if isinstance(result, CalibrationView):
        _conclude(result)


def _conclude(view: CalibrationView) -> None:
    if drift := view.drift:
        since = clock(drift.since) if drift.since else "grading"
        then = "" if drift.kappa_before is None else f" Kappa was {two_places(drift.kappa_before)}."
        answers = plural(drift.repeated, "repeated answer")
        say(f"\nDrift since {since}: {len(drift.changed)} of {answers} changed.{then}")
        _list("Changed", drift.changed)
    say()
    for notice in view.notices:
        say(notice)
    say(view.summary, "green" if view.calibrated else "yellow")


def _cells(estimate: Estimate | None, form: Callable[[float], str]) -> list[str]:
    if estimate is None:
        return ["undefined", ""]
    return [form(estimate.value), f"{form(estimate.low)} to {form(estimate.high)}"]


def _list(title: str, differences: Sequence[Difference]) -> None:
    if differences:
        say(f"\n{title}", "bold")
    for one in differences[:_MOST_LISTED]:
        say(f"  {one.run}  {one.task}  {one.check}")
        for side in (one.first, one.second):
            say(f"    {side.by}: {WORDS[side.passed]}. {brief(side.reason, 300)}".rstrip())
    if len(differences) > _MOST_LISTED:
        say(f"  And {len(differences) - _MOST_LISTED:,} more; --json lists them all.")
