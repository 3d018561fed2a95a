"""`regrade`: score stored evidence again, and list what flipped."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from typing import Annotated

import typer
from rich.progress import Progress

from app.cli.opening import open_database, with_providers
from app.cli.options import Folder, Json, Label, OtherJudge
from app.cli.publish import update_langfuse
from app.cli.terminal import console, present, remark, say
from app.judging.regrade import Regraded
from app.judging.regrading import RegradeRequest, choose_regrade
from graders.verdicts import brief
from sandbox.text import plural


def regrade(
    words: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[SUITE|CODE|NAME|BATCH|RUN]...",
            help="Which runs. Default: the latest batch.",
            show_default=False,
        ),
    ] = None,
    batch: Annotated[str | None, typer.Option(metavar="ID", help="Only this batch.")] = None,
    model: Annotated[str | None, typer.Option(metavar="M", help="Only this model's runs.")] = None,
    judge: OtherJudge = None,
    folder: Folder = None,
    label: Label = None,
    same_checks: Annotated[
        bool, typer.Option("--same-checks", help="Use the checks that each run has now.")
    ] = False,
    skip_changed: Annotated[
        bool, typer.Option("--skip-changed", help="Pass over runs whose situation has changed.")
    ] = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Grade, and list what would flip; store nothing.")
    ] = False,
    json: Json = False,
) -> None:
    """Exits 1 if grading failed for some."""
    settings, database = open_database()
    asked = RegradeRequest(
        words or (), batch, model, judge, folder, label, same_checks, skip_changed, dry_run
    )
    choice, screen = choose_regrade(database, settings, asked, remark), console(stderr=True)
    with Progress(console=screen, transient=True, disable=not screen.is_terminal) as bar:
        line = bar.add_task("Grading", total=len(choice.work))
        results = with_providers(
            settings,
            lambda providers: choice.grade(
                database, providers, remark, lambda _: bar.advance(line)
            ),
        )
    present(results, json, partial(_show, dry_run=dry_run))
    if not dry_run:
        update_langfuse(database, settings, {r.run for r in results if r.status == "regraded"})
    raise typer.Exit(any(result.status == "kept" for result in results))


def _show(results: Sequence[Regraded], dry_run: bool) -> None:
    added, gone, flipped = Counter[str](), Counter[str](), 0
    for result in results:
        lines = []
        for flip in result.flips:
            if flip.now is None:
                gone[flip.check] += 1
                continue
            added[flip.check] += flip.before is None
            flipped += flip.before is not None
            if flip.before or not (flip.now.passed or flip.now.not_met):
                was = flip.before.word if flip.before else "new"
                stands = " (a person's verdict still stands)" * flip.annotated
                why = brief(flip.now.reason, 300)
                lines.append(f"  {flip.check}: {was} → {flip.now.word}{stands}. {why}")
        before, now = result.outcome_before, result.outcome
        if lines or before != now:
            moved = f"still {now}" if before == now else f"{before} → {now}"
            say(f"{result.run}  {result.task}, {result.model}: {moved}", "bold")
            for line in lines:
                say(line)
    for title, names in (("New checks", +added), ("Checks that are gone", gone)):
        if names:
            say(f"{title}: {', '.join(names)}.")
    graded = [result for result in results if result.status != "kept"]
    outcomes = sum(result.outcome != result.outcome_before for result in graded)
    say(
        f"Flipped: {flipped:,} of {plural(sum(r.compared for r in graded), 'verdict')}, and "
        f"{outcomes:,} of {plural(len(graded), 'outcome')}. "
        + ("Nothing was stored." if dry_run else "Earlier grades are kept.")
    )
    kept = [result for result in results if result.status == "kept"]
    for why, n in Counter(result.why for result in kept).items():
        first = next(result.run for result in kept if result.why == why)
        say(
            f"Not regraded, so the earlier grade stands: {plural(n, 'run')} ({first}). {why}", "red"
        )
