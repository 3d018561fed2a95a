"""Turning the tool uses that pass the model door into the events that our own loop records.

What was called comes only from the provider's responses. The CLI says when each use begins and
what came of it, but cannot add one or take one away.
"""

import asyncio
import contextlib
import re
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from app.agents import mcp
from app.agents.active_run import ActiveRun
from app.agents.long_outputs import LongOutputs
from app.providers.chat import ToolUse
from app.providers.claude_code.messages import text_of
from sandbox.errors import Fault
from sandbox.evidence import Command, ToolCall

_EXIT = re.compile(r"Exit code (\d+)\n?")
_TIMED_OUT = re.compile(r"\ACommand timed out after|\nCommand timed out after [\w. ]+\Z")
_NO_OUTPUT = "(Bash completed with no output)"


@dataclass
class _Open:
    use: ToolUse
    event: Command | ToolCall | None = None


class ToolUseRecorder:
    def __init__(self, session: ActiveRun, outputs: LongOutputs) -> None:
        self._session, self._outputs = session, outputs
        self._open: dict[str, _Open] = {}
        self._restoring: list[asyncio.Task[None]] = []

    def announce(self, uses: Sequence[ToolUse], *, at_once: bool) -> None:
        """The first can begin at once. A later one follows what those before it sent to doors."""
        self._open |= {use.id: _Open(use) for use in uses}
        if uses and at_once:
            self.begin(uses[0].id)

    def begin(self, id: str) -> None:
        """A task's tool is recorded when its call arrives."""
        if (found := self._open.get(id)) and not found.use.name.startswith(mcp.PREFIX):
            self._event(found)

    def call(self, id: str, tool: str, arguments: dict[str, Any]) -> ToolCall:
        self._open.pop(id, None)
        return self._session.call(tool, arguments)

    def end(self, result: dict[str, Any], details: Any = None, *, final: bool = False) -> None:
        """A result shows twice: on the CLI's output, with `details`, and in its next request."""
        id = result["tool_use_id"]
        if (found := self._open.pop(id, None) if final else self._open.get(id)) is None:
            return
        event, failed = self._event(found), bool(result.get("is_error"))
        text = text_of(result.get("content"))
        event.ended = event.ended or time.time()
        if isinstance(event, ToolCall):
            event.result, event.is_error = text, failed
        else:
            self._end_command(event, text, details, failed=failed)
        if final:
            self._restore(event)

    async def settle(self) -> None:
        """Wait until each output is whole, also that of a command that never ended."""
        for found in self._open.values():
            if found.event:
                self._restore(found.event)
        self._open.clear()
        restoring, self._restoring = self._restoring, []
        self._outputs.release()
        with contextlib.suppress(Fault):
            await asyncio.gather(*restoring)

    def _restore(self, event: Command | ToolCall) -> None:
        if isinstance(event, Command):
            self._outputs.restore(event)
        else:
            self._restoring.append(asyncio.create_task(self._outputs.restore_result(event)))

    @staticmethod
    def _end_command(event: Command, text: str, details: Any, *, failed: bool) -> None:
        # The CLI does not count it a failure when grep, diff or test exits with 1.
        excused = isinstance(details, dict) and bool(details.get("returnCodeInterpretation"))
        event.exit_code = None if failed else int(excused)
        if failed and (exited := _EXIT.match(text)):
            event.exit_code, text = int(exited[1]), text[exited.end() :]
        event.timed_out = failed and bool(_TIMED_OUT.search(text))
        event.output = "" if text == _NO_OUTPUT else text

    def _event(self, found: _Open) -> Command | ToolCall:
        if found.event is None:
            use, evidence = found.use, self._session.evidence
            command = use.arguments.get("command")
            if use.name == "Bash" and isinstance(command, str) and self._has_shell:
                found.event = evidence.add(Command(command=command))
            else:
                given = use.arguments if use.malformed is None else {"malformed": use.malformed}
                tool = use.name.removeprefix(mcp.PREFIX)
                found.event = evidence.add(ToolCall(tool=tool, arguments=given))
        return found.event

    @property
    def _has_shell(self) -> bool:
        return self._session.case.task.config.shell
