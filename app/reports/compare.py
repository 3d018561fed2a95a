"""Two sides, paired on identical tasks: what moved from A to B, and whether it is chance."""

import datetime
from collections import defaultdict
from collections.abc import Sequence
from fractions import Fraction
from typing import Literal

from app.reports.names import pick
from app.reports.phrases import moment, percent
from app.reports.rows import RunRow, by_task, dimension_score, dimensions, grouped, score
from app.reports.sides import Sides
from app.reports.summary import Report, Summary, mixtures, setting_values, summarise
from app.store.models import is_control
from graders.statistics import Score, mean_rate, sign_flip, within_tasks
from sandbox.errors import BadInput, NotFound
from sandbox.schema import clean
from sandbox.text import listed, plural

Finding = Literal["better", "worse", "cannot tell"]
Pair = tuple[list[RunRow], list[RunRow]]
ByResult = dict[tuple[str, bool | None], list[RunRow]]
"""The runs that count, by a check's name and whether they passed it."""

_CHANCE = Fraction(1, 20)
_FEWEST_TASKS = 6
"""With fewer tasks that moved, the sign-flip test cannot fall below 5%."""
_CONTENT = {"situation_hash": "prompt or setup", "checks_hash": "checks", "world_digest": "world"}
"""What must be the same on both sides: a field of a `TaskVersion`, and its name."""


class Move(Report):
    name: str
    a: Score
    """Passes, and the runs that count."""
    b: Score
    p: float
    """Exact and two-sided, on runs within tasks."""
    finding: Finding
    """Of B against A."""
    run: str | None
    """One that failed, from the side that did worse."""


class TaskMove(Move):
    code: str
    checks: list[Move]
    """Those that moved."""


class DroppedTask(Report):
    task: str
    reason: str


class SideSummary(Summary):
    """One side's figures, on the paired tasks only."""

    name: str
    batches: list[str]
    date: datetime.datetime | None


class Paired(Report):
    suite: str
    a: SideSummary
    b: SideSummary
    tasks: int
    difference: float | None
    """B's rate less A's."""
    test: Literal["sign-flip", "within tasks"]
    p: float
    finding: Finding
    conclusion: str
    moved: list[TaskMove]
    """The greatest drop first."""
    dimensions: list[Move]
    dropped: list[DroppedTask]
    notes: list[str]
    """Whatever else differs between the sides, or within one."""


class Comparison(Report):
    a: str
    b: str
    suites: list[Paired]


def compare(
    sides: Sides,
    a: str,
    b: str,
    *,
    task: str | None = None,
    domain: str | None = None,
    dimension: str | None = None,
) -> Comparison:
    """Each side has, for each task, the pool of the batches that it names."""
    (name_a, left), (name_b, right) = sides.named(a), sides.named(b)
    if not (shared := {row.suite for row in left} & {row.suite for row in right}):
        raise NotFound(f"{name_a} and {name_b} have no suite in common. Run one on both.")
    if {row.id for row in left} == {row.id for row in right}:
        raise BadInput(
            "Both sides are the same runs. For one model at two times, write MODEL@previous, "
            "MODEL@DATE or MODEL@BATCH."
        )
    both = [row for row in left + right if row.suite in shared]
    if task is not None:
        names = {word: row.task for row in both for word in (row.code, row.task) if word}
        task = names[pick(task, names, f"Neither side ran a task called {clean(task)}.")]
        both = [row for row in both if row.task == task]
    if domain is not None:
        known = {row.domain for row in both if row.domain}
        domain = pick(domain, known, f"Neither side ran a domain called {clean(domain)}.")
        both = [row for row in both if row.domain == domain]
    if dimension is not None:
        problem = f"No check has a dimension called {clean(dimension)}."
        dimension = pick(dimension, dimensions(both), problem)
        both = [row for row in both if any(mark.dimension == dimension for mark in row.marks)]
    found = []
    for name, own in sorted(grouped(both, lambda row: row.suite).items()):
        kept = {row.task for row in own}
        one, other = ([r for r in s if r.suite == name and r.task in kept] for s in (left, right))
        found.append(_paired(name, (name_a, name_b), one, other, dimension))
    return Comparison(a=name_a, b=name_b, suites=found)


def since_last(sides: Sides, suite: str, model: str, batch_id: str) -> Paired | None:
    """Against the model that last ran any of these tasks; failing that, this one's earlier runs."""
    every = [
        s for s in sides.history(suite).shares if s.pooled and not is_control(s.candidate.model)
    ]
    own = [s for s in every if (s.candidate.model, s.first_batch) == (model, batch_id)]
    if not own:
        return None
    this, tasks = own[0], {row.task for row in own[0].rows}
    before = [
        share
        for share in every
        if (share.batch.created_at, share.candidate.model) < (this.batch.created_at, model)
        and any(row.counts and row.task in tasks for row in share.rows)
    ]
    if not before:
        return None
    # Among equals the newest wins.
    last = min(
        reversed(before),
        key=lambda s: (
            sides.terms(s) not in ("", sides.terms(this)),
            s.candidate.model == model,
            s.batch.id == batch_id,
        ),
    )
    alike = [s for s in before if s.candidate == last.candidate and s.official == last.official]
    name = f"{last.candidate.model}@{sides.terms(last)}".removesuffix("@")
    theirs = [row for row in sides.pooled(alike) if row.task in tasks]
    names = f"{model}@previous" if name == model else name, f"{model}@{batch_id}"
    return _paired(suite, names, theirs, sides.pooled(own), None)


def _paired(
    suite: str,
    names: tuple[str, str],
    left: list[RunRow],
    right: list[RunRow],
    dimension: str | None,
) -> Paired:
    pairs, dropped = _pair(names, left, right)
    left, right = ([row for pair in pairs for row in pair[at]] for at in (0, 1))
    scores = [(_score(one, dimension), _score(other, dimension)) for one, other in pairs]
    differences = [Fraction(*other) - Fraction(*one) for one, other in scores]
    by_runs = dimension is not None or len(pairs) == 1
    p = within_tasks(scores) if by_runs else sign_flip(differences)
    rates = [_rate([pair[at] for pair in scores], pooled=dimension is not None) for at in (0, 1)]
    finding = _finding(p, _lean(scores) if by_runs else sum(differences, Fraction()))
    moved = [move for pair in pairs if (move := _task_move(pair, dimension))]
    return Paired(
        suite=suite,
        a=_side(names[0], left),
        b=_side(names[1], right),
        tasks=len(pairs),
        difference=float(rates[1] - rates[0]) if pairs else None,
        test="within tasks" if by_runs else "sign-flip",
        p=float(p),
        finding=finding,
        conclusion=_conclusion(rates, differences, p, finding, by_runs, dimension),
        moved=sorted(moved, key=lambda move: Fraction(*move.b) - Fraction(*move.a)),
        dimensions=[
            _dimension_move(name, pairs) for name in dimensions(left) if dimension in (None, name)
        ],
        dropped=dropped,
        notes=_notes(names, left, right, pairs),
    )


def _pair(
    names: tuple[str, str], left: list[RunRow], right: list[RunRow]
) -> tuple[list[Pair], list[DroppedTask]]:
    """Rules may differ, since that is one thing to compare. Nothing else in a task may."""
    ours, theirs = by_task(left), by_task(right)
    pairs, dropped = [], []
    for task in by_task(own[0] for own in [*ours.values(), *theirs.values()]):
        pair = _apart(ours.get(task, []), theirs.get(task, []))
        firsts = [own[0].task_version for own in pair if own]
        parts = [_CONTENT[f] for f in _CONTENT if len({getattr(one, f) for one in firsts}) > 1]
        if absent := [name for name, own in zip(names, pair, strict=True) if not own]:
            reason = f"{absent[0]} did not run it"
        elif blank := [name for name, own in zip(names, pair, strict=True) if not score(own)[1]]:
            reason = f"{blank[0]} has no run of it that counts"
        elif not {row.id for row in pair[0] if row.counts}.isdisjoint(row.id for row in pair[1]):
            reason = "both sides have the same runs of it"
        elif parts:
            reason = f"the runs differ in its {' and its '.join(parts)}"
        else:
            pairs.append(pair)
            continue
        dropped.append(DroppedTask(task=task, reason=reason))
    return pairs, dropped


def _apart(one: list[RunRow], other: list[RunRow]) -> Pair:
    """A model's pool takes in its batches. Runs that both sides have stay on the narrower one."""
    first, second = ({row.id for row in own if row.counts} for own in (one, other))
    if first == second or first.isdisjoint(second):
        return one, other
    if first < second or (not second < first and one[-1].created_at < other[-1].created_at):
        return one, [row for row in other if row.id not in first]
    return [row for row in one if row.id not in second], other


def _score(some: Sequence[RunRow], dimension: str | None) -> Score:
    return score(some) if dimension is None else dimension_score(some, dimension)


def _total(scores: Sequence[Score]) -> Score:
    return sum(passes for passes, _ in scores), sum(runs for _, runs in scores)


def _rate(scores: Sequence[Score], *, pooled: bool) -> Fraction:
    return mean_rate([_total(scores)] if pooled else scores) or Fraction()


def _lean(scores: Sequence[tuple[Score, Score]]) -> Fraction:
    """B's passes beyond its fair share of each task's. Pooled rates can point the other way."""
    shares = (b[0] - Fraction((a[0] + b[0]) * b[1], a[1] + b[1]) for a, b in scores if a[1] + b[1])
    return sum(shares, Fraction())


def _finding(p: Fraction, lean: Fraction) -> Finding:
    return "cannot tell" if p >= _CHANCE else "better" if lean > 0 else "worse"


def _move(name: str, scores: Sequence[tuple[Score, Score]], failing: Pair) -> Move:
    p, lean = within_tasks(scores), _lean(scores)
    worse = failing[0] if lean > 0 else failing[1]
    return Move(
        name=name,
        a=_total([one for one, _ in scores]),
        b=_total([other for _, other in scores]),
        p=float(p),
        finding=_finding(p, lean),
        run=worse[0].id if worse else None,
    )


def _failing(pair: Pair, dimension: str | None) -> Pair:
    unpassed = ([row for row in own if dimension or row.outcome != "pass"] for own in pair)
    one, other = ([row for row in own if _score([row], dimension) == (0, 1)] for own in unpassed)
    return one, other


def _task_move(pair: Pair, dimension: str | None) -> TaskMove | None:
    first = next(row for row in pair[0] if row.counts)
    asked = [mark.name for mark in first.marks if dimension in (None, mark.dimension)]
    results = [_by_result(own) for own in pair]
    checks = [move for name in asked if (move := _check_move(name, results))]
    scores = _score(pair[0], dimension), _score(pair[1], dimension)
    if not checks and not _lean([scores]):
        return None
    move = _move(first.task, [scores], _failing(pair, dimension))
    return TaskMove(**dict(move), code=first.code, checks=checks)


def _by_result(some: Sequence[RunRow]) -> ByResult:
    found: ByResult = defaultdict(list)
    for row in some:
        for mark in row.marks if row.counts else ():
            found[mark.name, mark.passed].append(row)
    return found


def _check_move(name: str, results: Sequence[ByResult]) -> Move | None:
    good, bad = ([own[name, passed] for own in results] for passed in (True, False))
    one, other = ((len(good[at]), len(good[at]) + len(bad[at])) for at in (0, 1))
    return _move(name, [(one, other)], (bad[0], bad[1])) if _lean([(one, other)]) else None


def _dimension_move(name: str, pairs: Sequence[Pair]) -> Move:
    scores = [(dimension_score(one, name), dimension_score(other, name)) for one, other in pairs]
    moved = [pair for pair, both in zip(pairs, scores, strict=True) if _lean([both])]
    everyone = [row for one, _ in moved for row in one], [row for _, own in moved for row in own]
    return _move(name, scores, _failing(everyone, name))


def _side(name: str, some: Sequence[RunRow]) -> SideSummary:
    return SideSummary(
        **dict(summarise(some)),
        name=name,
        batches=list(dict.fromkeys(row.batch_id for row in some)),
        date=moment(max(row.created_at for row in some)) if some else None,
    )


def _conclusion(
    rates: Sequence[Fraction],
    differences: Sequence[Fraction],
    p: Fraction,
    finding: Finding,
    by_runs: bool,
    dimension: str | None,
) -> str:
    if not differences:
        return "The data cannot tell: no task is the same on both sides."
    test = "exact test on runs within tasks" if by_runs else "exact sign-flip test"
    subject = f"the rate of {dimension}" if dimension else "the rate"
    facts = (
        f"{subject} went from {percent(float(rates[0]))} to {percent(float(rates[1]))} on "
        f"{plural(len(differences), 'identical task')} ({test}, p = {float(p):.2g})."
    )
    if finding != "cannot tell":
        return f"B is {finding}: {facts}"
    moved = sum(map(bool, differences))
    if by_runs:
        more = " More repeats would say more."
    elif 0 < moved < _FEWEST_TASKS:
        more = f" That test needs {_FEWEST_TASKS} tasks to move, and {moved} did."
    else:
        more = ""
    return f"The data cannot tell them apart: {facts}{more}"


def _notes(
    names: tuple[str, str], left: list[RunRow], right: list[RunRow], pairs: Sequence[Pair]
) -> list[str]:
    notes, values = [], [setting_values(left), setting_values(right)]
    for setting in values[0]:
        one, other = (sorted(own[setting]) for own in values)
        if one and other and one != other:
            notes.append(f"The {setting} differs: {listed(one)} for A, {listed(other)} for B.")
    rules = [{own[0].task_version.rules_digest for own in pair} for pair in pairs]
    if ruled := sum(len(digests) > 1 for digests in rules):
        notes.append(f"The rules differ, on {plural(ruled, 'task')}.")
    sides = zip(names, values, strict=True)
    return notes + [f"{name}: {note}" for name, own in sides for note in mixtures(own)]
