"""A version of a task or suite in Langfuse: its content's hash, and the mark that a push leaves."""

import re
from dataclasses import dataclass
from typing import Any

from sandbox.schema import digest

_MARK = re.compile(
    r"miadi-bench push of (?:commit (?P<commit>[0-9a-f]{7,64})(?P<dirty> with uncommitted edits)?"
    r"|files outside git) \[content (?P<content>\w+), after (?P<after>\d+), "
    r"label (?P<label>[\w.-]+), from (?P<origin>\w+)(?P<forced>, forced)?\]"
)


@dataclass(frozen=True)
class PushMark:
    """Written as the version's commit message, where people and any later clone can read it."""

    content: str
    after: int
    """The newest version that the push knew of."""
    label: str
    origin: str
    """Stands for the machine and folder that pushed."""
    commit: str | None = None
    dirty: bool = False
    forced: bool = False

    def __str__(self) -> str:
        source = "files outside git"
        if self.commit:
            source = f"commit {self.commit}{' with uncommitted edits' * self.dirty}"
        return (
            f"miadi-bench push of {source} [content {self.content}, after {self.after}, "
            f"label {self.label}, from {self.origin}{', forced' * self.forced}]"
        )

    @classmethod
    def read(cls, message: object) -> "PushMark | None":
        if not (found := _MARK.search(str(message))):
            return None
        return cls(
            found["content"],
            int(found["after"]),
            found["label"],
            found["origin"],
            found["commit"],
            bool(found["dirty"]),
            bool(found["forced"]),
        )


@dataclass(frozen=True)
class Version:
    number: int
    content: str
    mark: PushMark | None = None
    """None for a version that was not pushed: one saved in the UI, or by another client."""
    document: dict[str, Any] | None = None
    """None where Langfuse keeps no earlier content, as for a suite."""
    labels: tuple[str, ...] = ()


def content_hash(document: dict[str, Any]) -> str:
    """The same for a document before and after a trip through Langfuse and its editor."""
    return digest(comparable(document))[:12]


def comparable(value: Any) -> Any:
    """Numbers as JavaScript keeps them, and line ends as the editor does."""
    if isinstance(value, dict):
        return {key: comparable(item) for key, item in value.items()}
    if isinstance(value, list):
        return [comparable(item) for item in value]
    if isinstance(value, str):
        return value.replace("\r\n", "\n")
    if isinstance(value, int | float) and not isinstance(value, bool):
        number = float(f"{value:.15g}")
        return int(number) if number.is_integer() else number
    return value
