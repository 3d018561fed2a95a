"""What `rules ablate` does and prints."""

from collections.abc import Sequence

from app.authoring.ablation.planning import Experiment, plan
from app.authoring.ablation.report import AblationReport, SideCounts, report
from app.cli.terminal import emit_json, remark, say, table
from app.cli.working import work_on
from app.providers.providers import Providers
from app.reports.phrases import plural
from app.settings import Settings
from app.store import batches, runs
from app.store.database import Database
from app.store.records import Batch
from prompts.library import Library
from sandbox.errors import BadInput


async def ablate_rule(
    settings: Settings,
    library: Library,
    asked: Experiment,
    earlier: str | None,
    *,
    dry_run: bool,
    json: bool,
) -> int:
    rule = asked.rule
    remark(f"Tasks come from {library.source}.\nRule {rule.id} ({rule.place}): {rule.text}")
    async with Providers(settings) as providers:
        if earlier:
            database = Database(settings.database)
            pair = _earlier(database, earlier, asked)
        else:
            drafts = await plan(asked, library, providers)
            each, tasks = len(drafts[0].runs), [case.task.name for case in drafts[0].cases]
            notices = drafts[0].batch.plan.notices[1:]
            other = "without it" if asked.wording is None else "reworded"
            remark(
                f"{plural(2 * each, 'run')}: {each} with the rule and {each} {other}, "
                f"on {', '.join(tasks)}."
            )
            for notice in notices:
                remark(notice)
            if dry_run:
                remark("Nothing was stored or spent.")
                if json:
                    emit_json({"rule": rule.id, "runs": 2 * each, "tasks": tasks})
                return 0
            database = Database(settings.database)
            pair = [draft.store(database) for draft in drafts]
        if stopped := await _work(database, providers, pair):
            return stopped
    sides = [list(runs.of_batch(database, batch.id)) for batch in pair]
    result = report(rule, asked.wording, sides, asked.checks)
    if json:
        emit_json(result.model_dump())
    else:
        _show(result)
    return int(any(run.outcome == "error" for side in sides for run in side))


def _earlier(database: Database, ids: str, asked: Experiment) -> list[Batch]:
    pair = [batches.get(database, id.strip()) for id in ids.split(",")]
    if tuple(batch.plan.ablation for batch in pair) != asked.labels:
        raise BadInput(
            f"--batches: {ids} are not the two sides of this ablation. Give both ids as they "
            "were printed, with the same RULE and --reword."
        )
    known = {v.name: 0 for run in runs.of_batch(database, pair[0].id) for v in run.verdicts}
    if known and (unknown := [name for name in asked.checks if name not in known]):
        raise BadInput(f"--check: there is no {unknown[0]}. Choose from: {', '.join(known)}.")
    return pair


async def _work(database: Database, providers: Providers, pair: Sequence[Batch]) -> int:
    """An exit code if it was interrupted."""
    if all(run.outcome for batch in pair for run in runs.of_batch(database, batch.id)):
        return 0
    for model in filter(None, [*pair[0].plan.models, pair[0].plan.judge]):
        model.require(providers.settings)
    again = f"repeat the command with --batches {pair[0].id},{pair[1].id}"
    return await work_on(database, providers, pair, again)


def _show(result: AblationReport) -> None:
    other = "without it" if result.reworded is None else "reworded"
    rows = [[row.task, _cell(row.with_rule), _cell(row.changed)] for row in result.tasks]
    table(["task", "with the rule", other], rows)
    say(f"\n{result.summary}", "bold")
    say(f"Exact test of the difference: p = {result.p:.2g}. Batches: {','.join(result.batches)}.")
    for note in result.notes:
        say(note)


def _cell(tally: SideCounts) -> str:
    failed = ", ".join(f"{name} ×{times}" for name, times in tally.failed_checks.items())
    return f"{tally.passed}/{tally.passed + tally.failed}" + (f" ({failed})" if failed else "")
