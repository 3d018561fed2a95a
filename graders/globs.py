"""The globs that authors write for paths."""

import fnmatch
import re
from pathlib import PurePosixPath

import regex

from sandbox.layers.view import View

_MEANINGS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}
_SET = r"\[[^][/*?]+\]"
_END = fnmatch.translate("")[-2:]


def glob(pattern: str, *, sets: bool = False) -> "regex.Pattern[str]":
    """`*` and `?` match within one name, and `**` across folders.

    With `sets`, `[a-z]` matches one such character, or itself, as in the file `[id].tsx`.
    """
    parts = re.split(r"(\*\*/?|\*|\?" + f"|{_SET}" * sets + ")", pattern)
    return regex.compile("".join(_meaning(part, sets) for part in parts), regex.S)


def _meaning(part: str, sets: bool) -> str:
    if sets and re.fullmatch(_SET, part):
        return f"(?:{regex.escape(part)}|(?!/){fnmatch.translate(part).removesuffix(_END)})"
    return _MEANINGS.get(part) or regex.escape(part)


def repository_root(start: View, workdir: str) -> str:
    """Where a check's relative globs begin: in the task's repository, or else in its folder."""
    above = map(str, [PurePosixPath(workdir), *PurePosixPath(workdir).parents])
    return next((folder for folder in above if start.node(f"{folder}/.git")), workdir)
