"""Status, push, pull and adopt, for the command line and for HTTP. Call them from a thread."""

from collections.abc import Callable, Sequence
from pathlib import Path

from pydantic import BaseModel

from app.authoring import adopting, pulling, pushing
from app.settings import Settings
from app.worker.source import connect
from prompts.library import Library
from prompts.loader import bundled_are_editable, load
from sandbox.errors import BadInput
from sync.library import parse
from sync.prompts import PRODUCTION
from sync.remedies import command, to_adopt, ways_out
from sync.survey import Pair, survey

Tell = Callable[[str], None]

_VERBS = {
    "file changed": "push",
    "only in files": "push",
    "Langfuse changed": "pull",
    "only in Langfuse": "pull",
}
_CHOICES = {"both changed": "choose a side", "name taken": "rename the task"}


class Row(BaseModel):
    """How one task or suite stands."""

    kind: str
    name: str
    state: str
    path: str | None
    version: int | None
    labels: list[str]
    problem: str | None
    """Why Langfuse's side cannot be read."""
    next: str
    difference: str | None
    """Only when it was asked for."""


class Status(BaseModel):
    source: str
    url: str
    rows: list[Row]
    advice: list[str]


class SyncReport(BaseModel):
    """What a push, pull or adoption did, or in a dry run would do."""

    lines: list[str] = []
    changes: int = 0
    dry_run: bool = False

    def recording(self, tell: Tell | None) -> Tell:
        def record(text: str) -> None:
            self.lines += text.split("\n")
            if tell:
                tell(text)

        return record


def status(
    settings: Settings, folder: Path | None, words: Sequence[str] = (), *, diff: bool = False
) -> Status:
    library = _whole_library(folder)
    with connect(settings) as connection:
        pairs = survey(connection, library, words)
    both = [pair for pair in pairs if pair.state == "both changed"]
    advice = [*to_adopt(pairs), *(ways_out(both, library).split("\n") if both else [])]
    rows = [_row(pair, library, diff) for pair in pairs]
    return Status(source=library.source, url=connection.url, rows=rows, advice=advice)


def push(
    settings: Settings,
    folder: Path | None,
    words: Sequence[str] = (),
    *,
    label: str = PRODUCTION,
    force: bool = False,
    dry_run: bool = False,
    diff: bool = False,
    tell: Tell | None = None,
    begin: Tell = lambda _: None,
) -> SyncReport:
    """`begin` is told from where to where, and `tell` each line as it comes."""
    library, report = _whole_library(folder), SyncReport(dry_run=dry_run)
    options = {"force": force, "dry_run": dry_run, "diff": diff}
    with connect(settings) as connection:
        begin(f"Pushing {library.source} to Langfuse at {connection.url}.")
        report.changes = pushing.push(
            settings, connection, library, report.recording(tell), words, label=label, **options
        )
    return report


def pull(
    settings: Settings,
    folder: Path | None,
    words: Sequence[str] = (),
    *,
    force: bool = False,
    dry_run: bool = False,
    diff: bool = False,
    tell: Tell | None = None,
    begin: Tell = lambda _: None,
) -> SyncReport:
    if folder is None and not bundled_are_editable():
        raise BadInput("The bundled tasks are part of the installation. Give --tasks DIR.")
    new = folder is not None and not folder.exists()
    library = Library(f"the new folder {folder}", folder=folder) if new else _whole_library(folder)
    report, options = (
        SyncReport(dry_run=dry_run),
        {"force": force, "dry_run": dry_run, "diff": diff},
    )
    with connect(settings) as connection:
        begin(f"Pulling from Langfuse at {connection.url} into {library.source}.")
        record = report.recording(tell)
        report.changes = pulling.pull(settings, connection, library, record, words, **options)
    return report


def adopt(
    settings: Settings,
    folder: Path | None,
    words: Sequence[str] = (),
    *,
    confirm: bool = False,
    dry_run: bool = False,
    tell: Tell | None = None,
    begin: Tell = lambda _: None,
) -> SyncReport:
    library, report = _whole_library(folder), SyncReport(dry_run=dry_run)
    with connect(settings) as connection:
        begin(f"Matching the prompts in Langfuse at {connection.url} with {library.source}.")
        record = report.recording(tell)
        asked = connection, library, record, words
        if confirm:
            report.changes = adopting.confirm(*asked, dry_run=dry_run)
        else:
            report.changes = adopting.adopt(settings, *asked, dry_run=dry_run)
    return report


def _whole_library(folder: Path | None) -> Library:
    """A file that cannot be read might be any task's, so nothing is compared until it is mended."""
    library = load(folder)
    if library.broken:
        raise BadInput("\n".join(broken.problem for broken in library.broken))
    return library


def _row(pair: Pair, library: Library, diff: bool) -> Row:
    problem, newest = None, pair.newest
    try:
        if newest and pair.kind == "task" and not pair.original:
            parse(pair.name, newest)
        elif newest and pair.dataset:
            pair.dataset.suite()
    except BadInput as error:
        problem = str(error)
    step = _CHOICES.get(pair.state, "")
    if pair.state in _VERBS:
        step = command(library, _VERBS[pair.state])
    elif pair.state == "to adopt" and pair.original:
        step = pair.original.command()
    return Row(
        kind=pair.kind,
        name=pair.name,
        state="adopted" if pair.adopted and pair.state == "in step" else pair.state,
        path=str(pair.path) if pair.path else None,
        version=newest.number if newest and pair.kind == "task" else None,
        labels=list(newest.labels) if newest else [],
        problem=problem,
        next=step.removeprefix("miadi-bench "),
        difference=(pair.difference() or None) if diff and newest and pair.path else None,
    )
