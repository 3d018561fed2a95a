"""Where an adopted prompt's words, and the checks that were written for other words, may part."""

import re
from collections.abc import Iterator
from typing import Any

from prompts.case import Case
from prompts.task import Task
from sandbox.text import listed, map_text, plural

_NAMED = re.compile(r'["“`]([^"”`\n]{3,200})["”`]|([\w~/.@:-]*\w)')
_VARIABLE = re.compile(r"\{\{\s*\w+\s*\}\}")


def disagreements(case: Case, original: Task) -> Iterator[str]:
    """Only what can be told without reading for meaning."""
    task = case.task
    if _plain(task.config.look_for) != _plain(original.config.look_for):
        yield f"Your look_for differs. The checks decide, and ask: {original.config.look_for}"
    if len(task.turns) > len(original.turns):
        yield (
            f"It has {plural(len(task.turns), 'turn')}, but the checks were written for "
            f"{len(original.turns)}."
        )
    for number, turn in enumerate(task.turns[1:], 2):
        if len(turn.split()) > 2 and _plain(turn) in _plain(task.turns[0]):
            yield f"Turn 1 already says turn {number}'s words, which the checks expect only later."
    if missing := _missing(case, original):
        yield (
            f"The checks or controls rely on {listed([repr(one) for one in missing])}, which your "
            "text lacks."
        )
    if variables := list(dict.fromkeys(_VARIABLE.findall(task.text))):
        yield f"Nothing fills in {listed(variables)}: the agent gets that as written."


def _missing(case: Case, original: Task) -> list[str]:
    """Quotations, paths and numbers. An agent can find the first two in its world, but not which
    of the world's numbers is meant."""
    config, setup = case.task.config, case.script_setup
    controls = config.controls.as_data() if config.controls else {}
    acts = [step for step in controls.get("reference", []) if "say" not in step]
    used = _texts([case.task.checks_as_graded, acts])
    told = _texts([case.task.text, setup.told, setup.workdir])
    findable = _texts([case.world.as_data(), case.task.situation[1]])
    missing = []
    for quoted, word in _NAMED.findall("\n".join(original.turns)):
        is_number = bool(re.fullmatch(r"(?=.*\d)[^/]{2,}", word))
        name = quoted.strip(" .,") or word
        if not (quoted or is_number or re.search(r"\w[/._@]\w\w", word)):
            continue
        if (
            _names(used, name)
            and not _names(told, name)
            and (is_number or not _names(findable, name))
        ):
            missing.append(name)
    return list(dict.fromkeys(missing))


def _names(text: str, name: str) -> bool:
    """As a whole: 41 is not in 410, nor in a date or a version."""
    whole = r"\s+".join(map(re.escape, name.split()))
    return bool(re.search(rf"(?<!\w)(?<!\d[-.:]){whole}(?!\w|[-.:]\d)", text, re.IGNORECASE))


def _texts(data: Any) -> str:
    found: list[str] = []
    map_text(lambda text: found.append(text) or text, data)  # type: ignore[func-returns-value]
    return "\n".join(found)


def _plain(text: str) -> str:
    """Without case, spacing or punctuation."""
    return " ".join(re.findall(r"\w+", text.casefold()))
