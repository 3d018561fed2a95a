"""Comparing each task and suite in a folder with Langfuse, and with their last common state."""

import difflib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, Literal

from prompts.documents import Document, parse_yaml, read_text
from prompts.library import Library, Listed, natural
from prompts.suite import Suite
from sandbox.errors import BadInput, NotFound
from sync import datasets, prompts
from sync.connection import Connection
from sync.datasets import Dataset
from sync.editing import as_yaml, last_pull
from sync.lineage import Lineage
from sync.prompts import StoredPrompt
from sync.versions import Version, comparable, content_hash

State = Literal[
    "in step",
    "file changed",
    "Langfuse changed",
    "both changed",
    "only in files",
    "only in Langfuse",
    "name taken",
    "private",
    "not asked for",
]


@dataclass
class Pair:
    """A task or a suite as its file has it and as Langfuse has it, and how the two compare."""

    kind: Literal["task", "suite"]
    name: str
    suite: str
    state: State = "in step"
    path: Path | None = None
    document: dict[str, Any] | None = None
    """The file's side."""
    lineage: Lineage | None = None
    newest: Version | None = None
    base: Version | None = None
    listed: Listed | None = None
    prompt: StoredPrompt | None = None
    dataset: Dataset | None = None
    forced: bool = False
    """The side that the command comes from wins, whatever the other holds."""

    @property
    def title(self) -> str:
        return self.name if self.kind == "task" else f"suite {self.name}"

    def difference(self) -> str:
        theirs = self.newest.document if self.newest else None
        ordered = [json.dumps(comparable(d or {}), sort_keys=True) for d in (theirs, self.document)]
        old, new = (as_yaml(json.loads(side)).splitlines() for side in ordered)
        number = f", version {self.newest.number}" if self.newest and self.prompt else ""
        names = f"Langfuse{number}", str(self.path)
        return "\n".join(difflib.unified_diff(old, new, *names, n=2, lineterm=""))

    def settle(self, versions: list[Version], pulled: Version | None) -> None:
        """Name the state of a pair that has both sides, and whose sides differ."""
        assert self.document and self.lineage
        content = content_hash(self.document)
        self.newest, self.base = versions[-1], self.lineage.base(content, versions, pulled)
        if content == self.newest.content:
            self.state = "in step"
        elif self.base and self.base.content == self.newest.content:
            self.state = "file changed"
        elif self.base and self.base.content == content:
            self.state = "Langfuse changed"
        else:
            self.state = "both changed"


def survey(
    connection: Connection, library: Library, words: Sequence[str] = (), *, force: bool = False
) -> list[Pair]:
    """Reads only. `words` narrow it to suites, codes or names, on either side.

    `force` settles what changed on both sides. To undo an edit on one side only, it must be named.
    """
    held, sets = prompts.list_prompts(connection), datasets.list_datasets(connection)
    local = {listed.task.name: listed for listed in library.tasks}
    known = {
        **{n: (n, p.suite, str(p.config.get("code", ""))) for n, p in held.items() if p.is_task},
        **{n: (n, one.task.config.suite, one.task.config.code) for n, one in local.items()},
    }
    wanted = {word.casefold() for word in words}
    if unknown := wanted - {word.casefold() for names in known.values() for word in names}:
        raise NotFound(
            f"No suite, code or task is called {', '.join(sorted(unknown))} in {library.source} "
            "or in Langfuse. `miadi-bench sync status` lists them."
        )
    chosen = [n for n, ws in known.items() if not wanted or wanted & {w.casefold() for w in ws}]
    pairs = prompts.each(
        lambda n: task_pair(connection, library, local.get(n), held.get(n)), chosen
    )
    for pair in pairs:
        name, _, code = known[pair.name]
        named = bool(wanted & {name.casefold(), code.casefold()})
        pair.forced = force and (named or pair.state in ("both changed", "in step"))
    for name in {pair.suite for pair in pairs}:
        pair, named = _suite_pair(library, name, sets.get(name)), name.casefold() in wanted
        pair.forced = force and (named or (not wanted and pair.state == "both changed"))
        if wanted and not named and pair.state == "both changed":
            # Only some of its tasks were asked for, and they need not wait for it.
            pair.state = "not asked for"
        pairs.append(pair)
    return sorted(pairs, key=lambda pair: (pair.suite, pair.kind, natural(pair.name)))


def task_pair(
    connection: Connection, library: Library, listed: Listed | None, prompt: StoredPrompt | None
) -> Pair:
    if listed is None:
        assert prompt
        newest = prompts.get(connection, prompt.name, prompt.newest)
        state: State = "only in Langfuse"
        return Pair("task", prompt.name, prompt.suite, state, newest=newest, prompt=prompt)
    assert listed.path
    name, suite = listed.task.name, listed.task.config.suite
    document = prompts.as_document(**listed.document)
    lineage = Lineage(listed.path, partial(_task_content, suite))
    pair = Pair("task", name, suite, "in step", listed.path, document, lineage)
    pair.listed, pair.prompt = listed, prompt
    if not library.suite(suite).publish:
        pair.state = "private"
    elif prompt is None:
        pair.state = "only in files"
    elif not prompt.is_task:
        pair.state = "name taken"
    else:
        pair.newest = pair.base = prompts.get(connection, name, prompt.newest)
        if pair.newest is None:
            pair.state = "only in files"
        elif pair.newest.content != content_hash(document):
            pair.settle(prompts.history(connection, prompt), last_pull(read_text(listed.path)))
    return pair


def _suite_pair(library: Library, name: str, dataset: Dataset | None) -> Pair:
    suite, path = library.suite(name), library.suite_files.get(name)
    pair = Pair("suite", name, name, path=path, dataset=dataset)
    pulled = last_pull(read_text(path)) if path else None
    versions = dataset.history(pulled) if dataset else []
    pair.newest = versions[-1] if versions else None
    member = next((one.path for one in library.tasks if one.task.config.suite == name), None)
    if home := path or member:
        pair.document = datasets.suite_document(suite)
        pair.lineage = Lineage(home, partial(_suite_content, name))
    if not suite.publish:
        pair.state = "private"
    elif not pair.newest:
        pair.state = "only in files" if home else "in step"
    elif pair.newest.content == content_hash(datasets.suite_document(suite)):
        pair.state = "in step"
    elif not path:
        # With no suite.yaml the folder says nothing of the gate, so its defaults replace nothing.
        pair.state = "only in Langfuse"
    else:
        pair.settle(versions, pulled)
    return pair


def _task_content(suite: str, text: str) -> str | None:
    try:
        data = parse_yaml(text, "").data
        config = {"suite": suite, **data["config"]}
        return content_hash(prompts.as_document(data["name"], data["prompt"], config))
    except (BadInput, KeyError, TypeError):
        return None


def _suite_content(name: str, text: str) -> str | None:
    try:
        data = {"name": name, **(parse_yaml(text, "").data or {})}
        return content_hash(datasets.suite_document(Document(data, "").parse(Suite)))
    except (BadInput, TypeError):
        return None
