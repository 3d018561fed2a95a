"""Adoption: a person's prompt takes the world and checks of the task that it is named for.

A document here is a task as plain data: `name`, `prompt` and `config`.
"""

import shlex
from collections.abc import Callable, Iterable
from itertools import takewhile
from typing import Any, NamedTuple

from pydantic import ValidationError

from prompts.library import Library, Listed, code_in
from prompts.task import DEFAULT_SUITE, Config, Task
from sandbox.schema import digest
from sandbox.text import listed

WORDS = ("look_for", "turns", "system", "domain", "format")
"""With the name and the prompt, what stays the person's."""

Known = Callable[[], Iterable[Library]]
"""Where a task may be found, in order. Called only when a prompt looks as if it lacks a world."""


class Original(NamedTuple):
    """The task that a prompt is named for."""

    library: Library
    listed: Listed

    def command(self, *words: str) -> str:
        folder = ["--tasks", str(self.library.folder)] if self.library.folder else []
        return shlex.join(["miadi-bench", "sync", "adopt", *words, *folder])

    def refusal(self, name: str) -> str:
        return (
            f"{name}: not run, for with no world the agent would get an empty folder. "
            f"`{self.command()}` keeps your text and adds the world and checks. "
            "(If an empty folder is meant, set config.shell to true.)"
        )


def awaits(name: str, config: Any, known: Known, *, pushed: bool = False) -> Original | None:
    """The known task whose name or code this prompt bears, if it lacks that task's world."""
    config = config if isinstance(config, dict) else {}
    checks = isinstance(config.get("checks"), list) and dict in map(type, config["checks"])
    staged = config.get("setup") or config.get("files")
    if config.get("world") or "shell" in config or (staged and (checks or pushed)):
        return None
    codes = {str(config.get("code") or "").casefold(), code_in(name).casefold()} - {""}
    suite = config.get("suite", DEFAULT_SUITE)
    for library in known():
        tasks = [one for one in library.tasks if _has_world(one.task.config)]
        named = [one for one in tasks if one.task.name in (name, name.rpartition("/")[2])]
        coded = [
            one
            for one in tasks
            if (one.task.config.code or code_in(one.task.name)).casefold() in codes
        ]
        beside = [one for one in coded if one.task.config.suite == suite]
        # A finished task of another suite only shares the code.
        for one in [*named, *beside, *([] if checks or pushed else coded)]:
            return Original(library, one)
    return None


def record(document: dict[str, Any] | None) -> dict[str, Any]:
    """Its `config.adopted`; empty if it was not adopted."""
    match document:
        case {"config": {"adopted": {"task": str(), "own_keys": list()} as found}}:
            return dict(found)
    return {}


def described(document: dict[str, Any]) -> dict[str, Any]:
    """Enough of a prompt that awaits adoption to list it, whatever else its config holds."""
    config = document["config"] if isinstance(document["config"], dict) else {}
    shown = (*WORDS, "code", "suite")
    return document | {"config": {key: config[key] for key in shown if key in config}}


def words_digest(document: dict[str, Any]) -> str:
    return digest([document["prompt"], [document["config"].get(key) for key in WORDS]])[:12]


def asking_digest(task: Task) -> str:
    """Of all that the agent is asked, without spacing and case."""
    return digest([[m.role, m.content.casefold().split()] for m in task.messages])[:12]


def is_unconfirmed(task: Task) -> bool:
    """Its checks were written for other words, and nobody has said that these ask the same."""
    adopted = task.config.adopted
    return adopted is not None and asking_digest(task) not in adopted.confirmed


def confirm_command(*names: str) -> str:
    return shlex.join(["miadi-bench", "sync", "adopt", *names, "--confirm"])


def doubt(tasks: Iterable[Task]) -> list[str]:
    """One notice for all those that are unconfirmed, or none."""
    names = [task.name for task in tasks if is_unconfirmed(task)]
    if not names:
        return []
    return [
        f"Unconfirmed words in {listed(names)}: the checks were written for other words, so an "
        "honest agent may fail. Once yours ask for the same work, run "
        f"`{confirm_command(*names)}`. Without --confirm, it shows both."
    ]


def confirmed(document: dict[str, Any], task: Task) -> dict[str, Any]:
    """With a person's word that the task, as it now reads, asks for the work that is checked."""
    mark = document["config"]["adopted"]
    known = dict.fromkeys([*mark.get("confirmed", []), asking_digest(task)])
    config = document["config"] | {"adopted": mark | {"confirmed": list(known)}}
    return document | {"config": config}


def with_words(adopted: dict[str, Any], document: dict[str, Any]) -> dict[str, Any]:
    """The world and checks of `document`, under the name, words and own keys of `adopted`."""
    theirs = {key: value for key, value in adopted["config"].items() if key in _own(adopted)}
    return {**adopted, "config": _world_and_checks(document) | theirs}


def adopt(theirs: dict[str, Any], original: Listed) -> tuple[dict[str, Any], list[str]]:
    """The adopted document, and a note on each thing that was added to their words or moved."""
    ours, written = _world_and_checks(original.document), theirs["config"]
    written = written if isinstance(written, dict) else {"own_config": written}
    kept, notes = {}, []
    for key, value in written.items():
        if key == "suite" and value == DEFAULT_SUITE:
            continue
        if key not in Config.model_fields or _may_stay(key, value, ours):
            kept[key] = value
        elif value != ours.get(key):
            moved = f"own_{key}"
            while moved in written:
                moved += "_"
            kept[moved] = value
            notes.append(f"config.{key} is a key of ours, so your value is kept as {moved}.")
    earlier = original.task.config.adopted
    mark = {
        "task": record(original.document).get("task", original.task.name),
        "words": words_digest(original.document),
        "own_keys": [key for key in kept if key not in WORDS],
        "written_for": earlier.written_for if earlier else original.task.turns,
        "confirmed": earlier.confirmed if earlier else [asking_digest(original.task)],
    }
    about = original.task.config.model_dump(include={"look_for", "domain", "format"})
    config = ours | {key: text for key, text in about.items() if text} | kept
    prompt = theirs["prompt"]
    roles = ["user"] if isinstance(prompt, str) else [message.get("role") for message in prompt]
    roles += ["user"] * len(kept.get("turns", []))
    played = len(list(takewhile(lambda role: role == "user", reversed(roles))))
    count = played or int(roles[-1:] == ["tool"])
    for number, turn in enumerate(original.task.turns[count:], count + 1):
        config["turns"] = [*config.get("turns", []), turn]
        notes.append(f"The checks need a turn {number}, so config.turns gets ours: {turn[:60]!r}.")
    if original.task.system and not ("system" in roles or kept.get("system")):
        config["system"] = original.task.system
        notes.append("It has no system message, so config.system gets ours.")
    return {**theirs, "config": config | {"adopted": mark}}, notes


def _has_world(config: Config) -> bool:
    return bool(config.world or config.setup or config.files or config.tools or config.doors)


def _own(document: dict[str, Any]) -> list[str]:
    return [*WORDS, "adopted", *record(document).get("own_keys", [])]


def _world_and_checks(document: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in document["config"].items() if key not in _own(document)}


def _may_stay(key: str, value: Any, ours: dict[str, Any]) -> bool:
    """Whether a value under one of our keys is sound, and displaces nothing of the task."""
    try:
        Config.model_validate({"look_for": "-", key: value})
    except ValidationError:
        return False
    needed = (*ours, "suite", "setup", "door_setup", "workdir", "adopted")
    return key in (*WORDS, "code", "limits") or key not in needed
