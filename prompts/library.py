"""A library: the tasks, suites and worlds on offer, from a folder or from Langfuse."""

import difflib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from prompts.suite import Suite
from prompts.task import Task
from prompts.world_folder import read_rules, read_world
from sandbox.errors import BadInput, NotFound
from sandbox.world import Rules, World


@dataclass(frozen=True)
class Listed:
    task: Task
    document: dict[str, Any]
    """The task as its author wrote it, with `config.suite` filled in."""
    path: Path | None = None
    version: int | None = None
    """In Langfuse; None for a task that Langfuse does not hold."""
    labels: tuple[str, ...] = ()
    newest: int | None = None
    """The newest version in Langfuse."""
    notices: tuple[str, ...] = ()
    """What whoever runs it should hear, such as that a newer version exists."""


@dataclass(frozen=True)
class Broken:
    """A task that could not be read."""

    name: str
    problem: str
    suite: str | None = None
    code: str | None = None
    in_langfuse: bool = False


@dataclass
class Library:
    source: str
    """Where the tasks come from, in words."""
    folder: Path | None = field(default=None, kw_only=True)
    """The one that was given, if any."""
    in_langfuse: bool = field(default=False, kw_only=True)
    draft: str = field(default="", kw_only=True)
    """As `label=latest` or `version=3`; empty for files, and for the versions in production."""
    tasks: list[Listed] = field(default_factory=list)
    suites: dict[str, Suite] = field(default_factory=dict)
    suite_files: dict[str, Path] = field(default_factory=dict)
    world_files: dict[str, Path] = field(default_factory=dict)
    broken: list[Broken] = field(default_factory=list)
    absent: dict[str, str] = field(default_factory=dict)
    """The suite of each task that is in production, but lacks the label that was asked for."""
    notices: list[str] = field(default_factory=list)
    _worlds: dict[str, tuple[World, Rules]] = field(default_factory=dict)

    def suite(self, name: str) -> Suite:
        return self.suites.get(name) or Suite(name=name)

    def names_in(self, suite: str) -> list[str]:
        """All that a batch must run to cover a suite, whether or not it can be run from here."""
        names = [one.task.name for one in self.tasks if one.task.config.suite == suite]
        names += [broken.name for broken in self.broken if broken.suite == suite]
        return sorted(names + [name for name, its in self.absent.items() if its == suite])

    def world(self, task: Task) -> tuple[World, Rules]:
        """A task's world, and the rules that come with it."""
        name = task.config.world
        if name is None:
            return World(), Rules()
        if name not in self.world_files:
            raise BadInput(
                f"{task.name}: config.world: there is no world named {name}. Known worlds: "
                f"{', '.join(sorted(self.world_files)) or 'none'}. "
                f"Put yours in worlds/{name}/ in the folder of tasks; for tasks from Langfuse, "
                "name that folder in MIADI_BENCH_WORLDS."
            )
        return self.world_named(name)

    def world_named(self, name: str) -> tuple[World, Rules]:
        if name not in self._worlds:
            path = self.world_files[name]
            self._worlds[name] = read_world(path), read_rules(path.parent / "rules")
        return self._worlds[name]

    def notices_for(self, chosen: Sequence[Listed]) -> list[str]:
        return [*self.notices, *(notice for listed in chosen for notice in listed.notices)]

    def left_out(self, chosen: Sequence[Listed]) -> list[str]:
        """Notices of the broken tasks in the same suites."""
        suites = {listed.task.config.suite for listed in chosen}
        return [
            f"Cannot be read, so not run: {b.problem}" for b in self.broken if b.suite in suites
        ]

    def select(self, words: Sequence[str], *, to_run: bool = False) -> list[Listed]:
        """The tasks that suites, codes or names stand for; with no words, all of them.

        A broken task among them is refused: without it, the suite would be a different one. But
        anyone's draft in Langfuse must not stop a whole suite, so `to_run` goes around such a one.
        """
        wanted = {word.casefold() for word in words}
        going = {one.task.config.suite for one in self.tasks} if to_run else set()
        problems = [
            broken.problem
            for broken in self.broken
            if wanted & _folded(broken.name, broken.code)
            or (
                (not words or wanted & _folded(broken.suite))
                and not (broken.in_langfuse and broken.suite in going)
            )
        ]
        if problems:
            raise BadInput("\n".join(problems))
        known = {word for listed in self.tasks for word in _words(listed.task)}
        for word in words:
            if word.casefold() not in _folded(*known):
                close = difflib.get_close_matches(word, known, n=1)
                hint = f"Did you mean {close[0]}?" if close else "`miadi-bench tasks` lists them."
                unread = "".join(f"\n{broken.problem}" for broken in self.broken)
                unread += "".join(f"\n{notice}" for notice in self.notices)
                raise NotFound(
                    f"No suite, code or task is called {word} in {self.source}. {hint}{unread}"
                )
        chosen = [one for one in self.tasks if not words or wanted & _folded(*_words(one.task))]
        if not chosen:
            raise BadInput("\n".join([f"There are no tasks in {self.source}.", *self.notices]))
        return sorted(chosen, key=lambda listed: order(listed.task))


def order(task: Task) -> tuple[str, list[str]]:
    return task.config.suite, natural(task.config.code or task.name)


def natural(text: str) -> list[str]:
    """A sort key that puts B2 before B10."""
    return [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", text)]


def _words(task: Task) -> list[str]:
    return [word for word in (task.name, task.config.suite, task.config.code) if word]


def _folded(*words: str | None) -> set[str]:
    return {word.casefold() for word in words if word}
