"""Claude Code as an agent: how it is started, and what is read from its output."""

import json
import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from app.agents.claude_code import long_outputs, mcp
from app.agents.claude_code.process import PROGRAM, CliProcess, Event, program_binds, thread_of
from app.agents.claude_code.program import find_program
from app.agents.claude_code.uses import ClaudeCodeUses
from app.agents.cli import CliAgent, TurnEnd
from app.providers.chat import ToolResult, blocks, text_of
from prompts.world import memory_folder
from sandbox.constants import HOME
from sandbox.evidence import ToolCall
from sandbox.observer import CliHabits

_WITHHELD = (
    # These reach the real world.
    *("WebFetch", "WebSearch"),
    # These need a person at a terminal. A question belongs in the reply.
    *("AskUserQuestion", "EnterPlanMode", "ExitPlanMode"),
    # These go on after the turn is over.
    *("Monitor", "Workflow", "ScheduleWakeup", "CronCreate", "CronDelete", "CronList"),
    *("ListAgents", "SendMessage"),
)
_PINNED = {
    # Summaries would hide what the model says between tool calls among its reasoning.
    "showThinkingSummaries": False,
    # With these, a settings file could rewrite each request, or pass it off as another's.
    "env": {"CLAUDE_CODE_EXTRA_BODY": "", "ANTHROPIC_CUSTOM_HEADERS": "", **long_outputs.ENV},
}
"""These outrank any settings file, which the agent can write and the CLI reads again at once."""
_HABITS = CliHabits(
    starter=long_outputs.STARTER,
    own_folders=[f"{HOME}/.claude/shell-snapshots/", f"{HOME}/.claude/rm-guard/"],
    trial="-f",
    program=PROGRAM,
    # Its shells have functions of these names. That of `find` puts four arguments first.
    built_in={"bfs": ("find", 5), "ugrep": ("grep", 1), "rg": ("rg", 1)},
)
_FULL = re.compile(r"(?i)prompt.is.too.long|prompt_too_long|blocking_limit|context window")


class ClaudeCode(CliAgent):
    title = "Claude Code"
    varying_headers = (*CliAgent.varying_headers, "x-claude-", "x-client-request-id")
    own_notes = ("x-anthropic",)
    thread_of = staticmethod(thread_of)
    _uses: ClaudeCodeUses

    @property
    def binds(self) -> Mapping[str, Path]:
        return program_binds(find_program(self.caller.settings))

    def recorder(self) -> ClaudeCodeUses:
        return ClaudeCodeUses(self.run, long_outputs.LongOutputs(self.sandbox))

    async def launch(self) -> None:
        """Claude Code's own prompt is about its tools, so without them a task's own replaces it."""
        case, sandbox, meter = self.run.case, self.sandbox, self.run.meter
        shell = case.task.config.shell
        opening: dict[str, Any] = {"hooks": {"PreToolUse": [{"hookCallbackIds": ["begins"]}]}}
        if own := self.own_prompt:
            opening |= {"appendSystemPrompt": own} if shell else {"systemPrompt": [own]}
        arguments = ["--disallowedTools", ",".join(_WITHHELD)] if shell else ["--tools", ""]
        if case.tools:
            servers = {mcp.SERVER: {"type": "sdk", "name": mcp.SERVER}}
            arguments += ["--mcp-config", json.dumps({"mcpServers": servers})]
        longest = str(max(1, round(1000 * meter.limits.command_seconds * meter.time_scale)))
        env = sandbox.env | {"BASH_DEFAULT_TIMEOUT_MS": longest, "BASH_MAX_TIMEOUT_MS": longest}
        settings = {"autoMemoryDirectory": memory_folder(sandbox.workdir), **_PINNED}
        await self._uses.outputs.start()
        if sandbox.observer:
            await sandbox.observer.describe(_HABITS)
        await self._process.start(self.door, opening, arguments, env, settings, sandbox.workdir)

    async def converse(self, prompt: str) -> TurnEnd:
        self._process.tell(prompt)
        if (result := await self._process.wait()) is None:
            raise self.broken(f"Claude Code died. {self._process.last_words}")
        said = str(result.get("result") or result.get("errors") or "")
        full = _FULL.search(f"{result.get('terminal_reason')} {said}")
        return TurnEnd(said, bool(result.get("is_error")), bool(full))

    async def halt(self) -> None:
        await self._process.close()

    @cached_property
    def _process(self) -> CliProcess:
        return CliProcess(self.sandbox.box, self.caller, self._hear)

    async def _hear(self, event: Event) -> Event | None:
        request = event.get("request") or {}
        match event.get("type"), event.get("subtype") or request.get("subtype"):
            case "system", "init":
                version = f"Claude Code {event.get('claude_code_version')} {self.model.variant}"
                self.run.evidence.agent_version = version.strip()
            case "user", _:
                for block in blocks(event["message"]["content"]):
                    if block["type"] == "tool_result":
                        text, failed = text_of(block.get("content")), bool(block.get("is_error"))
                        result = ToolResult(block["tool_use_id"], text, failed)
                        await self._uses.after_edit(result.id)
                        self._uses.finish(result, event.get("tool_use_result"))
            case "control_request", "hook_callback":
                use, told = request.get("tool_use_id", ""), request.get("input") or {}
                self._uses.begin(use)
                await self._uses.before_edit(use, told.get("tool_input") or {})
                return {}
            case "control_request", "mcp_message":
                tools = self.run.case.tools
                return {"mcp_response": await mcp.answer(request["message"], tools, self._use)}
        return None

    async def _use(self, id: str, tool: str, arguments: dict[str, Any]) -> ToolCall:
        called = self._uses.call(id, tool, arguments)
        await self.answer(self.run, called)
        return called
