"""A person's attempt at a task, graded as an agent's is. Nothing is stored."""

from dataclasses import dataclass

from app.agents.active_run import Agent
from app.worker.attempt import Attempt
from graders.grading import grade
from graders.judge import Ask
from graders.outcomes import outcome
from graders.verdicts import Outcome, Verdict
from prompts.case import Case
from sandbox.entry import BaseStates
from sandbox.errors import BadInput, Fault


@dataclass(frozen=True)
class TryResult:
    outcome: Outcome
    verdicts: list[Verdict]
    detail: str


async def try_task(case: Case, person: Agent, ask: Ask | None) -> TryResult:
    attempt = Attempt(case, person)
    await attempt.play(BaseStates())
    evidence, ending = attempt.evidence, attempt.evidence.ending
    if ending.cause in ("setup", "harness"):
        raise (BadInput if ending.cause == "setup" else Fault)(ending.detail)
    verdicts = await grade(case.task.checks, evidence, attempt.states, case.script_setup, ask=ask)
    ended = outcome(ending.cause, verdicts, allow_partial=case.suite.partial)
    return TryResult(ended, verdicts, ending.detail)
