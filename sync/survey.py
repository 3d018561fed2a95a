"""Comparing each task and suite in a folder with Langfuse, and with their last common state."""

import difflib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal

from prompts.adoption import Original, awaits, record, with_words, words_digest
from prompts.documents import Document, parse_yaml, read_text
from prompts.library import Library, Listed, code_in, natural
from prompts.loader import bundled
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
    "to adopt",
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
    """The file's side; if `adopted`, with the words that Langfuse holds."""
    lineage: Lineage | None = None
    newest: Version | None = None
    base: Version | None = None
    listed: Listed | None = None
    prompt: StoredPrompt | None = None
    dataset: Dataset | None = None
    forced: bool = False
    """The side that the command comes from wins, whatever the other holds."""
    original: Original | None = None
    """The task that a prompt with no world is named for."""
    twin: str | None = None
    """That task's name, if Langfuse holds it too."""
    adopted: bool = False
    """The prompt has words of its own, which the file has not pulled and does not replace."""

    @property
    def code(self) -> str:
        own = self.listed.task.config.code if self.listed else self.prompt and self.prompt.code
        return own or code_in(self.name)

    @property
    def reworded(self) -> bool:
        """The file's words have changed since the prompt was adopted."""
        if not (self.adopted and self.listed and self.newest):
            return False
        return record(self.newest.document).get("words") != words_digest(self.listed.document)

    @property
    def other_kind(self) -> str | None:
        """Why the file cannot become a version of the prompt."""
        theirs = self.newest.document if self.newest and self.kind == "task" else None
        if not (theirs and self.document) or prompts.kind(theirs) == prompts.kind(self.document):
            return None
        return (
            f"{self.path}: prompt: Langfuse cannot turn the {prompts.kind(theirs)} prompt "
            f"{self.name} into a {prompts.kind(self.document)} prompt. Write it in the same form "
            "(a text's further turns go in config.turns), or give the task a new name."
        )

    @property
    def title(self) -> str:
        return self.name if self.kind == "task" else f"suite {self.name}"

    def difference(self) -> str:
        theirs = self.newest.document if self.newest else None
        ours = prompts.as_document(**self.listed.document) if self.listed else self.document
        ordered = [json.dumps(comparable(d or {}), sort_keys=True) for d in (theirs, ours)]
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
    files = _files_by_prompt(library, held)
    known = {n: (n, p.code, n, p.suite) for n, p in held.items() if p.is_task}
    for name, listed in files.items():
        config = listed.task.config
        known[name] = name, config.code or code_in(name), listed.task.name, config.suite
    wanted = {word.casefold() for word in words}
    if unknown := wanted - {word.casefold() for names in known.values() for word in names}:
        raise NotFound(
            f"No suite, code or task is called {', '.join(sorted(unknown))} in {library.source} "
            "or in Langfuse. Leave the name out to see them all."
        )
    chosen = [n for n, ws in known.items() if not wanted or wanted & {w.casefold() for w in ws}]
    pairs = prompts.each(
        lambda n: task_pair(connection, library, files.get(n), held.get(n)), chosen
    )
    for pair in pairs:
        named = bool(wanted & {word.casefold() for word in known[pair.name][:3]})
        pair.forced = force and (named or pair.state in ("both changed", "in step"))
        if pair.state == "to adopt" and pair.original:
            name = pair.original.listed.task.name
            pair.twin = name if name != pair.name and name in held else None
            # Only a file of the same name can be forced over a person's words.
            pair.forced &= name == pair.name and pair.original.library is library
    for name in {pair.suite for pair in pairs}:
        pair, named = _suite_pair(library, name, sets.get(name)), name.casefold() in wanted
        pair.forced = force and (named or (not wanted and pair.state == "both changed"))
        if wanted and not named and pair.state == "both changed":
            # Only some of its tasks were asked for, and they need not wait for it.
            pair.state = "not asked for"
        pairs.append(pair)
    return sorted(pairs, key=lambda pair: (pair.suite, pair.kind, natural(pair.name)))


def _files_by_prompt(library: Library, held: dict[str, StoredPrompt]) -> dict[str, Listed]:
    """Each file under its name in Langfuse, which for a person's prompt may be another."""
    local = {listed.task.name: listed for listed in library.tasks}
    files = dict(local)
    for prompt in (p for p in held.values() if p.is_task):
        original = _original(library, prompt)
        if prompt.name in local:
            continue
        name = record({"config": prompt.config}).get("task", "")
        if original and original.library is library:
            name = original.listed.task.name
            files[prompt.name] = original.listed
        if name in local and name in files and name not in held:
            files[prompt.name] = files.pop(name)
    return files


def _original(library: Library, prompt: StoredPrompt) -> Original | None:
    return awaits(
        prompt.name, prompt.config, lambda: [library, *([bundled()] if library.folder else [])]
    )


def task_pair(
    connection: Connection, library: Library, listed: Listed | None, prompt: StoredPrompt | None
) -> Pair:
    if listed is None:
        assert prompt
        newest = prompts.get(connection, prompt.name, prompt.newest)
        pair = Pair("task", prompt.name, prompt.suite, newest=newest, prompt=prompt)
        pair.original = None if newest and newest.mark else _original(library, prompt)
        pair.state = "to adopt" if pair.original else "only in Langfuse"
        return pair
    assert listed.path
    name, suite = prompt.name if prompt else listed.task.name, listed.task.config.suite
    document = prompts.as_document(**listed.document)
    lineage = Lineage(listed.path, partial(_task_content, suite, dict))
    pair = Pair("task", name, suite, "in step", listed.path, document, lineage)
    pair.listed, pair.prompt = listed, prompt
    bare_file = name in library.unadopted
    if prompt and prompt.is_task and (original := _original(library, prompt)):
        pair.original = original if bare_file or original.listed is listed else None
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
        elif pair.newest.content == content_hash(document) and not bare_file:
            pair.original = None
        elif pair.original:
            pair.state = "to adopt"
        elif record(pair.newest.document) and not (record(document) or bare_file):
            _settle_adopted(connection, pair)
        else:
            pair.settle(prompts.history(connection, prompt), last_pull(read_text(listed.path)))
    return pair


def _settle_adopted(connection: Connection, pair: Pair) -> None:
    """Compare only the world and checks, by giving every side the newest words."""
    newest, prompt = pair.newest, pair.prompt
    assert newest and newest.document and prompt and pair.path and pair.document
    reworded = partial(with_words, newest.document)
    pair.adopted, pair.document = True, reworded(pair.document)
    pair.lineage = Lineage(pair.path, partial(_task_content, pair.suite, reworded))
    if content_hash(pair.document) != newest.content:
        versions: list[Version] = []
        for version in prompts.history(connection, prompt):
            if version.document and record(version.document):
                content = content_hash(reworded(version.document))
                if version.mark or not versions or content != versions[-1].content:
                    versions.append(replace(version, content=content))
        pair.settle(versions or [newest], None)
        pair.newest = newest
    if prompts.PRODUCTION in prompt.labels and prompts.PRODUCTION not in newest.labels:
        live = prompts.get(connection, pair.name, prompts.PRODUCTION)
        # A person's draft is theirs to promote: no push of ours carries it into production.
        if live and not (
            record(live.document) and live.document and reworded(live.document) == live.document
        ):
            drafted: dict[State, State] = {
                "in step": "Langfuse changed",
                "file changed": "both changed",
            }
            pair.state = drafted.get(pair.state, pair.state)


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


def _task_content(
    suite: str, view: Callable[[dict[str, Any]], dict[str, Any]], text: str
) -> str | None:
    try:
        data = parse_yaml(text, "").data
        config = {"suite": suite, **data["config"]}
        return content_hash(view(prompts.as_document(data["name"], data["prompt"], config)))
    except (BadInput, KeyError, TypeError):
        return None


def _suite_content(name: str, text: str) -> str | None:
    try:
        data = {"name": name, **(parse_yaml(text, "").data or {})}
        return content_hash(datasets.suite_document(Document(data, "").parse(Suite)))
    except (BadInput, TypeError):
        return None
