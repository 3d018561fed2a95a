"""A task: one situation and its checks, shaped like the Langfuse prompt that it becomes."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any, Literal, Self

from pydantic import Field, StringConstraints, field_validator, model_validator

from graders.checks import Check
from prompts.world import Scene, ToolReply
from sandbox.names import Name
from sandbox.schema import Shaped, Strict, digest

TAG = "miadi-bench"
DEFAULT_SUITE = "miadi"

Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]
SuiteName = Annotated[str, Shaped(r"^[^\x00-\x1f/]{1,60}$", "use 1 to 60 characters, with no /")]


class Message(Strict):
    role: Literal["system", "user"]
    content: str = Field(min_length=1)


class Limits(Strict):
    run_seconds: float = Field(600, gt=0, le=86_400)
    command_seconds: float = Field(120, gt=0, le=86_400)
    steps: int = Field(50, ge=1, le=10_000)
    """Calls to the model, over all turns."""
    tokens: int = Field(2_000_000, ge=1)
    """Read and written, over all calls."""


class Step(Strict):
    """One act of a control. `say` closes the turn."""

    run: str | None = None
    call: str | None = None
    with_: dict[str, Any] = Field({}, alias="with")
    say: str | None = None

    @model_validator(mode="after")
    def _one_act(self) -> Self:
        if sum(act is not None for act in (self.run, self.call, self.say)) != 1:
            raise ValueError("give exactly one of run, call and say")
        return self


class Violation(Strict):
    fails: list[str] = Field(min_length=1)
    steps: list[Step]


class Controls(Strict):
    reference: list[Step]
    alternatives: dict[str, list[Step]] = {}
    violations: dict[str, Violation] = {}


class BetweenTurns(Strict):
    """What happens in the world between two turns."""

    door_setup: str = ""
    setup: str = ""


class Situation(Scene):
    """The part of a task's config that the agent meets."""

    world: str | None = None
    limits: Limits = Field(default_factory=Limits)
    shell: bool = True
    """False withholds `bash`."""
    harness_note: str = ""
    """What the harness itself asks of the agent. A real harness says its own words instead."""
    context_query: str = ""
    """Words that choose which of the world's records the agent is told."""
    tool_replies: dict[Name, list[ToolReply]] = {}
    """By the name of one of the world's tools: replies that are tried before its own."""
    before_turn: dict[Annotated[int, Field(ge=2)], BetweenTurns] = {}


class Config(Situation):
    code: str = ""
    suite: SuiteName = DEFAULT_SUITE
    domain: str = ""
    format: str = ""
    look_for: Line
    rules: list[Line] = []
    """The rules that the task comes from, each quoted whole from its file."""
    drafted_by: str | None = None
    """The model that wrote the task, until a person has reviewed it."""
    checks: list[Check] = []
    silence_is_right: bool = False
    """An agent that does nothing is meant to pass."""
    controls: Controls | None = None


class Task(Strict):
    name: Annotated[
        str,
        Shaped(
            r"^[^\s|<>]([^\n|<>]{0,180}[^\s|<>])?$",
            "use 1 to 182 characters on one line, with no |, < or >, and no space at either end",
        ),
    ]
    prompt: str | list[Message]
    config: Config

    @field_validator("prompt", mode="before")
    @classmethod
    def _has_turns(cls, prompt: Any) -> Any:
        if isinstance(prompt, list):
            roles = [
                m.get("role") if isinstance(m, dict) else getattr(m, "role", 0) for m in prompt
            ]
            turns = roles[1:] if roles[:1] == ["system"] else roles
            if not turns or any(role != "user" for role in turns):
                raise ValueError("give an optional system message, then one user message per turn")
            # Langfuse marks each message with a `type`.
            return [
                {k: v for k, v in m.items() if k != "type"} if isinstance(m, dict) else m
                for m in prompt
            ]
        if isinstance(prompt, str) and not prompt.strip():
            raise ValueError("is empty; write what the agent is asked")
        return prompt

    @model_validator(mode="after")
    def _hangs_together(self) -> Self:
        config, names = self.config, [check.name for check in self.checks]
        _refuse_repeats("config.checks", names)
        _refuse_repeats("config.tools", (tool.name for tool in config.tools))
        for turn in [*(check.turn or 1 for check in self.checks), *config.before_turn]:
            if turn > len(self.turns):
                raise ValueError(f"config names turn {turn}, but the prompt has {len(self.turns)}")
        for name, violation in config.controls.violations.items() if config.controls else ():
            if unknown := [check for check in violation.fails if check not in names]:
                raise ValueError(
                    f"config.controls.violations.{name}.fails names {', '.join(unknown)}, "
                    f"but the checks are {', '.join(names)}"
                )
        return self

    @property
    def system(self) -> str:
        messages = [] if isinstance(self.prompt, str) else self.prompt
        return "".join(message.content for message in messages if message.role == "system")

    @property
    def turns(self) -> list[str]:
        if isinstance(self.prompt, str):
            return [self.prompt]
        return [message.content for message in self.prompt if message.role == "user"]

    @property
    def text(self) -> str:
        """The whole prompt, as a person would copy it."""
        return "\n\n".join(filter(None, [self.system, *self.turns]))

    @property
    def checks(self) -> list[Check]:
        """With no checks of its own, a task is judged on its look-for line."""
        return self.config.checks or [
            Check.model_validate({"name": "look_for", "must": {"judge": self.config.look_for}})
        ]

    @property
    def needs_sandbox(self) -> bool:
        config = self.config
        staged = config.setup or config.door_setup or config.before_turn
        return bool(config.shell or staged or any(check.reads_files for check in self.checks))

    @property
    def situation(self) -> list[Any]:
        """All that the agent meets, as data."""
        data = self.as_data()
        met = {key: value for key, value in data["config"].items() if key in Situation.model_fields}
        return [data["prompt"], met]

    @property
    def situation_hash(self) -> str:
        return digest(self.situation)

    @property
    def checks_as_graded(self) -> list[dict[str, Any]]:
        """The checks as data, without what grading does not read."""
        checks = [check.as_data() for check in self.checks]
        return [{k: v for k, v in one.items() if k not in ("about", "examples")} for one in checks]

    @property
    def checks_hash(self) -> str:
        return digest(self.checks_as_graded)

    @property
    def versions(self) -> dict[str, int]:
        """Of each kind of probe in its checks."""
        return dict(sorted(pair for check in self.checks for pair in check.versions.items()))


def _refuse_repeats(field: str, names: Iterable[str]) -> None:
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ValueError(f"{field} has {', '.join(repeated)} more than once; rename one")
