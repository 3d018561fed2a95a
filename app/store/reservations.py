"""The share of a batch's budget that each call in flight holds.

A share lapses unless it is renewed, so a worker that dies does not keep it.
"""

from typing import Literal

import sqlalchemy as sa

from app.store.database import Database
from app.store.tables import batches, reservations

LEASE_SECONDS = 30

Room = Literal["held", "wait", "spent"]


def reserve(database: Database, id: str, batch_id: str, dollars: float, budget: float) -> Room:
    """Hold `dollars`, if money would be left even though every other call cost all that it holds.

    The call's own size is left out of that test, so one whose worst case exceeds the whole budget
    still runs. Only the last call to be let in can then pass the budget. It can be repeated.
    """
    spending = sa.select(batches.c.spent).where(batches.c.id == batch_id)
    others = sa.select(sa.func.sum(reservations.c.dollars)).where(
        reservations.c.batch_id == batch_id,
        reservations.c.id != id,
        reservations.c.expires_at > database.now(),
    )
    with database.write() as connection:
        # On Postgres, the lock on the batch's row makes its workers take turns.
        spent = connection.execute(spending.with_for_update(key_share=True)).scalar_one()
        if spent >= budget:
            return "spent"
        if spent + (connection.execute(others).scalar() or 0) >= budget:
            return "wait"
        values = {"dollars": dollars, "expires_at": database.now() + LEASE_SECONDS}
        connection.execute(database.upsert(reservations, id=id, batch_id=batch_id, **values))
    return "held"


def renew(database: Database, id: str) -> None:
    held = reservations.update().where(reservations.c.id == id)
    database.change(held.values(expires_at=database.now() + LEASE_SECONDS))


def settle(database: Database, id: str, batch_id: str, dollars: float) -> None:
    """Give the share back, and add what the call cost, even after it lapsed. It counts once."""
    batch = batches.update().where(batches.c.id == batch_id)
    with database.write() as connection:
        connection.execute(batch.values(spent=batches.c.spent + dollars))
        if not connection.execute(reservations.delete().where(reservations.c.id == id)).rowcount:
            connection.rollback()
