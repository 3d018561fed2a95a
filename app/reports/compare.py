"""Two sides, paired by task: what moved from A to B, and whether it is chance.

A task must be identical on both, unless they are one model on two versions of its prompts.
"""

import datetime
from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Literal

from app.reports.editions import EditionTask
from app.reports.edits import Edit, edit_between, on_checks
from app.reports.moves import (
    Finding,
    Move,
    Pair,
    TaskMove,
    dimension_move,
    finding_of,
    joined_pairs,
    lean_of,
    overall_rate,
    score_in,
    task_move,
)
from app.reports.names import pick
from app.reports.phrases import fraction, moment, percent, version, versions
from app.reports.rows import RunRow, dimensions, score
from app.reports.serious import SeriousFailure, serious_failures, warning
from app.reports.settling import command
from app.reports.sides import Side, Sides
from app.reports.summary import Report, Summary, TaskAt, mixtures, setting_values, summarise
from app.store.models import is_control
from graders.statistics import sign_flip, within_tasks
from prompts.library import natural
from sandbox.errors import BadInput, NotFound
from sandbox.schema import clean
from sandbox.text import listed, plural

_FEWEST_TASKS = 6
"""With fewer tasks that moved, the sign-flip test cannot fall below 5%."""
_CONTENT = {"situation_hash": "prompt or setup", "checks_hash": "checks", "world_digest": "world"}
"""What must be the same on both sides: a field of a `TaskVersion`, and its name."""
_SETTINGS = {"max_tokens", "temperature", "top_p", "seed", "extra_body", "answered_by"}
"""The terms of a candidate that its runs do not record."""


class DroppedTask(Report):
    task: str
    code: str
    reason: str


class SideSummary(Summary):
    """One side's figures, on the paired tasks only."""

    name: str
    versions: list[TaskAt]
    batches: list[str]
    date: datetime.datetime | None


class Paired(Report):
    suite: str
    warning: str | None
    """Which side failed a serious check. It outweighs `finding`, which is about rates."""
    serious: list[SeriousFailure]
    edits: list[Edit]
    """The tasks of which the sides have different versions."""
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
    """Those with a serious failure first, then the greatest drop."""
    dimensions: list[Move]
    dropped: list[DroppedTask]
    notes: list[str]
    """Whatever else differs between the sides, or within one."""
    settle: list[str]
    """The commands that make the runs that a side lacks."""

    @property
    def versions(self) -> list[str]:
        """Of the paired tasks that are not among `edits`, in words."""
        edited = {edit.task for edit in self.edits}
        a, b = ([one for one in s.versions if one.task not in edited] for s in (self.a, self.b))
        said = {"": a} if a == b else {" for A": a, " for B": b}
        return [f"Versions{whose}: {versions(own)}." for whose, own in said.items() if own]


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
    task = sides.only_task(a, b) if task is None else task
    left, right = sides.named(a, task), sides.named(b, task)
    name_a, name_b = (next(iter(own.values())).name for own in (left, right))
    both = {suite: (left[suite], right[suite]) for suite in sorted(left.keys() & right.keys())}
    if not both:
        raise NotFound(f"{name_a} and {name_b} have no suite in common. Run one on both.")
    every = [side for pair in both.values() for side in pair]
    versioned = any(side.versioned for side in every)
    if not versioned and all(_ids(one.rows) == _ids(other.rows) for one, other in both.values()):
        raise BadInput(
            "Both sides are the same runs. For one model at two times, write MODEL@previous, "
            "MODEL@DATE or MODEL@BATCH."
        )
    if (task, domain, dimension) != (None, None, None):
        kept, dimension = _narrowed(every, task, domain, dimension)
        both = {suite: (one.only(kept), other.only(kept)) for suite, (one, other) in both.items()}
    found = [_paired(suite, *pair, dimension) for suite, pair in both.items() if _differ(*pair)]
    if versioned and not any(paired.tasks for paired in found):
        _refuse(name_a, name_b, found, every)
    return Comparison(a=name_a, b=name_b, suites=sorted(found, key=lambda one: not one.serious))


def _narrowed(
    sides: Sequence[Side], task: str | None, domain: str | None, dimension: str | None
) -> tuple[set[str], str | None]:
    """The tasks that were asked about, and the dimension as their checks spell it."""
    members = [member for side in sides for member in side.tasks.values()]
    members += [EditionTask(name, "unreadable") for side in sides for name in side.unreadable]
    if task is not None:
        names = {word: m.name for m in members for word in (m.code, m.name) if word}
        task = names[pick(task, names, f"Neither side has a task called {clean(task)}.")]
        members = [member for member in members if member.name == task]
    if domain is not None:
        known = {member.domain for member in members if member.domain}
        domain = pick(domain, known, f"Neither side has a domain called {clean(domain)}.")
        members = [member for member in members if member.domain == domain]
    if dimension is not None:
        known = {mark.dimension for m in members for mark in m.checks if mark.dimension}
        dimension = pick(dimension, known, f"No check has a dimension called {clean(dimension)}.")
        members = [m for m in members if any(mark.dimension == dimension for mark in m.checks)]
    return {member.name for member in members}, dimension


def _ids(some: Sequence[RunRow]) -> set[str]:
    return {row.id for row in some}


def _across_versions(a: Side, b: Side) -> bool:
    """With two models, a move could come from the model or from the edit."""
    return a.candidate.model == b.candidate.model and (a.versioned or b.versioned)


def _edits(a: Side, b: Side) -> dict[str, Edit]:
    shared = [name for name in a.tasks if name in b.tasks] if _across_versions(a, b) else []
    return {name: edit for name in shared if (edit := edit_between(a.tasks[name], b.tasks[name]))}


def _differ(a: Side, b: Side) -> bool:
    """Whether there is anything to say of this suite."""
    if not _across_versions(a, b):
        return bool(a.rows or b.rows)
    return bool(_ids(a.rows) != _ids(b.rows) or a.unreadable != b.unreadable or _edits(a, b))


def _refuse(a: str, b: str, found: Sequence[Paired], sides: Sequence[Side]) -> None:
    """Versions that cannot be paired are an error only if a person can do something about it."""
    if problems := [why for side in sides for why in side.unreadable.values()]:
        raise BadInput("\n".join(dict.fromkeys(problems)))
    if commands := [f"`{line}`" for paired in found for line in paired.settle]:
        edits = [edit for paired in found for edit in paired.edits]
        told = [f"{e.code or e.task}, {version(*e.versions)}: {e.text}" for e in edits]
        lines = [*told, f"{a} and {b} lack the runs to compare. To make them:", *commands]
        raise NotFound("\n".join(lines))
    if not found and not _across_versions(*sides[:2]):
        raise NotFound(f"Neither {a} nor {b} has runs of those versions. Make them with `run`.")
    if not found:
        raise BadInput(
            f"{a} and {b} are the same runs of the same versions. Save a new version in Langfuse, "
            "or name an older one: MODEL@version=N, with --task."
        )


def since_last(sides: Sides, suite: str, model: str, batch_id: str) -> Paired | None:
    """Against the model that last ran any of these tasks; failing that, this one's earlier runs.

    A draft is compared with the same candidate's runs of the versions in production.
    """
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
    name, drafted = f"{model}@{batch_id}", this.batch.plan.draft
    if drafted and (usual := [s for s in before if s.candidate == this.candidate and s.official]):
        production = sides.pooled(f"{model}@label=production", usual).only(tasks)
        return _paired(suite, production, sides.pooled(name, own), None)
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
    theirs = f"{last.candidate.model}@{sides.terms(last)}".removesuffix("@")
    earlier = sides.pooled(f"{model}@previous" if theirs == model else theirs, alike)
    return _paired(suite, earlier.only(tasks), sides.pooled(name, own), None)


def _paired(suite: str, a: Side, b: Side, dimension: str | None) -> Paired:
    edits = _edits(a, b)
    notes = [_as_graded(edit, a, b) for edit in edits.values() if edit.changed_checks]
    if _across_versions(a, b):
        tasks = {*a.tasks, *b.tasks, *a.unreadable, *b.unreadable}
        same = {name for name in a.tasks.keys() & b.tasks.keys() if _same(a, b, name)} - {*edits}
        a, b = a.only(tasks - same), b.only(tasks - same)
        notes += [f"Left out as the same on both sides: {plural(len(same), 'task')}."] * bool(same)
    pairs, dropped = _pair(a, b, edits, dimension)
    left, right = joined_pairs(pairs)
    scores = [(score_in(one, dimension), score_in(other, dimension)) for one, other in pairs]
    differences = [Fraction(*other) - Fraction(*one) for one, other in scores]
    # Edited tasks are no sample of a suite: the question is about just those.
    edited = sum(one[0].task in edits for one, _ in pairs)
    by_runs = dimension is not None or len(pairs) == 1 or 0 < edited == len(pairs)
    p = within_tasks(scores) if by_runs else sign_flip(differences)
    rates = [
        overall_rate([pair[at] for pair in scores], pooled=dimension is not None) for at in (0, 1)
    ]
    finding = finding_of(p, lean_of(scores) if by_runs else sum(differences, Fraction()))
    moved = [move for pair in pairs if (move := task_move(pair, a, b, dimension))]
    serious = serious_failures(a, b, [*edits.values()])
    grave = {one.task for one in serious}
    conclusion = _conclusion(rates, differences, p, finding, by_runs, dimension, edited)
    if serious and pairs:
        conclusion = f"On pass rates alone, {conclusion.replace('The data', 'the data', 1)}"
    return Paired(
        suite=suite,
        warning=warning(a, b),
        serious=serious,
        edits=[*edits.values()],
        a=_side(a, left),
        b=_side(b, right),
        tasks=len(pairs),
        difference=float(rates[1] - rates[0]) if pairs else None,
        test="within tasks" if by_runs else "sign-flip",
        p=float(p),
        finding=finding,
        conclusion=conclusion,
        moved=sorted(moved, key=lambda m: (m.name not in grave, Fraction(*m.b) - Fraction(*m.a))),
        dimensions=[
            dimension_move(name, pairs) for name in dimensions(left) if dimension in (None, name)
        ],
        dropped=dropped,
        notes=_notes(a, b, pairs) + notes,
        settle=[*_lacking(a, b, edits), *_lacking(b, a, edits)],
    )


def _as_graded(edit: Edit, a: Side, b: Side) -> str:
    one, other = (fraction(*score(side.by_task.get(edit.task, []))) for side in (a, b))
    return (
        f"With all of each version's own checks, {edit.code or edit.task} passes {one} for A and "
        f"{other} for B. Those two do not measure the same thing."
    )


def _same(a: Side, b: Side, task: str) -> bool:
    return _ids(a.by_task.get(task, [])) == _ids(b.by_task.get(task, []))


def _lacking(side: Side, other: Side, edits: Mapping[str, Edit]) -> list[str]:
    """The command that runs what the other side has run, or has another version of."""
    tasks = [
        member.word or name
        for name, member in side.tasks.items()
        if (name in edits or name in other.by_task) and not score(side.by_task.get(name, []))[1]
    ]
    return [command(["run", *tasks, *side.options])] if tasks and side.options else []


def _pair(
    a: Side, b: Side, edits: Mapping[str, Edit], dimension: str | None
) -> tuple[list[Pair], list[DroppedTask]]:
    """Rules may differ, since that is one thing to compare. Nothing else may, but for `edits`."""
    codes = {name: "" for side in (a, b) for name in side.unreadable}
    codes |= {name: edit.code for name, edit in edits.items()}
    codes |= {name: own[0].code for side in (a, b) for name, own in side.by_task.items()}
    pairs, dropped = [], []
    for task in sorted(codes, key=lambda name: natural(codes[name] or name)):
        one, other = _apart(a.by_task.get(task, []), b.by_task.get(task, []))
        if (edit := edits.get(task)) and edit.changed_checks and not edit.obstacle:
            one, other = ([on_checks(r, edit.shared_checks) for r in own] for own in (one, other))
        if reason := _obstacle(task, ((a, one), (b, other)), edit, dimension):
            dropped.append(DroppedTask(task=task, code=codes[task], reason=reason))
        else:
            pairs.append((one, other))
    return pairs, dropped


def _obstacle(
    task: str, both: Sequence[tuple[Side, list[RunRow]]], edit: Edit | None, dimension: str | None
) -> str | None:
    """Why a task's runs cannot be paired, if they cannot."""
    for side, own in both:
        if task in side.unreadable:
            return f"the version of {side.name} cannot be read"
        if not own:
            lacks = side.versioned and side.options and task not in side.tasks
            return f"{side.name} {'has no version of' if lacks else 'did not run'} it"
    if edit and edit.obstacle:
        return edit.obstacle
    if blank := [side.name for side, own in both if not score_in(own, dimension)[1]]:
        return f"{blank[0]} has no run of it that counts"
    (_, one), (_, other) = both
    if not {row.id for row in one if row.counts}.isdisjoint(_ids(other)):
        return "both sides have the same runs of it"
    met = one[0].task_version, other[0].task_version
    parts = [name for f, name in _CONTENT.items() if getattr(met[0], f) != getattr(met[1], f)]
    if edit or not parts:
        return None
    numbers = one[0].version, other[0].version
    which = f" ({version(*numbers)})" if numbers[0] != numbers[1] else ""
    return f"the runs differ in its {' and its '.join(parts)}{which}"


def _apart(one: list[RunRow], other: list[RunRow]) -> Pair:
    """A model's pool takes in its batches. Runs that both sides have stay on the narrower one."""
    first, second = ({row.id for row in own if row.counts} for own in (one, other))
    if first == second or first.isdisjoint(second):
        return one, other
    if first < second or (not second < first and one[-1].created_at < other[-1].created_at):
        return one, [row for row in other if row.id not in first]
    return [row for row in one if row.id not in second], other


def _side(side: Side, some: Sequence[RunRow]) -> SideSummary:
    members = (side.tasks[task] for task in dict.fromkeys(row.task for row in some))
    return SideSummary(
        **dict(summarise(some)),
        name=side.name,
        versions=[TaskAt(task=m.name, code=m.code, version=m.number) for m in members if m.number],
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
    edited: int,
) -> str:
    if not differences:
        return "The data cannot tell: no task is the same on both sides."
    test = "exact test on runs within tasks" if by_runs else "exact sign-flip test"
    subject = f"the rate of {dimension}" if dimension else "the rate"
    tasks = [plural(edited, "edited task")] * bool(edited)
    tasks += [plural(len(differences) - edited, "identical task")] * (edited < len(differences))
    facts = (
        f"{subject} went from {percent(float(rates[0]))} to {percent(float(rates[1]))} on "
        f"{' and '.join(tasks)} ({test}, p = {float(p):.2g})."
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


def _notes(a: Side, b: Side, pairs: Sequence[Pair]) -> list[str]:
    notes, values = [], [setting_values(own) for own in joined_pairs(pairs)]
    terms = zip(a.candidate.terms(b.candidate), b.candidate.terms(a.candidate), strict=True)
    for ours, theirs in terms:
        if ours.partition("=")[0] in _SETTINGS:
            notes.append(f"A setting differs: {ours} for A, {theirs} for B.")
    for setting in values[0]:
        one, other = (sorted(own[setting]) for own in values)
        if one and other and one != other:
            notes.append(f"The {setting} differs: {listed(one)} for A, {listed(other)} for B.")
    rules = [{own[0].task_version.rules_digest for own in pair} for pair in pairs]
    if ruled := sum(len(digests) > 1 for digests in rules):
        notes.append(f"The rules differ, on {plural(ruled, 'task')}.")
    sides = zip((a.name, b.name), values, strict=True)
    return notes + [f"{name}: {note}" for name, own in sides for note in mixtures(own)]
