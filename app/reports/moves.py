"""How far a task, a check or a dimension moved between two sides, and whether it is chance."""

from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

from app.reports.rows import RunRow, dimension_score, score
from app.reports.sides import Side
from app.reports.summary import Report
from graders.statistics import Score, mean_rate, within_tasks

Finding = Literal["better", "worse", "cannot tell"]
Pair = tuple[list[RunRow], list[RunRow]]
ByResult = dict[tuple[str, bool | None], list[RunRow]]
"""The runs that count, by a check's name and whether they passed it."""

_CHANCE = Fraction(1, 20)


class Move(Report):
    name: str
    a: Score
    """Passes, and the runs that count."""
    b: Score
    timeouts: tuple[int, int]
    """A's and B's: the runs that timed out before they had passed."""
    p: float
    """Exact and two-sided, on runs within tasks."""
    finding: Finding
    """Of B against A."""
    run: str | None
    """One that failed, from the side that did worse."""


class TaskMove(Move):
    code: str
    versions: tuple[int | None, int | None]
    checks: list[Move]
    """Those that moved."""


def score_in(some: Sequence[RunRow], dimension: str | None) -> Score:
    return score(some) if dimension is None else dimension_score(some, dimension)


def _total(scores: Sequence[Score]) -> Score:
    return sum(passes for passes, _ in scores), sum(runs for _, runs in scores)


def overall_rate(scores: Sequence[Score], *, pooled: bool) -> Fraction:
    return mean_rate([_total(scores)] if pooled else scores) or Fraction()


def lean_of(scores: Sequence[tuple[Score, Score]]) -> Fraction:
    """B's passes beyond its fair share of each task's. Pooled rates can point the other way."""
    shares = (b[0] - Fraction((a[0] + b[0]) * b[1], a[1] + b[1]) for a, b in scores if a[1] + b[1])
    return sum(shares, Fraction())


def finding_of(p: Fraction, lean: Fraction) -> Finding:
    return "cannot tell" if p >= _CHANCE else "better" if lean > 0 else "worse"


def _move(name: str, scores: Sequence[tuple[Score, Score]], failing: Pair, missed: Pair) -> Move:
    """`missed` are all the runs that did not pass, and `failing` those worth opening."""
    late = [sum(row.outcome == "timeout" for row in own) for own in missed]
    p, lean = within_tasks(scores), lean_of(scores)
    worse = failing[0] if lean > 0 else failing[1]
    return Move(
        name=name,
        a=_total([one for one, _ in scores]),
        b=_total([other for _, other in scores]),
        timeouts=(late[0], late[1]),
        p=float(p),
        finding=finding_of(p, lean),
        run=worse[0].id if worse else None,
    )


def _failing(pair: Pair, dimension: str | None) -> Pair:
    unpassed = ([row for row in own if dimension or row.outcome != "pass"] for own in pair)
    one, other = ([row for row in own if score_in([row], dimension) == (0, 1)] for own in unpassed)
    return one, other


def task_move(pair: Pair, a: Side, b: Side, dimension: str | None) -> TaskMove | None:
    first = next(row for row in pair[0] if row.counts)
    asked = [mark.name for mark in first.marks if dimension in (None, mark.dimension)]
    results = [_by_result(own) for own in pair]
    checks = [move for name in asked if (move := _check_move(name, results))]
    scores = score_in(pair[0], dimension), score_in(pair[1], dimension)
    if not checks and not lean_of([scores]):
        return None
    failing = _failing(pair, dimension)
    move = _move(first.task, [scores], failing, failing)
    numbers = a.tasks[first.task].number, b.tasks[first.task].number
    return TaskMove(**dict(move), code=first.code, versions=numbers, checks=checks)


def _by_result(some: Sequence[RunRow]) -> ByResult:
    found: ByResult = defaultdict(list)
    for row in some:
        for mark in row.marks if row.counts else ():
            found[mark.name, mark.passed].append(row)
    return found


def _check_move(name: str, results: Sequence[ByResult]) -> Move | None:
    good, bad = ([own[name, passed] for own in results] for passed in (True, False))
    one, other = ((len(good[at]), len(good[at]) + len(bad[at])) for at in (0, 1))
    failing = bad[0], bad[1]
    return _move(name, [(one, other)], failing, ([], [])) if lean_of([(one, other)]) else None


def dimension_move(name: str, pairs: Sequence[Pair]) -> Move:
    scores = [(dimension_score(one, name), dimension_score(other, name)) for one, other in pairs]
    moved = [pair for pair, both in zip(pairs, scores, strict=True) if lean_of([both])]
    return _move(
        name, scores, _failing(joined_pairs(moved), name), _failing(joined_pairs(pairs), name)
    )


def joined_pairs(pairs: Sequence[Pair]) -> Pair:
    return [row for one, _ in pairs for row in one], [row for _, own in pairs for row in own]
