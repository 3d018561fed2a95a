"""What a webhook has been told, and what it still must be. It is known by its address's digest."""

import sqlalchemy as sa

from app.store.database import Database
from app.store.records import Record
from app.store.tables import batches, runs, webhooks
from app.store.tables import webhook_messages as messages


class WebhookMessage(Record):
    address: str
    batch_id: str
    attempts: int
    due_at: float | None
    """None once it has arrived or been given up, or if it is not to be sent."""
    body: str | None
    """Kept from the first attempt, so that each says the same."""
    problem: str | None


def forget_others(database: Database, address: str | None) -> None:
    """A webhook that is set again later is not told of what ended in between."""
    database.change(webhooks.delete().where(webhooks.c.address != (address or "")))


def gather(database: Database, address: str) -> None:
    """Make a message for each batch that has ended. Those that a new webhook finds are not due."""
    going = sa.select(runs.c.batch_id).where(runs.c.outcome.is_(None))
    have = sa.exists().where(messages.c.address == address, messages.c.batch_id == batches.c.id)
    ended = sa.select(sa.literal(address), batches.c.id).where(~have, batches.c.id.not_in(going))
    known = database.rows(webhooks.select().filter_by(address=address))
    if known and not database.rows(ended.limit(1)):
        return
    with database.write() as connection:
        insert = database.insert(webhooks).values(address=address).on_conflict_do_nothing()
        is_new = connection.execute(insert.returning(webhooks.c.address)).first()
        rows = ended.add_columns(sa.literal(0), sa.cast(None if is_new else 0, sa.Double))
        names = ["address", "batch_id", "attempts", "due_at"]
        connection.execute(
            database.insert(messages).from_select(names, rows).on_conflict_do_nothing()
        )


def due(database: Database, address: str) -> list[WebhookMessage]:
    query = messages.select().filter_by(address=address).where(messages.c.due_at <= database.now())
    return database.records(WebhookMessage, query.order_by(messages.c.due_at))


def of_batch(database: Database, address: str, batch_id: str) -> WebhookMessage | None:
    query = messages.select().filter_by(address=address, batch_id=batch_id)
    return next(iter(database.records(WebhookMessage, query)), None)


def claim(
    database: Database, message: WebhookMessage, body: str, seconds: float
) -> WebhookMessage | None:
    """Record an attempt before it is made. None if another process got there first."""
    values = {"attempts": message.attempts + 1, "body": body}
    free = _unchanged(message).where(messages.c.due_at <= database.now())
    taken = database.change(free.values(due_at=database.now() + seconds, **values))
    return message.model_copy(update=values) if taken else None


def settle(
    database: Database, message: WebhookMessage, problem: str | None, again: float | None
) -> None:
    """`again` is the seconds until the next attempt, if there is to be one."""
    due_at = None if again is None else database.now() + again
    database.change(_unchanged(message).values(problem=problem, due_at=due_at))


def _unchanged(message: WebhookMessage) -> sa.Update:
    return messages.update().filter_by(
        **message.model_dump(include={"address", "batch_id", "attempts"})
    )
