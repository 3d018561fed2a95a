"""The tasks and suites that Langfuse holds, as a library."""

import json
from dataclasses import replace

from prompts.adoption import Known, awaits, described, record
from prompts.documents import Document, parse_yaml
from prompts.library import Broken, Library, Listed, code_in
from prompts.loader import add_standing_checks, declare_bundled
from prompts.task import Config, Task
from sandbox.errors import BadInput, NotFound
from sync import datasets, prompts
from sync.connection import Connection, MaybeDone
from sync.prompts import StoredPrompt
from sync.versions import Version, content_hash


def read_library(connection: Connection, label: str, known: Known) -> Library:
    """A prompt that cannot be read is named among the broken, and hides no other."""
    draft = "" if label == prompts.PRODUCTION else f"label={label}"
    library = Library(f"Langfuse at {connection.url}, label {label}", in_langfuse=True, draft=draft)
    ours = [prompt for prompt in prompts.list_prompts(connection).values() if prompt.is_task]
    waiting = {prompt.name: awaits(prompt.name, prompt.config, known) for prompt in ours}
    if unlabelled := sorted(prompt.name for prompt in ours if label not in prompt.labels):
        library.notices.append(
            f"Left out, as no version is labelled {label}: {', '.join(unlabelled)}."
        )
        library.notices += [
            f"`{command}` gives those that lack a world theirs, and a label."
            for command in {one.command() for one in map(waiting.get, unlabelled) if one}
        ]
    for prompt in ours:
        if label not in prompt.labels and prompts.PRODUCTION in prompt.labels:
            library.declared.setdefault(prompt.suite, set()).add(prompt.name)
    labelled = [prompt for prompt in ours if label in prompt.labels]
    read = prompts.each(lambda p: _read(connection, library, p, label, known), labelled)
    _fill(connection, library, read)
    return library


def read_version(connection: Connection, word: str, version: int, known: Known) -> Library:
    """A library of the one task with this code or name."""
    source = f"Langfuse at {connection.url}, version {version}"
    library = Library(source, in_langfuse=True, draft=f"version={version}")
    ours = [prompt for prompt in prompts.list_prompts(connection).values() if prompt.is_task]
    wanted = word.casefold()
    named = [p for p in ours if wanted in (p.name.casefold(), str(p.config.get("code")).casefold())]
    named = named or [prompt for prompt in ours if code_in(prompt.name).casefold() == wanted]
    if len(named) != 1:
        raise NotFound(
            f"A version needs exactly one task, but {len(named)} in Langfuse have the code or name "
            f"{word}. `miadi-bench tasks` lists them."
        )
    (prompt,) = named
    if version not in prompt.versions:
        there = ", ".join(map(str, prompt.versions))
        raise NotFound(f"{prompt.name} has no version {version} in Langfuse. It has: {there}.")
    _fill(connection, library, [_read(connection, library, prompt, version, known)])
    return library


def find_versions(connection: Connection, tasks: list[Listed]) -> list[Listed]:
    """Give tasks from files the number of a version with the same content, where there is one."""
    held = prompts.list_prompts(connection)

    def find(listed: Listed) -> Listed:
        prompt = held.get(listed.task.name)
        if prompt is None or not prompt.is_task:
            return listed
        content = content_hash(prompts.as_document(**listed.document))
        newest = prompts.get(connection, prompt.name, prompt.newest)
        same = newest and newest.content == content
        versions = [newest] if newest and same else prompts.history(connection, prompt)
        for version in reversed(versions):
            if version.content == content:
                return replace(listed, version=version.number, labels=version.labels)
        return listed

    return prompts.each(find, tasks)


def parse(name: str, version: Version) -> Task:
    source = f"Langfuse, prompt {name}, version {version.number}"
    document = version.document or {}
    if prompts.REFERENCE in json.dumps(document["prompt"]):
        raise BadInput(
            f"{source}: prompt: it links to another prompt, which could change under this "
            "version. Paste the text in."
        )
    config = document["config"]
    if isinstance(config, dict) and isinstance(config.get("controls"), str):
        parse_yaml(config["controls"], f"{source}: config.controls")
    if (adopted := record(document)) and (
        unknown := [k for k in config if k not in (*Config.model_fields, *adopted["own_keys"])]
    ):
        raise BadInput(
            f"{source}: config.{unknown[0]}: is not a known field. Mend its name; or, if it is "
            "your own, add it to config.adopted.own_keys."
        )
    return Document(document, source).parse(Task)


def drifted(before: dict[str, object] | None, after: dict[str, object] | None) -> bool:
    """Whether the look-for line changed while the checks, which alone decide, did not."""
    old, new = ((document or {}).get("config") for document in (before, after))
    return (
        isinstance(old, dict)
        and isinstance(new, dict)
        and bool(new.get("checks"))
        and content_hash({"checks": old.get("checks")}) == content_hash({"checks": new["checks"]})
        and str(old.get("look_for")).split() != str(new.get("look_for")).split()
    )


def drift_warning(name: str, since: int) -> str:
    return (
        f"{name}: look_for has changed since version {since}, but the checks have not. Only the "
        "checks decide a run, so change config.checks too if the meaning is new."
    )


def _read(
    connection: Connection, library: Library, prompt: StoredPrompt, which: int | str, known: Known
) -> Listed | Broken:
    config = prompt.config
    try:
        version = prompts.get(connection, prompt.name, which)
        if version is None or version.document is None:
            raise BadInput(f"Langfuse, prompt {prompt.name}: it has just been removed. Try again.")
        if isinstance(version.document["config"], dict):
            config = version.document["config"]
        if refusal := _lacks_world(prompt, version, known):
            library.unadopted[prompt.name] = refusal
            version = replace(version, document=described(version.document))
        task = parse(prompt.name, version)
    except (BadInput, MaybeDone) as error:
        if isinstance(error, MaybeDone):
            # Only if the server is otherwise well is it this prompt's fault.
            prompts.list_prompts(connection, prompt.name)
        problem = str(error) if isinstance(error, BadInput) else f"{prompt.name}: {error}"
        suite = str(config.get("suite", prompt.suite))
        code = str(config["code"]) if "code" in config else None
        return Broken(
            prompt.name, library.unadopted.get(prompt.name, problem), suite, code, in_langfuse=True
        )
    assert version.document
    notices = () if refusal else tuple(_notices(connection, prompt, version))
    return Listed(
        task, version.document, None, version.number, version.labels, prompt.newest, notices
    )


def _lacks_world(prompt: StoredPrompt, version: Version, known: Known) -> str | None:
    assert version.document
    original = awaits(prompt.name, version.document["config"], known, pushed=bool(version.mark))
    if (
        original
        and version.number < prompt.newest
        and not awaits(prompt.name, prompt.config, known)
    ):
        return (
            f"{prompt.name}: version {version.number} has no world, so it would run in an empty "
            f"folder. Use --version {prompt.newest}, or move the label to it in Langfuse."
        )
    return original.refusal(prompt.name) if original else None


def _notices(connection: Connection, prompt: StoredPrompt, version: Version) -> list[str]:
    notices = []
    if prompt.newest > version.number:
        notices.append(
            f"{prompt.name}: using version {version.number}, but version {prompt.newest} is newer. "
            "Move the label to it in Langfuse, or try it with --label latest."
        )
    # A push gives this warning itself, so the search ends at the last pushed version.
    later: Version | None = version
    for number in [n for n in reversed(prompt.versions) if n < version.number][:10]:
        if later is None or later.mark:
            break
        later = prompts.get(connection, prompt.name, number)
        if later and drifted(later.document, version.document):
            notices.append(drift_warning(prompt.name, number))
            break
    return notices


def _fill(connection: Connection, library: Library, read: list[Listed | Broken]) -> None:
    held = datasets.list_datasets(connection) if read else {}
    for one in read:
        if isinstance(one, Broken):
            library.broken.append(one)
            continue
        config = one.task.config
        try:
            if config.suite in held and config.suite not in library.suites:
                library.suites[config.suite] = held[config.suite].suite()
                library.declared.setdefault(config.suite, set()).update(held[config.suite].tasks)
            library.tasks.append(one)
        except BadInput as error:
            library.broken.append(Broken(one.task.name, str(error), config.suite, config.code))
    add_standing_checks(library)
    # A suite that was pushed without its list.
    suites = {one.task.config.suite for one in library.tasks}
    declare_bundled(library, [name for name in suites if name not in held or not held[name].tasks])
