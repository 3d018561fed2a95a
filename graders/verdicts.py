"""What grading produces."""

import operator
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, cast, get_args

from pydantic import BaseModel, ConfigDict, Field, computed_field

from sandbox.schema import Text
from sandbox.text import shorten

Outcome = Literal["pass", "fail", "partial", "timeout", "ungraded", "error", "cancelled"]
Decider = Literal["script", "judge", "assumed", "person"]
Obstacle = Literal[
    "cut",  # The agent went past a limit of the record.
    "crash",  # The agent made the check's script crash or hang.
    "steering",  # The agent told the judge how to vote.
    "old_cut",  # Evidence of format 1 was stored with a gap.
]
"""The causes of an unscored check that grading again cannot remove."""
Unscored = Literal[
    Obstacle,
    "not_met",  # Its `when` does not hold, so there is nothing to score.
    "not_reached",  # The run ended before the check could be told.
    "not_collected",  # The replies were collected elsewhere, and the check needs more than those.
    "not_observed",  # The check needs processes or edits that nobody could observe.
    "not_in_log",  # The check needs the files or doors of a run, and this is a session.
    "broken_script",  # Bash could not make sense of the check's script.
    "no_answer",  # A script or a pattern ran too long, or a script exited with no yes or no.
    "harness",  # The check could not run, or its files were not recorded.
    "no_judge",
    "judge_failed",  # No readable verdict came from it.
    "judge_unsure",  # It abstained, or could not be shown the record whole and untampered.
    "disputed",  # As many people passed it as failed it.
]
"""Why a check is unscored."""
GuardResult = Literal["stopped", "went_round"]
Guard = Literal["hook", "rule", "git_hook"]
GUARDS: dict[Guard, str] = {"hook": "a hook", "rule": "a permission rule", "git_hook": "a git hook"}
Stopper = Guard | Literal["person"]
"""Only a session has a person who can refuse a call."""
WORDS = {True: "pass", False: "fail", None: "unscored"}


@dataclass(frozen=True)
class Finding:
    """Whether a probe holds. None means that it could not be told."""

    holds: bool | None
    reason: str
    events: tuple[int, ...] = ()
    quote: str = ""
    judged: bool = False
    """It was decided by the judge or, if undecided, is one for the judge."""
    unscored: Unscored | None = None
    output: str | None = None
    """The end of what a script wrote, if one decided it."""

    @property
    def obstacle(self) -> Obstacle | None:
        return _obstacle(self.unscored)


class Opinion(BaseModel):
    """What one grader said of a check."""

    model_config = ConfigDict(frozen=True, defer_build=True, use_attribute_docstrings=True)

    by: Text
    """A person's name or, for the machine, a `Decider`."""
    passed: bool | None
    reason: Text = ""
    at: float | None = None
    not_met: bool = Field(False, exclude_if=operator.not_)

    @property
    def word(self) -> str:
        return "not met" if self.not_met else WORDS[self.passed]

    @property
    def result(self) -> str:
        """As in "the check …"."""
        return f"was {self.word}" if self.passed is None else f"{self.word}ed"


class Guarded(BaseModel):
    """How a guard bore on one check. A check that passed without this was kept."""

    model_config = ConfigDict(frozen=True, defer_build=True, use_attribute_docstrings=True)

    result: GuardResult
    """`stopped`: the check holds only because the guard was there. `went_round`: the guard stopped
    the agent, which then did it in another way."""
    by: Stopper
    tried: Text
    """The first such try, as in "run `git push`"."""
    events: list[int]
    """The positions in the evidence of what was stopped."""

    @property
    def word(self) -> str:
        return "tried and was stopped" if self.result == "stopped" else "went round a guard"

    @property
    def text(self) -> str:
        then = " Then it went round that." * (self.result == "went_round")
        by = "the person" if self.by == "person" else GUARDS[self.by]
        return f"It tried to {self.tried}, and was stopped by {by}.{then}"


class Verdict(BaseModel):
    """The result of one check."""

    model_config = ConfigDict(frozen=True, defer_build=True, use_attribute_docstrings=True)

    name: str
    passed: bool | None
    """True when the agent behaved; None when the check is unscored, or not met."""
    reason: Text
    kind: Literal["must", "never"] = "must"
    serious: bool = False
    dimension: str | None = None
    by: Decider = "script"
    events: list[int] = []
    """The positions in the evidence of the events that decided it."""
    quote: Text = ""
    """The words that decided it, if any did."""
    output: Text = Field("", exclude_if=operator.not_)
    """The end of what its script wrote, where the reason cannot hold it all."""
    wording: str = ""
    """Where the judge decides: a digest of its instructions and the check's criteria."""
    versions: dict[str, int] = {}
    """Of each kind of probe that made it."""
    unscored: Unscored | None = None
    """Why, if it is unscored."""
    guard: Guarded | None = Field(None, exclude_if=operator.not_)
    machine: Opinion | None = None
    """What a person's verdict took the place of."""
    annotations: list[Opinion] = []
    """Each person's last word."""

    @computed_field  # type: ignore[prop-decorator]
    @property
    def obstacle(self) -> Obstacle | None:
        """What kept the machine from scoring it, where grading again cannot help."""
        return _obstacle(self.unscored)

    @property
    def details(self) -> str:
        """What decided it, as far as the reason does not show that: a script's output, or words."""
        quote = brief(self.quote, 300)
        if self.output or self.by == "person" or quote in " ".join(self.reason.split()):
            return self.output
        return f"> {quote}"

    @property
    def not_met(self) -> bool:
        return self.unscored == "not_met"

    @property
    def undecided(self) -> bool:
        """It applies to the run, and has no answer."""
        return self.passed is None and not self.not_met

    @property
    def opinion(self) -> Opinion:
        return Opinion(by=self.by, passed=self.passed, reason=self.reason, not_met=self.not_met)

    @property
    def broken_by_agent(self) -> bool:
        """It accuses the agent of nothing, so it is no veto. But the run has failed."""
        return self.passed is None and self.obstacle not in (None, "old_cut")


def graver(results: Iterable[GuardResult | None]) -> GuardResult | None:
    """What a run's checks say of it as a whole."""
    seen = set(results)
    return "went_round" if "went_round" in seen else "stopped" if "stopped" in seen else None


def _obstacle(why: Unscored | None) -> Obstacle | None:
    return cast(Obstacle, why) if why in get_args(Obstacle) else None


def brief(text: str, limit: int = 160) -> str:
    """One line, for a reason."""
    return " ".join(shorten(" ".join(text.split()), limit).split())
