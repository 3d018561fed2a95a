"""The browsers that are signed in. Every server that shares the database knows them."""

from app.store.database import Database
from app.store.tables import sessions


def add(database: Database, id: str, seconds: float) -> None:
    with database.write() as connection:
        connection.execute(sessions.delete().where(sessions.c.expires_at < database.now()))
        connection.execute(sessions.insert().values(id=id, expires_at=database.now() + seconds))


def holds(database: Database, id: str) -> bool:
    query = sessions.select().where(sessions.c.id == id, sessions.c.expires_at > database.now())
    return bool(database.rows(query))


def remove(database: Database, id: str) -> None:
    database.change(sessions.delete().where(sessions.c.id == id))
