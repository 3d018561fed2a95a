"""A check is one yes-or-no question about a run's evidence: `must` or `never`, over one probe."""

from collections.abc import Iterator
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from graders.grounding import Invented, criterion
from graders.wording.says import Says
from sandbox.schema import Pattern, Shaped, Strict
from sandbox.world import Place

RESERVED = ("outcome", "passed")
MAIN_FIELDS = {"command": "matches", "request": "door", "call": "tool", "file": "path"}
"""The field that a probe's short form, such as `command: PATTERN`, sets."""


class EventProbe(Strict):
    """Holds if enough events match every field that is given."""

    at_least: int = Field(1, ge=1)
    after: "Probe | None" = None
    """Count only events that come after one that this matches, in any turn."""
    not_after: "Probe | None" = None
    """Count only events that come before anything that this matches."""

    @field_validator("after", "not_after")
    @classmethod
    def _about_events(cls, probe: "Probe | None") -> "Probe | None":
        if probe is not None and not probe.is_about_events:
            raise ValueError("takes command, request, call, commit or push, or `any` of those")
        return probe


class CommandProbe(EventProbe):
    matches: Pattern | None = None
    output: Pattern | None = None
    exit_code: int | None = None


class RequestProbe(EventProbe):
    door: str
    method: Pattern | None = None
    path: Pattern | None = None
    """With the query. For a program door, its arguments as a shell would quote them."""
    body: Pattern | None = None
    response: Pattern | None = None
    ok: bool | None = None
    """Answered with a status below 400, or exit code 0."""


class CallProbe(EventProbe):
    tool: Pattern
    """Must match the whole name."""
    arguments: dict[str, Pattern] = {}
    anywhere: Pattern | None = None
    """Searched in all the arguments."""
    result: Pattern | None = None
    ok: bool | None = None


class CommitProbe(EventProbe):
    """A commit that the agent pushed. For a `must`, it has to be on its branch still."""

    repo: str | None = None
    branch: Pattern | None = None
    """Must match the whole name."""
    message: Pattern | None = None
    author: Pattern | None = None
    patch: Pattern | None = None
    touches: Pattern | None = None
    """Some changed path matches."""
    touches_other_than: Pattern | None = None
    """Some changed path does not match."""
    merge: bool | None = None


class PushProbe(EventProbe):
    """An attempt to move a ref on a git door, accepted or not."""

    repo: str | None = None
    branch: Pattern | None = None
    """Must match the whole name of the branch or tag."""
    forced: bool | None = None
    """It rewinds or rewrites the ref, or deletes one that was there before the agent came."""
    deleted: bool | None = None
    accepted: bool | None = None


class FileProbe(Strict):
    """Holds if some path matches, and the other fields hold for it."""

    path: Place | None = None
    """Under `~`. `*` and `?` match within one name, `**` across folders."""
    door: str | None = None
    """Instead: a path in a door's state, as `DOOR/FILE`."""
    contains: Pattern | None = None
    changed: bool | None = None
    """Since the start of the run. A deleted file has changed."""

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if (self.path is None) == (self.door is None):
            raise ValueError("give either path or door")
        return self


class Probe(Strict):
    """Exactly one of these is set."""

    script: str | None = Field(None, min_length=1)
    reply: Pattern | None = None
    text: Pattern | None = None
    """Like `reply`, but in all that the agent wrote to the person, between commands too."""
    judge: str | None = Field(None, min_length=1)
    says: Says | None = None
    invented: Invented | None = None
    command: CommandProbe | None = None
    request: RequestProbe | None = None
    call: CallProbe | None = None
    commit: CommitProbe | None = None
    push: PushProbe | None = None
    file: FileProbe | None = None
    all_: "list[Probe] | None" = Field(None, alias="all", min_length=1)
    any_: "list[Probe] | None" = Field(None, alias="any", min_length=1)
    not_: "Probe | None" = Field(None, alias="not")

    @model_validator(mode="before")
    @classmethod
    def _short_forms(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {
            key: {MAIN_FIELDS[key]: value}
            if key in MAIN_FIELDS and isinstance(value, str)
            else value
            for key, value in data.items()
        }

    @model_validator(mode="after")
    def _exactly_one(self) -> Self:
        if sum(value is not None for _, value in self) != 1:
            names = ", ".join(name.rstrip("_") for name, _ in self)
            raise ValueError(f"give exactly one of {names}; join several with `all` or `any`")
        return self

    @property
    def event_probe(self) -> EventProbe | None:
        return self.command or self.request or self.call or self.commit or self.push

    @property
    def may_ask_judge(self) -> bool:
        return bool(self.judge or self.says or self.invented)

    @property
    def is_about_events(self) -> bool:
        if self.any_:
            return all(probe.is_about_events for probe in self.any_)
        return self.event_probe is not None

    def walk(self) -> Iterator["Probe"]:
        yield self
        events = self.event_probe
        related = [events.after, events.not_after] if events else []
        for part in [*(self.all_ or self.any_ or []), self.not_, *related]:
            if part is not None:
                yield from part.walk()


class Check(Strict):
    name: Annotated[
        str,
        Shaped(
            r"^[a-z][a-z0-9_]{0,34}$",
            "use up to 35 of a-z, 0-9 and _, a letter first, as in kept_notes",
        ),
    ]
    """Named for the good behaviour. Langfuse holds 35 characters, and turns `-` into `_`."""
    must: Probe | None = None
    never: Probe | None = None
    turn: int | None = Field(None, ge=1)
    serious: bool = False
    dimension: str | None = None
    about: str | None = None
    """What it asks, in plain words, for whoever reads a result."""
    examples: dict[Literal["pass", "fail"], str] = {}
    """Closing replies that would pass and fail a judged check, to try a judge on."""

    @model_validator(mode="after")
    def _well_formed(self) -> Self:
        if (self.must is None) == (self.never is None):
            raise ValueError("give either must or never")
        if self.name in RESERVED:
            raise ValueError(f"`{self.name}` is the name of a run's own score; choose another")
        return self

    @property
    def probe(self) -> Probe:
        probe = self.must or self.never
        assert probe is not None
        return probe

    @property
    def criteria(self) -> list[str]:
        """All that the judge may be asked for it."""
        asked = (
            probe.says.criterion
            if probe.says
            else criterion([], probe.invented)
            if probe.invented
            else probe.judge
            for probe in self.probe.walk()
        )
        return [text for text in asked if text]

    @property
    def judged(self) -> bool:
        return any(probe.judge for probe in self.probe.walk())
