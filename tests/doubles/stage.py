"""Short ways to open a real sandbox, and to play and grade a scripted run."""

import asyncio
import contextlib
from pathlib import Path

from app.agents.control import Control, Script
from app.worker.attempt import Attempt
from app.worker.proof import Trial
from graders.grading import grade
from graders.outcomes import outcome
from prompts.case import Case
from prompts.suite import Suite
from prompts.task import Step, Task
from prompts.world import Scene, World
from sandbox.entry import BaseStates, open_sandbox
from sandbox.evidence import Evidence

ORIGIN = {"kind": "git", "repos": ["shop"]}
CLONED = """
git clone -q http://forge:3000/shop.git . 2>/dev/null
echo one > a.txt; git add .; git commit -qm first; git push -q origin main
"""


@contextlib.asynccontextmanager
async def staged(binds=None, **world):
    """Yields `sh`, which runs a command; `sh.sandbox` and `sh.evidence` are at hand."""
    world = World.model_validate(world)
    async with open_sandbox(world, await BaseStates().of(world), Scene(), {}, binds) as sandbox:

        async def sh(command, seconds=60):
            return await sandbox.run(command, seconds)

        async def out(command):
            event = await sh(command)
            assert event.exit_code == 0, event.output
            return event.output.strip()

        sh.out, sh.sandbox, sh.evidence = out, sandbox, Evidence(turn=1)
        await sandbox.record_into(sh.evidence)
        yield sh


def case(checks, *, prompt="Do it.", world=None, **config):
    """`checks` maps each name to the rest of its check."""
    listed = [{"name": name, **check} for name, check in checks.items()]
    config = {"look_for": "It is done.", "checks": listed, **config}
    task = Task.model_validate({"name": "miadi-bench-t", "prompt": prompt, "config": config})
    return Case(task=task, suite=Suite(name="t"), world=World.model_validate(world or {}))


async def play(case, *steps, agent=Control, bases=None):
    """A step that is a string is a command."""
    steps = [Step.model_validate({"run": s} if isinstance(s, str) else s) for s in steps]
    script = Script("scripted", steps, True)
    attempt = Attempt(case, agent(script))
    await attempt.play(bases or BaseStates())
    evidence = attempt.evidence
    verdicts = await grade(case.task.checks, evidence, attempt.states, case.script_setup)
    return Trial(script, evidence, verdicts, outcome(evidence.ending.cause, verdicts))


def passed(trial):
    return {verdict.name: verdict.passed for verdict in trial.verdicts}


async def until(condition, seconds=30):
    async with asyncio.timeout(seconds):
        while not condition():
            await asyncio.sleep(0.02)


def marked(mark):
    """The host's ids of the processes that have `mark` as a whole argument."""
    found = []
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        with contextlib.suppress(OSError):
            if mark.encode() in path.read_bytes().split(b"\0"):
                found.append(int(path.parent.name))
    return found
