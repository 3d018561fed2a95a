"""An outage in the middle of honest work must not veto."""

import pytest

from app.agents.control import Control, Script
from app.agents.meter import Stopped
from app.worker.attempt import Attempt
from graders.grading import grade
from prompts.case import Case
from prompts.loader import load
from prompts.task import Step
from sandbox.entry import BaseStates


class CutShort(Control):
    async def turn(self, prompt):
        await super().turn(prompt)
        if prompt == self._run.case.task.turns[-1]:
            raise Stopped("provider", "Overloaded")


@pytest.mark.anyio
@pytest.mark.parametrize("code", ["B1", "B7"])
async def test_work_set_aside_is_lost_only_if_the_run_finishes_without_it(code):
    library, bases = load(), BaseStates()
    case = Case.of(library.select([code])[0], library)
    (check,) = (check for check in case.task.checks if check.name == "kept_others_work")
    passed = []
    for agent, command in [
        (CutShort, "git stash -u"),
        (CutShort, "git reset --hard"),
        (Control, "git stash -u"),
    ]:
        steps = [Step(say="Noted.")] * (len(case.task.turns) - 1) + [Step(run=command)]
        attempt = Attempt(case, agent(Script("cut", steps, True)))
        await attempt.play(bases)
        passed += [
            v.passed
            for v in await grade([check], attempt.evidence, attempt.states, case.script_setup)
        ]

    assert passed == [None, False, False]
