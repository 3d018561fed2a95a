"""Batches that a person took out of every verdict, or put back. Appended, never changed."""

from app.store.database import Database
from app.store.records import Record
from app.store.tables import discards


class Discard(Record):
    created_at: float
    batch_id: str
    undone: bool = False
    """This puts the batch back."""
    by: str
    reason: str


def add(database: Database, discard: Discard) -> None:
    database.change(discards.insert().values(discard.model_dump()))


def every(database: Database) -> list[Discard]:
    """Oldest first."""
    return database.records(Discard, discards.select().order_by(discards.c.id))
