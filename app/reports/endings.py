"""A batch that has ended, with the verdicts that it bears on."""

import datetime
from typing import Literal

from app.reports.gate import gate
from app.reports.listings import BatchLine, batch_line
from app.reports.sources import Sources
from app.reports.summary import Report
from app.store import batches, queries
from app.store.database import Database
from graders.gate import Ruling
from sandbox.errors import BadInput


class EndVerdict(Report):
    """Part of what `/api/gate` gives for this suite, model and batch."""

    suite: str
    model: str
    verdict: Ruling | None = None
    """None if the gate could not be asked; `reasons` says why."""
    machine_verdict: Ruling | None = None
    terms: str = ""
    """As `rules=none` or `label=latest`. Only where it is empty is the verdict the official one."""
    rate: float | None = None
    vetoed: bool = False
    reasons: list[str]
    preliminary: list[str] = []


class EndedBatch(BatchLine):
    verdicts: list[EndVerdict]
    """Empty for a side of an ablation."""


class BatchEnded(Report):
    type: Literal["batch.ended"] = "batch.ended"
    timestamp: datetime.datetime
    """When the verdicts were drawn."""
    data: EndedBatch


def batch_ended(database: Database, sources: Sources, id: str) -> BatchEnded:
    def verdict(suite: str, model: str) -> EndVerdict:
        try:
            return EndVerdict(**dict(gate(database, sources, suite, model, batch=id)))
        except BadInput as error:
            return EndVerdict(suite=suite, model=model, reasons=[str(error)])

    batch = batches.get(database, id)
    entered = sorted(
        row[:2] for row in queries.run_counts(database, ["suite", "model"], batch_id=id)
    )
    verdicts = [] if batch.plan.ablation else [verdict(*pair) for pair in entered]
    data = EndedBatch(**dict(batch_line(database, batch)), verdicts=verdicts)
    return BatchEnded(timestamp=datetime.datetime.now(datetime.UTC), data=data)
