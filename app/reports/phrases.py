"""Figures in words, the same in a terminal, an export and a page."""

import datetime
from collections.abc import Mapping

from app.reports.summary import Summary
from graders.verdicts import Outcome
from sandbox.text import plural

NOTHING = "–"


def percent(rate: float | None) -> str:
    """Only all is 100%, and only none is 0%."""
    if rate is None:
        return NOTHING
    rounded = round(100 * rate, 1)
    return f"{min(max(rounded, 0.1), 99.9) if 0 < rate < 1 else rounded:g}%"


def span(interval: tuple[float, float]) -> str:
    return f"{100 * interval[0]:.0f}–{100 * interval[1]:.0f}%"


def moment(seconds: float) -> datetime.datetime:
    return datetime.datetime.fromtimestamp(seconds, datetime.UTC)


def day(date: datetime.datetime) -> str:
    return f"{date.astimezone():%Y-%m-%d}"


def clock(date: datetime.datetime) -> str:
    return f"{date.astimezone():%Y-%m-%d %H:%M}"


def apart(counts: Mapping[Outcome, int], waiting: int = 0, contaminated: int | None = 0) -> str:
    """The outcomes that are neither a pass nor a plain failure."""
    others = [(n, o) for o, n in counts.items() if o not in ("pass", "fail")]
    further = [(contaminated, "contaminated"), (waiting, "waiting")]
    return ", ".join(f"{n} {name}" for n, name in [*others, *further] if n)


def fraction(passes: int, counted: int) -> str:
    return f"{passes}/{counted}" if counted else NOTHING


def dollars(cost: float | None) -> str:
    if cost is None:
        return "unknown"
    return f"${cost:,.2f}" if cost >= 0.1 or not cost else f"${cost:.4f}"


def average(value: float | None, unit: str = "") -> str:
    return NOTHING if value is None else f"{value:,.{1 if value < 10 else 0}f}{unit}"


def contamination(summary: Summary) -> str:
    if summary.contaminated is None:
        return "not checked"
    rest = f" ({summary.unchecked} not checked)" if summary.unchecked else ""
    return f"{summary.contaminated or 'none'}{rest}"


def figures(summary: Summary) -> str:
    """The rate, and beside it the cost to the person."""
    power = f", pass^{summary.k} {percent(summary.pass_k)}" if summary.k > 1 else ""
    return (
        f"Rate {percent(summary.rate)} (95% interval {span(summary.interval)}){power}. "
        f"For each run, {average(summary.questions)} questions to answer and "
        f"{average(summary.words)} words to read.\n"
        f"The judge decided {summary.judged} of {plural(summary.checks, 'check')}. "
        f"Contamination: {contamination(summary)}."
    )
