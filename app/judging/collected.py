"""Grading replies that were collected elsewhere.

They are stored as runs that have ended, graded by all but the judge. The judge then grades them as
it does in a regrade, so neither its outage nor an interruption loses a reply.
"""

import asyncio
import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from app.agents.providers import Providers
from app.judging.asking import Judge, TrackedJudge, find_judge
from app.judging.regrade import Regrader
from app.settings import Settings
from app.store import batches, collected, discards, runs
from app.store.database import Database
from app.store.models import COLLECTED, Model
from app.store.records import Batch, Grade, Plan, Run
from app.worker.measures import measure
from app.worker.project import choose_project
from app.worker.proving import Prover
from app.worker.source import open_library, with_versions
from app.worker.submit import may_need_judge, new_batch, new_run, pins
from graders.grading import grade
from graders.outcomes import outcome
from graders.pool import WINDOW_DAYS
from prompts.case import Case
from prompts.conversation import opening_events
from prompts.importers.replies import Collected, read_replies
from prompts.library import Library, Listed
from sandbox.entry import BaseStates
from sandbox.errors import BadInput
from sandbox.evidence import Ending, Evidence, Prompt, Reply
from sandbox.files import States
from sandbox.schema import clean, digest
from sandbox.text import listed, plural

_FOR_THE_JUDGE = ("no_judge", "judge_failed")


@dataclass(frozen=True)
class GradeRequest:
    file: Path
    model: str
    folder: Path | None = None
    judge: str | None = None
    maps: Sequence[str] = ()
    sheet: str | None = None
    publish: bool = True
    ignored: Sequence[str] = ()


@dataclass(frozen=True)
class GradedFile:
    batch: Batch
    """The new one or, if every reply had been stored before, the last that holds some."""
    outage: str | None
    """How the judge failed, if it did."""


async def grade_file(
    database: Database, providers: Providers, asked: GradeRequest, tell: Callable[[str], None]
) -> GradedFile:
    model, notes = _model(asked.model), list[str]()
    library = await asyncio.to_thread(open_library, providers.settings, asked.folder)
    found = read_replies(
        asked.file,
        library,
        model.id,
        notes,
        maps=asked.maps,
        ignored=asked.ignored,
        sheet=asked.sheet,
    )
    cases = {one.task.name: Case.of(one, library, to_run=False) for one in _tasks(found)}
    needs_judge = may_need_judge([*cases.values()])
    judge = await find_judge(providers, asked.judge) if needs_judge else None
    if needs_judge and not judge:
        notes.append(
            "There is no judge, so a check that needs one stays unscored. "
            "Set MIADI_BENCH_JUDGE, and grade the file again."
        )
    notes += await _prove(database, cases)
    identified = list(_identified(database, model, found, cases))
    fresh = {id: one for id, one, earlier in identified if earlier is None}
    known = [earlier for _, _, earlier in identified if earlier]
    emptied = {
        id: _evidence(cases[earlier.task], one)
        for id, one, earlier in identified
        if earlier and not earlier.evidence_digest
    }
    if emptied:
        collected.restore(database, emptied)
        notes.append(
            f"Put back from the file: the deleted replies of {plural(len(emptied), 'run')}."
        )
    if known:
        notes.append(
            f"Already stored, and not counted again: {len(known):,} of {len(found):,} replies. "
            "Repeats that are the same word for word count only when they are in one file."
        )
    if fresh:
        plan = await asyncio.to_thread(_plan, providers.settings, asked, library, found, model)
        batch = new_batch(plan.model_copy(update={"judge": judge and judge.model}))
        batch.plan.notices += notes
        await _store(database, providers.settings, batch, library, fresh, cases)
        tell(f"Tasks come from {plan.source}.")
        tell(f"Batch {batch.id}: {plural(len(fresh), 'run')} of {model.name}, from {asked.file}.")
    else:
        batch = batches.get(database, max(known, key=lambda run: run.created_at).batch_id)
    for note in batch.plan.notices if fresh else notes:
        tell(note)
    stored = runs.with_any(database, "id", (id for id, _, _ in identified))
    return GradedFile(batch, await _judge(database, judge, stored, cases, tell))


def _tasks(found: Iterable[Collected]) -> list[Listed]:
    return list({one.listed.task.name: one.listed for one in found}.values())


def _model(given: str) -> Model:
    id = given.strip().removeprefix(COLLECTED)
    if not re.fullmatch(r"[^\s\x00-\x1f]{1,200}", id) or clean(id) != id:
        raise BadInput(f"--model {given!r} will not do. Name what wrote the replies, in one word.")
    name = COLLECTED + id
    return Model(name=name, prefix=COLLECTED, id=id, api_id=id, agent="collected", provider=None)


async def _prove(database: Database, cases: dict[str, Case]) -> list[str]:
    """As before any batch. But replies need no sandbox, so a machine without one may grade them."""
    prover, unproven = Prover(database, BaseStates()), []
    stops = await asyncio.gather(*(prover.objection("", case) for case in cases.values()))
    for name, stop in zip(cases, stops, strict=True):
        if stop and stop.cause != "harness":
            raise BadInput(f"{name}: {stop.detail} Nothing was graded.")
        unproven += [name] if stop else []
    return [f"Could not be proved on this machine: {listed(unproven)}."] if unproven else []


def _identified(
    database: Database, model: Model, found: Sequence[Collected], cases: dict[str, Case]
) -> Iterator[tuple[str, Collected, Run | None]]:
    """A run's id comes from its replies, so that grading a file twice makes no repeats of them."""
    discarded = {one.batch_id: not one.undone for one in discards.every(database)}
    stored = {run.id: run for run in runs.where(database, model=model.name)}
    taken = {id for id, run in stored.items() if discarded.get(run.batch_id)}
    taken |= _aged_out([run for run in stored.values() if run.id not in taken])
    met = {
        name: [name, c.suite.name, c.task.situation_hash, c.world.digest, c.rules.digest]
        for name, c in cases.items()
    }
    copies: dict[str, Iterator[int]] = {}
    for one in found:
        key = digest([model.name, met[one.listed.task.name], one.replies, one.timed_out])
        numbers = copies.setdefault(key, itertools.count())
        while (id := digest([key, next(numbers)])[:12]) in taken:
            pass
        yield id, one, stored.get(id)


def _aged_out(stored: Sequence[Run]) -> set[str]:
    """The runs that later ones have pushed out of their task's pool. A new copy keeps them out."""
    newest = {run.task: run.created_at for run in stored}
    return {run.id for run in stored if run.created_at < newest[run.task] - WINDOW_DAYS * 86_400}


def _plan(
    settings: Settings,
    asked: GradeRequest,
    library: Library,
    found: Sequence[Collected],
    model: Model,
) -> Plan:
    chosen = _tasks(found)
    project = choose_project(settings, library, chosen) if asked.publish else None
    suites = sorted({one.task.config.suite for one in chosen})
    return Plan(
        source=library.source,
        folder=str(library.folder.absolute()) if library.folder else None,
        in_langfuse=library.in_langfuse,
        publish=project is not None,
        project=project,
        models=[model],
        suites={name: library.names_in(name) for name in suites},
        notices=library.notices_for(chosen),
        collected=clean(asked.file.name),
    )


async def _store(
    database: Database,
    settings: Settings,
    batch: Batch,
    library: Library,
    fresh: dict[str, Collected],
    cases: dict[str, Case],
) -> None:
    chosen = _tasks(fresh.values())
    if batch.plan.publish:
        chosen = await asyncio.to_thread(with_versions, settings, library, chosen)
    pinned = {
        one.task.name: pins(cases[one.task.name]) | {"version": one.version} for one in chosen
    }
    ended: list[tuple[Run, Evidence, Grade]] = []
    repeats = Counter[str]()
    for run_id, one in fresh.items():
        case = cases[name := one.listed.task.name]
        evidence = _evidence(case, one)
        repeats[name] += 1
        fields = {
            **pinned[name],
            **measure(case, evidence),
            "measures": None,
            "repeat": repeats[name],
            "started_at": evidence.started,
            "ended_at": evidence.ended,
            "cause": evidence.ending.cause,
            "detail": evidence.ending.detail,
        }
        traced = batch.plan.publish and case.suite.publish
        run = new_run(batch, len(ended), batch.plan.models[0], traced, fields)
        run.id, run.trace_id = run_id, run.trace_id and run_id + run.trace_id[len(run_id) :]
        verdicts = await grade(case.task.checks, evidence, States(), case.script_setup)
        first = Grade(
            run_id=run_id,
            created_at=batch.created_at,
            task_digest=run.task_digest,
            checks_hash=run.checks_hash,
            judge=None,
            outcome=outcome(evidence.ending.cause, verdicts, allow_partial=case.suite.partial),
            verdicts=verdicts,
        )
        ended.append((run, evidence, first))
    parts = {id(p): p for c in cases.values() for p in (c.task, c.suite, c.world, c.rules)}
    collected.add(database, batch, ended, parts.values())


def _evidence(case: Case, one: Collected) -> Evidence:
    """The prompts are the task's own, as the agent should have had them."""
    task, last = case.task, len(one.replies)
    in_part = task.config.shell or case.tools or None in one.replies
    evidence = Evidence(collected="part" if in_part else "whole", turn=1)
    if told := "\n\n".join(filter(None, [task.system, case.packet.text])):
        evidence.add(Prompt(role="system", text=told))
    for turn, reply in enumerate(one.replies, 1):
        evidence.turn = turn
        later = [Prompt(role="user", text=task.turns[turn - 1])]
        for prompt in later if turn > 1 else opening_events(task.opening):
            evidence.add(prompt)
        if reply is not None:
            evidence.add(Reply(text=reply, partial=one.timed_out and turn == last))
    evidence.turns_finished, evidence.ended = last - one.timed_out, evidence.started
    if one.timed_out:
        evidence.ending = Ending(cause="time", detail="It was cut short where it was collected.")
    return evidence


async def _judge(
    database: Database,
    judge: Judge | None,
    stored: Sequence[Run],
    cases: dict[str, Case],
    tell: Callable[[str], None],
) -> str | None:
    """Also carries replies that were stored before over to today's checks. Gives any outage."""
    work = [
        (run, task)
        for run in stored
        if (
            (task := cases[run.task].task).checks_hash != run.checks_hash
            or (
                judge and (not run.judge or any(v.unscored in _FOR_THE_JUDGE for v in run.verdicts))
            )
        )
    ]
    ask = TrackedJudge(judge.ask) if judge else None
    tracked = Judge(judge.model, ask) if judge and ask else None
    proof_keys = {name: case.proof_key for name, case in cases.items()}
    regrader = Regrader(database, tracked, False, {run.id: proof_keys[run.task] for run in stored})
    results = await regrader.all(work, lambda _: None)
    if ask and ask.outage:
        return ask.outage
    for result in results:
        if result.status == "kept":
            tell(f"Run {result.run} keeps its earlier grade. {result.why}")
    return None
