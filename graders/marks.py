"""Verdicts without their reasons: all that a report needs, short enough to read in bulk."""

import functools
import json
from collections.abc import Iterable
from typing import NamedTuple

from graders.verdicts import Decider, Verdict


class Mark(NamedTuple):
    name: str
    passed: bool | None
    serious: bool = False
    dimension: str | None = None
    by: Decider = "script"

    @property
    def vetoes(self) -> bool:
        return self.serious and self.passed is False

    @property
    def disputed(self) -> bool:
        """As many people passed it as failed it."""
        return self.by == "person" and self.passed is None


def marks_of(verdicts: Iterable[Verdict]) -> tuple[Mark, ...]:
    return tuple(Mark(v.name, v.passed, v.serious, v.dimension, v.by) for v in verdicts)


def write_marks(marks: Iterable[Mark]) -> str:
    return json.dumps(list(marks), separators=(",", ":"))


@functools.lru_cache(4096)
def read_marks(text: str) -> tuple[Mark, ...]:
    """Most runs of a task have the same marks, so few texts are ever parsed."""
    return tuple(Mark(*fields) for fields in json.loads(text))
