"""A push, pull or adoption that a server does in the background, on its own folder."""

import threading
from pathlib import Path
from typing import Literal

from pydantic import Field

from app.authoring import syncing
from app.judging.verdicts import renew
from app.settings import Settings
from app.store.database import Database
from app.store.jobs import Job
from app.worker.submit import Signer, Word
from sandbox.errors import BadInput, Fault
from sandbox.schema import Strict
from sync.prompts import PRODUCTION

SyncAct = Literal["push", "pull", "adopt"]


class SyncOrder(Strict):
    """As `miadi-bench sync` takes it."""

    by: Signer
    tasks: list[Word] = Field([], max_length=1000)
    """Suites, codes or names. By default, all."""
    label: Word | None = None
    """For what is pushed. By default, production."""
    force: bool = False
    """The side that is sent wins where both changed, or if named. Not for `adopt`."""
    dry_run: bool = False
    """Say what would change; change nothing."""


def own_folder(settings: Settings, served: Path | None) -> Path | None:
    """That of `serve --tasks`, or else the team's folder of worlds. None for the bundled tasks."""
    return served or (settings.worlds.expanduser() if settings.worlds else None)


def require_langfuse(settings: Settings) -> None:
    if settings.langfuse is None:
        raise BadInput(
            "This server has no Langfuse. Set LANGFUSE_PUBLIC_KEY, LANGFUSE_SECRET_KEY and "
            "LANGFUSE_BASE_URL, in its environment or in .env, and restart it."
        )


def vet(settings: Settings, folder: Path | None, act: SyncAct, order: SyncOrder) -> None:
    require_langfuse(settings)
    if act == "pull" and own_folder(settings, folder) is None:
        raise BadInput(
            "This server has no folder to pull into. Set MIADI_BENCH_WORLDS to your folder of "
            "tasks, or start it with `serve --tasks DIR`."
        )
    if order.label and act != "push":
        raise BadInput(f"Only a push takes a label. Leave it out to {act}.")
    if order.force and act == "adopt":
        raise BadInput("Adopting overwrites nothing, so it takes no `force`. Leave that out.")


def sync(
    database: Database, folder: Path | None, job: Job, settings: Settings, _: threading.Event
) -> None:
    """It is never taken up again: either side may have been edited since it was asked for."""
    if job.claims > 1:
        raise Fault("Its server stopped before it ended. See what is left to sync, and ask again.")
    order = SyncOrder.model_validate(job.request)
    asked, tell = (settings, own_folder(settings, folder), order.tasks), job.progress.lines.append
    force, dry_run = order.force, order.dry_run
    if job.kind == "push":
        label = order.label or PRODUCTION
        syncing.push(*asked, label=label, force=force, dry_run=dry_run, begin=tell, tell=tell)
    elif job.kind == "pull":
        syncing.pull(*asked, force=force, dry_run=dry_run, begin=tell, tell=tell)
    else:
        syncing.adopt(*asked, dry_run=dry_run, begin=tell, tell=tell)
    if not dry_run and (cause := renew(database, settings, lag=0)):
        tell(f"The verdict in Langfuse may be out of date. {cause}")
