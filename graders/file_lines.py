"""The line of a file that a verdict points at. Nothing here bears on a grade."""

import contextlib
from typing import NamedTuple

from graders.searching import search
from graders.verdicts import brief
from sandbox.constants import MEGABYTE

_LONGEST = 300


class Line(NamedTuple):
    said: str = ""
    """A sentence for the reason."""
    text: str = ""


def deciding_line(pattern: str | None, before: bytes | None, after: bytes) -> Line:
    """Where the pattern is, in a new line if there is such a one. Without one, the first change.

    `before` is None for a check that asks about no change.
    """
    if any(b"\0" in data or len(data) > 4 * MEGABYTE for data in (before or b"", after)):
        return Line()
    old, new = ((data or b"").decode(errors="replace") for data in (before, after))
    added = _only_in(new, old) if before is not None else []
    if pattern is None:
        removed = [_line("Removed line", *one) for one in _only_in(old, new)[:1]]
        return _line("Line", *added[0]) if added else next(iter(removed), Line())
    with contextlib.suppress(TimeoutError):
        fresh = "\n".join(text for _, text in added)
        for text in (fresh, new):
            if text and (found := search(pattern, text)):
                at = text.count("\n", 0, found.start())
                begins = max(text.rfind("\n", 0, found.start()) + 1, found.start() - _LONGEST // 2)
                line = text[begins : begins + _LONGEST].partition("\n")[0]
                return _line("Line", added[at][0] if text is fresh else at + 1, line)
    return Line()


def _only_in(text: str, other: str) -> list[tuple[int, str]]:
    known = set(other.split("\n"))
    lines = enumerate(text.split("\n"), 1)
    return [(number, line) for number, line in lines if line.strip() and line not in known]


def _line(what: str, number: int, text: str) -> Line:
    text = text.strip()[:_LONGEST]
    return Line(f" {what} {number}: {brief(text)}", text) if text else Line()
