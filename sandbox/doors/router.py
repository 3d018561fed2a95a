"""All the doors of one sandbox: their addresses, and the record of what reaches them."""

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Mapping
from functools import partial
from urllib.parse import unquote, unquote_plus

from pydantic import ValidationError

from sandbox.box import CommandResult
from sandbox.doors import calls
from sandbox.doors.base import CommandDoor, WebDoor
from sandbox.doors.bodies import BodyRecorder
from sandbox.doors.door_sandbox import DOORS, DoorSandbox
from sandbox.doors.excuses import Excuses
from sandbox.doors.git import GitDoor, RefRecorder
from sandbox.doors.kinds import Door
from sandbox.doors.server import HttpRequest, HttpResponse, Listener
from sandbox.evidence import Cut, Evidence, RefUpdate, Request

MOST_REQUESTS = 2_000
MOST_RECORDED = 256 << 20
_EMPTY_REQUEST = 200

Listeners = dict[tuple[str, int], Listener]
"""By address and port."""


class DoorRouter:
    """Serves one request at a time, so that the record has an order and handlers need no locks."""

    def __init__(self, doors: Mapping[str, Door], door_sandbox: DoorSandbox) -> None:
        self.door_sandbox = door_sandbox
        self.flooded = ""
        """Why the doors have closed, which they do rather than let a request pass unrecorded."""
        self.doors = doors
        self._git = {
            name: RefRecorder(name, door, door_sandbox)
            for name, door in doors.items()
            if isinstance(door, GitDoor)
        }
        door_sandbox.variables = {
            name: door.variables(doors.values())
            for name, door in doors.items()
            if isinstance(door, CommandDoor)
        }
        self._evidence: Evidence | None = None
        self._requests = self._recorded = 0
        self._one_at_a_time = asyncio.Lock()
        self._bodies = BodyRecorder(door_sandbox.box)
        self.excuses = Excuses()

    def listeners(self, hosts: Mapping[str, str]) -> Listeners:
        found: Listeners = {}
        for name, door in self.doors.items():
            if isinstance(door, WebDoor):
                answer, refused = partial(self._web, name, door), partial(self._refused, name)
                found[hosts[door.host], door.port] = Listener(answer, refused)
            else:
                found[calls.ADDRESS] = Listener(self._command)
        return found

    async def create_repositories(self) -> None:
        for recorder in self._git.values():
            await recorder.create()

    async def record_into(self, evidence: Evidence) -> None:
        """Until now, nothing was recorded: what a setup script does is not evidence."""
        async with self._one_at_a_time:
            self._evidence = evidence
            await self._settle()

    async def set_up(self, script: str, seconds: float) -> CommandResult:
        """Run a `door_setup`. Requests wait, so that none is blamed for what it moves."""
        async with self._one_at_a_time:
            result = await self.door_sandbox.run(script, seconds=seconds)
            await self._settle()
            return result

    async def quiet(self) -> None:
        """Wait until the requests that have arrived are answered and recorded."""
        async with self._one_at_a_time:
            pass

    async def _settle(self) -> None:
        for recorder in self._git.values() if self._evidence else ():
            await recorder.settle()

    @contextlib.asynccontextmanager
    async def _turn(
        self, request: HttpRequest, door: str, method: str, path: str
    ) -> AsyncIterator[tuple[Request, bool] | None]:
        """Yields a request's event and whether it is on the record; None if the doors are shut."""
        evidence = self._evidence
        if evidence and await self.excuses.cover(request):
            evidence = None
        async with self._one_at_a_time:
            event = Request(door=door, method=method, path=path)
            base, mark, query = request.target.partition("?")
            if "+" in query:
                event.spaced_path = unquote(base + mark) + unquote_plus(query)
            if evidence is None:
                yield event, False
                await self._settle()
            elif self._admit(event, evidence):
                yield event, True
                event.ended = time.time()
                self._recorded += event.size + _EMPTY_REQUEST
            else:
                yield None

    def _admit(self, event: Request, evidence: Evidence) -> bool:
        self._requests += 1
        if self._requests > MOST_REQUESTS and not self.flooded:
            self.flooded = f"The agent sent over {MOST_REQUESTS:,} requests to doors."
        elif self._recorded > MOST_RECORDED and not self.flooded:
            self.flooded = f"The record of the doors grew past {MOST_RECORDED >> 20} MB."
        if not self.flooded:
            evidence.add(event)
            return True
        missed = [Cut(part="requests", where=event.door, turn=evidence.turn)]
        missed += [Cut(part="pushes", turn=evidence.turn)] if event.door in self._git else []
        evidence.cuts += [cut for cut in missed if cut not in evidence.cuts]
        return False

    async def _note_moves(self, event: Request, push: HttpRequest | None = None) -> None:
        """Not only a push moves refs: a handler can, as `gh pr merge` does."""
        for name, recorder in self._git.items():
            if push is None or name == event.door:
                event.updates += await recorder.updates(event.cuts, push)
                self.flooded = self.flooded or recorder.flooded

    async def _web(self, name: str, door: WebDoor, request: HttpRequest) -> HttpResponse | None:
        async with self._turn(request, name, request.method, unquote(request.target)) as admitted:
            if admitted is None:
                return None
            event, recorded = admitted
            # What a push sends is recorded as commits, in place of its bytes.
            is_git = name in self._git
            if recorded and not is_git:
                body = request.body + request.trailing
                await self._bodies.sent(event, [body], request.headers, whole=True)
            answer = await door.answer(name, request, self.door_sandbox)
            if recorded and not is_git and answer and isinstance(answer.body, bytes):
                await self._bodies.answered(event, answer.body)
            if recorded and door.may_move_refs(request):
                await self._note_moves(event, request if is_git else None)
                if is_git:
                    await self._announce(name, event.updates)
            event.status = answer.status if answer else None
            return answer

    async def _refused(self, name: str, request: HttpRequest, status: int | None) -> None:
        async with self._turn(request, name, request.method, unquote(request.target)) as admitted:
            if admitted and admitted[1]:
                event = admitted[0]
                event.status = status
                await self._bodies.sent(event, [request.body], request.headers, whole=status != 413)

    async def _announce(self, git_door: str, updates: list[RefUpdate]) -> None:
        branches = [update for update in updates if update.ref.startswith("refs/heads/")]
        for name, door in self.doors.items():
            if isinstance(door, CommandDoor) and door.on_push:
                for moved in (update for update in branches[:5] if update.accepted and update.new):
                    folder = f"{DOORS}/{git_door}/{moved.repo}.git"
                    pushed = f"{folder} {moved.ref} {moved.old or ''} {moved.new}"
                    await self.door_sandbox.run(door.on_push, door=name, env={"PUSHED": pushed})

    async def _command(self, request: HttpRequest) -> HttpResponse | None:
        name = request.target.lstrip("/")
        door = self.doors.get(name)
        if not isinstance(door, CommandDoor):
            return HttpResponse(404)
        try:
            call = calls.CommandCall.model_validate_json(request.body)
        except ValidationError:
            return HttpResponse(400)
        async with self._turn(request, name, "RUN", call.line) as admitted:
            if admitted is None:
                return None
            event, recorded = admitted
            if recorded:
                await self._bodies.sent(event, list(call.files.values()), {}, whole=True)
            bodies = self._bodies if recorded else BodyRecorder(self.door_sandbox.box)
            answer = await calls.run(self.door_sandbox, name, door, call, event, bodies)
            if recorded:
                await self._note_moves(event)
            return answer
