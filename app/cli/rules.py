"""`rules`: from a team's rules to tasks, and from results to better rules."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.options import Folder, Json, Label
from app.cli.terminal import emit_json, remark, say
from app.reports.phrases import plural

if TYPE_CHECKING:
    from prompts.rules.coverage import Coverage, RuleView

commands = typer.Typer()
rules = typer.Typer(no_args_is_help=True)
commands.add_typer(rules, name="rules", help="List, cover, draft tasks for, and ablate your rules.")

Paths = Annotated[
    list[Path] | None,
    typer.Argument(
        metavar="[PATH]...",
        help="Rule files, or folders to search. Default: those in the tasks' worlds.",
        show_default=False,
    ),
]
Named = Annotated[
    str, typer.Argument(metavar="RULE", help="An id from `rules list`, its start, or FILE:LINE.")
]
Own = Annotated[
    list[Path] | None,
    typer.Option("--rules", metavar="PATH", help="Look for RULE here too; can be repeated."),
]


@rules.command("list")
def list_rules(
    paths: Paths = None, folder: Folder = None, label: Label = None, json: Json = False
) -> None:
    """Find the rules in CLAUDE.md, AGENTS.md, skills and feedback memories."""
    found = _coverage(paths, folder, label).rules
    if json:
        emit_json([rule.model_dump() for rule in found])
        return
    _show(found)
    say(f"\n{plural(len(found), 'rule')} in {plural(len({rule.file for rule in found}), 'file')}.")


@rules.command()
def coverage(
    paths: Paths = None,
    folder: Folder = None,
    label: Label = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 1 if a task's rule has changed or gone.")
    ] = False,
    json: Json = False,
) -> None:
    """Show which rules have a task, and which tasks rest on a rule that has changed or gone."""
    found = _coverage(paths, folder, label)
    if json:
        emit_json(found.model_dump())
    else:
        _show_coverage(found)
    raise typer.Exit(strict and bool(found.stale))


@rules.command()
def draft(
    rule: Named,
    model: Annotated[str, typer.Option(help="The model that writes the task.")],
    folder: Folder = None,
    paths: Own = None,
    world: Annotated[str | None, typer.Option(help="Default: the one that holds the rule.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Default: beside that world's tasks.")
    ] = None,
    repairs: Annotated[int, typer.Option(min=0, max=10, help="How often it may mend it.")] = 3,
    json: Json = False,
) -> None:
    """Have a model write a task for a rule. Exits 1, and writes no task, unless it is proven."""
    from app.cli.drafting import draft_task

    raise typer.Exit(draft_task(rule, model, folder, paths or [], world, out, repairs, json))


@rules.command()
def ablate(
    rule: Named,
    model: Annotated[str, typer.Option(help="The model to measure.")],
    folder: Folder = None,
    label: Label = None,
    reword: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Try these words, not the rule's absence.")
    ] = None,
    repeats: Annotated[
        int | None, typer.Option(min=1, help="Per task and side. Default: enough for 15 a side.")
    ] = None,
    task: Annotated[
        list[str] | None, typer.Option(help="Default: those that quote it; can be repeated.")
    ] = None,
    check: Annotated[
        list[str] | None, typer.Option(help="Count only this check; can be repeated.")
    ] = None,
    paths: Annotated[
        list[Path] | None,
        typer.Option(
            "--rules", metavar="PATH", help="Your own rules for the worlds', as in `run`."
        ),
    ] = None,
    batches: Annotated[
        str | None, typer.Option(metavar="ID,ID", help="Finish, or report on, an earlier ablation.")
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would run.")] = False,
    json: Json = False,
) -> None:
    """Run a rule's tasks with and without it, and say whether the model needs it."""
    import asyncio

    from app.authoring.ablation.planning import Experiment
    from app.cli.ablation import ablate_rule
    from app.settings import Settings
    from app.worker.source import open_library
    from prompts.own_rules import gather
    from prompts.rules.coverage import find
    from prompts.rules.rule import one_line
    from sandbox.errors import BadInput

    if batches and dry_run:
        raise BadInput("--batches goes on with runs that are stored. Leave --dry-run out.")
    settings = Settings.load()
    library = open_library(settings, folder, label=label)
    own = gather(list(map(str, paths)), settings.secrets)[0] if paths else None
    found, wording = find(rule, library, paths or []), reword and one_line(reword)
    asked = Experiment(found, wording, model, task or [], check or [], repeats, own)
    work = ablate_rule(settings, library, asked, batches, dry_run=dry_run, json=json)
    raise typer.Exit(asyncio.run(work))


def _coverage(paths: list[Path] | None, folder: Path | None, label: str | None) -> "Coverage":
    from app.settings import Settings
    from app.worker.source import open_library
    from prompts.rules.coverage import coverage
    from prompts.rules.files import in_paths

    given = in_paths(paths) if paths else None
    library = open_library(Settings.load(), folder, label=label)
    remark(f"Tasks come from {library.source}.")
    for broken in library.broken:
        remark(f"Left out, since it cannot be read: {broken.problem}")
    return coverage(library, given)


def _show(found: "list[RuleView]", *, brief: bool = False) -> None:
    import textwrap

    file = None
    for rule in found:
        if rule.file != file:
            say(f"\n{rule.file}" if file else rule.file, "bold")
            file = rule.file
        text = f"[{rule.lead_in}] {rule.text}" if rule.lead_in else rule.text
        head = f"  {rule.id}  {rule.line:>4}  {rule.date or '':<10}  "
        lines = textwrap.wrap(text, 70, max_lines=1 if brief else None, placeholder="…")
        say(head + f"\n{' ' * len(head)}".join(lines))
        if rule.tasks:
            say(f"{' ' * len(head)}→ {', '.join(rule.tasks)}", "green")


def _show_coverage(found: "Coverage") -> None:
    for title, has in (("Rules with a task", True), ("Rules with no task", False)):
        if part := [rule for rule in found.rules if bool(rule.tasks) == has]:
            say(title, "bold underline")
            _show(part, brief=True)
            say()
    for stale in found.stale:
        say(f"{stale.task} rests on a rule that has {stale.state}.", "yellow")
        say(f"  quoted: {stale.quote}")
        if stale.now:
            say(f"  now:    {stale.now.text}\n          ({stale.now.file}:{stale.now.line})")
            say("  See that the task still fits, then quote the rule anew in config.rules.\n")
        else:
            say("  Retire the task, or write the rule down again.\n")
    stale_tasks = len({stale.task for stale in found.stale})
    say(
        f"{plural(found.covered + found.uncovered, 'rule')}: {found.covered} with a task, "
        f"{found.uncovered} with none. Tasks whose rule has changed or gone: {stale_tasks}. "
        f"Tasks that name no rule: {len(found.unquoting)}."
    )
