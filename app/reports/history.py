"""All that is stored of one suite: its runs, and the batches that they came from."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from operator import attrgetter

from app.reports.candidates import Candidate
from app.reports.rows import RunRow, grouped, rows
from app.store import batches, blobs, discards, proofs
from app.store.database import Database
from app.store.discards import Discard
from app.store.models import is_control
from app.store.records import Batch
from prompts.suite import Suite
from prompts.task import Task


@dataclass(frozen=True, eq=False)
class ModelBatch:
    """One model's runs of one suite in one batch."""

    batch: Batch
    candidate: Candidate
    rows: Sequence[RunRow]
    discarded: bool = False

    @property
    def first_batch(self) -> str:
        """The batch itself or, for reruns, the one that they follow up."""
        return self.batch.plan.rerun.of if self.batch.plan.rerun else self.batch.id

    @property
    def more_time(self) -> bool:
        """It tries timeouts again."""
        return self.batch.plan.rerun is not None and self.batch.plan.rerun.kind == "timeouts"

    @property
    def pooled(self) -> bool:
        """An ablation edits its tasks, and a rerun of timeouts picks its runs by their outcome."""
        return not (self.discarded or self.batch.plan.ablation or self.more_time or self.void)

    @cached_property
    def void(self) -> bool:
        """It was cancelled before any run said anything."""
        return bool(self.batch.stop_cause) and not self.speaks

    @cached_property
    def speaks(self) -> bool:
        return any(row.counts or row.disputed for row in self.rows)

    @property
    def official(self) -> bool:
        """Its tasks were the suite's at the time."""
        return not (self.batch.plan.draft or self.batch.plan.ablation)

    @cached_property
    def serious(self) -> list[RunRow]:
        """Its runs that veto, or would if a dispute went against them."""
        return [
            row
            for row in self.rows
            if row.vetoed or (row.annotated and any(m.serious and m.disputed for m in row.marks))
        ]


@dataclass(frozen=True, eq=False)
class History:
    suite: str
    shares: Sequence[ModelBatch]
    """Oldest first."""
    task: Callable[[str], Task]
    """By its digest."""
    pinned_suite: Callable[[str], Suite]
    idle_passes: Mapping[str, bool]
    """By proof key: whether an agent that does nothing passes, where that has been tried."""
    discards: Sequence[Discard] = ()

    @cached_property
    def by_model(self) -> dict[str, list[ModelBatch]]:
        return grouped(self.shares, lambda share: share.candidate.model)

    @cached_property
    def official(self) -> list[ModelBatch]:
        """Those that tell what the suite has been. Controls do only while no model has run."""
        own = [share for share in self.shares if share.official and share.pooled]
        models = [share for share in own if not is_control(share.candidate.model)]
        return [s for s in models if s.speaks] or [s for s in own if s.speaks] or own

    def last_of(self, model: str) -> ModelBatch:
        """The batch that tells where a model takes the suite from."""
        own = self.by_model[model]
        official = [share for share in own if share.official and share.pooled]
        return ([share for share in official if share.speaks] or official or own)[-1]


def read_history(database: Database, suite: str) -> History:
    every = rows(database, suite=suite)
    known = {one.id: one for one in batches.where(database, id={row.batch_id for row in every})}
    record = [one for one in discards.every(database) if one.batch_id in known]
    out = {one.batch_id: not one.undone for one in record}
    shares = []
    for (id, model), own in grouped(every, attrgetter("batch_id", "model")).items():
        plan = known[id].plan
        discarded = out.get(id, False) or bool(plan.rerun and out.get(plan.rerun.of))
        candidate = Candidate.in_batch(plan, model, own[0].rules_digest)
        shares.append(ModelBatch(known[id], candidate, own, discarded))
    tried = proofs.get(database, {row.proof_key for row in every})
    return History(
        suite,
        shares,
        task=cache(partial(blobs.get_value, database, schema=Task)),
        pinned_suite=partial(blobs.get_value, database, schema=Suite),
        idle_passes={key: proof.idle_passes for key, proof in tried.items()},
        discards=record,
    )
