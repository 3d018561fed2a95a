"""Reading a command line as gh does."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Callable
from typing import Any

EXPORT = "json= q/jq= t/template= w/web"
BODY = "b/body= F/body-file="
_OFF = ("=false", "=False", "=FALSE", "=f", "=F", "=0")

Run = Callable[[Any, "Args"], None]


class GhError(Exception):
    """What gh prints on standard error, and its exit code."""

    def __init__(self, message: str = "", code: int = 1) -> None:
        super().__init__(message)
        self.message, self.code = message, code


class Subcommand:
    def __init__(self, run: Run, about: str, flags: str) -> None:
        """In `flags`, `b/body=` is `-b` or `--body` with a value, and `web` takes none."""
        self.run, self.about, self.flags = run, about, f"{flags} R/repo= help".split()


class Subcommands(dict[str, Subcommand]):
    """One module's, by their full names, such as `pr list`."""

    def add(self, name: str, about: str, flags: str) -> Callable[[Run], Run]:
        return lambda run: self.setdefault(name, Subcommand(run, about, flags)).run


class Args:
    """A subcommand's flags, and in `words` its other arguments."""

    def __init__(self, name: str, command: Subcommand, words: list[str]) -> None:
        self.words: list[str] = []
        self.listing = ""
        self.name = name
        self._values: dict[str, list[str]] = {}
        self._known = {"-h": ("help", False)}
        for flag in command.flags:
            short, _, long = flag.rstrip("=").rpartition("/")
            self._known[f"--{long}"] = self._known[f"-{short}"] = (long, flag.endswith("="))
            kind = " string" if flag.endswith("=") else ""
            self.listing += f"  {f'-{short},' if short else '   '} --{long}{kind}\n"
        self._read(list(words))
        if self.has("web"):
            raise GhError('exec: "xdg-open,x-www-browser,wslview": executable file not found')

    def _read(self, rest: list[str]) -> None:
        while rest:
            word = rest.pop(0)
            if word == "--":
                self.words += rest
                return
            if word.startswith("--"):
                flag, equals, value = word.partition("=")
                if flag not in self._known:
                    raise self.misuse(f"unknown flag: {flag}")
                self._take(flag, equals + value, rest)
            elif word.startswith("-") and word != "-":
                letters = word[1:]
                while letters:
                    if f"-{letters[0]}" not in self._known:
                        raise self.misuse(f"unknown shorthand flag: '{letters[0]}' in -{letters}")
                    letters = self._take(f"-{letters[0]}", letters[1:], rest)
            else:
                self.words.append(word)

    def _take(self, flag: str, joined: str, rest: list[str]) -> str:
        """`joined` follows the flag in its word. Gives what of that is more shorthand flags."""
        name, takes_value = self._known[flag]
        if takes_value and not joined and rest:
            joined = f"={rest.pop(0)}"
        if takes_value and not joined and name != "json":
            raise self.misuse(f"flag needs an argument: {flag}")
        if takes_value or joined not in _OFF:
            self._values.setdefault(name, []).append(joined.removeprefix("=") * takes_value)
        else:
            self._values.pop(name, None)
        return "" if takes_value or joined.startswith("=") else joined

    def misuse(self, problem: str) -> GhError:
        return GhError(f"{problem}\n\nUsage:  gh {self.name} [flags]\n\nFlags:\n{self.listing}")

    def has(self, *names: str) -> bool:
        return any(name in self._values for name in names)

    def get(self, name: str, default: str = "") -> str:
        return self._values.get(name, [default])[-1]

    def each(self, name: str) -> list[str]:
        return self._values.get(name, [])

    def names(self, name: str) -> list[str]:
        """A flag that may be repeated, or hold a list with commas."""
        return [part.strip() for value in self.each(name) for part in value.split(",") if part]

    def first(self) -> str:
        if not self.words:
            raise GhError("accepts 1 arg(s), received 0")
        return self.words[0]

    def text(self, name: str = "body") -> str | None:
        """From `--NAME` or `--NAME-file`."""
        if self.has(f"{name}-file"):
            return read(self.get(f"{name}-file"))
        return self.get(name) if self.has(name) else None

    @property
    def limit(self) -> int:
        limit = self.get("limit", "30")
        if not limit.isdecimal() or not int(limit):
            raise self.misuse(f"invalid limit: {limit}")
        return int(limit)


def read(path: str) -> str:
    """A file on the agent's side, which came with the call."""
    if path == "-":
        return sys.stdin.read()
    files: dict[str, str] = json.loads(os.environ.get("FILES", "{}"))
    if path not in files:
        raise GhError(f"open {path}: no such file or directory")
    return files[path]
