"""One question through the CLI, in an empty box with no tools: the judge of a subscriber."""

import asyncio
import json
from typing import Any

from app.agents.claude_code.process import CliProcess, program_binds, thread_of
from app.agents.claude_code.program import find_program
from app.providers.caller import Caller
from app.providers.door import HOST, PORT, ModelDoor
from app.providers.policy import NoAnswer
from app.providers.provider import CliRequest
from app.providers.request import SILENT_SECONDS
from app.providers.response import ResponseReader
from sandbox.doors.server import serve
from sandbox.entry import open_empty
from sandbox.errors import BadInput, Fault
from sandbox.evidence import ModelCall

_IDLE_SECONDS = 120
_ARGUMENTS = ("--tools", "", "--disable-slash-commands")
# An @ in the record must not be taken for a file to attach.
_ENV = {"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}


async def ask(caller: Caller, system: str, question: str, schema: dict[str, Any]) -> ModelCall:
    """Raises `NoAnswer`."""
    system += f"\n\nAnswer with JSON alone, which fits this JSON Schema: {json.dumps(schema)}"
    try:
        return await _ask(caller, system, question)
    except (BadInput, Fault) as error:
        raise NoAnswer("harness", str(error)) from None


async def _ask(caller: Caller, system: str, question: str) -> ModelCall:
    answers: list[ModelCall] = []

    async def respond(asked: CliRequest) -> ResponseReader:
        call = ModelCall(model=caller.model.api_id)
        answered = await caller.make(call, caller.provider.relay(asked, SILENT_SECONDS))
        answers.extend([call] if thread_of(asked).kind == "main" else [])
        return answered

    door = ModelDoor(caller.model, caller.provider, respond)
    binds = await asyncio.to_thread(program_binds, find_program(caller.settings))
    async with open_empty(binds) as box, serve(await box.listen(HOST, PORT), door):
        process = CliProcess(box, caller)
        try:
            await process.start(door, {"systemPrompt": [system]}, _ARGUMENTS, _ENV)
            process.tell(question)
            result = await process.wait(door.ended, seconds=_IDLE_SECONDS)
            while result is None and door.busy and not (door.ended.done() or process.dead):
                result = await process.wait(door.ended, seconds=_IDLE_SECONDS)
            if door.ended.done():
                raise door.ended.result()
            if not answers:
                said = result.get("result") if result else process.last_words
                raise NoAnswer("provider", f"Claude Code gave no answer: {said}")
            return answers[-1]
        finally:
            await door.shut()
            await process.close()
