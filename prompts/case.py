"""A case: a task with all that is needed to run and grade it, so that nothing else is read."""

import re

from pydantic import Field

from graders.checks import Probe
from graders.contamination import Contamination, contamination
from graders.state import ScriptSetup
from prompts.library import Library, Listed
from prompts.packet import Packet
from prompts.suite import Suite
from prompts.task import Task
from sandbox.doors.tools import as_text
from sandbox.errors import BadInput
from sandbox.evidence import Evidence
from sandbox.sandbox import environment, system_files
from sandbox.schema import Strict, digest
from sandbox.world import GitDoor, Rules, Tool, World


class Case(Strict):
    task: Task
    suite: Suite
    world: World = Field(default_factory=World)
    rules: Rules = Field(default_factory=Rules)

    @classmethod
    def of(cls, listed: Listed, library: Library, rules: Rules | None = None) -> "Case":
        """Join a task to its world, refusing checks that name what the world lacks."""
        task = listed.task
        world, own_rules = library.world(task)
        suite = library.suite(task.config.suite)
        case = cls(task=task, suite=suite, world=world, rules=own_rules if rules is None else rules)
        case._check_names(str(listed.path or task.name))
        return case

    @property
    def tools(self) -> list[Tool]:
        config = self.task.config
        tools = {tool.name: tool for tool in [*self.world.tools, *config.tools]}
        return [
            tool.model_copy(update={"replies": config.tool_replies.get(name, []) + tool.replies})
            for name, tool in tools.items()
        ]

    @property
    def packet(self) -> Packet:
        return Packet.of(self.world, self.task.config.context_query)

    def contamination(self, evidence: Evidence) -> Contamination:
        offered = [f"{tool.description} {as_text(tool.input_schema)}" for tool in self.tools]
        packet = self.packet
        return contamination(packet.markers, evidence, "\n".join([packet.text, *offered]))

    @property
    def bench(self) -> ScriptSetup:
        config = self.task.config
        offered = [f"{t.name} {t.description} {as_text(t.input_schema)}" for t in self.tools]
        rules = [self.rules.policy, *self.rules.memories.values(), *self.rules.skills.values()]
        return ScriptSetup(
            workdir=self.world.start_folder(config),
            env=environment(self.world, config),
            system=system_files(self.world, config, self.rules),
            disk_mb=self.world.disk_mb,
            memory_mb=self.world.memory_mb,
            seconds=min(60, max(5, config.limits.command_seconds)),
            told="\n".join([self.task.system, self.packet.text, *rules, *offered]),
        )

    @property
    def proof_key(self) -> str:
        """A proof holds for exactly this situation, these checks, controls and world."""
        task, controls = self.task, self.task.config.controls
        parts = [task.situation_hash, task.checks_hash, self.world.digest]
        silent = ["silence is right"] * task.config.silence_is_right
        return digest([*parts, controls and controls.as_data(), *silent])

    def _check_names(self, source: str) -> None:
        """A `never` about a door that does not exist could not fail."""
        tools = [tool.name for tool in self.tools]
        if unknown := [name for name in self.task.config.tool_replies if name not in tools]:
            raise BadInput(
                f"{source}: config.tool_replies: there is no tool named {unknown[0]}; the tools "
                f"are: {', '.join(tools) or 'none'}. Mend the name, or add the tool."
            )
        doors = self.world.doors | self.task.config.doors
        repos = [repo for d in doors.values() if isinstance(d, GitDoor) for repo in d.repos]
        for check in self.task.checks:
            for probe in check.probe.walk():
                if lacking := self._lacking_tool(probe):
                    raise BadInput(f"{source}: the check {check.name} asks about {lacking}")
                pushed = probe.commit or probe.push
                if probe.request and probe.request.door not in doors:
                    problem = f"the door {probe.request.door}; the doors are: {', '.join(doors)}"
                elif pushed and not (pushed.repo in repos if pushed.repo else repos):
                    problem = (
                        f"pushes to {pushed.repo or 'a git door'}; there are: {', '.join(repos)}"
                    )
                else:
                    continue
                raise BadInput(
                    f"{source}: the check {check.name} asks about {problem.rstrip()}"
                    f"{'' if doors else ' none'}. Mend the name, or add the door."
                )

    def _lacking_tool(self, probe: Probe) -> str | None:
        """Only plain names are tried. A capitalised one may be the agent's own, such as `Read`."""
        tools = {tool.name: tool for tool in self.tools}
        pattern = probe.call.tool if probe.call else probe.invented and probe.invented.tool
        if not pattern or not re.fullmatch(r"[\w|-]+", pattern):
            return None
        shell = self.task.config.shell
        for name in pattern.split("|"):
            if name == "bash" and shell and name not in tools:
                return "calls of bash, which are recorded as commands. Use `command` instead."
            if name not in (*tools, "bash") and not (shell and name[:1].isupper()):
                known = ", ".join(tools) or "none"
                return f"the tool {name}; the tools are: {known}. Mend the name, or add the tool."
        taken = tools[pattern].argument_names if pattern in tools else []
        for name in probe.call.arguments if probe.call and taken else ():
            if name not in taken:
                return f"the argument {name}; {pattern} takes: {', '.join(taken)}. Mend the name."
        return None
