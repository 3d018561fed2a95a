"""A pull: write what changed in Langfuse into the files, with the worlds that the tasks need."""

import shutil
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from app.authoring.pushing import refuse_conflicts
from app.settings import Settings
from app.worker.source import worlds_on_offer
from prompts.library import Library
from prompts.loader import BUNDLED, find_worlds
from sandbox.errors import BadInput
from sync.connection import Connection
from sync.pull import Pull
from sync.remedies import command, to_adopt
from sync.survey import survey


def pull(
    settings: Settings,
    connection: Connection,
    library: Library,
    tell: Callable[[str], None],
    words: Sequence[str] = (),
    *,
    force: bool = False,
    dry_run: bool = False,
    diff: bool = False,
) -> int:
    """How many tasks, suites and worlds were written."""
    pairs, offered = survey(connection, library, words, force=force), worlds_on_offer(settings)
    refuse_conflicts(pairs, library, diff=diff)
    for pair in pairs:
        if pair.state == "file changed" and not pair.forced:
            sends = command(library, "push")
            tell(f"{pair.title}: changed in its file, so left as it is; `{sends}` sends it")
        elif pair.state == "to adopt":
            tell(f"{pair.name}: has no world yet, so not pulled")
    pulling = Pull(library, library.folder or BUNDLED, dry_run=dry_run, diff=diff)
    for line in pulling.run(pairs):
        tell(line)
    changes = pulling.changes
    if folder := library.folder:
        own = find_worlds(folder, bundled=False)
        for name in sorted(pulling.worlds - own.keys()):
            if name not in offered:
                tell(
                    f"Warning: Langfuse holds only the name of the world {name}. Set "
                    "MIADI_BENCH_WORLDS to a folder that has it, and pull again."
                )
                continue
            changes, place = changes + 1, folder / "worlds" / name
            if not dry_run:
                _copy(offered[name].parent, place)
            tell(
                f"world {name}: {'would write' if dry_run else 'wrote'} to {place}; runs from "
                "Langfuse use that copy only if MIADI_BENCH_WORLDS names this folder"
            )
    for line in to_adopt(pairs):
        tell(line)
    if pulling.problems:
        raise BadInput("\n".join([*pulling.problems, "That was not pulled. Mend it in Langfuse."]))
    if not changes:
        tell("Nothing to pull.")
    return changes


def _copy(world: Path, place: Path) -> None:
    """Whole or not at all: half a world would run, and grade wrongly."""
    try:
        place.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=place.parent, prefix=".") as draft:
            caches = shutil.ignore_patterns("__pycache__")
            shutil.copytree(world, Path(draft, "world"), symlinks=True, ignore=caches).rename(place)
    except OSError as error:
        raise BadInput(f"{place} cannot be written: {error.strerror or error}.") from None
