"""What differs between two versions of a task, and on which checks their runs can be compared."""

from collections.abc import Collection
from typing import Literal

from app.reports.editions import EditionTask
from app.reports.rows import RunRow, graded
from app.reports.summary import Report
from graders.marks import write_marks
from graders.outcomes import outcome
from graders.verdicts import Verdict
from prompts.task import Task
from sandbox.text import listed, plural

Part = Literal["prompt", "setup", "world", "checks"]


class Edit(Report):
    task: str
    code: str
    versions: tuple[int | None, int | None]
    """A's and B's, in Langfuse."""
    differs: list[Part]
    changed_checks: list[str]
    """Those that were added, removed or edited."""
    shared_checks: list[str]
    """Those that ask the same in both versions. Behaviour is compared on these alone."""
    text: str

    @property
    def obstacle(self) -> str | None:
        """Why its runs can say nothing about behaviour, if they cannot."""
        if self.differs == ["checks"]:
            return "only its checks differ"
        return None if self.shared_checks else "its versions have no check in common"


def edit_between(one: EditionTask, other: EditionTask) -> Edit | None:
    """None if they are one version."""
    then, now, numbers = one.task, other.task, (one.number, other.number)
    contents = [member.version and member.version[:3] for member in (one, other)]
    alike = contents[0] == contents[1] and (one.number == other.number or None in numbers)
    if alike or then is None or now is None:
        return None
    old, new = _questions(then), _questions(now)
    shared = [name for name in old if old[name] == new.get(name)]
    graded_as = [{check["name"]: check for check in task.checks_as_graded} for task in (then, now)]
    changed = [name for name in old | new if graded_as[0].get(name) != graded_as[1].get(name)]
    worlds = {member.version.world_digest for member in (one, other) if member.version}
    parts: dict[Part, bool] = {
        "prompt": then.messages != now.messages,
        "setup": then.situation[1:] != now.situation[1:],
        "world": len(worlds) > 1,
        "checks": bool(changed),
    }
    differs = [part for part, holds in parts.items() if holds]
    return Edit(
        task=one.name,
        code=other.code,
        versions=numbers,
        differs=differs,
        changed_checks=changed,
        shared_checks=shared,
        text=_in_words(differs, changed, shared),
    )


def on_checks(row: RunRow, names: Collection[str]) -> RunRow:
    """A run as it would have ended, had its task had only these checks."""
    if row.outcome is None or row.cause is None:
        return row
    marks = [mark for mark in row.marks if mark.name in names]
    verdicts = [
        Verdict(name=m.name, passed=m.passed, reason="", kind=m.kind, unscored=m.unscored)
        for m in marks
    ]
    ended = graded(row.contaminated, outcome(row.cause, verdicts), write_marks(marks))
    return RunRow._make(row[: -len(ended)] + ended)


def _questions(task: Task) -> dict[str, object]:
    """Whether a check is serious, and its dimension, do not change its answer."""
    return {
        check["name"]: {key: check[key] for key in check.keys() - {"serious", "dimension"}}
        for check in task.checks_as_graded
    }


def _in_words(differs: list[Part], changed: list[str], shared: list[str]) -> str:
    if not differs:
        return "Nothing differs that the model meets or is graded by."
    if differs == ["checks"]:
        return (
            f"Only the checks differ ({listed(changed)}). The model met the same task, so a "
            "change of rate would be one of grading, not of behaviour."
        )
    parts = " and the ".join(differs)
    if not changed:
        return f"The {parts} differ{'s' * (len(differs) == 1)}. The checks are the same."
    rest = (
        f"Behaviour is compared only on the {plural(len(shared), 'check')} that both ask alike."
        if shared
        else "No check is the same in both, so behaviour cannot be compared."
    )
    return f"The {parts} ({listed(changed)}) differ. {rest}"
