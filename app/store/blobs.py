"""Content stored once, by digest: tasks, suites, worlds, rules, evidence and files."""

import json
import zlib
from typing import Any, TypeVar

import sqlalchemy as sa

from app.store.database import Database
from app.store.tables import blobs
from sandbox.schema import Strict, digest

S = TypeVar("S", bound=Strict)

_THAT_ONE = blobs.c.digest == sa.bindparam("name")
_DATA = sa.select(blobs.c.data).where(_THAT_ONE)
# The lock keeps `delete` from taking one that a transaction is about to rely on.
_KNOWN = sa.select(blobs.c.digest).where(_THAT_ONE).with_for_update(read=True)


def put(database: Database, connection: sa.Connection, data: bytes, name: str | None = None) -> str:
    name = name or digest(data)
    if connection.scalar(_KNOWN, {"name": name}) is None:
        insert = database.insert(blobs).on_conflict_do_nothing()
        connection.execute(insert, {"digest": name, "data": zlib.compress(data, 1)})
    return name


def put_value(database: Database, connection: sa.Connection, value: Strict) -> str:
    """Gives its digest. Every default is spelled out, so that a later release reads the same."""
    name, whole = digest(value.as_data()), json.dumps(value.model_dump(mode="json"))
    put(database, connection, whole.encode(), _key(type(value), name))
    return name


def get(database: Database, name: str) -> bytes:
    [data] = database.column(_DATA, name=name)
    return zlib.decompress(data)


def get_value(database: Database, name: str, schema: type[S]) -> S:
    return schema.model_validate(get_fields(database, name, schema))


def get_fields(database: Database, name: str, schema: type[Strict]) -> Any:
    """As JSON data, for one who needs little of a large value."""
    return json.loads(get(database, _key(schema, name)))


def _key(schema: type[Strict], name: str) -> str:
    """Values of two kinds can share a digest, as an empty world and no rules do."""
    return f"{schema.__name__.lower()}:{name}"
