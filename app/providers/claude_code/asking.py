"""One question through the CLI, in an empty box with no tools: the judge of a subscriber."""

import asyncio
import json
from typing import Any

from app.providers.caller import Caller
from app.providers.claude_code.door import ModelDoor
from app.providers.claude_code.messages import CliRequest
from app.providers.claude_code.process import Launch, Process, program_binds
from app.providers.claude_code.program import find_program
from app.providers.claude_code.relay import Relay
from app.providers.messages_api import MessagesResponse
from app.providers.policy import NoAnswer
from app.providers.request import SILENT_SECONDS
from sandbox.box import open_box
from sandbox.bubblewrap import Layout
from sandbox.doors.server import serve
from sandbox.errors import BadInput, Fault
from sandbox.evidence import ModelCall

_IDLE_SECONDS = 120


async def ask(
    relay: Relay, caller: Caller, system: str, question: str, schema: dict[str, Any]
) -> ModelCall:
    """Raises `NoAnswer`."""
    system += f"\n\nAnswer with JSON alone, which fits this JSON Schema: {json.dumps(schema)}"
    try:
        return await _ask(relay, caller, system, question)
    except (BadInput, Fault) as error:
        raise NoAnswer("harness", str(error)) from None


async def _ask(relay: Relay, caller: Caller, system: str, question: str) -> ModelCall:
    answers: list[ModelCall] = []

    async def respond(asked: CliRequest) -> MessagesResponse:
        call = ModelCall(model=caller.model.api_id)
        answered = await caller.make(call, relay.request(asked, SILENT_SECONDS))
        answers.extend([call] if asked.thread == "main" else [])
        return answered

    door = ModelDoor(caller.model, relay, respond)
    launch = Launch(
        caller.model,
        door.pass_,
        relay.subscriber,
        opening={"systemPrompt": [system]},
        arguments=["--tools", "", "--disable-slash-commands"],
        # An @ in the record must not be taken for a file to attach.
        env={"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"},
    )
    binds = await asyncio.to_thread(program_binds, find_program(caller.settings))
    async with open_box(Layout(binds=binds)) as box, serve(await box.listen(*door.address), door):
        process = Process(box)
        try:
            await process.start(launch)
            process.tell(question)
            result = await process.wait(_IDLE_SECONDS, door.ended)
            while result is None and door.busy and not (door.ended.done() or process.dead):
                result = await process.wait(_IDLE_SECONDS, door.ended)
            if door.ended.done():
                raise door.ended.result()
            if not answers:
                said = result.get("result") if result else process.last_words
                raise NoAnswer("provider", f"Claude Code gave no answer: {said}")
            return answers[-1]
        finally:
            await door.shut()
            await process.close()
