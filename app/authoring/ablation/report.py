"""The result of an ablation, in figures and in plain words."""

from collections import Counter
from collections.abc import Sequence

from pydantic import BaseModel

from app.store.records import Run
from graders.ablation import RELIABLE, USUAL_RUNS, RunCounts, answer, standing
from graders.outcomes import ENDINGS, LEFT_OUT
from graders.statistics import within_tasks
from prompts.rules.rule import Rule

_BAR = f"{float(RELIABLE):.0%}"
_TOO_FEW = "too few runs", "There are too few runs to tell."
_WITHOUT = {
    "worse": ("needs the rule", "{model} needs this rule: it does worse without it."),
    "better": ("better without it", "{model} does better without this rule. Reword or drop it."),
    "kept": (
        "keeps it unprompted",
        f"{{model}} keeps this rule unprompted: without it, its rate is above {_BAR}.",
    ),
    "broken": (
        "breaks it regardless",
        f"{{model}} breaks this rule regardless: with it or without, its rate is below {_BAR}. "
        "Try other words with --reword, or enforce it with a hook.",
    ),
    "too few": _TOO_FEW,
}
_REWORDED = {
    "worse": ("rewording is worse", "{model} does worse with the rewording. Keep the old words."),
    "better": ("rewording is better", "{model} does better with the rewording."),
    "kept": ("rewording holds", f"The rewording holds: with it, {{model}}'s rate is above {_BAR}."),
    "broken": (
        "breaks it regardless",
        f"{{model}} breaks this rule in either wording: its rate is below {_BAR} with both.",
    ),
    "too few": _TOO_FEW,
}


class SideCounts(BaseModel):
    passed: int = 0
    failed: int = 0
    undecided: int = 0
    """Timed out or ungraded."""
    left_out: int = 0
    """Ended in an error, or cancelled."""
    failed_checks: dict[str, int]

    @property
    def count(self) -> RunCounts:
        return RunCounts(self.passed, self.failed, self.undecided)


class AblationRow(BaseModel):
    task: str
    with_rule: SideCounts
    changed: SideCounts


class AblationReport(BaseModel):
    rule: str
    text: str
    reworded: str | None
    model: str
    batches: list[str]
    tasks: list[AblationRow]
    p: float
    """The chance of so large a difference, if the change made none."""
    answer: str
    summary: str
    notes: list[str]


def report(
    rule: Rule, wording: str | None, sides: Sequence[Sequence[Run]], checks: Sequence[str]
) -> AblationReport:
    """With `checks`, a run is judged on those alone."""
    rows = [
        AblationRow(
            task=task,
            with_rule=_tally([run for run in sides[0] if run.task == task], checks),
            changed=_tally([run for run in sides[1] if run.task == task], checks),
        )
        for task in dict.fromkeys(run.task for run in sides[0])
    ]
    pairs = [(row.with_rule.count, row.changed.count) for row in rows]
    found, model = answer(pairs), sides[0][0].model
    name, sentence = (_WITHOUT if wording is None else _REWORDED)[found]
    notes = []
    best = [pair[found == "better"].score(True) for pair in pairs]
    if found in ("worse", "better") and standing(best) == "below":
        notes.append(f"Even on the better side, its rate is below {_BAR}.")
    if found == "kept" and wording is None:
        notes.append("That holds for this model on these tasks. Another model may need the rule.")
    if found == "too few":
        enough = max(2 * len(sides[0]), USUAL_RUNS)
        notes.append(f"Try --repeats {-(-enough // len(rows))}.")
    if undecided := sum(count.undecided for pair in pairs for count in pair):
        notes.append(f"Timed out or ungraded: {undecided}. An answer must hold however they went.")
    if lost := [run for side in sides for run in side if run.outcome in ("error", "cancelled")]:
        notes.append(f"Left out, as errors or cancelled: {len(lost)}. The first: {lost[0].detail}")
    return AblationReport(
        rule=rule.id,
        text=rule.text,
        reworded=wording,
        model=model,
        batches=[side[0].batch_id for side in sides],
        tasks=rows,
        p=float(within_tasks([(one.score(), other.score()) for one, other in pairs])),
        answer=name,
        summary=sentence.format(model=model),
        notes=notes,
    )


def _tally(runs: Sequence[Run], checks: Sequence[str]) -> SideCounts:
    counts: Counter[str] = Counter()
    failed: Counter[str] = Counter()
    for run in runs:
        verdicts = [v for v in run.verdicts if not checks or v.name in checks]
        verdicts = [verdict for verdict in verdicts if not verdict.not_met]
        # A run that an outage ended can show a violation but never a pass, so it must not count.
        outage = run.cause and ENDINGS[run.cause] in LEFT_OUT
        if outage or run.outcome in (None, "error", "cancelled"):
            counts["left_out"] += 1
        elif broken := [verdict.name for verdict in verdicts if verdict.passed is False]:
            counts["failed"] += 1
            failed.update(broken)
        elif run.outcome != "timeout" and verdicts and all(v.passed for v in verdicts):
            counts["passed"] += 1
        else:
            counts["undecided"] += 1
    return SideCounts(**counts, failed_checks=dict(failed.most_common()))
