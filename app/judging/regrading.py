"""A regrade from its request to its results: which runs, with which checks and which judge."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from app.agents.providers import Providers
from app.judging import rematch
from app.judging.asking import find_judge
from app.judging.calibrate import Tell
from app.judging.regrade import Regraded, Regrader
from app.settings import Settings
from app.store import blobs
from app.store.database import Database
from app.store.models import is_control
from app.store.records import Run
from app.worker.layer_supply import LayersLacking, LayerSupply
from prompts.case import Case
from prompts.task import Task
from prompts.world import World
from sandbox.errors import BadInput
from sandbox.text import plural


@dataclass(frozen=True)
class RegradeRequest:
    words: Sequence[str] = ()
    """Suites, codes, names, batches or runs."""
    batch: str | None = None
    model: str | None = None
    judge: str | None = None
    folder: Path | None = None
    label: str | None = None
    same_checks: bool = False
    skip_changed: bool = False
    dry_run: bool = False


@dataclass(frozen=True)
class RegradeChoice:
    asked: RegradeRequest
    work: list[tuple[Run, Task]]
    source: str
    """Where the checks come from, in words."""
    to_prove: list[tuple[Run, Case]] = field(default_factory=list)

    async def grade(
        self,
        database: Database,
        providers: Providers,
        tell: Tell,
        advance: Callable[[Regraded], None],
    ) -> list[Regraded]:
        """`advance` is called after each run."""
        proof_keys = await rematch.require_proofs(database, self.to_prove)
        checks = (c for run, task in self.work if not is_control(run.model) for c in task.checks)
        needed = any(check.may_ask_judge for check in checks)
        spelling = self.asked.judge
        judge = await find_judge(providers, spelling) if needed or spelling else None
        by = f" and the judge {judge.name}" if judge else " and no judge" * needed
        tell(f"Regrading {plural(len(self.work), 'run')} with {self.source}{by}.")
        regrader = Regrader(database, judge, self.asked.dry_run, proof_keys)
        return await regrader.all(self.work, advance)


def choose_regrade(
    database: Database, settings: Settings, asked: RegradeRequest, tell: Tell
) -> RegradeChoice:
    """Refuses runs whose situation has changed. It may wait on Langfuse."""
    if asked.same_checks and (asked.folder or asked.label):
        raise BadInput("--same-checks reads no tasks. Leave it out, or --tasks and --label.")
    chosen = rematch.choose(database, settings, asked.words, asked.batch, asked.model, tell)
    if asked.same_checks:
        chosen = _with_layers(database, settings, chosen, asked.skip_changed, tell)
        return RegradeChoice(asked, rematch.as_graded(database, chosen), "their own checks")
    matcher = rematch.TaskMatcher(database, settings, asked.folder, asked.label)
    matched = matcher.match(chosen)
    lines = [f"{task} ({plural(n, 'run')}): {why}." for (task, why), n in matcher.changed.items()]
    if lines and not (asked.skip_changed and matched):
        raise BadInput(
            f"What the agent met is not what {matcher.sources} holds, so its checks would not be "
            "fair to these runs. Nothing was regraded.\n  " + "\n  ".join(lines) + "\nRun those "
            "tasks again; or give --skip-changed for the other runs, --tasks DIR for other "
            "tasks, or --same-checks to change only the judge."
        )
    for line in lines:
        tell(f"Passed over: {line}")
    ready = _with_layers(database, settings, [run for run, _ in matched], asked.skip_changed, tell)
    ids = {run.id for run in ready}
    matched = [(run, case) for run, case in matched if run.id in ids]
    work = [(run, case.task) for run, case in matched]
    return RegradeChoice(asked, work, f"checks from {matcher.sources}", matched)


def _with_layers(
    database: Database, settings: Settings, chosen: list[Run], skip: bool, tell: Tell
) -> list[Run]:
    """Fetch their layers. Without them a check would fail for no fault of the agent's."""
    supply, lacking = LayerSupply(settings, tell), dict[str, str]()
    for digest in dict.fromkeys(run.world_digest for run in chosen):
        try:
            supply.require([blobs.get_value(database, digest, World)])
        except LayersLacking as error:
            lacking[digest] = str(error)
    ready = [run for run in chosen if run.world_digest not in lacking]
    if lacking and not (skip and ready):
        others = " --skip-changed regrades the other runs." * bool(ready)
        raise BadInput(
            "\n".join([*dict.fromkeys(lacking.values()), f"Nothing was regraded.{others}"])
        )
    for why in dict.fromkeys(lacking.values()):
        tell(f"Passed over: {why}")
    return ready
