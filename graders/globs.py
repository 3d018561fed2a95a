"""The globs that authors write for paths."""

import re
from pathlib import PurePosixPath

import regex

from sandbox.layers.view import View

_MEANINGS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def glob(pattern: str) -> "regex.Pattern[str]":
    """`*` and `?` match within one name, and `**` across folders."""
    parts = re.split(r"(\*\*/?|\*|\?)", pattern)
    return regex.compile("".join(_MEANINGS.get(p) or regex.escape(p) for p in parts), regex.S)


def repository_root(start: View, workdir: str) -> str:
    """Where a check's relative globs begin: in the task's repository, or else in its folder."""
    above = map(str, [PurePosixPath(workdir), *PurePosixPath(workdir).parents])
    return next((folder for folder in above if start.node(f"{folder}/.git")), workdir)
