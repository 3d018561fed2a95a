"""Intervals, reliability and exact tests, for suites of tens of tasks run a few times each.

At that size, normal and bootstrap intervals run too narrow (Bowyer et al. 2025,
arXiv:2503.01747), so intervals are Wilson's and tests are exact. Repeats are averaged within a
task and models are compared task by task (Miller 2024, arXiv:2411.00640).
"""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from math import comb, lcm, sqrt

Score = tuple[int, int]
"""Passes, and the runs that count."""

Z_95 = 1.959963984540054
"""The normal quantile for 95%, two-sided."""
_FINEST = lcm(*range(1, 11))


def wilson(successes: float | Fraction, trials: int) -> tuple[float, float]:
    """The 95% score interval (Wilson 1927). With no trials it is all of 0 to 1.

    `successes` may be a fraction, such as a sum of task rates.
    """
    if not 0 <= successes <= trials:
        raise ValueError(f"{successes} successes cannot come from {trials} trials")
    if not trials:
        return 0.0, 1.0
    rate, pull = float(successes) / trials, Z_95**2 / trials
    centre = (rate + pull / 2) / (1 + pull)
    reach = sqrt(pull * rate * (1 - rate) + pull**2 / 4) / (1 + pull)
    return (0.0 if successes == 0 else centre - reach, 1.0 if rate == 1 else centre + reach)


def mean_rate(scores: Sequence[Score]) -> Fraction | None:
    """Each task weighs the same, however often it ran. One with no runs that count has no say."""
    said = [score for score in scores if score[1]]
    scale = lcm(*(runs for _, runs in said))
    total = sum(passes * scale // runs for passes, runs in said)
    return Fraction(total, scale * len(said)) if said else None


def suite_interval(scores: Sequence[Score]) -> tuple[float, float]:
    """For the rate on tasks like these. Repeats of a task are alike, so n is the tasks."""
    tasks = sum(1 for _, runs in scores if runs)
    return wilson((mean_rate(scores) or 0) * tasks, tasks)


def pass_power(scores: Sequence[Score], k: int) -> Fraction | None:
    """pass^k: the chance that k runs of a task all pass (Yao et al. 2024, arXiv:2406.12045).

    Undefined if any task has fewer than k runs that count.
    """
    if not scores or any(runs < k for _, runs in scores):
        return None
    return mean_rate([(comb(passes, k), comb(runs, k)) for passes, runs in scores])


def sign_flip(differences: Sequence[Fraction]) -> Fraction:
    """The two-sided p of paired differences, over every way to flip their signs (Fisher 1935).

    Ways are counted by their sum, so the work grows with the denominators, not as 2^n. It is
    exact up to ten repeats, and for up to 2,520 if all tasks have the same; beyond, differences
    are rounded to 1/2520.
    """
    scale = min(lcm(*(difference.denominator for difference in differences)), _FINEST)
    steps = [round(difference * scale) for difference in differences if difference]
    ways = _sums([{step: 1, -step: 1} for step in steps])
    extreme = sum(count for total, count in ways.items() if abs(total) >= abs(sum(steps)))
    return Fraction(extreme, 2 ** len(steps))


def within_tasks(pairs: Sequence[tuple[Score, Score]]) -> Fraction:
    """The two-sided p that two sides pass alike, shuffling runs only within their own task.

    This is the exact conditional test for several 2 by 2 tables (Birch 1964). For one task it is
    Fisher's exact test. It sums the totals that are no likelier than the one seen.
    """
    tables = []
    for (passes, runs), (other_passes, other_runs) in pairs:
        both = passes + other_passes
        possible = range(max(0, both - other_runs), min(runs, both) + 1)
        tables.append({n: comb(runs, n) * comb(other_runs, both - n) for n in possible})
    ways = _sums(tables)
    seen = ways[sum(passes for (passes, _), _ in pairs)]
    return Fraction(sum(count for count in ways.values() if count <= seen), sum(ways.values()))


def _sums(choices: Sequence[dict[int, int]]) -> dict[int, int]:
    """In how many ways each total arises, taking one value from each {value: ways}."""
    ways = {0: 1}
    for choice in choices:
        following: dict[int, int] = defaultdict(int)
        for total, count in ways.items():
            for value, weight in choice.items():
                following[total + value] += count * weight
        ways = following
    return ways
