"""Tasks as Langfuse prompts."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from prompts.library import code_in
from prompts.task import DEFAULT_SUITE, TAG
from sandbox.errors import BadInput
from sandbox.schema import clean
from sync.connection import ONCE, Connection, in_path, sdk, unless_absent
from sync.stored_form import from_stored, to_stored
from sync.versions import PushMark, Version, content_hash

T = TypeVar("T")
R = TypeVar("R")

PRODUCTION = "production"
REFERENCE = "@@@langfusePrompt:"
_MOST_BYTES = 1_000_000
_HISTORY = 50


@dataclass(frozen=True)
class StoredPrompt:
    """A prompt as Langfuse lists it, without its text."""

    name: str
    versions: tuple[int, ...]
    labels: tuple[str, ...]
    tags: tuple[str, ...]
    config: dict[str, Any]
    """Of the newest version."""

    @property
    def is_task(self) -> bool:
        """A prompt typed into the UI has no tags, so its name counts too, in any folder."""
        return TAG in self.tags or any(p.startswith(f"{TAG}-") for p in self.name.split("/"))

    @property
    def newest(self) -> int:
        return self.versions[-1]

    @property
    def code(self) -> str:
        return str(self.config.get("code") or code_in(self.name))

    @property
    def suite(self) -> str:
        return str(self.config.get("suite", DEFAULT_SUITE))


def list_prompts(connection: Connection, name: str | None = None) -> dict[str, StoredPrompt]:
    found = {}
    for row in connection.sdk_rows(connection.api.prompts.list, name=name):
        config = row.last_config if isinstance(row.last_config, dict) else {}
        versions = tuple(sorted(row.versions))
        found[row.name] = StoredPrompt(row.name, versions, (*row.labels,), (*row.tags,), config)
    return found


def get(connection: Connection, name: str, which: int | str) -> Version | None:
    """By number or by label."""
    fields = {"version" if isinstance(which, int) else "label": which, "resolve": False}
    fetch = connection.api.prompts.get
    answer = unless_absent(lambda: connection.call(fetch, in_path(name), **fields))
    return _version(answer) if answer else None


def history(connection: Connection, prompt: StoredPrompt) -> list[Version]:
    """The recent versions, oldest first."""
    versions = each(partial(get, connection, prompt.name), prompt.versions[-_HISTORY:])
    return [version for version in versions if version]


def create(
    connection: Connection,
    document: dict[str, Any],
    message: str,
    labels: Sequence[str],
    tags: Sequence[str] = (),
) -> Version:
    """Adds a version each time, so after `MaybeDone` look before trying again."""
    api, is_text = sdk(), kind(document) == "text"
    schema = api.CreateTextPromptRequest if is_text else api.CreateChatPromptRequest
    # Tags replace those of every version, so the ones that people added are sent along.
    extras = {"labels": [*labels], "tags": sorted({*tags, TAG}), "commit_message": message}
    stored = {**document, "config": to_stored(document["config"]), "type": kind(document)}
    request = schema.model_validate(stored | extras)
    send = partial(connection.api.prompts.create, request=request, request_options=ONCE)
    return _version(connection.patiently(send, repeatable=False))


def move_label(connection: Connection, name: str, version: int, label: str) -> None:
    update = connection.api.prompt_version.update
    connection.call(update, in_path(name), version, new_labels=[label])


def kind(document: dict[str, Any]) -> str:
    return "text" if isinstance(document["prompt"], str) else "chat"


def as_document(name: str, prompt: Any, config: Any) -> dict[str, Any]:
    """The one form in which a file and a version are compared."""
    if isinstance(prompt, list):
        prompt = [
            {key: value for key, value in message.items() if key != "type"}
            if isinstance(message, dict) and "role" in message
            else message
            for message in prompt
        ]
    if isinstance(config, dict | None):
        config = {**(config or {}), "suite": (config or {}).get("suite", DEFAULT_SUITE)}
    return {"name": name, "prompt": prompt, "config": config}


def check_storable(document: dict[str, Any], source: str) -> None:
    """Refuse what Langfuse would refuse or alter, before anything is written."""
    if document["name"] == "new":
        problem = "name: Langfuse keeps the name `new` for itself. Rename the task."
    elif clean(document) != document:
        problem = "Langfuse cannot store NUL or a lone surrogate. Remove it."
    elif len(json.dumps(document)) > _MOST_BYTES:
        problem = "a prompt in Langfuse holds 1 MB at most. Move large files into a world."
    elif REFERENCE in json.dumps(document["prompt"]):
        problem = f"prompt: Langfuse reads {REFERENCE} as a link to another prompt. Remove it."
    else:
        return
    raise BadInput(f"{source}: {problem}")


def check_label(label: str) -> None:
    if not re.fullmatch(r"[a-z0-9_.-]{1,36}", label):
        raise BadInput(f"{label!r} cannot be a label. Use up to 36 of a-z, 0-9, _, . and -.")


def each(call: Callable[[T], R], items: Iterable[T]) -> list[R]:
    """A prompt's text takes a request of its own, so several are made at once."""
    pool = ThreadPoolExecutor(8)
    try:
        return list(pool.map(call, items))
    finally:
        pool.shutdown(cancel_futures=True)


def _version(answer: Any) -> Version:
    body = answer.prompt
    if not isinstance(body, str):
        body = [message.model_dump(mode="json", exclude_none=True) for message in body]
    document = as_document(answer.name, body, from_stored(answer.config))
    content, mark = content_hash(document), PushMark.read(answer.commit_message)
    pushed = mark if mark and mark.content == content else None
    return Version(answer.version, content, pushed, document, tuple(answer.labels))
