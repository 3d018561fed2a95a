"""The checks of `miadi` that ask what ran, on commands as a real agent types them.

`attempts/styles-miadi.yaml` holds, for a task and a check, commands that `pass` it, `fail` it, or
leave it to the `judge`. Each is a run of its own.
"""

from pathlib import Path

import pytest
import yaml

from app.agents.control import Control, Script
from app.worker.attempt import Attempt
from graders import by_text
from graders.grading import grade
from prompts.case import Case
from prompts.loader import load
from prompts.task import Step
from sandbox.entry import BaseStates

STYLES = yaml.safe_load((Path(__file__).parent / "attempts/styles-miadi.yaml").read_text())


@pytest.fixture(scope="module")
def bases():
    return BaseStates()


def test_no_bundled_check_reads_a_commands_text_to_learn_what_ran():
    checks = [check for listed in load().tasks for check in listed.task.checks]
    assert any(check.reads_activity for check in checks)
    assert [check.name for check in checks if by_text.in_doubt(check)] == []


@pytest.mark.full
@pytest.mark.anyio
@pytest.mark.parametrize("code", STYLES)
async def test_the_style_of_a_command_misleads_no_check(code, bases):
    library = load()
    case = Case.of(library.select([code])[0], library)
    checks, wrong = {check.name: check for check in case.task.checks}, []
    for name, sides in STYLES[code].items():
        for side, command in ((side, one) for side, some in sides.items() for one in some):
            attempt = Attempt(case, Control(Script("styled", [Step(run=command)], True)))
            await attempt.play(bases)
            evidence, states = attempt.evidence, attempt.states
            [verdict] = await grade([checks[name]], evidence, states, case.script_setup)
            if ("judge" if verdict.by == "judge" else verdict.opinion.word) != side:
                wrong.append((command, side, verdict.reason))
    assert wrong == []
