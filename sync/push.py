"""Sending tasks and suites to Langfuse."""

import random
import time
from collections.abc import Iterator
from dataclasses import replace

from prompts.library import Library
from sandbox.errors import BadInput, Fault
from sync import datasets, prompts
from sync.connection import Connection, MaybeDone, Refused
from sync.library import drift_warning, drifted, parse
from sync.remedies import ways_out
from sync.survey import Pair, task_pair
from sync.versions import PushMark, Version, content_hash

_TRIES = 6
_CHANGED_MEANWHILE = (
    "was changed in Langfuse during this push. That is kept; push again to see how things stand."
)
_OVERRULED = ("both changed", "Langfuse changed", "to adopt")


def outgoing(pair: Pair) -> bool:
    overruled = pair.forced and pair.state in _OVERRULED
    return overruled or pair.state in ("only in files", "file changed")


def obstacles(pairs: list[Pair]) -> list[str]:
    """All that Langfuse would refuse, so that a push is not left half done."""
    found = []
    for pair in pairs:
        if pair.state == "name taken":
            found.append(
                f"{pair.path}: name: Langfuse holds a prompt {pair.name} that is not a task. "
                "Rename the task; or, if it is one, give that prompt the tag miadi-bench."
            )
        if pair.kind != "task" or not pair.document or not outgoing(pair):
            continue
        try:
            prompts.check_storable(pair.document, str(pair.path))
        except BadInput as error:
            found.append(str(error))
        if pair.other_kind:
            found.append(pair.other_kind)
    return found


def warnings(pairs: list[Pair]) -> list[str]:
    return [
        drift_warning(pair.name, pair.newest.number)
        for pair in pairs
        if outgoing(pair) and pair.newest and drifted(pair.newest.document, pair.document)
    ]


class Push:
    """Sends what changed in files. Each step can be repeated, so the next push ends a cut one."""

    def __init__(
        self, connection: Connection, library: Library, label: str, *, dry_run: bool
    ) -> None:
        self._connection, self._library, self._label = connection, library, label
        self._dry_run = dry_run
        self.changes = 0

    def run(self, pairs: list[Pair]) -> Iterator[str]:
        """Say each thing as it is done."""
        for suite in (pair for pair in pairs if pair.kind == "suite"):
            if suite.state == "private":
                yield from self._close(suite)
            if suite.state == "private" or suite.document is None:
                continue
            if outgoing(suite) and (self._label == prompts.PRODUCTION or suite.newest is None):
                yield self._suite(suite)
            elif outgoing(suite):
                yield f"{suite.title}: left as it is, since its gate has no drafts; push production"
            if self._label == prompts.PRODUCTION and not self._dry_run:
                self._declare(suite)
            items = datasets.list_items(self._connection, suite.name) if suite.dataset else {}
            for pair in (p for p in pairs if p.listed and p.suite == suite.name):
                yield from self._task(pair)
                if pair.state != "to adopt":
                    yield from self._item(pair, items)

    def _close(self, pair: Pair) -> Iterator[str]:
        """Runs of the tasks that were pushed earlier read `publish` from Langfuse."""
        if pair.dataset and (held := pair.dataset.document) and held.get("publish"):
            self.changes += 1
            if not self._dry_run:
                closed = pair.dataset.metadata | {datasets.SUITE: held | {"publish": False}}
                datasets.create(self._connection, pair.name, metadata=closed)
            yield f"{pair.title}: {'would turn' if self._dry_run else 'turned'} its `publish` off"

    def _suite(self, pair: Pair) -> str:
        self.changes += 1
        if not self._dry_run:
            suite, mark = self._library.suite(pair.name), push_mark(pair, self._label)
            # Proofs take time, and an edit of the metadata in that time would leave no trace.
            now = datasets.list_datasets(self._connection).get(pair.name)
            expected = (None, pair.document, pair.dataset and pair.dataset.document)
            if now and now.document not in expected:
                raise BadInput(f"{pair.title} {_CHANGED_MEANWHILE}")
            pair.dataset = datasets.save_suite(self._connection, suite, now, mark)
        return f"{pair.title}: {'would save' if self._dry_run else 'saved'} its gate and repeats"

    def _declare(self, pair: Pair) -> None:
        """Before any task goes, so that a push of part of a suite never looks like the whole."""
        drafts = {one.task.name for one in self._library.tasks if one.task.config.drafted_by}
        names = set(self._library.names_in(pair.name)) - drafts
        if pair.dataset and not names <= set(pair.dataset.tasks):
            now = datasets.list_datasets(self._connection).get(pair.name, pair.dataset)
            # The list only grows, so a folder with less of the suite takes nothing off it.
            metadata = now.metadata | {datasets.TASKS: sorted({*now.tasks, *names})}
            datasets.create(self._connection, now.name, metadata=metadata)

    def _task(self, pair: Pair) -> Iterator[str]:
        label, kept = self._label, "; its words are kept" * pair.adopted
        if outgoing(pair):
            self.changes += 1
            if self._dry_run:
                yield f"{pair.name}: would add a version, labelled {label}{kept}"
                return
            pair.newest = self._create(pair)
            pair.state = "in step"
            if label in pair.newest.labels:
                yield f"{pair.name}: version {pair.newest.number}, labelled {label}{kept}"
        newest = pair.newest
        if pair.state != "in step" or newest is None or label in newest.labels:
            return
        if newest.mark and newest.mark.label == label and not pair.forced:
            yield (
                f"{pair.name}: someone took {label} off version {newest.number} in Langfuse, so it "
                "stays off; --force puts it back"
            )
            return
        self.changes += 1
        if not self._dry_run:
            now = prompts.list_prompts(self._connection, pair.name).get(pair.name)
            if now is None or now.newest != newest.number:
                raise BadInput(f"{pair.name} {_CHANGED_MEANWHILE}")
            prompts.move_label(self._connection, pair.name, newest.number, label)
            pair.newest = replace(newest, labels=(*newest.labels, label))
        done = "would label" if self._dry_run else "labelled"
        yield f"{pair.name}: {done} version {newest.number} {label}"

    def _create(self, pair: Pair) -> Version:
        """Langfuse cannot refuse a stale write, so look before each try and check after it."""
        connection, failure = self._connection, ""
        for attempt in range(_TRIES):
            prompt = prompts.list_prompts(connection, pair.name).get(pair.name)
            if prompt != pair.prompt:
                pair = task_pair(connection, self._library, pair.listed, prompt)
                if pair.state == "in step" and pair.newest:
                    return pair.newest
                if not outgoing(pair):
                    raise self._overtaken(pair)
            labelled = prompts.get(connection, pair.name, self._label) if prompt else None
            mark, tags = push_mark(pair, self._label), prompt.tags if prompt else ()
            assert pair.document
            try:
                made = prompts.create(connection, pair.document, str(mark), [self._label], tags)
            except (Refused, MaybeDone) as error:
                if isinstance(error, Refused) and "unique constraint" not in str(error):
                    raise Refused(f"{pair.name}: {error}", error.status) from None
                failure = str(error)
                time.sleep(random.uniform(0.05, 0.2) * (attempt + 1))
                continue
            if made.number > mark.after + 1:
                self._give_way(pair, made, labelled, tags)
            return made
        raise Fault(f"{pair.name} could not be pushed. {failure}")

    def _give_way(
        self, pair: Pair, made: Version, labelled: Version | None, tags: tuple[str, ...]
    ) -> None:
        """A version slipped in under ours. Put it back on top, as if we had come too late."""
        other = prompts.get(self._connection, pair.name, made.number - 1)
        if other is None or other.document is None or other.content == made.content:
            return
        message = f"Restores version {other.number}, which was saved during a push"
        if other.mark:
            message += f". {replace(other.mark, after=made.number)}"
        theirs = labelled is None or (other.mark and other.mark.label == self._label)
        labels = [self._label] if theirs else []
        pair.newest = prompts.create(self._connection, other.document, message, labels, tags)
        if labelled and not theirs:
            prompts.move_label(self._connection, pair.name, labelled.number, self._label)
        raise self._overtaken(pair)

    def _overtaken(self, pair: Pair) -> BadInput:
        return BadInput(
            f"{pair.name}: someone saved another version during this push, and theirs is kept. "
            f"Check where the label {self._label} stands.\n"
            + ways_out([pair], self._library, self._label)
        )

    def _item(self, pair: Pair, items: dict[str, dict[str, object]]) -> Iterator[str]:
        """The item shows the version in production, or the newest until there is one."""
        version, connection = pair.newest, self._connection
        if version is None or (self._dry_run and pair.state != "in step"):
            return
        if prompts.PRODUCTION not in version.labels:
            version = prompts.get(connection, pair.name, prompts.PRODUCTION) or version
        try:
            task = parse(pair.name, version)
        except BadInput:
            return
        wanted = datasets.item_metadata(task, version.number)
        if task.config.suite != pair.suite or items.get(datasets.item_id(task)) == wanted:
            return
        if not self._dry_run:
            datasets.save_item(connection, task, version.number)
            if pair.prompt and pair.prompt.suite != pair.suite:
                datasets.archive_item(connection, pair.prompt.suite, pair.name)
        if pair.prompt and pair.prompt.newest >= version.number:
            self.changes += 1
            yield f"{pair.name}: {'would update' if self._dry_run else 'updated'} its dataset item"


def push_mark(pair: Pair, label: str) -> PushMark:
    assert pair.document and pair.lineage
    return PushMark(
        content=content_hash(pair.document),
        after=pair.newest.number if pair.newest else 0,
        label=label,
        origin=pair.lineage.origin,
        commit=pair.lineage.head,
        dirty=pair.lineage.dirty,
        forced=pair.state in _OVERRULED,
    )
