"""Picking values out of text: paths, ids, versions, dates, times and numbers."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, cast

ValueKind = Literal["number", "id", "date", "time", "version", "path"]

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|(?-i:May)|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b"
)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_SPELLED = (
    r"(?:zero|one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|half|dozens?"
    r"|(?:thir|four|fif|six|seven|eigh|nine)teen|(?:twen|thir|for|fif|six|seven|eigh|nine)ty"
    r"|(?:hundred|thousand|million|billion)s?)\b"
)
_VALUE = re.compile(
    rf"""(?<![\w.~/@+-])(?:
        (?P<path>[a-z]{{2,10}}://[^\s<>()\[\]"'`*|]*[\w/=]
            |(?:~|\.\.?)?/[a-z_.][\w./-]*\w
            |(?=[\w.-]*+/[\w.-]++/)[a-z_.][\w./-]*\w
            |[\w./-]*\w\w\.[a-z][a-z0-9]{{1,7}}(?![\w@]))
        |(?P<id>[\w.+-]++@[\w.-]*\w
            |(?!\d{{4}}-\d\d-\d\d|v\d+\.\d|\d++(?:-?[a-z]{{1,4}}|(?:-[a-z]+)+)(?![\w-]))
             (?=[a-z_-]*+\d)(?=[\d_-]*+[a-z])[\w-]*\w))
    |(?P<date>(?<!\d)(?:\d{{4}}[-/]\d\d?[-/]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{{4}}|\d\d?/\d\d?/\d\d)(?!\d)
        |\b(?:{_DAY}\ (?:of\ )?)?{_MONTH}(?:\ {_DAY}\b)?(?:,?\ \d{{4}}\b)?
        |\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b)
    |(?P<time>(?<!\d)\d\d?(?:(?::\d\d){{1,2}}(?:\ ?[ap]\.?m\b)?|\ ?[ap]\.?m\b)
        |\b(?:noon|midnight)\b)
    |(?P<version>\bv\d+(?:\.\d+)+|(?<!\d)\d++(?:\.\d+){{2,}})
    |(?P<number>(?:(?<![\w-])-)?(?:\d{{1,3}}(?:,\d{{3}})+(?!\d)|\d+)(?:\.\d+)?
        |\b{_SPELLED}(?:[\ -]{_SPELLED})*)""",
    re.IGNORECASE | re.VERBOSE,
)
_CLAUSE_END = re.compile(r"[\n,;{}]|[.!?]\s")
_WORD = re.compile(r"[^\W\d_]{3,}|[%$€£¥°]")
_LINKING = frozenset(
    "the and are was were has have had for with from that this its there after about than".split()  # noqa: SIM905
)
_REACH = 60


@dataclass(frozen=True)
class Value:
    kind: ValueKind
    text: str
    start: int

    @property
    def key(self) -> str:
        """The same for 1,200 and 1200, and for ORD-7 and ord-7."""
        return self.text.casefold().replace(",", "")


def values(text: str) -> Iterator[Value]:
    """Each stretch of text is one value at most: the digits of an id are not a number too."""
    for match in _VALUE.finditer(text):
        yield Value(cast(ValueKind, match.lastgroup), match[0], match.start())


def labels(value: Value, text: str) -> set[str]:
    """The nearest word on each side in its clause, which says what the value is a measure of."""
    end = value.start + len(value.text)
    before = _CLAUSE_END.split(text[max(0, value.start - _REACH) : value.start])[-1]
    after = _CLAUSE_END.split(text[end : end + _REACH])[0]
    return {*words(before)[-1:], *words(after)[:1]}


def words(text: str) -> list[str]:
    found = _WORD.findall(text.casefold())
    return [word.removesuffix("s") for word in found if word not in _LINKING]
