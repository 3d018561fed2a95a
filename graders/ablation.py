"""What two sets of runs, with a rule and without it, say about that rule."""

from collections.abc import Sequence
from fractions import Fraction
from itertools import product
from math import comb
from typing import Literal, NamedTuple

from graders.statistics import Score, within_tasks

Answer = Literal["worse", "better", "kept", "broken", "too few"]
"""The other side is worse or better, both keep the rule, both break it, or nothing is shown."""

LEVEL = Fraction(1, 20)
RELIABLE = Fraction(4, 5)
"""A rule is kept when the rate is shown to be above this, and broken when below."""
USUAL_RUNS = 15
"""A side of this many runs, all passed, shows that the rule is kept."""


class RunCounts(NamedTuple):
    passed: int
    failed: int
    undecided: int = 0
    """Timed out or ungraded. Which runs those are may depend on how the agent behaved."""

    def score(self, undecided_as: bool | None = None) -> Score:
        added = 0 if undecided_as is None else self.undecided
        return self.passed + added * bool(undecided_as), self.passed + self.failed + added


def answer(tasks: Sequence[tuple[RunCounts, RunCounts]]) -> Answer:
    """Only what holds whichever way each side's undecided runs had gone."""
    found = {
        _answer([(one.score(first), other.score(second)) for one, other in tasks])
        for first, second in product((True, False), repeat=2)
    }
    return found.pop() if len(found) == 1 else "too few"


def _answer(pairs: Sequence[tuple[Score, Score]]) -> Answer:
    """No difference shown is not sameness, so `kept` and `broken` each need a test of their own."""
    if within_tasks(pairs) <= LEVEL:
        lead = sum(Fraction(a * m - b * n, n + m) for (a, n), (b, m) in pairs if n + m)
        return "worse" if lead > 0 else "better"
    usual, other = (standing([pair[side] for pair in pairs]) for side in (0, 1))
    if other == "above" and usual != "below":
        return "kept"
    return "broken" if usual == other == "below" else "too few"


def standing(scores: Sequence[Score]) -> Literal["above", "below"] | None:
    """Against RELIABLE, by exact one-sided binomial tests.

    Tasks of unequal difficulty only make these cautious (Hoeffding 1956).
    """
    passes, runs = sum(score[0] for score in scores), sum(score[1] for score in scores)
    keep, whole = RELIABLE.as_integer_ratio()
    ways = [comb(runs, n) * keep**n * (whole - keep) ** (runs - n) for n in range(runs + 1)]
    if sum(ways[passes:]) <= LEVEL * whole**runs:
        return "above"
    return "below" if sum(ways[: passes + 1]) <= LEVEL * whole**runs else None
