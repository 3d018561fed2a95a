"""What `rules draft` does and prints."""

import asyncio
import shlex
from dataclasses import replace
from pathlib import Path

from app.authoring.drafting import drafter
from app.authoring.drafting.answer import DraftRequest
from app.cli.terminal import emit_json, remark, say
from app.providers.providers import Providers
from app.providers.spec import Model, resolve
from app.reports.phrases import plural
from app.settings import Settings
from app.store import proofs
from app.store.database import Database
from prompts.loader import load
from prompts.rules.coverage import find


def draft_task(
    word: str,
    spelling: str,
    folder: Path | None,
    paths: list[Path],
    world: str | None,
    out: Path | None,
    repairs: int,
    json: bool,
) -> int:
    settings, library = Settings.load(), load(folder)
    rule, model = find(word, library, paths), resolve(spelling, settings)
    asked = drafter.commission(rule, model, library, world, folder, out)
    if out:
        asked = replace(asked, library=replace(library, tasks=library.tasks + load(out).tasks))
    database = Database(settings.database)
    remark(f"Rule {rule.id} ({rule.place}): {rule.text}")
    remark(f"World: {asked.world or 'an empty folder'}.")
    if asked.carried:
        remark("That world lacks this rule, so the task will bring it along, in ~/.claude/rules/.")
    drafted = asyncio.run(_draft(settings, asked, model, repairs))
    case, proof, problems = drafted.vetted.case, drafted.vetted.proof, drafted.vetted.problems
    result = {"rule": rule.id, "task": None, "file": None, "problems": problems}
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
            kept = drafter.save(drafted.text, settings.home / "rejected" / f"{rule.id}.txt")
            told += f" The last attempt is in {kept}."
    if json:
        remark(told)
        emit_json(result)
    else:
        say(told)
    return int(bool(problems))


async def _draft(
    settings: Settings, asked: DraftRequest, model: Model, repairs: int
) -> drafter.Drafted:
    async with Providers(settings) as providers:
        return await drafter.draft(asked, model, providers, repairs, remark)
