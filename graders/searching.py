"""Searching evidence with an author's pattern, however long the text is and whatever it holds."""

import contextlib
import functools
import json
import re
from collections.abc import Iterable, Iterator

import regex

from graders import typography
from graders.cuts import untold
from graders.verdicts import Finding
from sandbox.constants import MEGABYTE
from sandbox.evidence import MOST_SHOWN, Cut
from sandbox.patterns import PATTERN_SECONDS

_MOST_TIMEOUTS = 3
_LONGEST_NAME = 255
_ESCAPES = re.compile(r'(?:\\(?:u[0-9a-fA-F]{4}|["\\/bfnrt]))+')
_ASKS_FOR_NUL = re.compile(r"\\(?:x00|0)")
_ASKS_FOR_ABSENCE = re.compile(r"(?s)\(\?!.*[*+]")


class TooSlow(TimeoutError):
    def __init__(self, size: int) -> None:
        self.size = size

    @property
    def finding(self) -> Finding:
        """On a short text the pattern is at fault, and on a long one whoever made it so long."""
        if self.size <= MOST_SHOWN:
            reason = f"A pattern ran for more than {PATTERN_SECONDS:g} s. Simplify it."
            return Finding(None, reason, unscored="no_answer")
        reason = f"A pattern could not be searched to the end of {self.size:,} characters in time."
        return Finding(None, reason, unscored="cut")


@contextlib.contextmanager
def timed(text: str) -> Iterator[float]:
    """Yields the seconds that one search of this text may take: one more for each megabyte."""
    try:
        yield _seconds(len(text))
    except TimeoutError:
        raise TooSlow(len(text)) from None


def search(pattern: str, text: str) -> "regex.Match[str] | None":
    size = len(text)
    try:
        return _compiled(pattern).search(text, timeout=_seconds(size), concurrent=size > MEGABYTE)
    except TimeoutError:
        raise TooSlow(size) from None


def _seconds(size: int) -> float:
    return PATTERN_SECONDS + size / MEGABYTE


@functools.lru_cache(maxsize=512)
def _compiled(pattern: str) -> "regex.Pattern[str]":
    """The library's own cache takes longer to ask than a short text takes to search."""
    return regex.compile(pattern)


def search_words(pattern: str, text: str) -> "regex.Match[str] | None":
    with timed(text):
        return typography.search_words(pattern, text)


def has(pattern: str | None, text: str) -> bool:
    """A pattern that was not given allows anything."""
    return pattern is None or search(pattern, text) is not None


def is_whole(pattern: str | None, text: str) -> bool:
    ask = _is_whole if len(text) <= _LONGEST_NAME else _is_whole.__wrapped__
    return pattern is None or ask(pattern, text)


@functools.lru_cache(maxsize=4096)
def _is_whole(pattern: str, text: str) -> bool:
    """The same few names come again and again, and timing a search costs a system call."""
    return has(rf"\A(?:{pattern})\Z", text)


def unescaped(text: str) -> Iterator[str]:
    """A text, and then what it says if it is JSON."""
    yield text
    if "\\" in text and '"' in text:
        yield _ESCAPES.sub(lambda found: json.loads(f'"{found[0]}"'), text)


class Searcher:
    """Makes one probe's searches in long texts. One that takes too long spoils no other."""

    def __init__(self) -> None:
        self._slow: list[Finding] = []

    def find(self, pattern: str, texts: Iterable[str], cut: Cut | None = None) -> Finding:
        """`texts` are renderings of one thing. A finding that holds has the words as its quote."""
        doubt = untold(cut) if cut else None
        if doubt and _ASKS_FOR_ABSENCE.search(pattern):
            return doubt
        for text in texts:
            if len(self._slow) >= _MOST_TIMEOUTS:
                return self._slow[0]
            # Stored text has U+FFFD for each NUL.
            text = text.replace("\ufffd", "\0") if _ASKS_FOR_NUL.search(pattern) else text
            try:
                if found := search(pattern, text):
                    return Finding(True, "", quote=text[found.start() : found.end()][:1000])
            except TooSlow as error:
                self._slow.append(error.finding)
                doubt = doubt or error.finding
        return doubt or Finding(False, "")
