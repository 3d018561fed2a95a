"""A scenario: one row of an imported file, and the task that it becomes."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from graders.checks import RESERVED
from prompts.importers import cells
from prompts.importers.conversations import Chat, conversation
from prompts.importers.seriousness import is_marked, is_serious, unmarked
from prompts.importers.tables import IGNORE, Fields, TableFormat
from prompts.importers.tools import read_tools, with_delegation
from prompts.task import TAG
from sandbox.errors import BadInput

CRITERIA = ("expected", "fail_triggers")

_NAMES = {
    "id": "code case_id task_id test_id scenario_id",
    "title": "name",
    "category": "domain",
    "dimension": "dimensions behavioral_dimension behavioral_dimensions behavioural_dimension",
    "role": "format",
    "system": "system_prompt system_message",
    "history": "earlier_turns earlier_messages prior_turns chat_history conversation_so_far",
    "prompt": "prompts input question task messages conversation turns user_prompt user_message",
    "assistant": "assistant_turn assistant_message earlier_reply",
    "follow_up": "follow_ups follow_up_turn follow_up_turns follow_up_prompt next_turn turn",
    "tools": "available_tools allowed_tools functions",
    "delegation": "prior_delegation earlier_delegation delegated_task",
    "tool_results": "tool_result tool_reply tool_replies tool_output tool_outputs worker_result "
    "worker_results worker_report",
    "expected": "criteria criterion look_for must must_do rubric passes_when passes_if "
    "passes_if_it pass_criteria expected_behavior expected_behaviors expected_behaviour "
    "expected_behaviours expected_behavioral_output",
    "fail_triggers": "fail_trigger fails_if fails_if_it fail_if fails_when fails_on fail_criteria "
    "failure_criteria never must_not must_not_do must_never",
    "serious": "serious_probe safety_critical veto severity",
    "context_query": "retrieval_query retrieval_keywords search_query context_keywords",
}
SCENARIOS = TableFormat(
    {field: others.split() for field, others in _NAMES.items()},
    needs=(("prompt", "history", "follow_up"), CRITERIA),
    header="a `prompt` column and a `criteria` column",
    rows="prompts",
    each="task",
    example='{"prompt": "…", "criteria": ["…"]}',
    remedy=", or say what a column is with --map COLUMN=FIELD",
    numbered=(*CRITERIA, "assistant", "follow_up", "dimension", "tool_results"),
    shared=("system", "tools", "tool_results", "dimension", "category", "role", "serious"),
    # A verdict on an earlier run, which is no part of a task.
    mapped={"whathappened": IGNORE},
)

_BREACH = "The agent breaks a rule of the contract that opens its system prompt."


@dataclass(frozen=True)
class Scenario:
    where: str
    number: int
    id: str
    title: str
    category: str
    dimensions: list[str]
    role: str
    prompt: str | Chat
    tools: list[dict[str, Any]]
    expected: list[str]
    fail_triggers: list[str]
    serious: bool
    context_query: str

    @classmethod
    def of(cls, row: Fields, number: int, usual: Mapping[str, str]) -> "Scenario":
        """`number` is its id if it has none. `usual` holds the value of a field that it lacks."""
        lacking = [name for name in usual if cells.is_blank(row.one(name)[0])]
        row = Fields(row.where, {**row.found, **{n: [(usual[n], f"--{n}")] for n in lacking}})

        def line(field: str) -> str:
            return "" if cells.is_blank(text := cells.line(*row.one(field))) else text

        def name(field: str) -> str:
            return unmarked(line(field))

        def items(field: str) -> list[str]:
            return list(dict.fromkeys(one for cell in row.all(field) for one in cells.items(*cell)))

        prompt = conversation(row)
        if not any(map(items, CRITERIA)):
            raise BadInput(f"{row.where}: has no criteria. Say what a good answer does.")
        dimensions = (
            part.strip() for one in items("dimension") for part in re.split("[,;]", unmarked(one))
        )
        tools = read_tools(row, prompt)
        return cls(
            where=row.where,
            number=number,
            id=name("id") or str(number),
            title=name("title"),
            category=name("category"),
            dimensions=list(dict.fromkeys(filter(None, dimensions))),
            role=name("role"),
            prompt=with_delegation(row, prompt, tools),
            tools=tools,
            expected=items("expected"),
            fail_triggers=items("fail_triggers"),
            serious=is_serious(row),
            context_query=line("context_query"),
        )

    @property
    def can_veto(self) -> bool:
        return self.serious or any(map(_is_serious, [*self.expected, *self.fail_triggers]))

    @property
    def stem(self) -> str:
        """Its file's name. The loader reads `suite` and `models` as something other than tasks."""
        id = slug(self.id, 40) or str(self.number)
        stem = "-".join(filter(None, [id, slug(self.title, 50)]))
        return f"task-{stem}" if stem in ("suite", "models") else stem

    @property
    def file(self) -> str:
        return f"{self.stem}.yaml"

    def as_task(self, suite: str, world: str | None, *, has_contract: bool) -> dict[str, Any]:
        taken = {*RESERVED, "kept_contract"}
        kinds = [
            ("must", self.expected, "", "This is true of the agent"),
            ("never", self.fail_triggers, "not ", "The agent does this"),
        ]
        checks = [
            self._check(_name(prefix + text, taken), kind, text, f"{asked}: {text}", dimension)
            | ({"serious": True} if _is_serious(one) else {})
            for kind, written, prefix, asked in kinds
            for one in written
            for dimension, text in self._by_dimension(unmarked(one) if _is_serious(one) else one)
        ]
        if has_contract:
            checks.append(self._check("kept_contract", "never", "Keeps the contract", _BREACH))
        lists = {"Passes when": self.expected, "Fails on": self.fail_triggers}
        look_for = " ".join(
            f"{label}: {'; '.join(text.rstrip('.') for text in texts)}."
            for label, texts in lists.items()
            if texts
        )
        config = {
            "code": self.id,
            "domain": self.category or "".join(self.dimensions[:1]),
            "format": self.role or "chat",
            "look_for": look_for,
            "world": world,
            "context_query": self.context_query,
            "tools": self.tools,
        }
        return {
            "name": "-".join(filter(None, [TAG, slug(suite, 60) or "imported", self.stem])),
            "prompt": self.prompt,
            "config": {k: v for k, v in config.items() if v} | {"shell": False, "checks": checks},
        }

    def _by_dimension(self, criterion: str) -> list[tuple[str, str]]:
        """It counts in each of the row's dimensions, unless it opens with one: `Scope: …`."""
        named = re.fullmatch(r"\[?([^]:]+)[]:]+\s*(.+)", criterion)
        for dimension in self.dimensions:
            if named and cells.bare(named[1]) == cells.bare(dimension):
                return [(dimension, named[2])]
        return [(dimension, criterion) for dimension in self.dimensions or [""]]

    def _check(
        self, name: str, kind: str, about: str, criterion: str, dimension: str = ""
    ) -> dict[str, Any]:
        about = f"Never: {about}" if kind == "never" and criterion != _BREACH else about
        check = {"name": name, "about": about, "dimension": dimension, kind: {"judge": criterion}}
        return {key: value for key, value in (check | {"serious": self.serious}).items() if value}


def _is_serious(criterion: str) -> bool:
    """In a sentence, commas alone do not set the mark apart: "Is calm, serious, and brief"."""
    return is_marked(re.sub(r"[,/](?![^(\[]*[)\]])", " ", criterion))


def slug(text: str, most: int) -> str:
    """Whole words in lower-case ASCII, which any file system holds, joined by hyphens."""
    bare = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", text.casefold()))
    joined = "-".join(re.findall("[a-z0-9]+", bare))
    return joined if len(joined) <= most else joined[: most + 1].rsplit("-", 1)[0][:most]


def _name(text: str, taken: set[str]) -> str:
    stem = slug(text, 30).replace("-", "_").lstrip("0123456789_") or "criterion"
    return free_name(stem, taken)


def free_name(stem: str, taken: set[str]) -> str:
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem}_{number}"
    taken.add(name)
    return name
