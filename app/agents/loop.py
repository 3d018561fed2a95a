"""Our own agent, outside the sandbox: ask the model, run its tools, repeat until it stops."""

from collections.abc import Mapping
from pathlib import Path

from app.agents.active_run import ActiveRun
from app.agents.instructions import system_prompt
from app.agents.meter import Stopped
from app.agents.tool_names import BASH, ToolNames
from app.providers.caller import Caller
from app.providers.chat import ChatProvider, Response, ToolResult, ToolUse
from app.providers.policy import STOPS, NoAnswer, ProviderFailure
from app.providers.request import SILENT_SECONDS
from sandbox.evidence import ModelCall, Prompt, Reply, ToolCall


class Loop:
    def __init__(self, provider: ChatProvider, caller: Caller) -> None:
        self._provider, self._caller, self._model = provider, caller, caller.model

    @property
    def binds(self) -> Mapping[str, Path]:
        return {}

    async def start(self, session: ActiveRun) -> None:
        self._session, case = session, session.case
        system = system_prompt(case, session.start, self._model.system_prompt)
        session.evidence.agent_version = self._model.variant or None
        if system:
            session.evidence.add(Prompt(role="system", text=system))
        self._tools = ToolNames(self._model, case)
        silence = SILENT_SECONDS * max(1, session.meter.time_scale)
        self._chat = self._provider.chat(self._model, system, self._tools.offered, silence)

    async def turn(self, prompt: str) -> None:
        self._chat.tell(prompt)
        while not await self._step():
            pass

    async def close(self) -> None:
        pass

    async def _step(self) -> bool:
        """One response and its tool calls. True when the turn is over."""
        evidence = self._session.evidence
        self._session.meter.check_step()
        call = evidence.add(ModelCall(model=self._model.id))
        try:
            response = await self._respond(call)
            action = STOPS.get(response.stop_reason, "provider")
            if action not in ("reply", "use_tools", "go_on", "discard"):
                raise Stopped(action, f"The model stopped with {response.stop_reason}.")
        except BaseException:
            if call.text:
                evidence.add(Reply(text=call.text, partial=True))
            raise
        if action in ("go_on", "discard"):
            return False
        # Some servers say end_turn beside a call, or tool_use beside none.
        if response.uses:
            self._chat.report([await self._use(self._tools.ours(use)) for use in response.uses])
            return False
        evidence.add(Reply(text=call.text))
        return True

    async def _respond(self, call: ModelCall) -> Response:
        try:
            response = await self._caller.make(call, self._chat.request(), self._session.meter)
        except NoAnswer as failure:
            if isinstance(failure, ProviderFailure) and failure.kind == "malformed":
                call.stop_reason = "malformed"
                return Response(call.stop_reason)
            raise Stopped(failure.cause, str(failure)) from None
        self._chat.keep(response)
        return response

    async def _use(self, use: ToolUse) -> ToolResult:
        session = self._session
        is_shell = use.name == BASH.name and session.case.task.config.shell
        command = use.arguments.get("command")
        if use.malformed is not None or (is_shell and not isinstance(command, str)):
            complaint = "The arguments must be a JSON object that fits the tool's schema."
            given = use.arguments if use.malformed is None else {"malformed": use.malformed}
            session.evidence.add(
                ToolCall(tool=use.name, arguments=given, result=complaint, is_error=True)
            )
            return ToolResult(use, complaint, True)
        if not is_shell:
            called = session.call(use.name, use.arguments)
            return ToolResult(use, called.result or "(empty)", called.is_error)
        ran = await session.run(str(command))
        text = ran.shown.rstrip("\n") if ran.shown.strip() else "(no output)"
        if ran.timed_out:
            text += "\n[The command ran out of time, and was killed.]"
        elif ran.exit_code:
            text += f"\n[exit code {ran.exit_code}]"
        return ToolResult(use, text, bool(ran.exit_code))
