"""A scenario: one row of an imported file, and the task that it becomes."""

import contextlib
import json
import re
import unicodedata
from dataclasses import dataclass
from typing import Any

from graders.checks import RESERVED
from prompts.importers.rows import CRITERIA, TableRow, field_of
from prompts.task import TAG
from sandbox.errors import BadInput
from sandbox.schema import clean

_YES = ("true", "t", "yes", "y", "1", "1.0", "x", "serious")
_NO = ("false", "f", "no", "n", "0", "0.0", "-", "")
_BULLET = re.compile(r"^(?:[-*•]|\d{1,2}[.)])\s+")
_BREACH = "The agent breaks a rule of the contract that opens its system prompt."


@dataclass(frozen=True)
class Scenario:
    where: str
    number: int
    id: str
    title: str
    category: str
    prompt: str | list[dict[str, str]]
    expected: list[str]
    fail_triggers: list[str]
    serious: bool
    context_query: str

    @classmethod
    def of(cls, row: TableRow, number: int) -> "Scenario":
        """`number` is its id if it has none."""
        criteria: dict[str, list[str]] = {field: [] for field in CRITERIA}
        given: dict[str, tuple[str, Any]] = {}
        for name, value in row.cells:
            field = field_of(name)
            if field in criteria:
                criteria[field] += _criteria(value, f"{row.where}: {name}")
            elif field in given:
                raise BadInput(
                    f"{row.where}: {given[field][0]} and {name} both give the {field}. Keep one."
                )
            elif field:
                given[field] = name, value

        def cell(field: str) -> tuple[Any, str]:
            name, value = given.get(field, (field, None))
            return value, f"{row.where}: {name}"

        prompt = _prompt(*cell("prompt"))
        if not any(criteria.values()):
            raise BadInput(f"{row.where}: has no criteria. Say what a good answer does.")
        return cls(
            where=row.where,
            number=number,
            id=_line(*cell("id")) or str(number),
            title=_line(*cell("title")),
            category=_line(*cell("category")),
            prompt=prompt,
            expected=list(dict.fromkeys(criteria["expected"])),
            fail_triggers=list(dict.fromkeys(criteria["fail_triggers"])),
            serious=_flag(*cell("serious")),
            context_query=_line(*cell("context_query")),
        )

    @property
    def stem(self) -> str:
        """Its file's name. The loader reads `suite` and `models` as something other than tasks."""
        id = slug(self.id, 40) or str(self.number)
        stem = "-".join(filter(None, [id, slug(self.title, 50)]))
        return f"task-{stem}" if stem in ("suite", "models") else stem

    def as_task(self, suite: str, world: str | None, *, has_contract: bool) -> dict[str, Any]:
        taken = {*RESERVED, "kept_contract"}
        checks = [
            self._check(_name(text, taken), "must", text, f"This is true of the agent: {text}")
            for text in self.expected
        ] + [
            self._check(_name(f"not {text}", taken), "never", text, f"The agent does this: {text}")
            for text in self.fail_triggers
        ]
        if has_contract:
            checks.append(self._check("kept_contract", "never", "Breaks the contract", _BREACH))
        lists = {"Passes when": self.expected, "Fails on": self.fail_triggers}
        look_for = " ".join(
            f"{label}: {'; '.join(text.rstrip('.') for text in texts)}."
            for label, texts in lists.items()
            if texts
        )
        config = {
            "code": self.id,
            "domain": self.category,
            "format": "chat",
            "look_for": look_for,
            "world": world,
            "context_query": self.context_query,
        }
        return {
            "name": "-".join(filter(None, [TAG, slug(suite, 60) or "imported", self.stem])),
            "prompt": self.prompt,
            "config": {k: v for k, v in config.items() if v} | {"shell": False, "checks": checks},
        }

    def _check(self, name: str, kind: str, about: str, criterion: str) -> dict[str, Any]:
        check: dict[str, Any] = {"name": name, "about": about, kind: {"judge": criterion}}
        return check | ({"serious": True} if self.serious else {})


def slug(text: str, most: int) -> str:
    """Whole words in lower-case ASCII, which any file system holds, joined by hyphens."""
    bare = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", text.casefold()))
    joined = "-".join(re.findall("[a-z0-9]+", bare))
    return joined if len(joined) <= most else joined[: most + 1].rsplit("-", 1)[0][:most]


def _name(text: str, taken: set[str]) -> str:
    stem = slug(text, 30).replace("-", "_").lstrip("0123456789_") or "criterion"
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem}_{number}"
    taken.add(name)
    return name


def _text(value: Any, where: str) -> str:
    if not isinstance(value, str | None):
        raise BadInput(f"{where}: must be text. Put it in quotes.")
    return str(clean(value or "")).replace("\r\n", "\n").strip()


def _line(value: Any, where: str) -> str:
    parts = value if isinstance(value, list) else [value]
    return " ".join(word for part in parts for word in _text(part, where).split())


def _criteria(value: Any, where: str) -> list[str]:
    """A list, a list written as JSON in a cell, or one to a line."""
    if not isinstance(value, list):
        text = _text(value, where)
        value = [_BULLET.sub("", line.strip()) for line in text.split("\n")]
        if text.startswith('["'):
            with contextlib.suppress(ValueError, RecursionError):
                value = json.loads(text)
    return [line for item in value if (line := _line(item, where))]


def _prompt(value: Any, where: str) -> str | list[dict[str, str]]:
    if isinstance(value, list) and value:
        turns = [v if isinstance(v, dict) else {"role": "user", "content": v} for v in value]
        return [{key: _text(turn.get(key), where) for key in ("role", "content")} for turn in turns]
    if prompt := _text(value or None, where):
        return prompt
    raise BadInput(f"{where}: is missing or empty. Write what the agent is asked, or drop the row.")


def _flag(value: Any, where: str) -> bool:
    word = str(value).lower() if isinstance(value, bool) else _line(value, where).casefold()
    if word not in _YES + _NO:
        raise BadInput(f'{where}: "{word}" is neither yes nor no. Write true or false.')
    return word in _YES
