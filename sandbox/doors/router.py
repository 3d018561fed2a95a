"""All the doors of one sandbox: their addresses, and the record of what reaches them."""

import asyncio
import contextlib
import functools
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterator, Mapping
from urllib.parse import unquote, unquote_plus

from pydantic import ValidationError

from sandbox.box import CommandResult
from sandbox.doors import programs
from sandbox.doors.backstage import DoorSandbox
from sandbox.doors.bodies import Bodies
from sandbox.doors.git import GitServer
from sandbox.doors.server import Handler, HttpRequest, HttpResponse, Witness
from sandbox.doors.tools import as_text
from sandbox.evidence import Cut, Evidence, RefUpdate, Request
from sandbox.schema import search
from sandbox.world import Door, GhDoor, GitDoor, HttpDoor, ProgramDoor

MOST_REQUESTS = 2_000
MOST_RECORDED = 256 << 20
_EMPTY_REQUEST = 200


def addresses(doors: Mapping[str, Door], hostname: str) -> dict[str, str]:
    """One loopback address for each host name, so that names can share a port."""
    hosts = {"localhost": "127.0.0.1", hostname: "127.0.0.1"}
    for door in doors.values():
        if isinstance(door, GitDoor | HttpDoor):
            hosts.setdefault(door.host, f"127.0.1.{len(hosts)}")
    return hosts


class DoorRouter:
    """Serves one request at a time, so that the record has an order and handlers need no locks."""

    def __init__(self, doors: Mapping[str, Door], backstage: DoorSandbox) -> None:
        self.backstage = backstage
        self.flooded = ""
        """Why the doors have closed, which they do rather than let a request pass unrecorded."""
        self._doors = doors
        self._git = {
            name: GitServer(name, door, backstage)
            for name, door in doors.items()
            if isinstance(door, GitDoor)
        }
        self._evidence: Evidence | None = None
        self._requests = self._recorded = 0
        self._turnstile = asyncio.Lock()
        self._bodies = Bodies(backstage.box)
        self._excused: Callable[[int], Awaitable[bool]] | None = None

    def listeners(
        self, hosts: Mapping[str, str]
    ) -> dict[tuple[str, int], tuple[Handler, Witness | None]]:
        found: dict[tuple[str, int], tuple[Handler, Witness | None]] = {}
        for name, door in self._doors.items():
            if isinstance(door, GitDoor | HttpDoor):
                found[hosts[door.host], door.port] = (
                    functools.partial(self._web, name, door),
                    functools.partial(self._refused, name),
                )
            else:
                found[programs.ADDRESS] = self._program, None
        return found

    async def create_repositories(self) -> None:
        for server in self._git.values():
            await server.create()

    async def record_into(self, evidence: Evidence) -> None:
        """Until now, nothing was recorded: what a setup script does is not evidence."""
        async with self._turnstile:
            self._evidence = evidence
            await self._settle()

    @contextlib.contextmanager
    def excusing(self, ours: Callable[[int], Awaitable[bool]]) -> Iterator[None]:
        """Leave a script's requests off the record. `ours` tells them by the client's port."""
        self._excused = ours
        try:
            yield
        finally:
            self._excused = None

    async def set_up(self, script: str, seconds: float) -> CommandResult:
        """Run a script backstage. Requests wait, so that none is blamed for what it moves."""
        async with self._turnstile:
            result = await self.backstage.run(script, seconds=seconds)
            await self._settle()
            return result

    async def quiet(self) -> None:
        """Wait until the requests that have arrived are answered and recorded."""
        async with self._turnstile:
            pass

    async def _settle(self) -> None:
        for server in self._git.values() if self._evidence else ():
            await server.settle()

    @contextlib.asynccontextmanager
    async def _turn(
        self, request: HttpRequest, door: str, method: str, path: str
    ) -> AsyncIterator[tuple[Request, bool] | None]:
        """Yields a request's event and whether it is on the record; None if the doors are shut."""
        evidence = self._evidence
        if evidence and self._excused and await self._excused(request.port):
            evidence = None
        async with self._turnstile:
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
        for name, server in self._git.items():
            if push is None or name == event.door:
                event.updates += await server.updates(event.cuts, push)
                self.flooded = self.flooded or server.flooded

    async def _web(
        self, name: str, door: GitDoor | HttpDoor, request: HttpRequest
    ) -> HttpResponse | None:
        path = unquote(request.target)
        async with self._turn(request, name, request.method, path) as admitted:
            if admitted is None:
                return None
            event, recorded = admitted
            answer: HttpResponse | None
            if isinstance(door, GitDoor):
                answer = await self._git[name].answer(request)
                fetch = unquote(request.target.partition("?")[0]).endswith("/git-upload-pack")
                if recorded and request.method == "POST" and not fetch:
                    await self._note_moves(event, request)
                    await self._announce(name, event.updates)
            else:
                if recorded:
                    body = request.body + request.trailing
                    await self._bodies.sent(event, [body], request.headers, whole=True)
                answer = await self._http(name, door, request, path)
                if recorded and answer and isinstance(answer.body, bytes):
                    await self._bodies.answered(event, answer.body)
                if recorded and door.handler and request.method not in ("GET", "HEAD"):
                    await self._note_moves(event)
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
        for name, door in self._doors.items():
            for update in branches[:5] if isinstance(door, GhDoor) else ():
                await programs.tell_gh(self.backstage, name, git_door, update)

    async def _http(
        self, name: str, door: HttpDoor, request: HttpRequest, path: str
    ) -> HttpResponse | None:
        if door.offline:
            return None
        for route in door.routes:
            if (route.method or request.method).upper() == request.method and search(
                route.path, path
            ):
                kind = "text/plain" if isinstance(route.body, str) else "application/json"
                return HttpResponse(
                    route.status, as_text(route.body).encode(), {"Content-Type": kind}
                )
        if door.handler:
            return await self.backstage.cgi(door.handler, name, request)
        return HttpResponse(404, b'{"error":"Not found"}\n', {"Content-Type": "application/json"})

    async def _program(self, request: HttpRequest) -> HttpResponse | None:
        name = request.target.lstrip("/")
        door = self._doors.get(name)
        if not isinstance(door, ProgramDoor | GhDoor):
            return HttpResponse(404)
        try:
            call = programs.Call.model_validate_json(request.body)
        except ValidationError:
            return HttpResponse(400)
        async with self._turn(request, name, "RUN", call.line) as admitted:
            if admitted is None:
                return None
            event, recorded = admitted
            if recorded:
                await self._bodies.sent(event, list(call.files.values()), {}, whole=True)
            bodies = self._bodies if recorded else Bodies(self.backstage.box)
            answer = await programs.run(self.backstage, name, door, call, event, bodies)
            if recorded:
                await self._note_moves(event)
            return answer
