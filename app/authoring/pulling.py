"""A pull: write what changed in Langfuse into the files."""

from collections.abc import Callable, Sequence
from pathlib import Path

from app.authoring.pushing import refuse_conflicts, whole_library
from app.settings import Settings
from app.worker.source import connect
from prompts.library import Library
from prompts.loader import BUNDLED
from sandbox.errors import BadInput
from sync.pull import Pull
from sync.survey import survey


def pull(
    settings: Settings,
    folder: Path | None,
    words: Sequence[str],
    *,
    tell: Callable[[str], None],
    begin: Callable[[str], None],
    force: bool = False,
    dry_run: bool = False,
) -> None:
    """`begin` is told from where to where, and `tell` each change."""
    if folder is None and not (BUNDLED.parent.parent / "pyproject.toml").exists():
        raise BadInput("The bundled tasks are part of the installation. Give --tasks DIR.")
    new = folder is not None and not folder.exists()
    library = Library(f"the new folder {folder}") if new else whole_library(folder)
    with connect(settings) as connection:
        pairs = survey(connection, library, words, force=force)
    begin(f"Pulling from Langfuse at {connection.url} into {library.source}.")
    refuse_conflicts(pairs)
    for pair in pairs:
        if pair.state == "file changed" and not pair.forced:
            tell(f"{pair.title}: changed in its file, so left as it is; `sync push` sends it")
    pulling = Pull(library, folder or BUNDLED, dry_run=dry_run)
    for line in pulling.run(pairs):
        tell(line)
    if pulling.problems:
        raise BadInput("\n".join([*pulling.problems, "That was not pulled. Mend it in Langfuse."]))
    if not pulling.changes:
        tell("Nothing to pull.")
