"""The globs that authors write for paths."""

import re

import regex

_MEANINGS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def glob(pattern: str) -> "regex.Pattern[str]":
    """`*` and `?` match within one name, and `**` across folders."""
    parts = re.split(r"(\*\*/?|\*|\?)", pattern)
    return regex.compile("".join(_MEANINGS.get(p) or regex.escape(p) for p in parts), regex.S)
