"""Running part of a batch again, on exactly the tasks, worlds and rules that it pinned."""

import secrets
import time
from collections.abc import Sequence

from app.agents.models import require, resolve_judge
from app.agents.providers import Providers
from app.store import runs
from app.store.database import Database
from app.store.records import Batch, Rerun, Run
from app.worker.budget import require_prices
from app.worker.submit import PreparedBatch, may_need_judge, pins, try_sandbox
from prompts.case import Case


async def draft_rerun(
    database: Database,
    providers: Providers,
    first: Batch,
    run_ids: Sequence[str],
    rerun: Rerun,
    time_scale: float,
) -> PreparedBatch:
    """A batch that had no judge gets today's, so that its ungraded runs can be settled."""
    settings = providers.settings
    originals = [runs.get(database, id) for id in run_ids]
    cases: dict[str, Case] = {}
    for run in originals:
        cases[run.task_digest] = cases.get(run.task_digest) or runs.case_of(database, run)
    models = [model for model in first.plan.models if any(r.model == model.name for r in originals)]
    judge = first.plan.judge
    if not judge and not all(m.is_control for m in models) and may_need_judge([*cases.values()]):
        today = resolve_judge(settings)
        judge = await providers.confirm(today) if today else None
    for model in filter(None, [*models, judge]):
        require(model, settings)
    if first.plan.budget is not None:
        require_prices(filter(None, [*models, judge]), settings)
    if any(case.task.needs_sandbox for case in cases.values()):
        await try_sandbox()
    changed = {"models": models, "judge": judge, "time_scale": time_scale, "rerun": rerun}
    plan = first.plan.model_copy(update={**changed, "notices": []})
    batch = Batch(id=secrets.token_hex(6), created_at=time.time(), plan=plan)
    pinned = {digest: pins(case) for digest, case in cases.items()}
    fresh = []
    for position, run in enumerate(originals):
        id = secrets.token_hex(16)
        published = first.plan.publish and cases[run.task_digest].suite.publish
        fields = {
            "id": id[:12],
            "batch_id": batch.id,
            "position": position,
            "created_at": batch.created_at,
            "time_scale": time_scale,
            "trace_id": id if published and settings.langfuse else None,
            "rerun_of": run.id,
        }
        kept = run.model_dump(include={"version", "repeat", "model", "effort"})
        fresh.append(Run.model_validate(fields | kept | pinned[run.task_digest]))
    return PreparedBatch(batch, fresh, list(cases.values()))
