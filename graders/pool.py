"""A pool: the runs of one task that a verdict rests on, from however many batches."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

from graders.marks import Mark
from graders.verdicts import Outcome

WINDOW_DAYS = 30


class PooledRun(Protocol):
    """What the gate reads of a run."""

    @property
    def id(self) -> str: ...
    @property
    def created_at(self) -> float: ...
    @property
    def outcome(self) -> Outcome | None: ...
    @property
    def marks(self) -> tuple[Mark, ...]: ...
    @property
    def rerun_of(self) -> str | None: ...
    @property
    def counts(self) -> bool:
        """It says something about the model, for or against."""

    @property
    def disputed(self) -> bool:
        """It would count, but people disagree about it."""


R = TypeVar("R", bound=PooledRun, covariant=True)


@dataclass(frozen=True)
class Pool(Generic[R]):
    task: str
    checks: tuple[Mark, ...]
    """The task's, unscored."""
    repeats: int
    runs: Sequence[R]
    """Those that count or are open, oldest first."""
    left_out: Sequence[R]
    """Those that wait or were lost, and whose place no later run has taken. They decide nothing."""

    opens: float = 0
    """When its window begins."""

    @property
    def missing(self) -> int:
        return max(0, self.repeats - len(self.runs))

    @property
    def newest(self) -> Sequence[R]:
        return self.runs[-self.repeats :]


def is_open(run: PooledRun) -> bool:
    """It could go either way, and no other run takes its place.

    Were those left out whose replies cannot settle them, only the easy cases would remain.
    """
    return run.disputed or (
        run.outcome == "ungraded" and any(mark.unscored == "not_collected" for mark in run.marks)
    )


def pool(task: str, checks: tuple[Mark, ...], repeats: int, runs: Sequence[R]) -> Pool[R]:
    """`runs` are one candidate's on one version of the task, oldest first.

    The window ends at the newest run that says something, so that an outage does not move it.
    """
    held = [run for run in runs if run.counts or is_open(run)]
    others = [run for run in runs if not (run.counts or is_open(run))]
    newest = held[-1].created_at if held else 0
    opens = newest - WINDOW_DAYS * 86_400
    held = [run for run in held if run.created_at >= opens]
    if others:
        since = opens if len(held) < repeats else newest
        last_try = {run.rerun_of or run.id: run for run in runs}
        others = [
            run
            for run in others
            if last_try[run.rerun_of or run.id] is run
            and (run.outcome is None or run.created_at >= since)
        ]
    return Pool(task, checks, repeats, held, others, opens)
