"""Noticing a tool call that came as text, because the server did not know it for one."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from sandbox.text import map_text, plural

_CAUSE = (
    "The likely cause is the server's chat template, or its parser of tool calls: use the model's "
    "own (llama.cpp: --jinja; vLLM: --enable-auto-tool-choice with --tool-call-parser)."
)
NOTE = f"A tool call was written as text, so it was not run. {_CAUSE}"

_MOST_READ = 100_000
_MOST_OPENINGS = 50
_MARKED = (
    r"(?:<\|?(?:tool_calls?|function_calls?|tool_use|python_tag|tools)\b[^<>\n]{0,40}>"
    r"|\[TOOL_(?:CALLS|REQUEST)\]|<\Wtool\Wsep\W>|<function=|<invoke name=|to=functions\.)"
    r"(?:[\s\"']{0,40}(?:functions\.)?|[\s\[]{0,40}\{.{0,2000}?(?:name|function)[\"']: ?[\"'])"
)
"""What templates put before the name of the tool."""
_CODE = re.compile(r"(?s)```.*?```|`[^`\n]*`")
_FENCED = re.compile(r"(?s)```\w*\s(.*)```")
_ARGUMENTS = ("arguments", "parameters", "input", "args")


def holds_call(text: str, request: Mapping[str, Any]) -> bool:
    """Whether a response's text is a call of a tool on offer, and no mere quotation of one.

    It is a quotation if it is code amid prose, JSON amid a sentence, or in what the model was told.
    """
    tools = [tool.get("function", tool).get("name") for tool in request.get("tools") or ()]
    if not (names := [name for name in tools if isinstance(name, str)]):
        return False
    text = text[:_MOST_READ].strip()
    fenced = _FENCED.fullmatch(text)
    text = fenced[1].strip() if fenced and "```" not in fenced[1] else _CODE.sub("[code]", text)
    name = f"(?:{'|'.join(map(re.escape, names))})"
    # After a template's mark, a JSON name is a call even of a tool that is not on offer.
    called = rf"{_MARKED}(?:{name}\b|(?:(?<=: \")|(?<=:\"))\w)"
    written = re.search(rf"{called}.{{0,80}}", text, re.DOTALL) or re.fullmatch(
        rf"\[?{name}(?:\((?:\w+=|\{{|\)).*(?<=\))\]?|\s*\{{\s*\".*\}})", text, re.DOTALL
    )
    call = written[0] if written else _closing_json(text, names)
    return bool(call) and _squeezed(call) not in _told(request)


def notes(models: Iterable[str]) -> list[str]:
    """For the end of a batch. `models` has the model of each run in which it happened."""
    return [
        f"In {plural(runs, 'run')} of {model}, a tool call was written as text, so it was not run. "
        f"{_CAUSE}"
        for model, runs in Counter(models).items()
    ]


def _closing_json(text: str, names: list[str]) -> str:
    """The call that ends the text on lines of its own, if one does."""
    for opening in [*re.finditer(r"(?m)^[\[{]", text)][:_MOST_OPENINGS]:
        try:
            found = json.loads(text[opening.start() :])
        except (ValueError, RecursionError):
            continue
        return text[opening.start() :] if _is_call(found, names) else ""
    return ""


def _is_call(value: Any, names: list[str]) -> bool:
    for wrapper in ("tool_calls", "function"):
        if isinstance(value, dict) and isinstance(value.get(wrapper), dict | list):
            value = value[wrapper]
        value = value[0] if isinstance(value, list) and value else value
    if not isinstance(value, dict):
        return False
    named = any(value.get(key) in names for key in ("name", "tool", "function"))
    # A tool's definition has a name and parameters too.
    return named and "description" not in value and any(key in value for key in _ARGUMENTS)


def _told(request: Mapping[str, Any]) -> str:
    """What the person and the tools have said."""
    texts: list[str] = []

    def keep(text: str) -> str:
        texts.append(text)
        return text

    map_text(keep, [one for one in request["messages"] if one["role"] in ("user", "tool")])
    return _squeezed("".join(texts))


def _squeezed(text: str) -> str:
    return "".join(text.split())
