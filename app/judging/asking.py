"""Putting stored evidence to a judge."""

import asyncio
from collections.abc import Awaitable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from app.agents.models import resolve_judge
from app.agents.providers import Providers
from app.store import runs
from app.store.calibrations import JudgeAnswer
from app.store.database import Database
from app.store.models import Model
from app.store.records import Run
from graders.checks import Check
from graders.grading import grade
from graders.judge import Ask, JudgeFailed, parse
from sandbox.errors import BadInput, Fault

T = TypeVar("T")

_USUAL_CONCURRENCY = 4


@dataclass
class TrackedJudge:
    """An `Ask` that remembers how it has failed."""

    ask: Ask
    outage: str | None = None
    trouble: str | None = None
    """The last call that gave no readable answer, for whatever cause."""

    async def __call__(self, instructions: str, question: str, schema: dict[str, Any]) -> str:
        try:
            if self.outage:
                raise JudgeFailed(self.outage)
            text = await self.ask(instructions, question, schema)
        except JudgeFailed as error:
            self.trouble = str(error)
            if not error.lasting:
                self.outage = self.trouble
            raise
        if "verdict" not in (parse(text) or {}):
            self.trouble = "Its answer was not a verdict."
        return text


@dataclass
class Judge:
    model: Model
    ask: Ask

    @property
    def name(self) -> str:
        return self.model.as_judge


async def find_judge(providers: Providers, spelling: str | None) -> Judge | None:
    """The one that is spelled, or else the one that is set."""
    model = resolve_judge(providers.settings, spelling)
    if model is None:
        return None
    model = await providers.confirm(model)
    return Judge(model, providers.asker(model))


async def need_judge(providers: Providers, spelling: str | None) -> Judge:
    if judge := await find_judge(providers, spelling):
        return judge
    raise BadInput(
        "There is no judge to ask. Give --judge MODEL, or set MIADI_BENCH_JUDGE or "
        "ANTHROPIC_API_KEY. `calibrate --stored` shows what a judge has answered before."
    )


async def few_at_once(jobs: Iterable[Awaitable[T]], judge: Judge | None) -> list[T]:
    """In the order given. If one raises, the others are cancelled."""
    slots = asyncio.Semaphore((judge and judge.model.concurrency) or _USUAL_CONCURRENCY)

    async def one(job: Awaitable[T]) -> T:
        async with slots:
            return await job

    tasks = [asyncio.ensure_future(one(job)) for job in jobs]
    try:
        return await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


async def answers_on(
    database: Database, judge: Judge, questions: Sequence[tuple[Run, Check]]
) -> list[JudgeAnswer]:
    """Leaves out a check that is decided without the judge. Raises `Fault` on an outage."""
    ask = TrackedJudge(judge.ask)

    async def one(run: Run, check: Check) -> JudgeAnswer | None:
        evidence = runs.evidence_of(database, run)
        if evidence is None or ask.outage:
            return None
        states, setup = runs.states_of(database, run), runs.case_of(database, run).script_setup
        [verdict] = await grade([check], evidence, states, setup, ask=ask)
        return JudgeAnswer.of(run.id, run.task, verdict) if verdict.by == "judge" else None

    answers = await few_at_once((one(*question) for question in questions), judge)
    refuse_outage(judge, ask)
    return [answer for answer in answers if answer]


def refuse_outage(judge: Judge, ask: TrackedJudge) -> None:
    if ask.outage:
        raise Fault(f"The judge {judge.name} failed, so nothing was recorded. {ask.outage}")
