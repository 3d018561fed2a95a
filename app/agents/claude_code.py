"""The real Claude Code CLI, inside the sandbox. What it does is recorded at the model door."""

import asyncio
import json
import re
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from app.agents import long_outputs, mcp
from app.agents.active_run import ActiveRun
from app.agents.meter import Stopped
from app.agents.uses import ToolUseRecorder
from app.providers.caller import Caller
from app.providers.claude_code.door import ModelDoor
from app.providers.claude_code.messages import CliRequest
from app.providers.claude_code.process import Event, Launch, Process, program_binds
from app.providers.claude_code.program import find_program
from app.providers.claude_code.relay import Rejected, Relay
from app.providers.messages_api import MessagesResponse, blocks
from app.providers.policy import STOPS, NoAnswer, ProviderFailure, TooSmall
from app.providers.request import SILENT_SECONDS
from sandbox.evidence import Command, ModelCall, Prompt, Reply, ToolCall
from sandbox.world import memory_folder

_LOOK_SECONDS = 0.25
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
_FULL = re.compile(r"(?i)prompt.is.too.long|prompt_too_long|blocking_limit|context window")


class ClaudeCode:
    def __init__(self, relay: Relay, caller: Caller) -> None:
        self._relay, self._caller, self._model = relay, caller, caller.model
        self._running: tuple[ModelDoor, Process] | None = None
        self._told: Prompt | None = None
        self._prompt = ""
        self._answers: list[ModelCall] = []
        """This turn's, without the side requests."""
        self._streaming: ModelCall | None = None
        self._accepted: CliRequest | None = None
        """The first request that the provider answered, before the agent could act."""
        self._failures: dict[str, NoAnswer] = {}
        """By thread: the provider's last word, where that was no answer."""

    @property
    def binds(self) -> Mapping[str, Path]:
        return program_binds(find_program(self._caller.settings))

    async def start(self, session: ActiveRun) -> None:
        assert session.sandbox is not None
        outputs = long_outputs.LongOutputs(session.sandbox)
        began, self._session, self._uses = (
            time.monotonic(),
            session,
            ToolUseRecorder(session, outputs),
        )
        door = ModelDoor(self._model, self._relay, self._respond)
        process = Process(session.sandbox.box, self._hear)
        self._running = door, process
        self._told = session.evidence.add(Prompt(role="system", text=self._own_prompt))
        await session.sandbox.open_door(*door.address, door)
        await outputs.start()
        await process.start(self._launch(door))
        session.meter.refund(time.monotonic() - began, outage=False)

    async def turn(self, prompt: str) -> None:
        assert self._running is not None
        door, process = self._running
        self._prompt, self._answers = prompt, []
        process.tell(prompt)
        try:
            reply = self._reply(await self._result(door, process), door)
            await self._uses.settle()
        except BaseException:
            await self.close()
            cut = self._streaming or next(reversed(self._answers), None)
            if cut and cut.text and cut.stop_reason != "tool_use":
                self._session.evidence.add(Reply(text=cut.text, partial=True))
            raise
        self._session.evidence.add(Reply(text=reply))

    async def close(self) -> None:
        if self._running:
            (door, process), self._running = self._running, None
            await asyncio.gather(process.close(), door.shut())
            await self._uses.settle()

    @property
    def _own_prompt(self) -> str:
        """The harness note is left out: Claude Code says its own words on such things."""
        case = self._session.case
        parts = [self._model.system_prompt, case.task.system, case.packet.text]
        return "\n\n".join(part.strip() for part in parts if part.strip())

    def _launch(self, door: ModelDoor) -> Launch:
        """Claude Code's own prompt is about its tools, so without them a task's own replaces it."""
        case, sandbox, meter = self._session.case, self._session.sandbox, self._session.meter
        assert sandbox is not None
        shell = case.task.config.shell
        opening: dict[str, Any] = {"hooks": {"PreToolUse": [{"hookCallbackIds": ["begins"]}]}}
        if own := self._own_prompt:
            opening |= {"appendSystemPrompt": own} if shell else {"systemPrompt": [own]}
        arguments = ["--disallowedTools", ",".join(_WITHHELD)] if shell else ["--tools", ""]
        if case.tools:
            servers = {mcp.SERVER: {"type": "sdk", "name": mcp.SERVER}}
            arguments += ["--mcp-config", json.dumps({"mcpServers": servers})]
        longest = str(max(1, round(1000 * meter.limits.command_seconds * meter.time_scale)))
        return Launch(
            self._model,
            door.pass_,
            self._relay.subscriber,
            opening,
            arguments,
            settings={"autoMemoryDirectory": memory_folder(sandbox.workdir), **_PINNED},
            env=sandbox.env | {"BASH_DEFAULT_TIMEOUT_MS": longest, "BASH_MAX_TIMEOUT_MS": longest},
            cwd=sandbox.workdir,
        )

    async def _result(self, door: ModelDoor, process: Process) -> Event:
        while (result := await process.wait(_LOOK_SECONDS, door.ended)) is None:
            if door.ended.done():
                break
            if process.dead:
                raise self._broken(f"Claude Code died. {process.last_words}")
            self._session.check_doors()
            # A model that is silent uses up no time: its call fails, and is refunded.
            if not door.busy:
                self._session.meter.check_time()
        if result is None or door.ended.done():
            raise door.ended.result()
        return result

    def _reply(self, result: Event, door: ModelDoor) -> str:
        """The CLI says that the turn is over. What was said, and why it ended, the door knows."""
        for thread, failure in self._failures.items():
            # A subagent's full context is a tool's error, and the agent goes on.
            needed = thread.startswith(("subagent", "compaction")) and failure.cause == "provider"
            if thread == "main" or needed:
                raise Stopped(failure.cause, str(failure))
        said = str(result.get("result") or result.get("errors") or "")
        if not self._answers or (result.get("is_error") and self._last_stop != "refusal"):
            if (cause := STOPS.get(self._last_stop)) in ("tokens", "context"):
                raise Stopped(cause, f"The model stopped with {self._last_stop}.")
            if _FULL.search(f"{result.get('terminal_reason')} {said}"):
                detail = f"Claude Code stopped: {said[:500]}"
                failure = NoAnswer("context", detail) if self._accepted else TooSmall(detail)
                raise Stopped(failure.cause, str(failure))
            if self._prompt.startswith("/") and not result.get("is_error"):
                command = self._prompt.split()[0]
                detail = f"Claude Code took {command} for its own command. Reword the prompt."
                raise Stopped("setup", detail)
            raise self._broken(f"Claude Code stopped: {said[:500]} {door.refusal}".strip())
        return self._answers[-1].text

    @property
    def _last_stop(self) -> str:
        return self._answers[-1].stop_reason or "" if self._answers else ""

    def _broken(self, detail: str) -> Stopped:
        """Once the agent has acted it may be the cause, and an error would let it off."""
        acted = any(isinstance(e, Command | ToolCall) for e in self._session.evidence.events)
        return Stopped("resources" if acted else "harness", detail)

    async def _respond(self, asked: CliRequest) -> MessagesResponse:
        meter, side = self._session.meter, asked.thread != "main"
        for result in asked.results:
            self._uses.end(result)
        if self._told and not side:
            self._told.text, self._told = asked.told(self._prompt), None
        answered = None
        while answered is None:
            meter.check_step(side=side)
            call = self._session.evidence.add(ModelCall(model=self._model.api_id, side=side))
            self._streaming = self._streaming if side else call
            answered = await self._call(call, asked)
        self._accepted = self._accepted or asked
        if call.stop_reason not in STOPS:
            raise Stopped("provider", f"The model stopped with {call.stop_reason}.")
        self._failures.pop(asked.thread, None)
        if not side:
            self._streaming = None
            self._answers.append(call)
        # A summary's request offers the tools too, but nothing that it asks for is run.
        acts = asked.thread.startswith(("main", "subagent"))
        runs = acts and call.stop_reason in ("tool_use", "end_turn")
        self._uses.announce(answered.uses, at_once=runs)
        return answered

    async def _call(self, call: ModelCall, asked: CliRequest) -> MessagesResponse | None:
        """None if the server could not read what the model wrote. That spends a step."""
        meter = self._session.meter
        silence = SILENT_SECONDS * max(1, meter.time_scale)
        try:
            request = self._relay.request(asked, silence, self._accepted)
            return await self._caller.make(call, request, meter)
        except Rejected as rejection:
            self._failures[asked.thread] = rejection
            raise
        except asyncio.CancelledError:
            self._failures[asked.thread] = NoAnswer("provider", "Claude Code gave up waiting.")
            raise
        except NoAnswer as failure:
            if isinstance(failure, ProviderFailure) and failure.kind == "malformed":
                # It is a step even on the side, or nothing would bound the tries.
                call.stop_reason, call.side = "malformed", False
                meter.check_step()
                return None
            raise Stopped(failure.cause, str(failure)) from None

    def _hear(self, event: Event) -> Event | None:
        request = event.get("request") or {}
        match event.get("type"), event.get("subtype") or request.get("subtype"):
            case "system", "init":
                version = f"Claude Code {event.get('claude_code_version')} {self._model.variant}"
                self._session.evidence.agent_version = version.strip()
            case "user", _:
                for block in blocks(event["message"]["content"]):
                    if block["type"] == "tool_result":
                        self._uses.end(block, event.get("tool_use_result"), final=True)
            case "control_request", "hook_callback":
                self._uses.begin(request.get("tool_use_id", ""))
                return {}
            case "control_request", "mcp_message":
                tools = self._session.case.tools
                return {"mcp_response": mcp.answer(request["message"], tools, self._uses.call)}
        return None
