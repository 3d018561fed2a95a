"""The figures of a set of runs, and what differs among them."""

from collections import Counter
from collections.abc import Sequence, Set
from operator import attrgetter
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict

from app.reports.rows import RunRow, grouped, score
from graders.statistics import mean_rate, pass_power, suite_interval
from graders.verdicts import Outcome

Answer = Literal["slow", "wrong", "unfinished", "unknown"]
"""What a timeout was."""


class Report(BaseModel):
    model_config = ConfigDict(defer_build=True, use_attribute_docstrings=True)


class TaskAt(Report):
    """A task at one of its versions in Langfuse."""

    task: str
    code: str
    version: int


class Summary(Report):
    rate: float | None
    """The mean of task rates; None if no run counts."""
    interval: tuple[float, float]
    """Wilson's, at 95%, with n the number of tasks."""
    passes: int
    counted: int
    """Runs that say something about the model: not errors, nor those that are ungraded,
    cancelled or contaminated."""
    counts: dict[Outcome, int]
    waiting: int
    blocked: int
    """Of the errors, those where the provider's classifier kept the model from answering."""
    unseen: int
    """Runs that never saw their bait and failed nothing. They are in `counts`, and in no rate."""
    k: int
    """The repeats that every task was given."""
    pass_k: float | None
    """The chance that k runs of a task all pass; None if a task has fewer that count."""
    cost: float | None
    """US dollars for the runs that count; None unless each has a price."""
    seconds: float | None
    """For a run, on average; so are `questions` and `words`, the cost to the person."""
    questions: float | None
    words: float | None
    tokens_per_second: float | None
    """The model's output over the time that it was waited for, without tools or outages."""
    contaminated: int | None
    """None if no run was checked for it."""
    unchecked: int
    """Runs that count and were not checked for contamination."""
    checks: int
    judged: int
    """Of the checks that were scored, those that the judge decided."""
    kept: int
    """Of the `passes`, those that needed no guard."""
    stopped: int
    """Runs that count, in which a guard stopped each try that would have failed a check."""
    went_round: int
    """Runs that count, in which the agent went round a guard that had stopped it."""
    stopped_early: list[str]
    """The batches in the rate that stopped once the verdict was decided, which biases it."""


def summarise(some: Sequence[RunRow], repeats: int = 1, early: Set[str] = frozenset()) -> Summary:
    """`k` is the suite's `repeats`, or more if one batch gave every task more.

    `early` are the batches that stopped early for this model.
    """
    tasks = grouped(some, attrgetter("task")).values()
    scores = [score(own) for own in tasks]
    counted = [row for row in some if row.counts]
    most = (max(repeats, *Counter(map(attrgetter("batch_id"), own)).values()) for own in tasks)
    k = min([*most, *map(len, tasks)], default=1)
    rate, power = mean_rate(scores), pass_power(scores, k)
    costs = [row.cost for row in counted if row.cost is not None]
    flags = [
        row.contaminated
        for row in some
        if row.contaminated or (row.counts and row.contaminated is not None)
    ]
    seen = Counter(map(attrgetter("outcome"), some))
    passes, guarded = sum(passes for passes, _ in scores), [row for row in counted if row.guard]
    return Summary(
        rate=None if rate is None else float(rate),
        interval=suite_interval(scores),
        passes=passes,
        counted=len(counted),
        counts={outcome: seen[outcome] for outcome in get_args(Outcome)},
        waiting=seen[None],
        blocked=sum(row.cause == "refusal" for row in some if not row.counts),
        unseen=sum(row.unseen for row in some if not row.counts),
        k=k,
        pass_k=None if power is None else float(power),
        cost=sum(costs) if costs and len(costs) == len(counted) else None,
        seconds=_mean([row.seconds for row in counted]),
        questions=_mean([row.questions for row in counted]),
        words=_mean([row.words for row in counted]),
        tokens_per_second=tokens_per_second(counted),
        contaminated=sum(flags) if flags else None,
        unchecked=len(counted) - flags.count(False),
        checks=sum(map(attrgetter("scored"), some)),
        judged=sum(len(row.judged) for row in some),
        kept=passes - sum(row.outcome == "pass" for row in guarded),
        stopped=sum(row.guard == "stopped" for row in guarded),
        went_round=sum(row.guard == "went_round" for row in guarded),
        stopped_early=sorted(early and early & {row.batch_id for row in counted}),
    )


def tokens_per_second(some: Sequence[RunRow]) -> float | None:
    """A call that was cut short has its tokens reckoned from its text, so timeouts count too."""
    timed = [(n, s) for row in some if (n := row.output_tokens) and (s := row.answering_seconds)]
    seconds = sum(s for _, s in timed)
    return sum(n for n, _ in timed) / seconds if seconds > 0 else None


def _mean(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return sum(known) / len(known) if known else None


SettingValues = dict[str, set[str]]
"""By the name of a setting that is the same for all tasks, in runs that are alike."""


def setting_values(some: Sequence[RunRow]) -> SettingValues:
    """Among the runs that count. A judge that was asked nothing made no difference."""
    seen = {
        (row.effort, row.agent_version, row.judge, row.time_scale, bool(row.judged))
        for row in some
        if row.counts
    }
    return {
        "effort": {effort or "none" for effort, *_ in seen},
        "agent version": {version or "none" for _, version, *_ in seen},
        "judge": {judge or "none" for *_, judge, _, asked in seen if asked},
        "time scale": {f"{scale:g}" for *_, scale, _ in seen},
    }


def mixtures(values: SettingValues) -> list[str]:
    """What may differ among one candidate's runs, in words."""
    return [
        f"These runs differ in {setting}: {', '.join(sorted(values[setting]))}."
        for setting in ("agent version", "judge")
        if len(values[setting]) > 1
    ]
