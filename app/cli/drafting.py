"""`rules draft`: have a model write a task for a rule."""

import shlex
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from app.agents.models import resolve
from app.authoring.drafting import drafter
from app.cli.environment import load_settings
from app.cli.opening import with_providers
from app.cli.options import Folder, Json, RuleName
from app.cli.terminal import emit_json, remark, say
from app.store import proofs
from app.store.database import Database
from app.worker.layer_supply import LayerSupply
from prompts.loader import load
from prompts.rules.coverage import find
from sandbox.text import plural


def draft(
    rule: RuleName,
    model: Annotated[str, typer.Option(help="The model that writes the task.")],
    folder: Folder = None,
    paths: Annotated[
        list[Path] | None,
        typer.Option("--rules", metavar="PATH", help="Look for RULE here too; can be repeated."),
    ] = None,
    world: Annotated[str | None, typer.Option(help="Default: the one that holds the rule.")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Default: beside that world's tasks.")
    ] = None,
    repairs: Annotated[int, typer.Option(min=0, max=10, help="How often it may mend it.")] = 3,
    json: Json = False,
) -> None:
    """Exits 1, and writes no task, unless the task is proven."""
    settings, library = load_settings(), load(folder)
    LayerSupply(settings, remark).obtain_rules(library)
    found, writer = find(rule, library, paths or []), resolve(model, settings)
    asked = drafter.draft_request(found, writer, library, world, folder, out)
    if out:
        asked = replace(asked, library=replace(library, tasks=library.tasks + load(out).tasks))
    database = Database(settings.database)
    remark(f"Rule {found.id} ({found.place}): {found.text}")
    remark(f"World: {asked.world or 'an empty folder'}.")
    if asked.carried:
        remark("That world lacks this rule, so the task will bring it along, in ~/.claude/rules/.")
    drafted = with_providers(
        settings, lambda providers: drafter.draft(asked, writer, providers, repairs, remark)
    )
    case, proof, problems = drafted.vetted.case, drafted.vetted.proof, drafted.vetted.problems
    result = {"rule": found.id, "task": None, "file": None, "problems": problems}
    if case and proof and not problems:
        path = drafter.save(drafted.text, asked.folder / drafted.file)
        proofs.put(database, case.proof_key, proof)
        result |= {"task": case.task.name, "file": str(path)}
        root = folder if folder and path.resolve().is_relative_to(folder.resolve()) else path.parent
        where = f"{case.task.config.code} --tasks {shlex.quote(str(root))}"
        told = (
            f"Wrote {path}, proven by {plural(proof.controls, 'control')}.\n"
            "The proof shows that its checks can fail, not that it is fair. Read it, see it with\n"
            f"`miadi-bench validate {where} --verbose`, then remove its `drafted_by` line."
        )
    else:
        told = "No draft was proven, so no task was written."
        if drafted.text:
            kept = drafter.save(drafted.text, settings.home / "rejected" / f"{found.id}.txt")
            told += f" The last attempt is in {kept}."
    if json:
        remark(told)
        emit_json(result)
    else:
        say(told)
    raise typer.Exit(bool(problems))
