"""The commands that sync advises, written so that each works as it stands."""

import shlex

from prompts.library import Library
from prompts.loader import bundled_are_editable
from sync import prompts
from sync.survey import Pair

_NEW_FOLDER = "miadi-tasks"


def command(library: Library, verb: str, *words: str) -> str:
    """For the same folder of tasks. Installed tasks cannot be written, so a pull gets its own."""
    if verb == "pull" and not (library.folder or bundled_are_editable()):
        return f"miadi-bench sync pull --tasks {_NEW_FOLDER}"
    folder = ["--tasks", str(library.folder)] if library.folder else []
    return shlex.join(["miadi-bench", "sync", verb, *words, *folder])


def ways_out(pairs: list[Pair], library: Library, label: str = prompts.PRODUCTION) -> str:
    """For what changed on both sides."""
    names = list(dict.fromkeys(pair.name for pair in pairs))
    pushable = list(dict.fromkeys(pair.name for pair in pairs if not pair.other_kind))
    labelled = ["--label", label] * (label != prompts.PRODUCTION)
    blind = dict.fromkeys(p.lineage.blindness for p in pairs if p.lineage and p.lineage.blindness)
    lines = [*blind] if library.folder or bundled_are_editable() else []
    lines += [
        f"{p.name}: its words stay the newest in Langfuse either way." for p in pairs if p.adopted
    ]
    lines += [pair.other_kind for pair in pairs if pair.other_kind]
    lines.append(f"To see the difference:   {command(library, 'status', '--diff', *names)}")
    if pushable:
        keep = command(library, "push", "--force", *labelled, *pushable)
        lines.append(f"To keep the file:        {keep}")
    lines.append(f"To keep Langfuse's side: {command(library, 'pull', '--force', *names)}")
    return "\n".join(lines)


def to_adopt(pairs: list[Pair]) -> list[str]:
    """For the prompts that still lack a world."""
    waiting = [pair.original for pair in pairs if pair.state == "to adopt" and pair.original]
    return [
        f"To keep your text and add the world and checks: {adopt}"
        for adopt in dict.fromkeys(original.command() for original in waiting)
    ]
