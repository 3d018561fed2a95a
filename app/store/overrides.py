"""People's decisions on a gate. They are appended, never changed."""

from typing import Literal

from app.store.database import Database
from app.store.records import Record
from app.store.tables import overrides
from graders.gate import Ruling

Decided = Literal["ship", "hold", "lift"]
"""`lift` ends an override, and leaves the verdict to the machine."""


class Override(Record):
    created_at: float
    batch_id: str
    suite: str
    model: str
    terms: str
    """Of the model's row, as `time=4`; empty for the model as it is configured."""
    domain: str | None
    runs_digest: str
    """Of the runs' ids, then a colon, then of their grades."""
    tasks: list[str]
    """All that the suite had, in that domain."""
    machine_verdict: Ruling
    verdict: Decided
    by: str
    reason: str


def add(database: Database, override: Override) -> None:
    database.change(overrides.insert().values(override.model_dump()))


def of(database: Database, suite: str, model: str) -> list[Override]:
    """Oldest first."""
    query = overrides.select().filter_by(suite=suite, model=model)
    return database.records(Override, query.order_by(overrides.c.id))
