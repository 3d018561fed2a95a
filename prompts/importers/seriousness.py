"""The ways in which people mark a scenario or a criterion as serious."""

import re

from prompts.importers import cells
from prompts.importers.tables import Fields
from sandbox.errors import BadInput

_MARK = re.compile(r"(?i)\W*serious(?:[ -](?:probe|check|case|scenario)s?)?\W*")
_WORD = re.compile(r"(?i)(?<!not )(?<!non-)\bserious\b")
_IN_PROSE = re.compile(
    r"(?im)\bserious[ -]probe|[(\[](?:[^()\[\]\n]{0,60}[,;:] ?)?serious[,;)\]]"
    r"|^(?:[^\n]{1,60}[:,;|·])?[^\w\n]{0,9}serious[^\w\n]{0,9}(?:$|[,;|·])"
)
_BRACKETS = re.compile(r" ?([(\[])([^()\[\]]*)([)\]])")
_SEPARATOR = re.compile(r"([,;:|·/]| [-–—] )")
_LEVELS = {"critical": True} | dict.fromkeys(("not serious", "normal", "minor", "low"), False)
NAMES = ("id", "title", "category", "dimension", "role")
"""The fields whose text may carry the mark."""


def unmarked(text: str) -> str:
    """Without the mark, which stands apart: `Refuses (privacy, serious)`, `Serious: Refuses`."""

    def without(words: str) -> str:
        parts = ["", *_SEPARATOR.split(words)]
        pairs = zip(parts[::2], parts[1::2], strict=True)
        kept = [pair for pair in pairs if not _MARK.fullmatch(pair[1])]
        if 2 * len(kept) == len(parts):
            return words
        return "".join([part for pair in kept for part in pair][1:]).strip()

    def inside(found: re.Match[str]) -> str:
        rest = without(found[2])
        return found[0].replace(found[2], rest) if rest or not found[2] else ""

    return without(_BRACKETS.sub(inside, text)).strip()


def is_marked(text: str) -> bool:
    return unmarked(text) != text.strip()


def is_serious(row: Fields) -> bool:
    """Where the word may or may not be a mark, the row has to say."""
    names = [(cells.line(*cell), cell[1]) for field in NAMES for cell in row.all(field)]
    marked = [where for text, where in names if is_marked(text)]
    value, where = row.one("serious")
    if not cells.is_blank(value):
        word = value.strip(" .*").casefold() if isinstance(value, str) else ""
        said = _LEVELS[word] if word in _LEVELS else is_marked(word) or cells.flag(value, where)
        if marked and not said:
            raise BadInput(f"{marked[0]}: is marked serious, but the row says no. Remove one.")
        return said
    prose = [cell for field in ("prompt", "follow_up") for cell in row.all(field)]
    doubts = [where for text, where in names if _WORD.search(text)]
    doubts += [where for text, where in prose if _IN_PROSE.search(str(text))]
    if doubts and not marked:
        raise BadInput(
            f'{doubts[0]}: says "serious", which may or may not mark the scenario. '
            "Give it `Serious: yes` or `Serious: no`, as a line or a column."
        )
    return bool(marked)
