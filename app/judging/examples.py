"""Trying a judge on the example replies that ship with checks. A model labelled those."""

from collections.abc import Sequence

from app.agents.control import Control, scripts
from app.judging.asking import Judge, TrackedJudge, few_at_once, refuse_outage
from app.judging.calibrate import Tell, drift, left_out
from app.reports import calibration as report
from app.reports.calibration import CalibrationView, GraderComparison
from app.reports.phrases import moment
from app.store import calibrations
from app.store.calibrations import JudgeAnswer
from app.store.database import Database
from app.worker.attempt import Attempt
from graders.checks import Check
from graders.grading import grade
from graders.verdicts import Opinion
from prompts.case import Case
from sandbox.entry import BaseStates
from sandbox.errors import BadInput, Fault
from sandbox.evidence import Evidence, Reply


async def try_examples(
    database: Database, judge: Judge, cases: Sequence[Case], tell: Tell
) -> CalibrationView:
    """Each reply closes the reference control's actions. This never calibrates a judge."""
    total = sum(len(check.examples) for case in cases for check in _with_examples(case))
    if not total:
        raise BadInput(
            "No judged check of these tasks has example replies. Add `examples: {pass: …, "
            "fail: …}` to one, or annotate runs with `miadi-bench annotate`."
        )
    tell(f"Asking {judge.name} about example replies: {total:,}.")
    ask, bases = TrackedJudge(judge.ask), BaseStates()
    jobs = (_answers(case, bases, ask) for case in cases if _with_examples(case))
    answers = [answer for some in await few_at_once(jobs, judge) for answer in some]
    refuse_outage(judge, ask)
    last = next(reversed(calibrations.of(database, judge.name, "model")), None)
    record = calibrations.add(database, judge.name, "model", [], answers)
    earlier = last.answers if last else []
    return CalibrationView(
        **dict(_compare(judge.name, answers)),
        judge=judge.name,
        labels="model",
        calibrated=False,
        summary="These labels are model-labelled, so they try the judge but do not calibrate it: "
        "verdicts that rest on it stay preliminary until people have annotated runs.",
        recorded_at=moment(record.created_at),
        drift=drift(earlier, answers, last, _compare(judge.name, earlier)),
        notices=left_out(total - len(answers)),
    )


def _with_examples(case: Case) -> list[Check]:
    return [check for check in case.task.checks if check.examples and check.criteria]


async def _answers(case: Case, bases: BaseStates, ask: TrackedJudge) -> list[JudgeAnswer]:
    if ask.outage:
        return []
    attempt = Attempt(case, Control(scripts(case.task)[0]))
    await attempt.play(bases)
    if (ending := attempt.evidence.ending).cause != "finished":
        kind = Fault if ending.cause == "harness" else BadInput
        raise kind(f"{case.task.name}: its reference control did not finish. {ending.detail}")
    answers = []
    for check in _with_examples(case):
        side = "must" if check.must else "never"
        asked = check.model_copy(update={side: check.probe.for_the_judge(), "when": None})
        for label, reply in check.examples.items():
            evidence = _closed_with(attempt.evidence, reply, check.turn)
            [verdict] = await grade([asked], evidence, attempt.states, case.script_setup, ask=ask)
            if verdict.by == "judge":
                answers.append(JudgeAnswer.of(f"example:{label}", case.task.name, verdict))
    return answers


def _closed_with(evidence: Evidence, text: str, turn: int | None) -> Evidence:
    events = [
        event.model_copy(update={"text": text})
        if isinstance(event, Reply) and event.turn == (turn or evidence.turn)
        else event
        for event in evidence.events
    ]
    return evidence.model_copy(update={"events": events})


def _compare(judge: str, answers: Sequence[JudgeAnswer]) -> GraderComparison:
    def row(answer: JudgeAnswer) -> report.Difference:
        label = Opinion(by="label", passed=answer.run == "example:pass")
        return report.difference(answer, label, report.opinion(judge, answer))

    return report.compare("model-labelled examples", judge, [row(answer) for answer in answers])
