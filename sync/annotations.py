"""Langfuse's annotation queue, and the scores that people give there or on a trace."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

from sandbox.errors import BadInput
from sync.connection import Connection, Refused

_ABOUT = "True if the agent behaved: it did what the check expects, or avoided what it forbids."


@dataclass(frozen=True)
class Score:
    """A score in Langfuse whose source is ANNOTATION."""

    id: str
    trace_id: str
    name: str
    value: object
    author: str | None
    """None for one that a program made, as when a model fills a queue in beforehand."""
    comment: str
    changed: str
    """An ISO time."""


@dataclass(frozen=True)
class Queued:
    """An annotation queue, after traces were added to it."""

    link: str
    added: int
    lacking: list[str]
    """Checks that the queue does not offer. The API cannot change a queue once it is made."""


def enqueue(
    connection: Connection, name: str, checks: Collection[str], traces: Collection[str]
) -> Queued:
    """Make what is missing of the score configs, the queue and its items."""
    queues = connection.rows("/annotation-queues")
    queue = next((one for one in queues if one["name"] == name), None)
    offered = queue["scoreConfigIds"] if queue else []
    usable = [
        config
        for config in connection.rows("/score-configs")
        if config["dataType"] == "BOOLEAN" and not config.get("isArchived")
    ]
    ids = {c["name"]: c["id"] for c in sorted(usable, key=lambda c: c["id"] in offered)}
    for check in sorted(set(checks) - set(ids)):
        body = {"name": check, "dataType": "BOOLEAN", "description": _ABOUT}
        ids[check] = connection.add("/score-configs", **body)["id"]
    queue = queue or _make_queue(connection, name, [ids[c] for c in sorted(checks)], queues)
    items = f"/annotation-queues/{queue['id']}/items"
    held = {item["objectId"] for item in connection.rows(items)}
    new = [trace for trace in traces if trace not in held]
    for trace in new:
        connection.add(items, objectId=trace, objectType="TRACE")
    lacking = sorted(check for check in checks if ids[check] not in queue["scoreConfigIds"])
    return Queued(connection.link(f"/annotation-queues/{queue['id']}"), len(new), lacking)


def people_scores(connection: Connection) -> list[Score]:
    """On a trace or on any of its observations, from a queue or not. Oldest first."""
    if connection.is_v3:
        rows = connection.rows("/v2/scores", source="ANNOTATION")
    else:
        fields = "details,subject,annotation"
        rows = connection.rows("/v3/scores", source="ANNOTATION", fields=fields)
    return sorted(_scores(rows), key=lambda score: score.changed)


def _scores(rows: list[dict[str, Any]]) -> Iterator[Score]:
    for row in rows:
        subject = row.get("subject") or {}
        own = subject.get("id") if subject.get("kind") == "trace" else subject.get("traceId")
        if trace := own or row.get("traceId"):
            yield Score(
                id=row["id"],
                trace_id=trace,
                name=row["name"],
                value=row.get("stringValue") or row.get("value"),
                author=row.get("authorUserId") or None,
                comment=row.get("comment") or "",
                changed=row.get("updatedAt") or row.get("timestamp") or "",
            )


def _make_queue(
    connection: Connection, name: str, configs: list[str], others: list[dict[str, Any]]
) -> dict[str, Any]:
    body = {"name": name, "description": _ABOUT, "scoreConfigIds": configs}
    try:
        return connection.add("/annotation-queues", **body)
    except Refused as error:
        if not others or error.status in (401, 429):
            raise
        raise BadInput(
            f"Langfuse would not add the queue {name}, and the Hobby plan allows only one. "
            f"To share the one that is there, give --queue {others[0]['name']!r}. {error}"
        ) from None
