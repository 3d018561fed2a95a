"""The last known task list, so that no page waits for Langfuse or fails with it."""

import datetime
import logging
import os
import threading
import time
from pathlib import Path

from pydantic import BaseModel

from app.reports.catalogue import Catalogue, catalogue
from app.settings import Settings
from app.worker.source import connect, open_library
from prompts.library import Library
from prompts.rules.coverage import Coverage, coverage
from sandbox.errors import BadInput, Fault
from sandbox.schema import clean, digest

FRESH_SECONDS = 10
_FIRST_WAIT_SECONDS = 0.15

log = logging.getLogger(__name__)


class CachedTasks(BaseModel):
    catalogue: Catalogue | None = None
    coverage: Coverage = Coverage()
    read_at: datetime.datetime | None = None
    problem: str | None = None


class TaskCache:
    """Files are read again when one changes. Langfuse is read in the background."""

    def __init__(self, settings: Settings, folder: Path | None) -> None:
        self._settings, self._folder = settings, folder
        self._lock = threading.Lock()
        self._known = CachedTasks()
        self._library: Library | None = None
        self._reader: threading.Thread | None = None
        self._tried = float("-inf")
        self._files: object = None
        self._copy: Path | None = None
        if keys := None if folder else settings.langfuse:
            self._copy = settings.home / f"library-{digest([keys.base_url, keys.public_key])}.json"
            self._known = _recall(self._copy)

    @property
    def in_langfuse(self) -> bool:
        return self._copy is not None

    @property
    def refreshing(self) -> bool:
        return self._reader is not None and self._reader.is_alive()

    def look(self) -> CachedTasks:
        with self._lock:
            begun = None
            if self._copy is None:
                if (files := _stamps(self._folder)) != self._files:
                    self._read()
                    self._files = files
            elif not self.refreshing and time.monotonic() - self._tried > FRESH_SECONDS:
                begun = self._reader = threading.Thread(target=self._read, daemon=True)
                begun.start()
        if begun and self._known.catalogue is None:
            begun.join(_FIRST_WAIT_SECONDS)
        return self._known

    def library(self) -> Library | None:
        """As this process last read it, if it has."""
        self.look()
        return self._library

    def _read(self) -> None:
        try:
            library, prompts_url = open_library(self._settings, self._folder), None
            if self._copy:
                with connect(self._settings) as connection:
                    prompts_url = connection.link("/prompts")
            now = datetime.datetime.now(datetime.UTC)
            self._known = CachedTasks(
                catalogue=catalogue(library, prompts_url), coverage=_cover(library), read_at=now
            )
            self._library = library
            if self._copy:
                _keep(self._copy, self._known)
        except (BadInput, Fault) as error:
            self._known = self._known.model_copy(update={"problem": str(error)})
        finally:
            self._tried = time.monotonic()


def _cover(library: Library) -> Coverage:
    """A world that cannot be read must not take the tasks off the page."""
    try:
        return Coverage.model_validate(clean(coverage(library).model_dump()))
    except (BadInput, Fault) as error:
        return Coverage(problem=clean(str(error)))


def _stamps(folder: Path | None) -> list[tuple[str, int, int, int]]:
    """The bundled tasks change only with the program."""
    stamps = []
    for here, subfolders, names in os.walk(folder, followlinks=True) if folder else ():
        above = Path(here).relative_to(folder or "").parts
        links = [name for name in subfolders if os.path.islink(os.path.join(here, name))]
        subfolders[:] = [name for name in subfolders if _is_read((*above, name), name in links)]
        for path in (os.path.join(here, name) for name in [*names, *links]):
            try:
                status = os.stat(path)
            except OSError:
                continue
            stamps.append((path, status.st_ino, status.st_ctime_ns, status.st_size))
    return stamps


def _is_read(parts: tuple[str, ...], linked: bool) -> bool:
    """A world and its parts may be links, and its `home` may hold hidden folders."""
    match parts[parts.index("worlds") :] if "worlds" in parts else ():
        case ():
            return not linked and not parts[-1].startswith(".")
        case (_, _, part):
            return not part.startswith(".")
        case (_,) | (_, _) | (_, _, "rules", _):
            return True
    return not linked


def _recall(path: Path) -> CachedTasks:
    try:
        return CachedTasks.model_validate_json(path.read_bytes())
    except (OSError, ValueError):
        return CachedTasks()


def _keep(path: Path, known: CachedTasks) -> None:
    draft = path.with_suffix(f".{os.getpid()}.new")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        draft.write_bytes(known.model_dump_json().encode())
        draft.replace(path)
    except OSError as error:
        log.warning("The task list could not be kept in %s: %s.", path, error.strerror)
