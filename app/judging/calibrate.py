"""Asking a judge about the checks that people have annotated, and recording how it did."""

from collections.abc import Callable, Sequence

from app.judging.asking import Judge, answers_on
from app.reports import calibration as report
from app.reports.calibration import CalibrationView, Drift, GraderComparison
from app.reports.phrases import moment
from app.store import annotations, blobs, calibrations, runs
from app.store.calibrations import Calibration, JudgeAnswer
from app.store.database import Database
from app.store.records import Run
from graders.checks import Check
from graders.judge import wording
from prompts.task import Task
from sandbox.errors import BadInput

Tell = Callable[[str], None]


async def calibrate(
    database: Database, judge: Judge, words: Sequence[str], edited: Sequence[Task], tell: Tell
) -> CalibrationView:
    """Under each task's wording as it was last graded, unless `edited` has the task.

    The result speaks for the suites that its annotations come from. No grade is changed.
    """
    graded = [blobs.get_value(database, d, Task) for d in calibrations.last_graded(database)]
    tasks = {task.name: task for task in [*graded, *edited]}
    tasks = {name: task for name, task in tasks.items() if not words or _among(task, words)}
    questions, outdated = _questions(database, tasks)
    if not questions:
        raise BadInput(
            f"No judged check{' of ' + ', '.join(words) if words else ''} has an annotation that "
            "fits its task as it is now. Make some with `miadi-bench annotate`, or try the judge "
            "on example replies with `miadi-bench calibrate --examples`."
        )
    tell(f"Asking {judge.name} about annotated checks: {len(questions):,}.")
    before = report.judge_record(database, judge.name)
    answers = await answers_on(database, judge, questions)
    suites = {tasks[answer.task].config.suite for answer in answers}
    checks = [c for task in tasks.values() if task.config.suite in suites for c in task.checks]
    wordings = sorted({wording(check.criteria) for check in checks if check.criteria})
    record = calibrations.add(database, judge.name, "people", wordings, answers)
    now = report.judge_record(database, judge.name)
    compared = now.against_people(judge.name, now.newest(wordings))
    summary = f"The judge {judge.name} is calibrated for {', '.join(sorted(suites))}."
    if shortfalls := compared.figures.shortfalls:
        summary = report.falls_short(judge.name, compared.figures)
    last = before.recorded[-1] if before.recorded else None
    earlier = [a for a in last.answers if (a.run, a.check) in now.said] if last else []
    return CalibrationView(
        **dict(compared),
        judge=judge.name,
        calibrated=not shortfalls,
        summary=summary,
        recorded_at=moment(record.created_at),
        drift=drift(before.answers, answers, last, now.against_people(judge.name, earlier)),
        notices=left_out(len(questions) - len(answers), outdated),
    )


def left_out(by_script: int, outdated: int = 0) -> list[str]:
    causes = {
        "both the task and its criterion have changed": outdated,
        "they are decided without the judge": by_script,
    }
    return [f"Left out, since {cause}: {number}." for cause, number in causes.items() if number]


def drift(
    earlier: Sequence[JudgeAnswer],
    answers: Sequence[JudgeAnswer],
    last: Calibration | None,
    then: GraderComparison,
) -> Drift | None:
    """`then` is how the `last` calibration's answers compare with the labels."""
    old = {answer.question: answer for answer in earlier}
    pairs = [(old[answer.question], answer) for answer in answers if answer.question in old]
    if not pairs and last is None:
        return None
    return Drift(
        since=moment(last.created_at) if last else None,
        kappa_before=then.figures.kappa.value if then.figures.kappa else None,
        repeated=len(pairs),
        changed=[
            report.difference(new, report.opinion("before", was), report.opinion("now", new))
            for was, new in pairs
            if was.passed != new.passed
        ],
    )


def _questions(database: Database, tasks: dict[str, Task]) -> tuple[list[tuple[Run, Check]], int]:
    """Also counts annotations on a situation that a newer criterion was not written for."""
    said, questions, outdated = annotations.opinions(database), [], 0
    for run in runs.with_any(database, "id", (id for id, _ in said)):
        task = tasks.get(run.task)
        for check in task.checks if task else ():
            if (run.id, check.name) not in said or not check.criteria:
                continue
            then = blobs.get_value(database, run.task_digest, Task).checks
            same = any((c.name, c.criteria) == (check.name, check.criteria) for c in then)
            if same or (task and task.situation_hash == run.situation_hash):
                questions.append((run, check))
            else:
                outdated += 1
    return questions, outdated


def _among(task: Task, words: Sequence[str]) -> bool:
    own = {word.casefold() for word in (task.name, task.config.code, task.config.suite)}
    return any(word.casefold() in own for word in words)
