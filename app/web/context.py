"""What every route is handed."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Annotated, get_args

from fastapi import Depends, Request

from app.agents.providers import Providers
from app.authoring.sync_job import SyncAct, sync
from app.judging.regrade_job import regrade
from app.reports.sources import Sources
from app.settings import Settings
from app.store.database import Database
from app.web.task_cache import TaskCache
from app.web.webhook import Webhook
from app.worker.jobs import JobRunner, Work
from app.worker.source import open_library
from prompts.library import Library
from sandbox.errors import Fault
from sandbox.masking import Mask

_WAIT_SECONDS = 2


@dataclass(frozen=True)
class Context:
    """A server's settings, database and providers, and its cache of the tasks."""

    settings: Settings
    database: Database
    providers: Providers
    folder: Path | None
    """From `serve --tasks`."""
    has_worker: bool = True

    @cached_property
    def task_cache(self) -> TaskCache:
        return TaskCache(self.settings, self.folder)

    @property
    def mask(self) -> Mask:
        return self.settings.mask

    @cached_property
    def webhook(self) -> Webhook | None:
        return Webhook.of(self.settings)

    @cached_property
    def jobs(self) -> JobRunner:
        works: dict[str, Work] = {"regrade": partial(regrade, self.database)}
        works |= dict.fromkeys(get_args(SyncAct), partial(sync, self.database, self.folder))
        return JobRunner(self.database, self.settings, works)

    def sources(self, *, afresh: bool = True) -> Sources:
        """A page takes Langfuse's tasks as they were read in the last minute, if it can."""

        def read(folder: Path | None) -> Library:
            if folder is None and afresh:
                return open_library(self.settings, None)
            return _recent(self.task_cache if folder == self.folder else self._cache_of(folder))

        return Sources(self.settings, self.folder, read=read)

    @cached_property
    def _cache_of(self) -> Callable[[Path | None], TaskCache]:
        return lru_cache(32)(partial(TaskCache, self.settings))


def _recent(cache: TaskCache) -> Library:
    """A verdict must not be drawn from a list that may be hours old."""
    known, deadline = cache.look(), time.monotonic() + _WAIT_SECONDS
    while cache.refreshing and not known.problem:
        if cache.library() and known.read_at and time.time() - known.read_at.timestamp() < 60:
            break
        if time.monotonic() > deadline:
            raise Fault("Langfuse has not answered yet.")
        time.sleep(0.02)
    if (problem := cache.look().problem) or (library := cache.library()) is None:
        raise Fault(problem or "Langfuse has not answered yet.")
    return library


async def _context(request: Request) -> Context:
    context: Context = request.app.state.context
    context.settings.reread()
    return context


Given = Annotated[Context, Depends(_context)]
