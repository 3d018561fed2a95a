"""`regrade`: score stored evidence again, and list what flipped."""

from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.options import Folder, Json, Label
from app.cli.terminal import emit_json, remark, say
from app.reports.phrases import plural
from sandbox.errors import BadInput

if TYPE_CHECKING:
    from app.judging.regrade import Regraded
    from app.judging.rematch import Matcher
    from app.settings import Settings
    from app.store.database import Database
    from app.store.records import Run
    from prompts.task import Task

commands = typer.Typer()


@commands.command()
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
    judge: Annotated[
        str | None, typer.Option(metavar="M", help="In place of MIADI_BENCH_JUDGE.")
    ] = None,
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
    """Grade stored runs again, without the agent. Exits 1 if grading failed for some."""
    import asyncio

    from app.cli.publish import publish_changes
    from app.judging import rematch
    from app.settings import Settings
    from app.store.database import Database

    if same_checks and (folder or label):
        raise BadInput("--same-checks reads no tasks. Leave it out, or --tasks and --label.")
    settings = Settings.load()
    database = Database(settings.database)
    chosen = rematch.choose(database, settings, words or [], batch, model)
    if same_checks:
        work, source = rematch.as_graded(database, chosen), "their own checks"
    else:
        matcher = rematch.Matcher(database, settings, folder, label)
        matched = matcher.match(chosen)
        _refuse_changed(matcher, skip_changed and bool(matched))
        asyncio.run(rematch.require_proofs(database, matched))
        work, source = [(run, case.task) for run, case in matched], f"checks from {matcher.sources}"
    results = asyncio.run(_regrade(settings, database, work, source, judge, dry_run))
    if json:
        emit_json([result.model_dump(mode="json") for result in results])
    else:
        _show(results, dry_run)
    if not dry_run:
        publish_changes(database, settings, {r.run for r in results if r.status == "regraded"})
    raise typer.Exit(any(result.status == "kept" for result in results))


def _refuse_changed(matcher: "Matcher", skip: bool) -> None:
    lines = [f"{task} ({plural(n, 'run')}): {why}." for (task, why), n in matcher.changed.items()]
    if lines and not skip:
        raise BadInput(
            f"What the agent met is not what {matcher.sources} holds, so its checks would not be "
            "fair to these runs. Nothing was regraded.\n  " + "\n  ".join(lines) + "\nRun those "
            "tasks again; or give --skip-changed for the other runs, --tasks DIR for other "
            "tasks, or --same-checks to change only the judge."
        )
    for line in lines:
        remark(f"Passed over: {line}")


async def _regrade(
    settings: "Settings",
    database: "Database",
    work: Sequence[tuple["Run", "Task"]],
    source: str,
    spelling: str | None,
    dry_run: bool,
) -> list["Regraded"]:
    from rich.progress import Progress

    from app.cli.terminal import console
    from app.judging.asking import find_judge
    from app.judging.regrade import Regrader
    from app.providers.providers import Providers
    from app.providers.spec import is_control

    checks = (check for run, task in work if not is_control(run.model) for check in task.checks)
    needed = any(probe.may_ask_judge for check in checks for probe in check.probe.walk())
    async with Providers(settings) as providers:
        judge = await find_judge(providers, spelling) if needed or spelling else None
        by = f" and the judge {judge.name}" if judge else " and no judge" * needed
        remark(f"Regrading {plural(len(work), 'run')} with {source}{by}.")
        terminal = console(stderr=True)
        with Progress(console=terminal, transient=True, disable=not terminal.is_terminal) as bar:
            line = bar.add_task("Grading", total=len(work))
            return await Regrader(database, judge, dry_run).all(work, lambda: bar.advance(line))


def _show(results: Sequence["Regraded"], dry_run: bool) -> None:
    from graders.annotations import WORDS
    from graders.verdicts import brief

    added, gone, flipped = Counter[str](), Counter[str](), 0
    for result in results:
        lines = []
        for flip in result.flips:
            if flip.now is None:
                gone[flip.check] += 1
                continue
            added[flip.check] += flip.before is None
            flipped += flip.before is not None
            if flip.before or not flip.now.passed:
                was = WORDS[flip.before.passed] if flip.before else "new"
                stands = " (a person's verdict still stands)" * flip.annotated
                why = brief(flip.now.reason, 300)
                lines.append(f"  {flip.check}: {was} → {WORDS[flip.now.passed]}{stands}. {why}")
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
