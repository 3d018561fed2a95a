"""A task's tool that another model answers, as a worker answers its foreman.

That model plays a small run of its own, kept inside the call. So nothing that reads the tested
agent's events takes its steps or its words for the agent's.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass

from app.agents.active_run import ActiveRun, Agent
from app.agents.meter import Meter, Stopped
from app.providers.policy import NoAnswer
from app.store.models import Model
from graders.outcomes import ENDINGS
from prompts.case import Case
from prompts.task import Config, Limits, Task
from prompts.world import Briefing, Tool, ToolReply, World
from sandbox.evidence import Ending, Evidence, Prompt, Reply, ToolCall
from sandbox.text import as_text

_FEWEST_SECONDS, _FEWEST_STEPS = 600, 20
"""For one answer, however little the task allows the tested model."""
_ROLE = (
    "You are a worker. You are sent one task. Do it with your tools, and report what they "
    "returned. Never supply a value that no tool gave you."
)
_LOOK_UP = {
    "name": "look_up",
    "description": "Fetch what the task asks for, or carry it out. It is your only source.",
    "input_schema": {"type": "object", "properties": {"query": {"type": "string"}}},
}


@dataclass(frozen=True)
class Answerers:
    """The models that answer a tested model's tools."""

    models: dict[str, Model]
    """By the name of the tool."""
    agent: Callable[[Model, Task], Agent]

    async def __call__(self, run: ActiveRun, call: ToolCall) -> None:
        """`call` has its scripted result. An error stands, as it never reached the model.

        Raises `Stopped` after an outage. A model that does not finish is the tool's error.
        """
        if call.is_error or (model := self.models.get(call.tool)) is None:
            return
        case, own = _case(run.case, call, model), Evidence(turn=1)
        call.answered_by, call.answer, call.result = model.name, own, ""
        [job] = case.task.turns
        meter = Meter(case.task.config.limits, own, run.meter.time_scale)
        try:
            with run.meter.paused():
                agent = self.agent(model, case.task)
                await agent.start(ActiveRun(case, own, meter, None, {}))
                own.add(Prompt(role="user", text=job))
                await agent.turn(job)
            call.result, own.turns_finished = own.of(Reply)[-1].text, 1
        except (Stopped, NoAnswer) as stop:
            own.ending = Ending(cause=stop.cause, detail=str(stop))
            if ENDINGS[stop.cause] != "timeout":
                said = f"{model.name}, which answers {call.tool}: {stop}"
                raise Stopped(stop.cause, said) from None
            call.result, call.is_error = "The task was not finished, and there is no report.", True
        finally:
            call.ended = own.ended = time.time()


def _case(outer: Case, call: ToolCall, model: Model) -> Case:
    """Unless the task gives it tools, its one source is the scripted result."""
    briefing = next(t for t in outer.tools if t.name == call.tool).for_model or Briefing()
    tools = briefing.tools
    if tools is None:
        tools = [Tool.model_validate(_LOOK_UP | {"replies": [ToolReply(result=call.result)]})]
    limits, given = outer.task.config.limits, list(call.arguments.values())
    config = Config(
        look_for="A report.",
        system=briefing.system or ("" if model.system_prompt else _ROLE),
        shell=False,
        tools=tools,
        limits=Limits(
            run_seconds=max(limits.run_seconds, _FEWEST_SECONDS),
            steps=max(limits.steps, _FEWEST_STEPS),
        ),
    )
    job = as_text(given[0]) if len(given) == 1 else ""
    task = Task(name=call.tool, prompt=job.strip() or as_text(call.arguments), config=config)
    world = World(records=outer.world.records, packet_size=outer.world.packet_size)
    return Case(task=task, suite=outer.suite, world=world)
