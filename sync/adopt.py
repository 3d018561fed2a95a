"""Storing the adopted versions of prompts that people wrote in Langfuse."""

from dataclasses import dataclass, replace
from typing import Any

from prompts.adoption import adopt, awaits, confirm_command, confirmed, is_unconfirmed, record
from prompts.library import Listed
from prompts.task import Task
from sandbox.errors import BadInput, Fault
from sync import datasets, prompts
from sync.connection import Connection, MaybeDone
from sync.library import parse
from sync.push import push_mark
from sync.survey import Pair
from sync.versions import Version, content_hash


@dataclass(frozen=True)
class AdoptedVersion:
    """A version to be added."""

    source: Version
    """The person's, whose text it keeps."""
    document: dict[str, Any]
    task: Task
    labels: list[str]
    notes: list[str]


def plan(connection: Connection, pair: Pair, original: Listed) -> list[AdoptedVersion]:
    """A draft that is newer than production stays so: each of the two gets a version of its own."""
    assert pair.newest and pair.prompt
    sources = [pair.newest]
    live = prompts.get(connection, pair.name, prompts.PRODUCTION)
    if live and live.document and live.number != pair.newest.number and pair.original:
        known = [pair.original.library]
        if awaits(pair.name, live.document["config"], lambda: known, pushed=bool(live.mark)):
            sources.insert(0, live)
    planned = []
    for source in sources:
        assert source.document
        document, notes = adopt(source.document, original)
        task = parse(pair.name, replace(source, document=document))
        prompts.check_storable(document, pair.name)
        labels = [label for label in source.labels if label != "latest"]
        labels += [prompts.PRODUCTION] * (live is None)
        planned.append(AdoptedVersion(source, document, task, labels, notes))
    return planned


def in_use(connection: Connection, pair: Pair) -> list[tuple[Version, Task]]:
    """Of an adopted prompt: production, if it is adopted and older, and then the newest."""
    assert pair.newest
    live = prompts.get(connection, pair.name, prompts.PRODUCTION)
    older = [live] if live and live.number != pair.newest.number and record(live.document) else []
    return [(version, parse(pair.name, version)) for version in (*older, pair.newest)]


def plan_confirmation(versions: list[tuple[Version, Task]]) -> list[AdoptedVersion]:
    """A draft follows a confirmed production, so that it stays the newest."""
    planned: list[AdoptedVersion] = []
    for source, task in versions:
        assert source.document
        if planned or is_unconfirmed(task):
            labels = [label for label in source.labels if label != "latest"]
            planned.append(
                AdoptedVersion(source, confirmed(source.document, task), task, labels, [])
            )
    return planned


def store(
    connection: Connection, pair: Pair, planned: list[AdoptedVersion], *, confirming: bool = False
) -> None:
    """Langfuse cannot refuse a stale write, so look before and check after."""
    assert pair.prompt and pair.newest
    original, newest = None if confirming else pair.original, pair.newest
    again = original.command(pair.name) if original else confirm_command(pair.name)
    if prompts.list_prompts(connection, pair.name).get(pair.name) != pair.prompt:
        raise BadInput(f"{pair.name} has just been changed in Langfuse. Run `{again}` again.")
    for one in planned:
        after = newest.number
        # A confirmation takes nothing from the files, so it bears no mark of a push.
        message = f"Confirms the text of version {one.source.number}."
        if not confirming:
            label = prompts.PRODUCTION if prompts.PRODUCTION in one.labels else "latest"
            mark = push_mark(replace(pair, document=one.document, newest=newest), label)
            message = f"Adopts the text of version {one.source.number}. {mark}"
        try:
            newest = prompts.create(connection, one.document, message, one.labels, pair.prompt.tags)
        except MaybeDone as error:
            stored = prompts.get(connection, pair.name, "latest")
            content = content_hash(one.document)
            if stored is None or stored.number == after or stored.content != content:
                done = "confirmed" if confirming else "adopted"
                raise Fault(f"{pair.name} was not {done}. {error}\nRun `{again}` again.") from None
            newest = stored
        if newest.number != after + 1:
            raise BadInput(
                f"{pair.name}: someone saved version {newest.number - 1} meanwhile, and version "
                f"{newest.number} lacks that edit. Copy it over in Langfuse."
            )
        if prompts.PRODUCTION in one.labels:
            datasets.save_item(connection, one.task, newest.number)
