"""Bringing tasks and suites from Langfuse into files."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from prompts.documents import parse_yaml, read_text, write_whole
from prompts.library import Library
from prompts.suite import Suite
from sandbox.errors import BadInput
from sync import datasets
from sync.editing import rewrite
from sync.library import drift_warning, drifted, parse
from sync.remedies import command
from sync.survey import Pair


class Pull:
    """Writes to files what changed in Langfuse."""

    def __init__(self, library: Library, folder: Path, *, dry_run: bool, diff: bool) -> None:
        self._library, self._folder = library, folder
        self._dry_run, self._diff = dry_run, diff
        self._taken: set[Path] = set()
        self.changes = 0
        self.problems: list[str] = []
        """What is broken in Langfuse stays there, and does not stop the rest."""
        self.worlds: set[str] = set()
        """Those that the tasks in the folder name, once the pull is done."""

    def run(self, pairs: list[Pair]) -> Iterator[str]:
        for pair in pairs:
            overruled = pair.forced and pair.state in ("both changed", "file changed")
            incoming = overruled or pair.state in ("only in Langfuse", "Langfuse changed")
            incoming |= pair.adopted and pair.state == "in step"
            if not (pair.newest and incoming):
                if pair.listed and pair.newest and (world := pair.listed.task.config.world):
                    self.worlds.add(world)
                continue
            if pair.reworded and not pair.forced:
                takes = command(self._library, "pull", "--force", pair.name)
                yield f"{pair.name}: reworded in its file, so left as it is; `{takes}` overrules"
                continue
            try:
                path, text = self._prepare(pair)
                if not self._dry_run:
                    _write(path, text)
            except BadInput as error:
                self.problems.append(str(error))
                continue
            self.changes += 1
            number = f"version {pair.newest.number} " * (pair.kind == "task")
            yield f"{pair.title}: {'would write' if self._dry_run else 'wrote'} {number}to {path}"
            if self._diff and pair.path:
                yield pair.difference()
            if pair.base and drifted(pair.document, pair.newest.document):
                yield f"Warning: {drift_warning(pair.name, pair.base.number)}"

    def _prepare(self, pair: Pair) -> tuple[Path, str]:
        assert pair.newest and pair.newest.document
        text = read_text(pair.path) if pair.path else ""
        written = parse_yaml(text, str(pair.path)).data or {}
        if pair.kind == "suite":
            assert pair.dataset
            wanted = _suite_file(pair.dataset.suite(), written)
            path = pair.path or self._home(pair.suite) / "suite.yaml"
            if not pair.path and path.exists():
                raise BadInput(f"{path} describes another suite. Give {pair.name} its own folder.")
        else:
            config = parse(pair.name, pair.newest).config
            suite = config.suite
            self.worlds |= {config.world} if config.world else set()
            wanted = {**pair.newest.document, "config": {**pair.newest.document["config"]}}
            if pair.path and suite == pair.suite and "suite" not in written["config"]:
                del wanted["config"]["suite"]
            path = pair.path or self._new_path(pair.name, suite)
        try:
            return path, rewrite(text, wanted, pair.newest)
        except BadInput as error:
            raise BadInput(f"{path}: {pair.title} was not pulled: {error}") from None

    def _home(self, suite: str) -> Path:
        library = self._library
        members = [one.path for one in library.tasks if one.task.config.suite == suite]
        if path := library.suite_files.get(suite) or next(iter(members), None):
            return path.parent
        named = self._folder.resolve().name == suite
        return self._folder if named else self._folder / _file_name(suite)

    def _new_path(self, name: str, suite: str) -> Path:
        home, stem = self._home(suite), _file_name(name)
        path = home / f"{stem}.yaml"
        while path.exists() or path in self._taken:
            path = path.with_stem(f"{path.stem}_")
        self._taken.add(path)
        return path


def _suite_file(suite: Suite, written: dict[str, Any]) -> dict[str, Any]:
    """Spell out what the file did, and what differs from the defaults."""

    def kept(full: dict[str, Any], unusual: dict[str, Any], had: Any) -> dict[str, Any]:
        had = had if isinstance(had, dict) else {}
        return {
            key: kept(value, unusual.get(key, {}), had.get(key))
            if isinstance(value, dict)
            else value
            for key, value in full.items()
            if key in unusual or key in had
        }

    own = suite.model_dump(mode="json", exclude_defaults=True)
    unusual = {k: v for k, v in own.items() if k != "name" or not written}
    return kept(datasets.suite_document(suite), unusual, written)


def _file_name(name: str) -> str:
    """A name comes from whoever can edit Langfuse, so it never chooses a folder."""
    safe = re.sub(r"[^\w.-]+", "-", name, flags=re.ASCII).strip(".-")[:150] or "unnamed"
    return f"{safe}_" if safe in ("suite", "models", "worlds") else safe


def _write(path: Path, text: str) -> None:
    """Through a link, and with the file's own line ends."""
    path = path.resolve()
    try:
        windows = path.exists() and b"\r\n" in path.read_bytes()
        write_whole(path, text.replace("\n", "\r\n") if windows else text)
    except OSError as error:
        raise BadInput(f"{path} cannot be written: {error.strerror}.") from None
