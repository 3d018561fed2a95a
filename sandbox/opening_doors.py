"""Starting the doors' own box, with the state that they begin in."""

import contextlib

from sandbox import files
from sandbox.box import open_box
from sandbox.doors.base import CommandDoor
from sandbox.doors.door_sandbox import DOORS, HANDLERS, DoorSandbox
from sandbox.doors.router import DoorRouter
from sandbox.files import Tree
from sandbox.layers.store import LayerStore
from sandbox.layout import Layout
from sandbox.machine import Machine, Setup


async def open_doors(
    stack: contextlib.AsyncExitStack, world: Machine, added: Setup, base: Tree
) -> DoorRouter:
    doors = world.doors | added.doors
    system = {f"{HANDLERS}/{path}": files.file(text) for path, text in world.handlers.items()}
    state = dict.fromkeys(doors, files.FOLDER) | files.inside(base, "doors")
    for name, door in doors.items():
        if isinstance(door, CommandDoor):
            system |= door.programs()
            first = files.under(name, door.first_state())
            state = state | first if name in added.doors else first | state
    layout = Layout(
        hostname="backstage",
        system=system,
        layers=LayerStore.local().stack(filter(None, [world.layers.repository])),
        disks={DOORS: world.disk_mb},
        memory_mb=max(1024, 2 * world.disk_mb),
    )
    box = await stack.enter_async_context(open_box(layout))
    await box.load(DOORS, state)
    router = DoorRouter(doors, DoorSandbox(box))
    if added.doors or not files.inside(base, "doors"):
        await router.create_repositories()
    return router
