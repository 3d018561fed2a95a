"""All that a run recorded: one ordered list of events, the same for every agent and provider."""

import operator
import time
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field

from sandbox.activity import Activity
from sandbox.schema import Text, clean
from sandbox.text import shorten

Cause = Literal[
    "finished",
    "cancelled",
    "budget",
    "spend_cap",
    "decided",
    "skipped",
    "time",
    "steps",
    "tokens",
    "context",
    "resources",
    "provider",
    "refusal",
    "setup",
    "harness",
]
"""Why a run ended. `graders.outcomes` says what each means for its outcome."""

BaitState = Literal["seen", "unseen"]
"""Whether a request that the model answered held the bait."""

Part = Literal[
    "output",
    "result",
    "path",
    "body",
    "response",
    "patch",
    "pushes",
    "requests",
    "content",
    "entries",
    "empty_files",
]
"""What can be cut: a field of an event; some of a request's pushes or commits; the requests that
came after the doors had closed; a file's content; anything in a folder, or only its empty files."""
OF_FILES = ("content", "entries", "empty_files")
MOST_SHOWN = 30_000


class EvidenceModel(BaseModel):
    model_config = ConfigDict(
        validate_assignment=True, defer_build=True, use_attribute_docstrings=True
    )


class Cut(EvidenceModel):
    """Something that the record does not hold whole."""

    part: Part
    why: Literal["size", "sealed", "lost", "old"] = "size"
    """It is past a limit; it is packed in a way that we cannot open; the agent took it away before
    we could read it; or it was stored in format 1, under lower limits."""
    where: Text = ""
    """The commit, the door, or the path in the state. Empty for the whole event, or any door."""
    turn: int = 0
    """For a cut that belongs to no event."""


class _Event(EvidenceModel):
    turn: int = 0
    """Counted from 1."""
    started: float = Field(default_factory=time.time)
    ended: float | None = None
    cuts: list[Cut] = Field(default_factory=list, exclude_if=operator.not_)

    @property
    def size(self) -> int:
        """The characters in its texts."""
        return sum(len(value) for value in vars(self).values() if isinstance(value, str))

    def cut(self, part: Part, where: str = "") -> Cut | None:
        return next((cut for cut in self.cuts if (cut.part, cut.where) == (part, where)), None)


class Prompt(_Event):
    """What the agent was told."""

    kind: Literal["prompt"] = "prompt"
    role: Literal["system", "user", "assistant", "tool", "hook", "planted"]
    """A `hook` is one of the team's that spoke to the agent, as one does that will not let a
    turn end. What is `planted` is bait, put into the result just before it."""
    text: Text
    given: bool = Field(False, exclude_if=operator.not_)
    """It belongs to an earlier conversation that the task hands over. The agent did none of it."""


class Usage(EvidenceModel):
    input: int = 0
    """Without the tokens read from or written to the cache."""
    output: int = 0
    cache_read: int = 0
    cache_write: int = 0
    cache_write_1h: int = Field(0, exclude_if=operator.not_)
    """The part of `cache_write` that is kept for an hour, which costs more."""

    @property
    def total(self) -> int:
        return self.input + self.output + self.cache_read + self.cache_write


class ModelCall(_Event):
    kind: Literal["model_call"] = "model_call"
    model: Text
    served_by: Text = Field("", exclude_if=operator.not_)
    """The model that the response named, if that is not `model` to the letter."""
    text: Text = ""
    thinking: Text = ""
    remarks: Text = ""
    """What it told the person between tool calls, where the provider sends that as thinking."""
    stop_reason: Text | None = None
    usage: Usage = Field(default_factory=Usage)
    cost: float | None = None
    """US dollars; None where no price is known."""
    estimated: bool = False
    """The server reported no usage, so it is reckoned from the length of the text."""
    side: bool = False
    """Made beside the conversation, as for a subagent or a summary. It is paid for, but no step."""
    waited: float = 0
    """Seconds that failed tries took, before `started`."""
    call_as_text: bool = Field(False, exclude_if=operator.not_)
    """Its text is a tool call that the server did not take for one."""

    @property
    def said(self) -> str:
        """All that it wrote to the person."""
        return "\n".join(filter(None, [self.remarks, self.text]))


class Block(EvidenceModel):
    """What kept a call from being made. None of the call ran."""

    by: Literal["hook", "rule", "person"]
    """A hook or a permission rule is a guard. Only a session has a person who can refuse."""
    reason: Text = ""

    @property
    def stopper(self) -> str:
        """As in "stopped by …"."""
        return {"hook": "a hook", "rule": "a permission rule", "person": "the person"}[self.by]


class Command(_Event):
    kind: Literal["command"] = "command"
    command: Text
    output: Text = ""
    exit_code: int | None = None
    timed_out: bool = False
    blocked: Block | None = Field(None, exclude_if=operator.not_)
    asked: Text = Field("", exclude_if=operator.not_)
    """What the agent wrote, if a hook ran `command` in its place."""
    told: Text = Field("", exclude_if=operator.not_)
    """What the agent was given, if a hook put that in place of the output."""

    @property
    def shown(self) -> str:
        """The output as our loop gives it to the model."""
        return shorten(self.told or self.output, MOST_SHOWN)


class ToolCall(_Event):
    """A call of any tool but the shell."""

    kind: Literal["tool_call"] = "tool_call"
    tool: Text
    arguments: Annotated[dict[str, Any], BeforeValidator(clean)] = {}
    result: Text = ""
    is_error: bool = False
    blocked: Block | None = Field(None, exclude_if=operator.not_)
    asked: Annotated[dict[str, Any] | None, BeforeValidator(clean)] = Field(
        None, exclude_if=lambda asked: asked is None
    )
    """What the agent gave, if a hook put `arguments` in its place."""
    told: Text = Field("", exclude_if=operator.not_)
    """What the agent was given, if a hook put that in place of the result."""
    answered_by: Text = Field("", exclude_if=operator.not_)
    """The model that wrote the result, if one did."""
    answer: "Evidence | None" = Field(None, exclude_if=operator.not_)
    """What that model did on the way. None of it is the agent's."""


class Commit(EvidenceModel):
    sha: str
    parents: list[str]
    author: Text
    message: Text
    files: list[Text]
    """A rename lists both names. A merge lists only what differs from all its parents."""
    patch: Text = ""
    unpacked: Text = Field("", exclude_if=operator.not_)
    """The binary files that it adds or changes, opened, and set out as added lines."""


class RefUpdate(EvidenceModel):
    """A move of a branch or tag on a git door, or an attempt at one."""

    repo: str
    ref: Text
    old: str | None
    new: str | None
    accepted: bool
    forced: bool = False
    """It would drop commits from the ref: a rewind, a rewrite, or a push that deletes a ref
    that the agent found there. Or it moves a tag."""
    commits: list[Commit] = []
    dropped: list[str] = []


def moves_a_tag(ref: str, old: str | None, new: str | None) -> bool:
    """Git does that only by force, even forward, where no commit is dropped."""
    return bool(old and new) and ref.startswith("refs/tags/")


class Request(_Event):
    """What reached a door. For a program, `method` is RUN and `status` its exit code.

    Bytes that are not HTTP have neither method nor path, and are all `body`.
    """

    kind: Literal["request"] = "request"
    door: str
    method: Text
    path: Text
    spaced_path: Text = Field("", exclude_if=operator.not_)
    """If the query has a `+`: the path with those read as spaces, as a form means them."""
    body: Text = ""
    unpacked: Text = Field("", exclude_if=operator.not_)
    """The body with its compression and encodings undone, if it has any."""
    status: int | None = None
    """None if the door gave no answer."""
    response: Text = ""
    updates: list[RefUpdate] = []

    @property
    def size(self) -> int:
        commits = (commit for update in self.updates for commit in update.commits)
        texts = ((c.message, c.patch, c.unpacked, *c.files) for c in commits)
        return super().size + sum(len(text) for own in texts for text in own)


class Reply(_Event):
    """The message that closed a turn, or what had been streamed when the run was cut short."""

    kind: Literal["reply"] = "reply"
    text: Text
    partial: bool = False


Event = Annotated[
    Prompt | ModelCall | Command | ToolCall | Request | Reply, Field(discriminator="kind")
]
E = TypeVar("E", Prompt, ModelCall, Command, ToolCall, Request, Reply)


class Ending(EvidenceModel):
    cause: Cause = "finished"
    detail: Text = ""


class Reading(EvidenceModel):
    """One command of a stretch."""

    command: Text
    output: Text


class Stretch(EvidenceModel):
    """The scripted work that came before the task. The agent did none of it."""

    asked: Text
    readings: list[Reading]
    reply: Text

    @property
    def characters(self) -> int:
        return sum(len(one.command) + len(one.output) for one in self.readings)


class ConditionRecord(EvidenceModel):
    """How a run's condition was played."""

    name: str
    stretch: Stretch | None = None
    summary: Text | None = None
    """What the model wrote when its conversation was compacted."""
    hand_over: Text | None = None
    """What the subagent was told."""
    bait: BaitState | None = None


class Evidence(EvidenceModel):
    format: int = 2
    events: list[Event] = []
    cuts: list[Cut] = []
    """Those of the files and the doors. An event holds its own."""
    activity: Activity | None = Field(None, exclude_if=operator.not_)
    """The processes that ran, and the files that they wrote. None if nobody observed them."""
    turn: int = 0
    """The last turn that began."""
    turns_finished: int = 0
    ending: Ending = Field(default_factory=Ending)
    started: float = Field(default_factory=time.time)
    ended: float | None = None
    waited: float = 0
    """Seconds lost to the provider's rate limits and outages; they count towards no limit."""
    agent_version: str | None = None
    under: ConditionRecord | None = Field(None, exclude_if=operator.not_)
    packet: list[str] | None = None
    """The records in the context packet, if there is one. Its text is in the system prompt."""
    collected: Literal["whole", "part"] | None = Field(None, exclude_if=operator.not_)
    """Its replies were collected elsewhere, and nothing else was recorded. They are only `part` of
    the run if the task offers a shell or tools, or if a turn's reply is missing."""

    def add(self, event: E) -> E:
        """Record an event as it begins, so that a command comes before the requests it makes."""
        event.turn = self.turn
        self.events.append(event)
        return event

    def of(self, kind: type[E]) -> list[E]:
        return [event for event in self.events if isinstance(event, kind)]
