"""A push: validate every task that would go, and only then write."""

import asyncio
import json
import os
from collections.abc import Callable, Sequence

from app.settings import Settings
from app.worker.source import worlds_on_offer
from prompts.case import Case
from prompts.library import Library
from sandbox.errors import BadInput, Fault
from sync import dashboard
from sync.connection import Connection
from sync.prompts import PRODUCTION, check_label
from sync.push import Push, obstacles, outgoing, warnings, ways_out
from sync.survey import Pair, survey


def push(
    settings: Settings,
    connection: Connection,
    library: Library,
    tell: Callable[[str], None],
    words: Sequence[str] = (),
    *,
    label: str = PRODUCTION,
    force: bool = False,
    dry_run: bool = False,
    prove: bool = True,
) -> None:
    check_label(label)
    if label == "latest":
        raise BadInput("Langfuse sets the label latest by itself. Choose another, such as staging.")
    cases = {one.task.name: Case.of(one, library) for one in library.select(words)}
    pairs = survey(connection, library, words, force=force)
    for pair in [pair for pair in pairs if _unreviewed(pair, words, label)]:
        pairs.remove(pair)
        tell(
            f"{pair.name}: drafted by a model and not reviewed, so not sent. Remove its "
            "`drafted_by` line, or push it by name."
        )
    refuse_conflicts(pairs)
    if problems := [*obstacles(pairs), *_leaks(settings, pairs)]:
        raise BadInput("\n".join([*problems, "Nothing was pushed."]))
    going = [cases[p.name] for p in pairs if p.listed and (outgoing(p) or _gains(p, label))]
    if prove and going:
        tell(f"Proving {len(going)} task{'s' * (len(going) > 1)}.")
        _prove(settings, going)
    for warning in [*_cautions(settings, going), *warnings(pairs)]:
        tell(f"Warning: {warning}")
    for line in _left_behind(pairs):
        tell(line)
    pushing = Push(connection, library, label, dry_run=dry_run)
    for line in pushing.run(pairs):
        tell(line)
    held = sum(pair.kind == "task" and pair.state == "in step" for pair in pairs)
    if held and not dry_run:
        _furnish(connection, tell)
    if not pushing.changes:
        tell("Nothing to push.")
    elif dry_run:
        tell("This was a dry run; nothing was pushed.")
    else:
        tell(f"{held} task{' is' if held == 1 else 's are'} in step with Langfuse.")


def _unreviewed(pair: Pair, words: Sequence[str], label: str) -> bool:
    task = pair.listed and pair.listed.task
    if not (task and task.config.drafted_by and (outgoing(pair) or _gains(pair, label))):
        return False
    return not {task.name.casefold(), task.config.code.casefold()} & set(map(str.casefold, words))


def refuse_conflicts(pairs: list[Pair]) -> None:
    if both := [pair for pair in pairs if pair.state == "both changed" and not pair.forced]:
        shown = [
            f"{p.title} changed both in its file and in Langfuse.\n{p.difference()}" for p in both
        ]
        raise BadInput("\n\n".join([*shown, f"Nothing was changed.\n{ways_out(both)}"]))


def _leaks(settings: Settings, pairs: list[Pair]) -> list[str]:
    """Masking would change the task. A short value may be an ordinary word, so it is let be."""
    keys = [json.dumps(secret)[1:-1] for secret in settings.secrets if len(secret) >= 16]
    return [
        f"{pair.path} holds a key or password from your settings. Take it out."
        for pair in pairs
        if outgoing(pair) and any(key in json.dumps(pair.document) for key in keys)
    ]


def _gains(pair: Pair, label: str) -> bool:
    """A version that is about to be given the label needs its proof as much as a new one."""
    return pair.state == "in step" and bool(pair.newest and label not in pair.newest.labels)


def _prove(settings: Settings, cases: list[Case]) -> None:
    from app.store import proofs
    from app.store.database import Database
    from app.worker.proof import Proof, prove
    from sandbox.sandbox import Images

    database = Database(settings.database)
    known = proofs.get(database, [case.proof_key for case in cases])

    async def prove_all() -> list[Proof]:
        images, slots = Images(), asyncio.Semaphore(2 * (os.cpu_count() or 1))
        for case in cases:
            if (key := case.proof_key) not in known or known[key].status == "failed":
                known[key] = await prove(case, images, slots)
                proofs.put(database, key, known[key])
        return [known[case.proof_key] for case in cases]

    problems = [
        f"{case.task.name}: {problem}"
        for case, proof in zip(cases, asyncio.run(prove_all()), strict=True)
        for problem in proof.problems
    ]
    if problems:
        remedy = "Nothing was pushed. `miadi-bench validate --verbose` shows what each control did."
        raise BadInput("\n".join([*problems, remedy]))


def _cautions(settings: Settings, cases: list[Case]) -> list[str]:
    cautions = [
        f"{case.task.name} is unproven: it has no controls. Add config.controls."
        for case in cases
        if case.task.config.controls is None
    ]
    used = {world for case in cases if (world := case.task.config.world)}
    return cautions + [
        f"Langfuse holds only the name of the world {world}. Wherever batches are submitted, set "
        "MIADI_BENCH_WORLDS to this folder of tasks."
        for world in sorted(used - set(worlds_on_offer(settings)))
    ]


def _left_behind(pairs: list[Pair]) -> list[str]:
    lines = []
    for pair in pairs:
        if pair.state == "Langfuse changed" and not pair.forced:
            lines.append(
                f"{pair.title}: changed in Langfuse, so left as it is; `sync pull` gets it"
            )
        elif pair.state == "private" and pair.kind == "suite":
            lines.append(f"{pair.title}: has `publish: false`, so nothing of it is sent")
        elif pair.state == "private" and pair.prompt and pair.prompt.is_task:
            lines.append(f"Warning: Langfuse still holds {pair.name}. Delete it there.")
    return lines


def _furnish(connection: Connection, tell: Callable[[str], None]) -> None:
    """The dashboard's API is marked unstable, and runs need neither it nor the configs."""
    try:
        dashboard.ensure_score_configs(connection)
    except Fault as error:
        tell(f"Warning: the score configs were not set up. {error}")
    try:
        if link := dashboard.ensure_dashboard(connection):
            tell(f"Made the leaderboard dashboard: {link}")
    except (Fault, KeyError, TypeError) as error:
        tell(f"Warning: the leaderboard dashboard was not set up; all else works. {error}")
