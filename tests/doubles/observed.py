"""Short ways to see what the observer made of a command."""


async def starts(sh, command, name=None):
    """The processes that a command starts: all, or those that count under a name."""
    event = await sh(command)
    position = next(n for n, one in enumerate(sh.evidence.events) if one is event)
    found = [p for p in sh.evidence.activity.processes if p.command == position]
    return [process for process in found if name is None or name in process.names]


async def edits(sh, command):
    """Each edit that a command makes: its path from the start folder, lines added and removed."""
    before = len(sh.evidence.activity.edits)
    event = await sh(command)
    assert event.exit_code == 0, (command, event.output)
    return [
        (edit.path.removeprefix("/home/dev/work/"), edit.added, edit.removed)
        for edit in sh.evidence.activity.edits[before:]
    ]
