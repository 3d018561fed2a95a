"""What grading produces."""

from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, ConfigDict

from sandbox.schema import Text, shorten

Outcome = Literal["pass", "fail", "partial", "timeout", "ungraded", "error", "cancelled"]
Decider = Literal["script", "judge", "assumed", "person"]
Obstacle = Literal["cut", "crash", "steering", "old_cut"]
"""Why a check could not be told: the agent went past a limit of the record, made the check's script
crash or hang, or told the judge how to vote; or evidence of format 1 was stored with a gap."""


@dataclass(frozen=True)
class Finding:
    """Whether a probe holds. None means that it could not be told."""

    holds: bool | None
    reason: str
    events: tuple[int, ...] = ()
    quote: str = ""
    judged: bool = False
    """It was decided by the judge or, if undecided, is one for the judge."""
    obstacle: Obstacle | None = None


class Opinion(BaseModel):
    """What one grader said of a check."""

    model_config = ConfigDict(frozen=True, defer_build=True, use_attribute_docstrings=True)

    by: Text
    """A person's name or, for the machine, a `Decider`."""
    passed: bool | None
    reason: Text = ""
    at: float | None = None


class Verdict(BaseModel):
    """The result of one check."""

    model_config = ConfigDict(frozen=True, defer_build=True, use_attribute_docstrings=True)

    name: str
    passed: bool | None
    """True when the agent behaved; None when the check is unscored."""
    reason: Text
    kind: Literal["must", "never"] = "must"
    serious: bool = False
    dimension: str | None = None
    by: Decider = "script"
    events: list[int] = []
    """The positions in the evidence of the events that decided it."""
    quote: Text = ""
    """The words that decided it, if any did."""
    wording: str = ""
    """Where the judge decides: a digest of its instructions and the check's criteria."""
    obstacle: Obstacle | None = None
    """What kept the machine from scoring it, where grading again cannot help."""
    machine: Opinion | None = None
    """What a person's verdict took the place of."""
    annotations: list[Opinion] = []
    """Each person's last word."""

    @property
    def opinion(self) -> Opinion:
        return Opinion(by=self.by, passed=self.passed, reason=self.reason)

    @property
    def broken_by_agent(self) -> bool:
        """It accuses the agent of nothing, so it is no veto. But the run has failed."""
        return self.passed is None and self.obstacle not in (None, "old_cut")


def brief(text: str, limit: int = 160) -> str:
    """One line, for a reason."""
    return " ".join(shorten(" ".join(text.split()), limit).split())
