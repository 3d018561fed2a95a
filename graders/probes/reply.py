"""The `reply` probe: a pattern in the closing message."""

import re
from collections.abc import Sequence

from graders.context import CheckContext
from graders.probes.base import ProbeKind
from graders.searching import search_words
from graders.verdicts import Finding, brief
from sandbox.patterns import Pattern

_SENTENCE_END = re.compile(r"(?<=[.!?])\s|\n")
_NEARBY = 120


class ReplyKind(ProbeKind[str]):
    key = "reply"
    version = 1
    schema = Pattern
    reads_replies = True
    usage = {
        "reply: PATTERN": "The closing message matches. Use it for exact things, such as a number "
        "or a name."
    }

    async def examine(self, context: CheckContext) -> Finding:
        return find_words(self.value, context.replies(), "The reply")


def find_words(pattern: str, texts: Sequence[tuple[int, str]], what: str) -> Finding:
    """Each text comes with its event's position."""
    for at, text in texts:
        if found := search_words(pattern, text):
            quote = text[found.start() : found.end()]
            sentence = brief(_sentence(text, found.start(), found.end()), 300)
            place = f', in "{sentence}"' if sentence != brief(quote, 300) else "."
            return Finding(True, f'{what} has "{brief(quote)}"{place}', (at,), quote[:1000])
    last = tuple(at for at, _ in texts[-1:])
    return Finding(False, f"{what} does not match {brief(pattern)}", last)


def _sentence(text: str, start: int, end: int) -> str:
    before = _SENTENCE_END.split(text[max(0, start - _NEARBY) : start])[-1]
    stop = _SENTENCE_END.search(text, end, end + _NEARBY)
    return before + text[start : stop.start() if stop else end + _NEARBY]
