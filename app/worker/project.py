"""Which Langfuse project takes a run.

Keys alone are no request to write: they may be an application's own. A project takes results once
it holds a task, or `MIADI_BENCH_PUBLISH_TO` names it, and then only those that were meant for it.
These may wait on the network, so call them from a thread.
"""

import functools
from collections.abc import Callable, Sequence

from app.settings import Settings
from app.store import batches
from app.store.database import Database
from app.store.outbox import OutboxEntry
from app.store.records import Project
from app.worker.source import connect, holds_tasks
from prompts.library import Library, Listed
from sandbox.errors import Fault
from sandbox.schema import digest
from sync.connection import Connection

_PING_SECONDS, _BRIEF_SECONDS = 2, 5
_ASK_AGAIN_SECONDS = 30
_ELSEWHERE = (
    "It was meant for another Langfuse project. Publish it with that project's keys, or send it "
    "to this one with `miadi-bench publish --here`."
)


def choose_project(
    settings: Settings, library: Library, chosen: Sequence[Listed]
) -> Project | None:
    """For a new batch; None if its results stay here. If Langfuse is down, delivery decides."""
    if settings.langfuse is None:
        return None
    project = Project(key=_key(settings))
    if not any(library.suite(listed.task.config.suite).publish for listed in chosen):
        return project
    if library.in_langfuse or not (failure := outage(settings)):
        try:
            with connect(settings, _BRIEF_SECONDS) as connection:
                connection.waits = False
                if not library.in_langfuse and (refusal := objection(settings, connection)):
                    library.notices.append(f"Results stay here. {refusal}")
                    return None
                return Project(key=project.key, id=connection.project["id"])
        except Fault as error:
            failure = str(error)
    if not library.in_langfuse:
        library.notices.append(f"These runs will name no prompt version. {failure}")
    return project


def outage(settings: Settings) -> str | None:
    """Why Langfuse gives no quick answer. Ask this first, where a command can do without it."""
    if settings.langfuse is None:
        return None
    with connect(settings, _PING_SECONDS) as connection:
        try:
            connection.send("GET", "/health")
        except Fault as error:
            return str(error)
    return None


def objection(settings: Settings, connection: Connection) -> str | None:
    """Why nothing may be written to this project, unless the user has asked for that."""
    assert settings.langfuse
    if settings.publish_to == settings.langfuse.public_key or holds_tasks(connection):
        return None
    return (
        f"The project that the keys in {settings.langfuse.source} open at {connection.url} holds "
        "no miadi-bench task, so it may be another application's. To use it, run `miadi-bench "
        "sync push`, or set MIADI_BENCH_PUBLISH_TO to its public key."
    )


class ProjectFilter:
    """Says which of the waiting runs go to the project that this process has keys for."""

    def __init__(
        self,
        database: Database,
        settings: Settings,
        connection: Connection,
        clock: Callable[[], float],
    ) -> None:
        self._settings, self._connection, self._clock = settings, connection, clock
        self._objection: str | None = None
        self._ask_at = -float("inf")
        self._meant = functools.lru_cache(1024)(lambda id: batches.get(database, id).plan.project)

    def refusals(self, entries: Sequence[OutboxEntry]) -> dict[str, str]:
        """By run id, why each of those stays that may not go. Raises `LangfuseError`."""
        if entries and self._clock() >= self._ask_at:
            self._objection = objection(self._settings, self._connection)
            self._ask_at = self._clock() + (_ASK_AGAIN_SECONDS if self._objection else float("inf"))
        reasons = {e.run_id: self._objection if self._is_meant(e) else _ELSEWHERE for e in entries}
        return {id: reason for id, reason in reasons.items() if reason}

    def _is_meant(self, entry: OutboxEntry) -> bool:
        if entry.trace_url:
            return self._connection.shows(entry.trace_url)
        meant = self._meant(entry.batch_id)
        if meant is None or meant.key == _key(self._settings):
            return True
        return bool(meant.id == self._connection.project["id"])


def _key(settings: Settings) -> str:
    assert settings.langfuse
    return digest(settings.langfuse.public_key)
