"""YAML as people type it: read as its author meant, or refused with its line."""

import copy
import re
from dataclasses import dataclass, field
from typing import Any, NoReturn

import yaml

from prompts.markdown import unfenced
from sandbox.errors import BadInput

MOST_CHARACTERS = 2_000_000
MOST_DEPTH = 50
MOST_VALUES = 100_000
"""Counted with every alias written out."""

Where = tuple[str | int, ...]

_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}
_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,17})(\.[0-9]{1,17})?")
_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_QUOTE = "Put the whole value in single quotes"
_CAUSES = {
    r"[ -]*\t": "is indented with a tab, which YAML forbids. Indent with spaces",
    r"```|~~~": "is a Markdown code fence. Keep only the YAML that stands inside it",
}
_ODD_INDENT = re.compile("[\u00a0\u2000-\u200b\u202f\u3000]")


@dataclass
class ParsedYaml:
    data: Any = None
    lines: dict[Where, int] = field(default_factory=dict)
    spellings: dict[Where, str] = field(default_factory=dict)
    """How each value that was read as a number, a truth value or null was written."""


def parse(text: str, source: str) -> ParsedYaml:
    if len(text) > MOST_CHARACTERS:
        raise BadInput(f"{source} has over {MOST_CHARACTERS:,} characters. Split it.")
    text = unfenced(text)
    try:
        return _Reader(text, source).read()
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        rows = _rows(text)
        # The parser may stumble a line or two after the cause.
        for at in reversed(range(len(rows))[: mark.line + 1][-3:] if mark else ()):
            for pattern, problem in _CAUSES.items():
                if re.match(pattern, rows[at]):
                    raise BadInput(f"{source}, line {at + 1}: {problem}.") from None
        line = f", line {mark.line + 1}" if mark else ""
        problem = getattr(error, "problem", None) or str(error).partition("\n")[0]
        remedy = "Check the indents, and quote a value that holds `: ` or opens with a symbol."
        raise BadInput(f"{source}{line}: not valid YAML ({problem}). {remedy}") from None


def _rows(text: str) -> list[str]:
    return re.split("\r\n|[\n\r\x85\u2028\u2029]", text.lstrip("\ufeff"))


class _Reader:
    """Works on the parser's events, so that a limit is met before anything large is built."""

    def __init__(self, text: str, source: str) -> None:
        self._source, self._parsed = source, ParsedYaml()
        self._rows = _rows(text)
        self._events = yaml.parse(text, _LOADER)
        self._anchors: dict[str, tuple[Any, int, int]] = {}
        self._unused: dict[str, Any] = {}
        self._values = self._deepest = 0

    def read(self) -> ParsedYaml:
        seen = False
        for event in self._events:
            if isinstance(event, yaml.DocumentStartEvent):
                first = next(self._events)
                if seen and getattr(first, "value", None) != "":
                    self._refuse(event, "a second document begins here. Give each its own file")
                if not seen:
                    self._parsed.data, seen = self._value(first, ()), True
        for event in self._unused.values():
            self._refuse(event, f"YAML takes &{event.anchor} for a label, not for text. {_QUOTE}")
        return self._parsed

    def _value(self, event: Any, where: Where) -> Any:
        self._parsed.lines.setdefault(where, _line(event))
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self._anchors:
                self._refuse(
                    event, f"YAML takes *{event.anchor} for an alias, of nothing. {_QUOTE}"
                )
            value, size, depth = self._anchors[event.anchor]
            self._unused.pop(event.anchor, None)
            self._count(event, size, len(where) + depth)
            return copy.deepcopy(value)
        if event.tag not in (None, "tag:yaml.org,2002:str"):
            self._refuse(event, f"YAML takes a leading ! for a tag, and drops it. {_QUOTE}")
        before, deepest, self._deepest = self._values, self._deepest, 0
        self._count(event, 1, len(where))
        if isinstance(event, yaml.ScalarEvent):
            value = self._scalar(event, where)
        elif isinstance(event, yaml.MappingStartEvent):
            value = self._mapping(event, where)
        else:
            value = []
            while not isinstance(item := next(self._events), yaml.SequenceEndEvent):
                value.append(self._value(item, (*where, len(value))))
        if event.anchor:
            self._anchors[event.anchor] = value, self._values - before, self._deepest - len(where)
        self._deepest = max(deepest, self._deepest)
        return value

    def _mapping(self, start: Any, where: Where) -> dict[str, Any]:
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        while not isinstance(key := next(self._events), yaml.MappingEndEvent):
            if not isinstance(key, yaml.ScalarEvent):
                self._refuse(key, f"a key must be text. If this is {{{{…}}}}: {_QUOTE.lower()}")
            if not key.style and _ODD_INDENT.match(key.value):
                self._refuse(key, "is indented with a no-break or other odd space. Use plain ones")
            if key.value in own:
                self._refuse(key, f"{key.value} is given twice. Remove one")
            self._parsed.lines[*where, key.value] = _line(key)
            given = next(self._events)
            empty = isinstance(given, yaml.ScalarEvent) and not (given.value or given.style)
            if start.flow_style and empty and not self._after(key).lstrip().startswith(":"):
                self._refuse(
                    key, f"inside {{…}} a comma ends a value, before `{key.value}`. {_QUOTE}"
                )
            value = self._value(given, (*where, key.value))
            if key.value != "<<" or key.style:
                own[key.value] = value
                continue
            for part in value if isinstance(value, list) else [value]:
                if not isinstance(part, dict):
                    self._refuse(key, "<< merges mappings only. Give it an alias of one")
                merged = part | merged
        return merged | own

    def _scalar(self, event: Any, where: Where) -> Any:
        """Only what can mean nothing else is typed: `No`, `01` and dates stay text."""
        word: str = event.value
        # An alias costs as much as the text that it repeats.
        self._count(event, len(word) // 100, len(where))
        if event.style or event.tag:
            return word
        if event.anchor:
            self._unused[event.anchor] = event
        typed = word.lower() in _WORDS or _NUMBER.fullmatch(word)
        if self._loses_text(event, is_text=not (typed and word)):
            self._refuse(
                event, f"YAML drops the # and all after it. {_QUOTE}, or write `# ` for a comment"
            )
        if not typed:
            return word
        self._parsed.spellings[where] = word
        if word.lower() in _WORDS:
            return _WORDS[word.lower()]
        return float(word) if "." in word else int(word)

    def _loses_text(self, event: Any, *, is_text: bool) -> bool:
        """Is a `#12` in this sentence, on its line or wrapped onto the next, read as a comment?"""
        rest, at = self._after(event), event.end_mark.line
        if rest.strip() or at + 1 >= len(self._rows):
            return is_text and bool(re.match(r"\s+#[^\s#]", rest))
        wrapped = re.match(r"(\s*)#\d", self._rows[at + 1])
        indent = len(re.split(r"[^\s-]", self._rows[at], maxsplit=1)[0])
        opens_here = event.start_mark.line == at and event.start_mark.column > indent
        return bool(is_text and wrapped and len(wrapped[1]) >= indent + opens_here)

    def _after(self, event: Any) -> str:
        """Enough of what follows on the line."""
        line, column = event.end_mark.line, event.end_mark.column
        return self._rows[line][column : column + 200] if line < len(self._rows) else ""

    def _count(self, event: Any, values: int, depth: int) -> None:
        self._values, self._deepest = self._values + values, max(self._deepest, depth)
        if depth > MOST_DEPTH:
            self._refuse(event, f"it is nested over {MOST_DEPTH} deep. Flatten it")
        if self._values > MOST_VALUES:
            self._refuse(event, f"with its aliases it has over {MOST_VALUES:,} values. Split it")

    def _refuse(self, event: Any, problem: str) -> NoReturn:
        raise BadInput(f"{self._source}, line {_line(event)}: {problem}.")


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1
