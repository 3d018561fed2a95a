"""How far a judge agrees with people, from what is stored. Nothing here calls a judge."""

import datetime
import functools
import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from app.reports.phrases import moment
from app.reports.summary import Report
from app.store import annotations, calibrations
from app.store.annotations import Spot
from app.store.calibrations import Calibration, JudgeAnswer, Labels
from app.store.database import Database
from app.store.records import Run
from graders.agreement import LEAST_FAILURES, LEAST_LABELS, Agreement, agreement
from graders.annotations import majority
from graders.verdicts import Opinion
from sandbox.text import listed


class Difference(Report):
    run: str
    task: str
    check: str
    first: Opinion
    second: Opinion


class GraderComparison(Report):
    """Two graders on the checks that both were given. The first one's verdicts are the labels."""

    first: str
    second: str
    figures: Agreement
    disagreements: list[Difference]
    unscored: int
    """Left out of the figures, because one side gave no verdict or people were evenly split."""


class Drift(Report):
    """Against the same judge's earlier answers to the same questions."""

    since: datetime.datetime | None
    """The last calibration; None if the earlier answers are those given in grading."""
    kappa_before: float | None
    repeated: int
    changed: list[Difference]


class CalibrationView(GraderComparison):
    judge: str | None
    labels: Labels = "people"
    calibrated: bool
    summary: str
    """Whether it is calibrated, why not, and what to do next."""
    recorded_at: datetime.datetime | None = None
    """When `calibrate` last asked this judge."""
    drift: Drift | None = None
    notices: list[str] = []


@dataclass(frozen=True)
class JudgeRecord:
    """All that is known of one judge."""

    said: dict[Spot, list[Opinion]]
    answers: list[JudgeAnswer]
    """Its answers on annotated runs, from grading and from calibrations, oldest first."""
    recorded: list[Calibration]

    def newest(self, wordings: Iterable[str] | None = None) -> list[JudgeAnswer]:
        """One answer for each annotated check. By default, under the wording last used for it."""
        last = {(answer.task, answer.check): answer.wording for answer in self.answers}
        wanted = set(last.values() if wordings is None else wordings)
        answers = {(a.run, a.check): a for a in self.answers if a.wording in wanted}
        return [answer for spot, answer in answers.items() if spot in self.said]

    def against_people(self, judge: str, answers: Iterable[JudgeAnswer]) -> GraderComparison:
        rows = [(a, label(self.said[a.run, a.check]), opinion(judge, a)) for a in answers]
        return compare("people", judge, [difference(*row) for row in rows])

    @functools.cached_property
    def overall(self) -> Agreement:
        return self.against_people("", self.newest()).figures

    @functools.cached_property
    def by_wording(self) -> dict[str, Agreement]:
        """From the newest calibration that covers it and all annotations to date."""
        found: dict[str, Agreement] = {}
        for calibration in reversed(self.recorded):
            if new := set(calibration.wordings) - set(found):
                figures = self.against_people("", self.newest(calibration.wordings)).figures
                found |= dict.fromkeys(new, figures)
        return found


def judge_record(database: Database, judge: str) -> JudgeRecord:
    return _judge_record(database, judge, calibrations.stamp(database))


@functools.lru_cache(8)
def _judge_record(database: Database, judge: str, stamp: tuple[object, ...]) -> JudgeRecord:
    recorded = calibrations.of(database, judge, "people")
    timed = [(one.created_at, answer) for one in recorded for answer in one.answers]
    timed += calibrations.graded_answers(database, judge, annotated=True)
    answers = [answer for _, answer in sorted(timed, key=lambda pair: pair[0])]
    return JudgeRecord(annotations.opinions(database), answers, recorded)


def uncalibrated(database: Database, runs: Iterable[Run]) -> list[str]:
    """Why these runs' verdicts are preliminary. Empty if none rests on an uncalibrated judge."""
    used: dict[str, dict[str, str]] = defaultdict(dict)
    for run in runs:
        for verdict in run.verdicts:
            if verdict.by == "judge" and verdict.passed is not None:
                used[run.judge or "none"][verdict.wording] = verdict.name
    causes = [_cause(judge, judge_record(database, judge), used[judge]) for judge in sorted(used)]
    return [cause for cause in causes if cause]


def calibration_now(database: Database, judge: str | None = None) -> CalibrationView:
    """For the judge that graded last, unless another is named."""
    judge = judge or calibrations.last_judge(database)
    known = judge_record(database, judge or "")
    answers = known.newest()
    compared = known.against_people(judge or "no judge", answers)
    if judge is None:
        cause = "No judge has graded a run. Set MIADI_BENCH_JUDGE, then run or regrade."
    elif compared.figures.shortfalls:
        cause = falls_short(judge, compared.figures)
    else:
        cause = _cause(judge, known, {answer.wording: answer.check for answer in answers})
    return CalibrationView(
        **dict(compared),
        judge=judge,
        calibrated=not cause,
        summary=cause or f"The judge {judge} is calibrated.",
        recorded_at=moment(known.recorded[-1].created_at) if known.recorded else None,
    )


def compare(first: str, second: str, rows: Sequence[Difference]) -> GraderComparison:
    scored = [row for row in rows if None not in (row.first.passed, row.second.passed)]
    differing = [row for row in scored if row.first.passed != row.second.passed]
    return GraderComparison(
        first=first,
        second=second,
        figures=agreement((bool(row.first.passed), bool(row.second.passed)) for row in scored),
        # A failure that was let through comes first.
        disagreements=sorted(differing, key=lambda row: (row.first.passed, row.task, row.check)),
        unscored=len(rows) - len(scored),
    )


def difference(about: JudgeAnswer, first: Opinion, second: Opinion) -> Difference:
    return Difference(run=about.run, task=about.task, check=about.check, first=first, second=second)


def label(opinions: Sequence[Opinion]) -> Opinion:
    passed = majority(opinions)
    agreed = [one for one in opinions if passed in (None, one.passed)]
    reason = " ".join(one.reason for one in agreed if one.reason)
    return Opinion(by=", ".join(one.by for one in agreed), passed=passed, reason=reason)


def opinion(judge: str, answer: JudgeAnswer) -> Opinion:
    return Opinion(by=judge, passed=answer.passed, reason=answer.reason)


def two_places(kappa: float) -> str:
    """Rounded down, as in a shortfall, so that 0.597 is nowhere said to be 0.60."""
    return f"{math.floor(round(100 * kappa, 9)) / 100:.2f}"


def falls_short(judge: str, figures: Agreement) -> str:
    enough = figures.labels >= LEAST_LABELS and LEAST_FAILURES <= figures.failures < figures.labels
    remedy = "Reword the criteria or try another judge" if enough else "Annotate judged checks"
    return (
        f"The judge {judge} is not calibrated: {'; '.join(figures.shortfalls)}. "
        f"{remedy}, then run `miadi-bench calibrate`."
    )


def _cause(judge: str, known: JudgeRecord, wordings: Mapping[str, str]) -> str:
    """`wordings` gives the name of a check for each."""
    if not known.recorded:
        if known.overall.shortfalls:
            return falls_short(judge, known.overall)
        return (
            f"The judge {judge} is not calibrated yet, though the annotations look sufficient. "
            "Run `miadi-bench calibrate`."
        )
    for wording in wordings:
        if (figures := known.by_wording.get(wording)) and figures.shortfalls:
            part = f" That counts only the suites calibrated with {wordings[wording]}."
            return falls_short(judge, figures) + part * (figures != known.overall)
    if new := sorted({name for key, name in wordings.items() if key not in known.by_wording}):
        names = listed(new, 3)
        return (
            f"The judge {judge} is not calibrated for this wording of {names}. Run `miadi-bench "
            "calibrate` again, with some annotations from this suite."
        )
    return ""
