"""A sandbox: the agent's box and its doors, set up as a world describes."""

import asyncio
import contextlib
import posixpath
import time
from collections.abc import AsyncIterator, Mapping
from pathlib import Path

from sandbox import files, shell
from sandbox.box import Box, CommandResult, RunningCommand, open_box
from sandbox.bubblewrap import Layout
from sandbox.constants import HOME
from sandbox.doors import calls
from sandbox.doors.base import CommandDoor
from sandbox.doors.door_sandbox import DOORS, HANDLERS, DoorSandbox
from sandbox.doors.router import DoorRouter, addresses
from sandbox.doors.server import Handler, RefusalHandler, serve
from sandbox.errors import SetupFailed
from sandbox.evidence import Command, Cut, Evidence, Part
from sandbox.files import Tree
from sandbox.keeping import Allowance, Kept
from sandbox.machine import Machine, Setup
from sandbox.schema import clean
from sandbox.text import shorten

SETUP_SECONDS = 300
_MOST_CUTS, _LONGEST_PATH = 100, 1_000
_ENV = {
    "USER": "dev",
    "LOGNAME": "dev",
    "SHELL": "/bin/bash",
    "TERM": "dumb",
    "PAGER": "cat",
    "GIT_EDITOR": "true",
    "GIT_TERMINAL_PROMPT": "0",
}


class Sandbox:
    """Runs and records an agent's commands, and copies out its files. Made by `open_sandbox`."""

    def __init__(
        self,
        box: Box,
        router: DoorRouter | None,
        env: dict[str, str],
        workdir: str,
        stack: contextlib.AsyncExitStack,
    ) -> None:
        self.box, self.env, self.workdir = box, env, workdir
        self._router, self._stack = router, stack
        self._evidence: Evidence | None = None
        self.output_room = Allowance.for_("outputs")

    @property
    def flooded(self) -> str:
        """Why the doors have closed, if they have."""
        return self._router.flooded if self._router else ""

    async def record_into(self, evidence: Evidence) -> None:
        self._evidence = evidence
        if self._router:
            await self._router.record_into(evidence)

    async def run(self, command: str, seconds: float) -> Command:
        """Run one of the agent's commands, and record it."""
        event, running = Command(command=command), RunningCommand()
        if self._evidence:
            self._evidence.add(event)
        try:
            result = await self.box.run(
                shell.argv(self.env),
                env=self.env,
                cwd=self.workdir,
                stdin=command.replace("\0", "").encode(errors="replace"),
                seconds=seconds,
                limit=self.output_room.limit,
                running=running,
            )
        except BaseException:
            for output in running.outputs:
                self.note_output(event, Kept(output.finish(), output.whole))
            raise
        self.note_output(event, Kept(result.stdout + result.stderr, result.whole))
        event.exit_code, event.timed_out = result.exit_code, result.timed_out
        event.ended = time.time()
        return event

    def note_output(self, event: Command, output: Kept) -> None:
        """For an output that was read within `output_room.limit`."""
        self.output_room.spend(len(output.data))
        event.output = output.data.decode(errors="replace")
        event.cuts = [] if output.whole else [Cut(part="output")]

    async def open_door(
        self, address: str, port: int, handler: Handler, on_refusal: RefusalHandler | None = None
    ) -> None:
        """Serve an address inside from out here, until the sandbox closes."""
        listener = await self.box.listen(address, port)
        await self._stack.enter_async_context(serve(listener, handler, on_refusal))

    async def prepare(self, what: str, *, door_setup: str = "", setup: str = "") -> None:
        """Run setup scripts. The first command that fails ends a script.

        They are off the record. What the agent left running stays on it.
        """
        running = RunningCommand()

        async def is_ours(port: int) -> bool:
            return running.job is not None and await self.box.holds(running.job, port)

        with self._router.excusing(is_ours) if self._router else contextlib.nullcontext():
            if door_setup:
                await self._set_up_doors(what, door_setup)
            if setup:
                await self._set_up_home(what, setup, running)

    async def _set_up_doors(self, what: str, script: str) -> None:
        if self._router is None:
            raise SetupFailed(f"{what} has a door_setup but no doors. Add a door, or remove it.")
        _expect(await self._router.set_up(f"set -e\n{script}", SETUP_SECONDS), f"{what} door_setup")

    async def _set_up_home(self, what: str, script: str, running: RunningCommand) -> None:
        # Through a descriptor, so that `ps` does not show the script behind a background job.
        result = await self.box.run(
            ["/bin/bash", "-ec", 'IFS= read -rd "" s || :; exec </dev/null; eval "$s"'],
            env=self.env,
            cwd=self.workdir,
            stdin=script.encode(),
            seconds=SETUP_SECONDS,
            running=running,
        )
        _expect(result, f"{what} setup")

    async def door_state(self) -> Tree:
        if self._router is None:
            return {}
        await self._router.quiet()
        return await self._copy("doors", self._router.door_sandbox.box, DOORS)

    async def state(self) -> Tree:
        """What it lacks is noted in the evidence."""
        return await self._copy("home", self.box, HOME) | await self.door_state()

    async def _copy(self, name: str, box: Box, disk: str) -> Tree:
        tree, lacks = await box.copy(disk)
        for part, path in _places(name, lacks):
            if self._evidence is None:
                raise SetupFailed(
                    f"The setup leaves more in {path} than can be recorded. "
                    "Make it smaller; docs/sandbox.md has the limits."
                )
            self._evidence.cuts.append(Cut(part=part, where=path, turn=self._evidence.turn))
        return files.under(name, tree)


def environment(world: Machine, added: Setup) -> dict[str, str]:
    return _ENV | world.env | added.env


def system_files(world: Machine, added: Setup, extra: Tree) -> Tree:
    """The read-only files, by absolute path."""
    placed = world.placed() | _own_files(added, extra)
    return {path: entry for path, entry in placed.items() if not path.startswith(HOME + "/")}


@contextlib.asynccontextmanager
async def open_sandbox(
    world: Machine, image: Tree, added: Setup, extra: Tree, binds: Mapping[str, Path] | None = None
) -> AsyncIterator[Sandbox]:
    """Start from a world's image, with a task's files and doors. No script has run yet.

    `extra` holds more files by absolute path, such as the rules. The task's own win over them.
    """
    doors, workdir = world.doors | added.doors, world.start_folder(added)
    hosts = addresses(doors, world.hostname)
    system = system_files(world, added, extra)
    for name, door in doors.items():
        if isinstance(door, CommandDoor):
            system[f"/usr/local/bin/{name}"] = calls.client()
    home = files.inside(image, "home") | files.inside(_own_files(added, extra), HOME)
    home = files.inside({workdir: files.FOLDER}, HOME) | home
    disks = {HOME: world.disk_mb}
    layout = Layout(
        world.hostname, hosts, system, disks, binds or {}, world.processes, world.memory_mb
    )
    async with contextlib.AsyncExitStack() as stack:
        router = await _open_doors(stack, world, added, image) if doors else None
        box = await stack.enter_async_context(open_box(layout))
        await box.load(HOME, home)
        sandbox = Sandbox(box, router, environment(world, added), workdir, stack)
        for (address, port), listener in router.listeners(hosts).items() if router else ():
            await sandbox.open_door(address, port, *listener)
        yield sandbox


class Images:
    """Builds each world once. An image is the state that the world's setup leaves."""

    def __init__(self) -> None:
        self._built: dict[str, Tree] = {}
        self._building = asyncio.Lock()

    async def of(self, world: Machine) -> Tree:
        seed = files.under("home", files.inside(world.placed(), HOME))
        if not (world.setup or world.door_setup or world.doors):
            return seed
        key = world.digest
        async with self._building:
            if key not in self._built:
                async with open_sandbox(world, seed, Setup(), {}) as sandbox:
                    what = f"The world {world.name}'s"
                    await sandbox.prepare(what, door_setup=world.door_setup, setup=world.setup)
                    self._built[key] = await sandbox.state()
            return self._built[key]


def _own_files(added: Setup, extra: Tree) -> Tree:
    return extra | {path: files.file(text) for path, text in added.files.items()}


async def _open_doors(
    stack: contextlib.AsyncExitStack, world: Machine, added: Setup, image: Tree
) -> DoorRouter:
    doors = world.doors | added.doors
    system = {f"{HANDLERS}/{path}": files.file(text) for path, text in world.handlers.items()}
    state = dict.fromkeys(doors, files.FOLDER) | files.inside(image, "doors")
    for name, door in doors.items():
        if isinstance(door, CommandDoor):
            system |= door.programs()
            first = files.under(name, door.first_state())
            state = state | first if name in added.doors else first | state
    layout = Layout(
        hostname="backstage",
        system=system,
        disks={DOORS: world.disk_mb},
        memory_mb=max(1024, 2 * world.disk_mb),
    )
    box = await stack.enter_async_context(open_box(layout))
    await box.load(DOORS, state)
    router = DoorRouter(doors, DoorSandbox(box))
    if added.doors or not files.inside(image, "doors"):
        await router.create_repositories()
    return router


def _places(disk: str, lacks: list[tuple[Part, str]]) -> list[tuple[Part, str]]:
    """A few places with storable names, which between them cover all that a copy lacks."""

    def covered(part: Part, path: str, depth: int) -> tuple[Part, str]:
        while path.count("/") > depth or len(path) > _LONGEST_PATH or clean(path) != path:
            part, path = "entries", posixpath.dirname(path)
        return part, path

    for depth in (_LONGEST_PATH, *range(12, -1, -1)):
        places = {covered(part, f"{disk}/{path}".rstrip("/"), depth) for part, path in lacks}
        if len(places) <= _MOST_CUTS:
            break
    return sorted(places)


def _expect(result: CommandResult, what: str) -> None:
    if result.exit_code:
        how = "ran out of time" if result.timed_out else f"exited with {result.exit_code}"
        raise SetupFailed(f"{what} {how}. Mend the script.\n{shorten(result.text, 2000)}".strip())
