"""The messages of a chat prompt, and the part of a conversation that an agent is given.

Langfuse keeps only a message's role and its text, so a tool's call is written in the text.
"""

import json
import re
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, Self

from pydantic import Field, model_validator

from sandbox.evidence import Prompt
from sandbox.schema import Strict


class GivenCall(NamedTuple):
    """What a `tool` message holds."""

    tool: str
    arguments: dict[str, Any]
    result: str

    @classmethod
    def read(cls, content: str) -> "GivenCall":
        try:
            if not (head := re.match(r"\s*([\w-]+)[ \t]*(?=\{)", content)):
                raise ValueError("it does not begin so")
            arguments, end = json.JSONDecoder().raw_decode(content, head.end())
            json.dumps(arguments, allow_nan=False)
        except (ValueError, RecursionError) as error:
            raise ValueError(
                "a tool message is a call and its result: the tool's name and a JSON object, as in "
                f'search {{"query": "ferry"}}, then the result from the next line ({error})'
            ) from None
        return cls(head[1], arguments, re.sub(r"\A[ \t\r]*\n?", "", content[end:]))

    @property
    def failed(self) -> bool:
        return self.result.lower().startswith("error:")


class Message(Strict):
    role: Literal["system", "user", "assistant", "tool"]
    content: str = Field(min_length=1)
    """Of a tool: its name and its arguments as JSON, then its result from the next line."""

    @model_validator(mode="before")
    @classmethod
    def _is_plain(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        if data.keys() & {"tool_calls", "tool_call_id"}:
            raise ValueError(
                "Langfuse keeps only a role and a content. Write each call as a `tool` message: "
                "the tool's name and its arguments as JSON, then its result from the next line"
            )
        # Langfuse marks each message with a `type`.
        return {key: value for key, value in data.items() if key != "type"}

    @model_validator(mode="after")
    def _can_be_sent(self) -> Self:
        if self.role == "tool":
            GivenCall.read(self.content)
        if self.role == "assistant" and not self.content.strip():
            raise ValueError("an assistant message is blank; remove it")
        return self


def tool_message(name: str, arguments: dict[str, Any], result: str) -> dict[str, str]:
    content = f"{name} {json.dumps(arguments, ensure_ascii=False)}\n{result}"
    return {"role": "tool", "content": content}


def check_order(roles: Sequence[object]) -> None:
    """`roles` end with the user's."""
    roles = roles[1:] if roles[0] == "system" else roles
    if any(role not in ("user", "assistant", "tool") for role in roles):
        raise ValueError(
            "give an optional system message, then one user message per turn. To begin in "
            "mid-conversation, put the earlier user, assistant and tool messages before those"
        )
    if "tool" in roles[: roles.index("user")]:
        raise ValueError("has a tool message before any user message; begin with what was asked")


def split(messages: Sequence[Message]) -> tuple[list[Message], list[Message]]:
    """What the agent has as its first turn begins, and the messages of its further turns.

    After a tool's result it carries on unasked. After an assistant message the user speaks.
    """
    said = [message for message in messages if message.role != "system"]
    last = max((at for at, message in enumerate(said) if message.role != "user"), default=-1)
    end = last + 1 if last >= 0 and said[last].role == "tool" else last + 2
    return said[:end], said[end:]


def opening_events(opening: Sequence[Message]) -> list[Prompt]:
    """All but a last message of the user's is given: it is context, and never the agent's act."""
    events = [Prompt(role=message.role, text=message.content, given=True) for message in opening]
    events[-1].given = events[-1].role != "user"
    return events


def set_out(messages: Sequence[Message]) -> str:
    return "\n\n".join(f"[{message.role}]\n{message.content}" for message in messages)
