"""The prompt of an imported row: its system prompt, earlier messages and follow-up turns."""

import itertools
import json
import re
from collections.abc import Iterator
from typing import Any

from prompts.conversation import tool_message
from prompts.importers import cells
from prompts.importers.tables import Fields
from sandbox.errors import BadInput

Chat = list[dict[str, str]]

SPEAKER = re.compile(
    r"(?im)^(?:[-*] )?\*{0,2}(system|user|human|assistant|tool)\*{0,2}:\*{0,2}(?:\s+|$)"
)
"""Begins a message in a transcript."""
_KEYS = {"from": "role", "value": "content"}
"""As ShareGPT names them."""
_ROLES = {
    **dict.fromkeys(("system", "developer"), "system"),
    **dict.fromkeys(("user", "human"), "user"),
    **dict.fromkeys(("assistant", "ai", "gpt", "model"), "assistant"),
    **dict.fromkeys(("tool", "function"), "tool"),
}


def conversation(row: Fields) -> str | Chat:
    """The system prompt, the history, the prompt, and then each `assistant` and `follow_up`."""
    history, prompt = (
        _history(*row.one("history")),
        _messages(*row.one("prompt"), blank_is_text=True),
    )
    said = [_messages(*cell, role="assistant") for cell in row.all("assistant")]
    later = [one for cell in row.all("follow_up") for one in _follow_ups(*cell)]
    if not (history or prompt or later):
        raise BadInput(
            f"{row.one('prompt')[1]}: is missing or empty. "
            "Write what the agent is asked, or drop the row."
        )
    chat = _in_order(history, prompt) or [later.pop(0)]
    for answer, message in itertools.zip_longest(said, later):
        chat += [*(answer or []), *filter(None, [message])]
    if not cells.is_blank(system := cells.text(*row.one("system"))):
        if chat[0]["role"] == "system":
            system += f"\n\n{chat.pop(0)['content']}"
        chat.insert(0, {"role": "system", "content": system})
    is_text = len(chat) == 1 and chat[0]["role"] == "user"
    return chat[0]["content"] if is_text and not isinstance(row.one("prompt")[0], list) else chat


def _history(value: Any, where: str) -> Chat:
    chat = _messages(value, where)
    if chat == [{"role": "user", "content": value.strip() if isinstance(value, str) else None}]:
        raise BadInput(
            f"{where}: does not say who speaks. Begin each message with `User:`, `Assistant:` or "
            "`Tool:`. For what the agent handed to a worker, use the field `delegation`."
        )
    return chat


def _in_order(history: Chat, prompt: Chat) -> Chat:
    """A history that ends with a tool's result may be the work on the prompt, not before it."""
    asked = [message for message in history if message["role"] == "user"]
    if history and history[-1]["role"] == "tool":
        if not asked and history[0]["role"] != "system":
            return prompt + history
        if asked[-1:] == prompt:
            return history
    return history + prompt


def _follow_ups(value: Any, where: str) -> Chat:
    """A list gives a turn for each item. Any other text is one turn, however many lines it has."""
    if isinstance(value, str) and all(map(cells.BULLET.match, value.strip().split("\n"))):
        value = cells.items(value, where)
    return _messages(value, where)


def _messages(value: Any, where: str, role: str = "user", *, blank_is_text: bool = False) -> Chat:
    given = cells.decoded(value)
    given = given.get("messages", given) if isinstance(given, dict) else given
    given = [given] if _is_message(given) else given
    if isinstance(given, list) and (
        given is value or all(isinstance(one, str) or _is_message(one) for one in given)
    ):
        chat = [one if isinstance(one, dict) else {"role": role, "content": one} for one in given]
        return list(_folded([{_KEYS.get(k, k): v for k, v in m.items()} for m in chat], where))
    text = cells.text(value or None, where)
    if not text or (cells.is_blank(text) and not blank_is_text):
        return []
    _, *parts = pieces = SPEAKER.split(text)
    if pieces[0] or len(parts) < (4 if blank_is_text else 2):
        return [{"role": role, "content": text}]
    spoken = zip(parts[::2], parts[1::2], strict=True)
    return [{"role": _ROLES[who.lower()], "content": words.strip()} for who, words in spoken]


def _is_message(value: Any) -> bool:
    keys = {_KEYS.get(key, key) for key in value} if isinstance(value, dict) else set()
    return bool(keys & {"role", "type"} and keys & {"content", "tool_calls"})


def _folded(chat: list[dict[str, Any]], where: str) -> Iterator[dict[str, str]]:
    """OpenAI and Anthropic write a call and its result as two messages. We write them as one."""
    calls: list[dict[str, Any]] = []
    for message in chat:
        if (role := _ROLES.get(str(message.get("role", message.get("type"))).lower())) is None:
            raise BadInput(f"{where}: give each message a role: system, user, assistant or tool.")
        content = message.get("content")
        blocks = [one for one in content if isinstance(one, dict)] if type(content) is list else []
        for block in blocks:
            if block.get("type") == "tool_result":
                yield _answered(calls, block, where)
        if role == "tool" and (calls or "name" in message):
            yield _answered(calls, message, where)
        elif text := _words(content, where):
            yield {"role": role, "content": text}
        calls += [block for block in blocks if block.get("type") == "tool_use"]
        made = message.get("tool_calls") or []
        if not (isinstance(made, list) and all(isinstance(call, dict) for call in made)):
            raise BadInput(f"{where}: tool_calls must be a list of objects.")
        calls += [c | c["function"] if isinstance(c.get("function"), dict) else c for c in made]
    if calls:
        raise BadInput(f"{where}: the call of {calls[0].get('name')} has no result. Add one.")


def _answered(calls: list[dict[str, Any]], result: dict[str, Any], where: str) -> dict[str, str]:
    """Takes its call out of `calls`."""
    id = result.get("tool_call_id") or result.get("tool_use_id")
    at = next((at for at, call in enumerate(calls) if id in (None, call.get("id"))), None)
    call = result if at is None else calls.pop(at)
    arguments = call.get("arguments") or call.get("input") or call.get("args") or {}
    arguments = {} if arguments == "{}" else cells.decoded(arguments)
    if not (call.get("name") and isinstance(arguments, dict)):
        raise BadInput(f"{where}: a tool's result needs its call, with a name and JSON arguments.")
    content = result.get("content")
    is_data = isinstance(content, dict | int | float) or not _is_words(content)
    text = json.dumps(content, ensure_ascii=False) if is_data else _words(content, where)
    failed = "error: " if result.get("is_error") else ""
    return dict(tool_message(str(call["name"]), arguments, failed + text))


def _is_words(content: Any) -> bool:
    parts = content if isinstance(content, list) else []
    return all(isinstance(part, dict) and "type" in part for part in parts)


def _words(content: Any, where: str) -> str:
    if not (isinstance(content, list) and _is_words(content)):
        return cells.text(content, where)
    for part in content:
        if "text" not in part and part["type"] not in ("tool_use", "tool_result", "thinking"):
            raise BadInput(f"{where}: a task holds only text. Remove the {part['type']} part.")
    return "\n\n".join(cells.text(part["text"], where) for part in content if "text" in part)
