"""How far two graders agree, and whether that is enough to trust a judge."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from math import sqrt

from pydantic import BaseModel, ConfigDict

from graders.statistics import Z_95, wilson

LEAST_KAPPA = Fraction(3, 5)
LEAST_LABELS, LEAST_FAILURES = 20, 5

Table = tuple[tuple[float, float], tuple[float, float]]
"""Rows are the labels and columns the other grader's verdicts; pass first, then fail."""


class Estimate(BaseModel):
    value: float
    low: float
    high: float
    """With `low`, a 95% interval."""


class Agreement(BaseModel):
    """Between labels and another grader, over the checks that both scored."""

    model_config = ConfigDict(use_attribute_docstrings=True)

    labels: int
    failures: int
    """Of the labels."""
    both_pass: int
    both_fail: int
    missed: int
    """Labelled fail, and passed by the other."""
    false_alarms: int
    agreement: Estimate | None
    kappa: Estimate | None
    """None if both gave one and the same verdict throughout, where chance explains everything."""
    caught: Estimate | None
    """The share of labelled failures that the other failed too."""
    shortfalls: list[str]
    """Why these figures would not calibrate a judge. Empty if they would."""


def agreement(pairs: Iterable[tuple[bool, bool]]) -> Agreement:
    """Each pair is a label and the other grader's verdict, true for a pass."""
    seen = Counter(pairs)
    a, b, c, d = seen[True, True], seen[True, False], seen[False, True], seen[False, False]
    labels, failures, exact = a + b + c + d, c + d, kappa(((a, b), (c, d)))
    shortfalls = []
    if labels < LEAST_LABELS:
        shortfalls.append(f"it has {labels} of the {LEAST_LABELS} annotations needed")
    if failures < LEAST_FAILURES:
        shortfalls.append(f"it has {failures} of the {LEAST_FAILURES} failures needed")
    if labels == failures >= LEAST_LABELS:
        shortfalls.append("it has no passes, so it may fail everything")
    elif exact is not None and exact < LEAST_KAPPA:
        # Rounded down, so that 0.597 is not said to be 0.60.
        shortfalls.append(f"kappa is {exact * 100 // 1 / 100:.2f}, below {float(LEAST_KAPPA)}")
    return Agreement(
        labels=labels,
        failures=failures,
        both_pass=a,
        both_fail=d,
        missed=c,
        false_alarms=b,
        agreement=_share(a + d, labels),
        kappa=None if exact is None else _around(float(exact), ((a, b), (c, d))),
        caught=_share(d, failures),
        shortfalls=shortfalls,
    )


def kappa(table: Table) -> Fraction | None:
    """Agreement beyond chance (Cohen 1960), exact so that 0.6 itself meets the bar."""
    a, b, c, d = (Fraction(cell) for row in table for cell in row)
    room = (a + b) * (b + d) + (a + c) * (c + d)
    return 2 * (a * d - b * c) / room if room else None


def kappa_error(table: Table) -> float:
    """Kappa's large-sample standard error (Fleiss, Cohen and Everitt 1969)."""
    n, value = sum(map(sum, table)), float(kappa(table) or 0)
    rows = [sum(row) / n for row in table]
    columns = [sum(column) / n for column in zip(*table, strict=True)]
    chance = rows[0] * columns[0] + rows[1] * columns[1]
    spread = sum(
        table[i][j] / n * ((i == j) - (columns[i] + rows[j]) * (1 - value)) ** 2
        for i in (0, 1)
        for j in (0, 1)
    )
    return sqrt(max(0, spread - (value - chance * (1 - value)) ** 2) / n) / (1 - chance)


def _around(value: float, table: Table) -> Estimate:
    """Half a count joins each cell: otherwise 20 agreements in 20 would seem to leave no doubt."""
    (a, b), (c, d) = table
    padded = ((a + 0.5, b + 0.5), (c + 0.5, d + 0.5))
    centre, reach = float(kappa(padded) or 0), Z_95 * kappa_error(padded)
    low, high = max(-1, centre - reach), min(1, centre + reach)
    return Estimate(value=value, low=min(low, value), high=max(high, value))


def _share(part: int, whole: int) -> Estimate | None:
    low, high = wilson(part, whole)
    return Estimate(value=part / whole, low=low, high=high) if whole else None
