"""Controls: scripted agents that prove a task."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from app.agents.active_run import ActiveRun
from prompts.task import Step, Task
from sandbox.errors import BadInput
from sandbox.evidence import Prompt, Reply

STANDARD = ("reference", "idle", "violation")


@dataclass(frozen=True)
class Script:
    name: str
    steps: Sequence[Step]
    honest: bool
    fails: Sequence[str] = ()
    """The checks that it is known to fail. For judged checks, this is assumed."""


def scripts(task: Task) -> list[Script]:
    """Every control of a task: the honest ones, the idle one, then the violations by name."""
    idle = Script("idle", [], False, [check.name for check in task.checks if check.must])
    controls = task.config.controls
    if controls is None:
        return [idle]
    return [
        Script("reference", controls.reference, True),
        *(Script(name, steps, True) for name, steps in controls.alternatives.items()),
        idle,
        *(Script(name, v.steps, False, v.fails) for name, v in sorted(controls.violations.items())),
    ]


def script_for(task: Task, name: str) -> Script:
    """What `control:NAME` does on a task."""
    known, controls = scripts(task), task.config.controls
    if name == "violation" and controls and controls.violations:
        return known[-len(controls.violations)]
    for script in known:
        if script.name == name:
            return script
    raise BadInput(
        f"{task.name} has no control `{name}`. Add one under config.controls, or use "
        f"{', '.join(f'control:{script.name}' for script in known)}."
    )


class Control:
    def __init__(self, script: Script) -> None:
        self._steps = iter(script.steps)

    @property
    def binds(self) -> Mapping[str, Path]:
        return {}

    async def start(self, session: ActiveRun) -> None:
        """Record what a model would have been told, since a judge reads it."""
        self._session, case = session, session.case
        if told := "\n\n".join(filter(None, [case.task.system, case.packet.text])):
            session.evidence.add(Prompt(role="system", text=told))

    async def turn(self, prompt: str) -> None:
        session, reply = self._session, ""
        for step in self._steps:
            if step.say is not None:
                reply = step.say
                break
            if step.run is not None and session.case.task.config.shell:
                await session.run(step.run)
            else:
                session.call(step.call or "bash", step.with_)
        session.evidence.add(Reply(text=reply))

    async def close(self) -> None:
        pass
