"""`run`: submit a batch, work on it here, and print the result."""

import importlib
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from app.cli.options import Folder, Json, Label, Selection
from app.cli.terminal import emit_json, remark
from app.reports.phrases import plural

if TYPE_CHECKING:
    from app.providers.providers import Providers
    from app.settings import Settings
    from app.store.database import Database
    from app.store.records import Batch
    from app.worker.submit import PreparedBatch

commands = typer.Typer()


@commands.command()
def run(
    selection: Selection = None,
    model: Annotated[
        list[str] | None,
        typer.Option(help="What to measure; can be repeated. Default: the three controls, once."),
    ] = None,
    repeats: Annotated[int | None, typer.Option(help="Default: the suite's own.")] = None,
    folder: Folder = None,
    label: Label = None,
    version: Annotated[int | None, typer.Option(help="One version of one task.")] = None,
    concurrency: Annotated[int | None, typer.Option(help="Runs at a time, per model.")] = None,
    time_scale: Annotated[float, typer.Option(help="Stretch the limits on time.")] = 1,
    effort: Annotated[
        str | None, typer.Option(help="low, medium, high, xhigh, max, or default to send none.")
    ] = None,
    budget: Annotated[
        float | None, typer.Option(metavar="USD", help="Stop once this is spent, judge included.")
    ] = None,
    rules: Annotated[
        list[str] | None,
        typer.Option(
            metavar="PATH|none",
            help="Your own CLAUDE.md, skills and memories for the worlds'; can be repeated.",
        ),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would run.")] = False,
    no_publish: Annotated[bool, typer.Option("--no-publish", help="Send nothing.")] = False,
    push_if_empty: Annotated[
        bool, typer.Option("--push-if-empty", help="Push the tasks first if Langfuse has none.")
    ] = False,
    bundled_if_empty: Annotated[
        bool,
        typer.Option("--bundled-if-empty", help="Run the bundled files if Langfuse has no task."),
    ] = False,
    json: Json = False,
) -> None:
    """Run tasks on models. Exits 0 whatever the pass rate, and 1 if a run ended in error."""
    import asyncio

    from app.settings import Settings
    from app.worker import source

    asked = {
        "tasks": selection,
        "models": model,
        "repeats": repeats,
        "label": label,
        "version": version,
        "concurrency": concurrency,
        "time_scale": time_scale,
        "effort": effort,
        "budget": budget,
        "publish": not no_publish,
    }
    settings = Settings.load()
    may_push = push_if_empty and not (folder or no_publish or dry_run)
    if may_push and (pushed := source.push_if_empty(settings)):
        remark(pushed)
    in_langfuse = not folder and label is None and version is None
    bundled = bundled_if_empty and in_langfuse and source.is_empty(settings)
    raise typer.Exit(asyncio.run(_run(settings, asked, folder, rules, bundled, dry_run, json)))


@commands.command()
def resume(batch: str, json: Json = False) -> None:
    """Finish a batch that was paused or interrupted. No finished run is redone."""
    import asyncio

    from app.providers.providers import Providers
    from app.settings import Settings
    from app.store import batches
    from app.store.database import Database

    async def go_on(settings: Settings) -> int:
        database = Database(settings.database)
        found = batches.get(database, batch)
        for model in filter(None, [*found.plan.models, found.plan.judge]):
            model.require(settings)
        async with Providers(settings) as providers:
            return await see_through(database, providers, found, json)

    raise typer.Exit(asyncio.run(go_on(Settings.load())))


@commands.command()
def cancel(batch: str) -> None:
    """Stop a batch. Runs under way are cut short, graded and kept."""
    from app.settings import Settings
    from app.store import batches
    from app.store.database import Database

    database = Database(Settings.load().database)
    batches.stop(database, batch)
    stopped = batches.get(database, batch).stop_cause
    remark(f"Batch {batch} {'is cancelled' if stopped else 'had already ended'}.")


async def _run(
    settings: "Settings",
    asked: dict[str, Any],
    folder: Path | None,
    rules: list[str] | None,
    bundled: bool,
    dry_run: bool,
    json: bool,
) -> int:
    from app.providers.providers import Providers
    from app.store.database import Database

    async with Providers(settings) as providers:
        draft = await _draft(providers, asked, folder, rules, bundled)
        if dry_run:
            from app.cli.dry_run import show_draft

            show_draft(draft, settings, json=json)
            return 0
        # Loading takes a while, and a signal in that time must find no batch to leave running.
        importlib.import_module("app.cli.working")
        database = Database(settings.database)
        batch = draft.store(database)
        tasks, models = plural(len(draft.cases), "task"), plural(len(batch.plan.models), "model")
        remark(f"Tasks come from {batch.plan.source}.")
        remark(f"Batch {batch.id}: {plural(len(draft.runs), 'run')} ({tasks}, {models}).")
        for notice in batch.plan.notices:
            remark(notice)
        return await see_through(database, providers, batch, json)


async def _draft(
    providers: "Providers",
    asked: dict[str, Any],
    folder: Path | None,
    paths: list[str] | None,
    bundled: bool,
) -> "PreparedBatch":
    """Without a selection: the `miadi` suite or, from a folder, all that is there."""
    from app.agents.control import STANDARD
    from app.worker.submit import BatchRequest, draft, library_for
    from prompts.documents import Document
    from prompts.loader import load
    from prompts.own_rules import gather
    from prompts.task import DEFAULT_SUITE

    given = {name: value for name, value in asked.items() if value is not None}
    usual = {"tasks": [DEFAULT_SUITE], "models": [f"control:{name}" for name in STANDARD]}
    if "models" not in given:
        remark("No --model was given, so the controls run. They are scripts, not models.")
        usual["repeats"] = 1  # type: ignore[assignment]
    order = Document(usual | given, "The command line").parse(BatchRequest)
    library = load() if bundled else library_for(order, providers.settings, folder)
    if folder and "tasks" not in given:
        names = [listed.task.name for listed in library.select([], to_run=True)]
        order = order.model_copy(update={"tasks": names})
    rules, taken = gather(paths, providers.settings.secrets) if paths else (None, [])
    drafted = await draft(order, library, providers, rules=rules)
    drafted.batch.plan.notices += taken
    return drafted


async def see_through(
    database: "Database", providers: "Providers", batch: "Batch", json: bool
) -> int:
    """Work until the batch is over, print it, and give the exit code."""
    from app.cli.closing import show_closing
    from app.cli.publish import publish_batch
    from app.cli.results import show_results
    from app.cli.working import work_on
    from app.reports.views import batch_view
    from app.store import batches

    if stopped := await work_on(database, providers, [batch], f"miadi-bench resume {batch.id}"):
        return stopped

    def show() -> None:
        view = batch_view(database, batch.id)
        if json:
            emit_json(view.model_dump(mode="json"))
        else:
            show_results(view)
            show_closing(database, providers.settings, batch)
        if view.budget is not None:
            spent = any(run.cause == "budget" for run in view.runs)
            rest = " The runs that it stopped are in no pass rate." if spent else ""
            remark(f"Spent ${view.spent:.4g} of a budget of ${view.budget:g}.{rest}")

    publish_batch(database, providers.settings, batch.id, show)
    ended = batch_view(database, batch.id)
    if batches.get(database, batch.id).stop_cause == "spend_cap":
        details = (run.detail for run in ended.runs if run.cause == "spend_cap" and run.detail)
        remark(f"The provider's spending cap stopped this batch. {next(details, '')}".strip())
        return 1
    return int("error" in ended.counts)
