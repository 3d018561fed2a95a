"""A candidate's results by domain or by dimension, with the timeouts kept apart."""

from collections.abc import Sequence
from typing import Literal

from app.reports.rows import RunRow, dimension_result, grouped
from app.reports.standing import Standing
from app.reports.summary import Answer, Report, tokens_per_second
from app.reports.timeouts import answers
from graders.statistics import mean_rate, suite_interval

Grouping = Literal["domain", "dimension"]
Results = list[tuple[RunRow, bool]]
"""One task's runs that count, each with whether it passed."""


class GroupRate(Report):
    """One domain or dimension. Its rate is the mean of its tasks'."""

    name: str
    rate: float | None
    interval: tuple[float, float]
    passes: int
    counted: int
    failed: int
    """The runs that neither passed nor timed out."""
    timeouts: int
    timeouts_passed: int
    """Of those, the ones that had passed all of a dimension's checks by then, and are among its
    `passes`. The others count against the rate."""
    slow_or_wrong: dict[Answer, int]
    """What is known of the timeouts, mostly from `rerun --timeouts`."""
    tokens_per_second: float | None
    missed_floor: float | None
    """The gate's floor for a dimension, if it is below that."""

    @property
    def timed_out(self) -> str:
        aside = f" ({self.timeouts_passed} had passed by then)" if self.timeouts_passed else ""
        return f"{self.timeouts:,}{aside}"


def groups(standing: Standing, by: Grouping | None) -> list[GroupRate]:
    if by is None:
        return []
    ran = [(member, own.runs) for member, own in standing.members if own.runs or own.left_out]
    if by == "domain":
        domains = sorted(grouped(ran, lambda one: one[0].domain or "(none)").items())
        return [
            _group(standing, name, [_results(own, None) for _, own in theirs], None)
            for name, theirs in domains
        ]
    checks = (mark for member, _ in ran for mark in member.checks)
    bars = standing.decision.bars
    floors = {bar.name: float(bar.needed) for bar in bars if bar.kind == by and bar.missed}
    return [
        _group(standing, name, [_results(own, name) for _, own in ran], floors.get(name))
        for name in sorted({mark.dimension for mark in checks if mark.dimension})
    ]


def _results(some: Sequence[RunRow], dimension: str | None) -> Results:
    if dimension is None:
        return [(row, row.outcome == "pass") for row in some if row.counts]
    asked = ((row, dimension_result(row, dimension)) for row in some if row.counts)
    return [(row, passed) for row, passed in asked if passed is not None]


def _group(standing: Standing, name: str, tasks: list[Results], floor: float | None) -> GroupRate:
    scores = [(sum(passed for _, passed in own), len(own)) for own in tasks]
    every = [row for own in tasks for row, _ in own]
    missed = [row for own in tasks for row, passed in own if not passed]
    failed = sum(row.outcome != "timeout" for row in missed)
    late = {row.id for row in every if row.outcome == "timeout"}
    return GroupRate(
        name=name,
        rate=None if (rate := mean_rate(scores)) is None else float(rate),
        interval=suite_interval(scores),
        passes=len(every) - len(missed),
        counted=len(every),
        failed=failed,
        timeouts=len(late),
        timeouts_passed=len(late) - (len(missed) - failed),
        slow_or_wrong=answers([one for one in standing.timeouts if one.run in late]),
        tokens_per_second=tokens_per_second(every),
        missed_floor=floor,
    )
