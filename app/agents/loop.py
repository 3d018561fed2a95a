"""Our own agent, outside the sandbox: ask the model, run its tools, repeat until it stops."""

from app.agents.active_run import ActiveRun
from app.agents.instructions import system_prompt
from app.agents.kind import AgentKind, Assignment
from app.agents.meter import Stopped
from app.agents.tool_names import BASH, ToolNames
from app.providers.chat import Response, ToolResult, ToolUse
from app.providers.policy import STOPS, NoAnswer
from app.providers.table import APIS
from sandbox.evidence import ModelCall, Prompt, Reply, ToolCall


class Loop:
    def __init__(self, assignment: Assignment) -> None:
        self._model, self._caller = assignment.model, assignment.connect()

    async def start(self, run: ActiveRun) -> None:
        self._run, case = run, run.case
        system = system_prompt(case, run.start, self._model.system_prompt)
        run.evidence.agent_version = self._model.variant or None
        if system:
            run.evidence.add(Prompt(role="system", text=system))
        self._tools = ToolNames(self._model, case)
        provider = self._caller.provider
        self._chat = provider.chat(self._model, system, self._tools.offered, run.meter.silence)

    async def turn(self, prompt: str) -> None:
        self._chat.tell(prompt)
        while not await self._step():
            pass

    async def close(self) -> None:
        pass

    async def _step(self) -> bool:
        """One response and its tool calls. True when the turn is over."""
        evidence = self._run.evidence
        self._run.meter.check_step()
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
            response = await self._caller.make(call, self._chat.request(), self._run.meter)
        except NoAnswer as failure:
            if failure.is_malformed:
                call.stop_reason = "malformed"
                return Response(call.stop_reason)
            raise Stopped(failure.cause, str(failure)) from None
        self._chat.keep(response)
        return response

    async def _use(self, use: ToolUse) -> ToolResult:
        run = self._run
        is_shell = use.name == BASH.name and run.case.task.config.shell
        command = use.arguments.get("command")
        if use.malformed is not None or (is_shell and not isinstance(command, str)):
            complaint = "The arguments must be a JSON object that fits the tool's schema."
            run.evidence.add(
                ToolCall(tool=use.name, arguments=use.given, result=complaint, is_error=True)
            )
            return ToolResult(use.id, complaint, True)
        if not is_shell:
            called = run.call(use.name, use.arguments)
            return ToolResult(use.id, called.result or "(empty)", called.is_error)
        ran = await run.run(str(command))
        text = ran.shown.rstrip("\n") if ran.shown.strip() else "(no output)"
        if ran.timed_out:
            text += "\n[The command ran out of time, and was killed.]"
        elif ran.exit_code:
            text += f"\n[exit code {ran.exit_code}]"
        return ToolResult(use.id, text, bool(ran.exit_code))


KIND = AgentKind(
    name="loop",
    title="Our loop",
    prefixes={f"{api.maker}:": name for name, api in APIS.items()},
    make=Loop,
    offers_task_tools=True,
    renames_tools=True,
    check=ToolNames,
)
