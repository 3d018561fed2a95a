"""The tools of an imported row, and what they answer."""

import re
from typing import Any

from prompts.conversation import tool_message
from prompts.importers import cells
from prompts.importers.conversations import Chat
from prompts.importers.tables import Fields
from sandbox.errors import BadInput
from sandbox.text import as_text

NO_RESULT = {"result": "The call was accepted. It has no result yet."}

_NAME = r"`?([A-Za-z][\w-]*)(?:\(([\w\s,]*)\))?`?"
_WRITTEN = re.compile(rf"{_NAME}(?:(?:\s*:|\s+[-–—])\s*(.*))?")


def read_tools(row: Fields, prompt: str | Chat) -> list[dict[str, Any]]:
    """With those that an earlier message calls, or that only their results name."""
    tools = {tool["name"]: tool for tool in _described(*row.one("tools"))}
    for message in [] if isinstance(prompt, str) else prompt:
        if message["role"] == "tool" and (called := re.match(r"[\w-]+", message["content"])):
            tools.setdefault(called[0], _tool(called[0]))
    for value, where in row.all("tool_results"):
        for name, result in _results(value, where, list(tools)):
            replies = tools.setdefault(name, _tool(name)).setdefault("replies", [])
            # Several results of one tool are for its calls in turn, and the last for any more.
            for number, earlier in enumerate(replies, 1):
                if "when" not in earlier:
                    earlier["call"] = number
            failed = isinstance(result, str) and result.lower().startswith("error")
            replies.append({"result": result} | ({"error": True} if failed else {}))
    return [tool | {"replies": tool.get("replies") or [dict(NO_RESULT)]} for tool in tools.values()]


def with_delegation(row: Fields, prompt: str | Chat, tools: list[dict[str, Any]]) -> str | Chat:
    """What the agent has handed to its only tool, and the result, are given after the prompt."""
    value, where = row.one("delegation")
    if cells.is_blank(asked := cells.text(value, where)):
        return prompt
    chat = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
    arguments = [
        name for tool in tools for name in tool.get("input_schema", {}).get("properties", ())
    ]
    reply = tools[0]["replies"][0] if len(tools) == len(arguments) == 1 else NO_RESULT
    if reply == NO_RESULT or [message["role"] for message in chat].count("user") > 1:
        raise BadInput(
            f"{where}: needs one prompt, one tool with one argument, and that tool's result. "
            "Otherwise write the call in `history`, as `Tool: NAME {JSON}` with the result below."
        )
    result = as_text(reply.get("result", ""))
    return [*chat, tool_message(tools[0]["name"], {arguments[0]: asked}, result)]


def _described(value: Any, where: str) -> list[dict[str, Any]]:
    """As JSON in our shape, OpenAI's or Anthropic's; or as `name(argument): what it does`."""
    given = cells.decoded(value)
    given = given.get("tools", [given]) if isinstance(given, dict) else given
    found = []
    for one in given if isinstance(given, list) else cells.items(given, where):
        if isinstance(one, dict):
            found.append(_from_json(one, where))
            continue
        text = cells.line(one, where)
        for part in [text] if _WRITTEN.fullmatch(text) else re.split(r"[,;](?![^(]*\))", text):
            if not (written := _WRITTEN.fullmatch(part.strip())):
                raise BadInput(
                    f'{where}: "{part.strip()[:60]}" is no tool. Write JSON, or one a line as '
                    "`name(argument): what it does`."
                )
            found.append(_tool(*written.groups()))
    return found


def _tool(name: str, arguments: str | None = None, about: str | None = None) -> dict[str, Any]:
    names = ["input"] if arguments is None else re.findall(r"\w+", arguments)
    schema = {"type": "object", "properties": {one: {"type": "string"} for one in names}}
    return {"name": name, "description": about or name, "input_schema": schema}


def _from_json(given: dict[str, Any], where: str) -> dict[str, Any]:
    inner = given["function"] if isinstance(given.get("function"), dict) else {}
    tool = {k: v for k, v in (given | inner).items() if k not in ("type", "function", "strict")}
    if not isinstance(tool.get("name"), str):
        raise BadInput(f"{where}: a tool has no name. Add one.")
    if "parameters" in tool:
        tool["input_schema"] = tool.pop("parameters")
    if "result" in tool:
        tool["replies"] = [{"result": tool.pop("result")}]
    replies = tool.get("replies", [])
    if not (isinstance(replies, list) and all(isinstance(reply, dict) for reply in replies)):
        raise BadInput(f'{where}: write the replies of {tool["name"]} as [{{"result": "…"}}].')
    return {"name": tool["name"], "description": tool["name"]} | tool


def _results(value: Any, where: str, names: list[str]) -> list[tuple[str, Any]]:
    """By tool, as a JSON object or as `name: result`. The only tool needs no name."""
    if cells.is_blank(value):
        return []
    given = cells.decoded(value)
    if isinstance(given, dict) and (not names or given.keys() <= set(names)):
        return list(given.items())
    known = "|".join(map(re.escape, names)) or r"[a-z][\w-]*"
    before, *parts = re.split(rf"(?m)^(?:[-*] )?`?({known})`?:\s*", as_text(value).strip())
    if not before:
        return [(name, text.strip()) for name, text in zip(parts[::2], parts[1::2], strict=True)]
    if len(names) != 1:
        raise BadInput(
            f"{where}: does not say which tool gives it. Write `name: result`"
            + (f", with one of: {', '.join(names)}." if names else ", or name the tool in `tools`.")
        )
    return [(names[0], value.strip() if isinstance(value, str) else value)]
