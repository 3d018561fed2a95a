"""Where tasks come from: Langfuse when there are keys, otherwise files.

These may wait on the network, so call them from a thread.
"""

import functools
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from app.settings import Settings
from prompts.adoption import Known
from prompts.library import Library, Listed
from prompts.loader import bundled, find_worlds, load
from sandbox.errors import BadInput, Fault
from sync.connection import Connection
from sync.library import find_versions, read_library, read_version
from sync.prompts import PRODUCTION, check_label, list_prompts

_NEEDS_LANGFUSE = "A label or a version needs Langfuse. Set its keys, and leave --tasks out."


def connect(settings: Settings, seconds: float = 30) -> Connection:
    """`seconds` is how long an answer may take."""
    if (keys := settings.langfuse) is None:
        raise BadInput(
            "This needs Langfuse. Set LANGFUSE_PUBLIC_KEY, LANGFUSE_SECRET_KEY and "
            "LANGFUSE_BASE_URL, in the environment or in .env."
        )
    opened = Connection(
        keys.base_url, keys.public_key, keys.secret_key, settings.langfuse_ui_url, seconds
    )
    settings.announce(f"Langfuse, with the keys in {keys.source}", keys.base_url)
    return opened


def holds_tasks(connection: Connection) -> bool:
    return any(prompt.is_task for prompt in list_prompts(connection).values())


def is_empty(settings: Settings) -> bool:
    """Whether there are keys, to a project that holds no task."""
    if settings.langfuse is None:
        return False
    with reading(settings) as connection:
        return not holds_tasks(connection)


def open_library(settings: Settings, folder: Path | None, *, label: str | None = None) -> Library:
    """Read the tasks afresh. When Langfuse fails, files never stand in for it."""
    if folder is not None or settings.langfuse is None:
        if label is not None:
            raise BadInput(_NEEDS_LANGFUSE)
        return load(folder)

    check_label(label := PRODUCTION if label is None else label)
    with reading(settings) as connection:
        library = read_library(connection, label, _known(settings))
    if not (library.tasks or library.broken or library.notices):
        library.notices.append("`miadi-bench sync push` stores them there.")
    library.world_files = worlds_on_offer(settings)
    return library


def at_version(settings: Settings, folder: Path | None, word: str, version: int) -> Library:
    """A library of one task, given by code or name, as it was at a version."""
    if folder is not None or settings.langfuse is None:
        raise BadInput(_NEEDS_LANGFUSE)

    with reading(settings) as connection:
        library = read_version(connection, word, version, _known(settings))
    library.world_files = worlds_on_offer(settings)
    return library


def with_versions(settings: Settings, library: Library, chosen: list[Listed]) -> list[Listed]:
    """Number the tasks from files that Langfuse holds too, if it answers."""
    asked = [one for one in chosen if one.path and library.suite(one.task.config.suite).publish]
    if not asked or settings.langfuse is None:
        return chosen

    try:
        with connect(settings) as connection:
            found = {one.task.name: one for one in find_versions(connection, asked)}
    except Fault as error:
        library.notices.append(f"These runs will name no prompt version. {error}")
        return chosen
    return [found.get(one.task.name, one) for one in chosen]


def worlds_on_offer(settings: Settings) -> dict[str, Path]:
    """Langfuse holds only a world's name."""
    folder = settings.worlds and settings.worlds.expanduser()
    if folder and not folder.is_dir():
        raise BadInput(f"MIADI_BENCH_WORLDS: {folder} is not a folder. Name your folder of tasks.")
    return find_worlds(folder)


def _known(settings: Settings) -> Known:
    """The tasks that a prompt may be named for: the team's own, then the bundled ones."""

    @functools.cache
    def libraries() -> list[Library]:
        own = []
        # What is wrong with that folder's files is no fault of a task in Langfuse.
        with suppress(BadInput):
            own = [load(settings.worlds.expanduser())] if settings.worlds else []
        return [*own, bundled()]

    return libraries


@contextmanager
def reading(settings: Settings) -> Iterator[Connection]:
    """A connection whose failures name the way to do without Langfuse."""
    with connect(settings) as connection:
        try:
            yield connection
        except Fault as error:
            raise Fault(f"{error}\nTo work from files instead, give --tasks DIR.") from None
