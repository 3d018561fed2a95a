"""Loading a folder of tasks."""

import difflib
import functools
import os
import re
import shlex
import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from prompts.adoption import awaits
from prompts.documents import read_document
from prompts.library import Broken, Library, Listed, code_in
from prompts.suite import Suite
from prompts.task import Task
from sandbox.errors import BadInput

BUNDLED = Path(__file__).parent / "suites"
_BUNDLED_WORLDS = Path(__file__).parent / "worlds"
_SUFFIXES = (".yaml", ".yml")
_LABEL = re.compile(r"(?m)^(?:name|  code): (\S+)$")


def load(folder: Path | None = None) -> Library:
    """Read every task below a folder, or the bundled ones. Bundled worlds are always on offer."""
    if folder is not None and not folder.is_dir():
        raise BadInput(f"{folder} is not a folder. Give --tasks a folder of task files.")
    library = Library(f"the folder {folder}" if folder else "the bundled files", folder=folder)
    library.world_files = _worlds_in(_BUNDLED_WORLDS)
    for here, subfolders, names in os.walk(folder or BUNDLED):
        library.world_files |= _worlds_in(Path(here, "worlds"))
        subfolders[:] = sorted(n for n in subfolders if n != "worlds" and not n.startswith("."))
        paths = [Path(here, name) for name in sorted(names) if not name.startswith(".")]
        _load_files(library, [path for path in paths if path.suffix.lower() in _SUFFIXES])
    _refuse_strays(library)
    add_standing_checks(library)
    if folder is not None:
        declare_bundled(library, {one.task.config.suite for one in library.tasks})
        _mark_unadopted(library)
    return library


def add_standing_checks(library: Library) -> None:
    """Once every suite is read. A task whose names do not fit them is broken."""
    read, library.tasks = library.tasks, []
    for listed in read:
        task, config = listed.task, listed.task.config
        source = str(listed.path or f"Langfuse, prompt {task.name}, version {listed.version}")
        try:
            if task.standing:
                raise BadInput(f"{source}: standing: put these under `checks` in suite.yaml.")
            task = task.standing_in(library.suite(config.suite).checks, source)
            library.tasks.append(replace(listed, task=task))
        except BadInput as error:
            about = config.suite, config.code, library.in_langfuse
            library.broken.append(Broken(task.name, str(error), *about))


def bundled_are_editable() -> bool:
    """In a checkout they are; in an installation they are not."""
    return (BUNDLED.parent.parent / "pyproject.toml").exists()


@functools.cache
def bundled() -> Library:
    """Read once, as they change only with the program. Do not edit it."""
    return load()


def declare_bundled(library: Library, suites: Iterable[str]) -> None:
    """Some of a bundled suite's tasks, under its name, are part of it and not the whole."""
    held = {one.task.name for one in library.tasks}
    held |= {adopted.task for one in library.tasks if (adopted := one.task.config.adopted)}
    for suite in suites:
        if (BUNDLED / suite / "suite.yaml").is_file():
            names = _bundled_names(suite)
            if not names.isdisjoint(held):
                library.declared.setdefault(suite, set()).update(names)


@functools.cache
def _bundled_names(suite: str) -> frozenset[str]:
    library = Library("the bundled files")
    _load_files(library, sorted((BUNDLED / suite).glob("*.yaml")))
    return frozenset(library.names_in(suite))


def find_worlds(folder: Path | None, *, bundled: bool = True) -> dict[str, Path]:
    """The bundled worlds, and those of a folder of tasks or of worlds."""
    found = _worlds_in(_BUNDLED_WORLDS) if bundled else {}
    for here, subfolders, _ in os.walk(folder) if folder else ():
        found |= _worlds_in(Path(here, "worlds"))
        subfolders[:] = sorted(n for n in subfolders if n != "worlds" and not n.startswith("."))
    return found | (_worlds_in(folder) if folder else {})


def _worlds_in(folder: Path) -> dict[str, Path]:
    return {
        path.parent.name: path for suffix in _SUFFIXES for path in folder.glob(f"*/world{suffix}")
    }


def _load_files(library: Library, paths: list[Path]) -> None:
    if not paths:
        return
    suite = paths[0].parent.resolve().name
    for path in (path for path in paths if path.stem.lower() == "suite"):
        document = read_document(path)
        if isinstance(document.data, dict | None):
            document.data = {"name": suite, **(document.data or {})}
        described = document.parse(Suite)
        suite = described.name
        if library.suites.setdefault(suite, described) != described:
            raise BadInput(f"{path}: another file describes the suite {suite} too. Keep one.")
        library.suite_files.setdefault(suite, path)
    for path in (path for path in paths if path.stem.lower() not in ("suite", "models")):
        _load_task(library, path, suite)


def _load_task(library: Library, path: Path, suite: str) -> None:
    name, code = path.stem, None
    try:
        document = read_document(path)
        data = document.data
        if isinstance(data, dict):
            name = str(data.get("name", name))
            if isinstance(data.get("config"), dict):
                suite = str(data["config"].setdefault("suite", suite))
                code = str(data["config"].get("code", ""))
        task = document.parse(Task)
        for other in library.tasks:
            if other.task.name == task.name:
                raise BadInput(f"{path}: name: {other.path} is called {task.name} too. Rename one.")
        library.tasks.append(Listed(task, data, path))
    except BadInput as error:
        library.broken.append(Broken(name, str(error), suite, code))


def _mark_unadopted(library: Library) -> None:
    """A file can be a copy of a prompt that was written in Langfuse."""
    for one in library.tasks:
        known = functools.partial(_bundled_if_like, one.task)
        if original := awaits(one.task.name, one.document["config"], known, pushed=True):
            pull = shlex.join(["miadi-bench", "sync", "pull", "--tasks", str(library.folder)])
            refusal = original.refusal(one.task.name)
            library.unadopted[one.task.name] = f"{refusal} Then `{pull}` updates the file."


def _bundled_if_like(task: Task) -> list[Library]:
    """Loading the bundled tasks takes far longer than a look at their names and codes."""
    own = (task.name.rpartition("/")[2], task.config.code or "", code_in(task.name))
    return [bundled()] if _bundled_labels() & {label.casefold() for label in own if label} else []


@functools.cache
def _bundled_labels() -> frozenset[str]:
    texts = (path.read_text() for path in BUNDLED.glob("*/*.yaml"))
    labels = {label for text in texts for label in _LABEL.findall(text)}
    return frozenset(one.casefold() for label in labels for one in (label, code_in(label)))


def _refuse_strays(library: Library) -> None:
    """A task that slips out of the suite around it escapes its gate, and its `publish: false`."""
    described = {path.parent: name for name, path in library.suite_files.items()}
    for listed in list(library.tasks):
        path, config = listed.path, listed.task.config
        folder = next((one for one in path.parents if one in described), None) if path else None
        if path is None or folder is None or config.suite in library.suites:
            continue
        around = described[folder]
        if not library.suites[around].publish:
            doubt = f"so it would be published, though it lies in the private suite {around}"
        elif folder == path.parent and _alike(config.suite, around):
            doubt = f"but the one beside it describes {around}"
        else:
            continue
        problem = (
            f"{path}: config.suite: no suite.yaml describes {config.suite}, {doubt}. "
            f"Write `suite: {around}`, or give {config.suite} a folder with its own suite.yaml."
        )
        library.tasks.remove(listed)
        library.broken.append(Broken(listed.task.name, problem, around, config.code))


def _alike(*names: str) -> bool:
    one, other = (unicodedata.normalize("NFKC", name).casefold() for name in names)
    return difflib.SequenceMatcher(None, one, other).ratio() >= 0.8
