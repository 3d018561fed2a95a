"""Any two graders side by side: two people, two judges, or one of each."""

from app.agents.providers import Providers
from app.judging.asking import answers_on, need_judge
from app.judging.calibrate import Tell
from app.judging.pending import judged_spots
from app.reports import calibration as report
from app.reports.calibration import Difference, GraderComparison
from app.store import annotations, blobs, calibrations, runs
from app.store.annotations import Spot
from app.store.database import Database
from app.store.records import Run
from graders.annotations import same_person
from graders.checks import Check
from graders.judge import wording
from graders.verdicts import Opinion
from prompts.task import Task
from sandbox.errors import BadInput


async def between(
    database: Database, providers: Providers, names: tuple[str, str], limit: int, tell: Tell
) -> GraderComparison:
    """A judge's stored answers are used, and it is asked for the rest. Nothing is stored."""
    people: dict[str, dict[Spot, Opinion]] = {}
    for spot, opinions in annotations.opinions(database).items():
        for opinion in opinions:
            people.setdefault(same_person(opinion.by), {})[spot] = opinion
    own = [people.get(same_person(name)) for name in names]
    sets = [set(said) for said in own if said]
    spots = set.intersection(*sets) if sets else set()
    if len(sets) < 2:
        judged = [spot for spot in judged_spots(database) if not sets or spot in spots]
        if len(judged) > limit:
            tell(f"Taking {limit:,} of {len(judged):,} judged checks; --limit raises that.")
        spots = set(judged[:limit])
    checks = {spot: _check(database, spot) for spot in sorted(spots)}
    sides = []
    for name, said in zip(names, own, strict=True):
        try:
            sides.append(
                (name, said) if said else await _judged(database, providers, name, checks, tell)
            )
        except BadInput as error:
            known = ", ".join(sorted({o.by for said in people.values() for o in said.values()}))
            raise BadInput(
                f"{name} has made no annotations (these have: {known or 'nobody'}), and cannot "
                f"be asked as a judge: {error}"
            ) from None
    (first, labels), (second, verdicts) = sides
    if same_person(first) == same_person(second):
        raise BadInput("Name two different graders. `calibrate` alone shows one judge's drift.")
    rows = [
        Difference(
            run=run.id, task=run.task, check=spot[1], first=labels[spot], second=verdicts[spot]
        )
        for spot, (run, _) in checks.items()
        if spot in labels and spot in verdicts
    ]
    if not rows:
        raise BadInput(f"{first} and {second} have no check in common. Have both grade some.")
    return report.compare(first, second, rows)


def _check(database: Database, spot: Spot) -> tuple[Run, Check | None]:
    run = runs.get(database, spot[0])
    checks = blobs.get_value(database, run.task_digest, Task).checks
    return run, next((check for check in checks if check.name == spot[1]), None)


async def _judged(
    database: Database,
    providers: Providers,
    name: str,
    checks: dict[Spot, tuple[Run, Check | None]],
    tell: Tell,
) -> tuple[str, dict[Spot, Opinion]]:
    wanted = {spot: (run, check) for spot, (run, check) in checks.items() if check}

    def stored(judge: str) -> dict[Spot, Opinion]:
        graded = [answer for _, answer in calibrations.graded_answers(database, judge)]
        return {
            spot: report.opinion(judge, answer)
            for answer in [*graded, *report.judge_record(database, judge).answers]
            if (spot := (answer.run, answer.check)) in wanted
            and answer.wording == wording(wanted[spot][1].criteria)
            and answer.passed is not None
        }

    # With every answer stored, a judge needs no key and need no longer exist.
    if wanted and len(said := stored(name)) == len(wanted):
        return name, said
    judge = await need_judge(providers, name)
    said = stored(judge.name)
    if questions := [question for spot, question in wanted.items() if spot not in said]:
        tell(f"Asking {judge.name} about checks that it has not answered: {len(questions):,}.")
    answers = await answers_on(database, judge, questions)
    return judge.name, said | {(a.run, a.check): report.opinion(judge.name, a) for a in answers}
