"""What the tracer knows about programs, for those who read commands without running them."""

import os
from collections.abc import Sequence
from typing import Literal, NamedTuple

from sandbox.inside import ancestry, calling


def _texts(words: frozenset[bytes]) -> frozenset[str]:
    return frozenset(map(os.fsdecode, words))


GENERATORS = _texts(ancestry.GENERATORS | ancestry.RUNNERS | ancestry.TASK_RUNNERS)
"""Their output, even through a redirect, is no text of the agent's."""
TASK_RUNNERS = _texts(ancestry.TASK_RUNNERS)
EDITORS = _texts(ancestry.EDITORS)


class Interpreted(NamedTuple):
    """What an interpreter is told to run."""

    language: Literal["shell", "other"]
    kind: str
    """`file`, `module`, `inline`, `stdin` or `idle`."""
    word: str
    """The file, the module or the code."""
    at: int
    """Where the arguments for that begin."""


def names_of(path: str) -> list[str]:
    name = path.rpartition("/")[2]
    known = calling.KNOWN_AS.get(_raw(name))
    return [name, known.decode()] if known else [name]


def interpreted(name: str, argv: Sequence[str], at: int = 1) -> Interpreted | None:
    """None unless `name` is an interpreter. Its own arguments begin at `at`."""
    raw, verb = _raw(name), argv[at] if at < len(argv) else ""
    syntax = calling.SYNTAXES.get(calling.family(raw))
    if raw in calling.PYTHON_RUNNERS and (name != "coverage" or verb == "run"):
        syntax = calling.IN_PYTHON
    if syntax is None:
        return None
    takes_verb = name in ("deno", "bun", "coverage") and verb in ("run", "eval")
    kind, at, word = calling.options(syntax, [_raw(word) for word in argv], at + takes_verb)
    kind = "inline" if takes_verb and verb == "eval" else kind
    return Interpreted("shell" if syntax is calling.SHELL else "other", kind, word.decode(), at)


def _raw(text: str) -> bytes:
    return text.encode(errors="replace")
