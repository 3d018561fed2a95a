"""Reading a model's typographic spaces, hyphens and apostrophes as the ordinary ones."""

import re

import regex

from sandbox.patterns import search

_TYPOGRAPHY = str.maketrans("\u00a0\u202f\u2009\u2010\u2011\u2212’", "   ---'")


def plain(text: str) -> str:
    """The same length, with typographic spaces, hyphens and apostrophes made ordinary."""
    return text.translate(_TYPOGRAPHY)


def search_words(pattern: str, text: str) -> "regex.Match[str] | None":
    """Search what a model wrote as plain text, apart from what the pattern may be asking about."""
    if re.search(r"\\[uxN]", pattern):
        return search(pattern, text)
    unnamed = {code: to for code, to in _TYPOGRAPHY.items() if chr(code) not in pattern}
    return search(pattern, text.translate(unnamed))
