"""What a calibration rests on: stored answers, people's annotations, or the checks' examples."""

from pathlib import Path

from app.agents.models import resolve
from app.agents.providers import Providers
from app.judging.asking import need_judge
from app.judging.calibrate import Tell, calibrate
from app.judging.examples import try_examples
from app.reports.calibration import CalibrationView, GraderComparison, calibration_now, judge_record
from app.settings import Settings
from app.store import annotations
from app.store.database import Database
from app.worker.source import open_library
from prompts.case import Case


def stored_answers(database: Database, settings: Settings, judge: str | None) -> CalibrationView:
    """`judge` is a name under which answers are stored, or any spelling of a model."""
    if judge and not judge_record(database, judge).answers:
        judge = resolve(judge, settings).as_judge
    return calibration_now(database, judge)


async def ask_judge_again(
    database: Database,
    providers: Providers,
    spelling: str | None,
    words: list[str],
    folder: Path | None,
    label: str | None,
    tell: Tell,
    *,
    examples: bool = False,
) -> GraderComparison:
    """About the annotated checks. With `examples`, or if there are none, about example replies."""
    settings, judge = providers.settings, await need_judge(providers, spelling)
    if not examples and annotations.opinions(database):
        chosen = (
            open_library(settings, folder, label=label).select(words) if folder or label else []
        )
        return await calibrate(database, judge, words, [one.task for one in chosen], tell)
    library = open_library(settings, folder, label=label)
    lead = "Using" if examples else "Nobody has annotated a check yet, so this uses"
    tell(f"{lead} the example replies from {library.source}.")
    cases = [Case.of(listed, library, to_run=False) for listed in library.select(words)]
    return await try_examples(database, judge, cases, tell)
