"""Values are stored with their defaults, and a verdict rests on more than one batch."""

import hashlib
import json
import re
import zlib
from typing import Any

import sqlalchemy as sa
from alembic import op

from app.store.migrations.authorless_0001 import withdraw_authorless
from app.store.migrations.defaults_0001 import FILL
from app.store.migrations.models_0001 import split_agents_from_providers
from app.store.migrations.verdicts_0001 import type_verdicts

revision = "0002"
down_revision = "0001"

_LEFT_OUT = (None, "cancelled", "error", "ungraded")
_FITTED_TOKENS = 32_000
"""What a Claude model was given when it asked for no `max_tokens`."""

_blobs = sa.table("blobs", sa.column("digest"), sa.column("data", sa.LargeBinary))
_batches = sa.table("batches", sa.column("id"), sa.column("plan", sa.JSON))
_proofs = sa.table("proofs", sa.column("key"), sa.column("proof", sa.JSON))
_overrides = sa.table(
    "overrides",
    sa.column("id"),
    sa.column("runs_digest"),
    sa.column("tasks", sa.JSON),
    sa.column("terms"),
)


def upgrade() -> None:
    _add_tables()
    connection = op.get_bind()
    plans = {row.id: row.plan for row in connection.execute(_batches.select())}
    _spell_out_defaults(connection, plans)
    for id, plan in plans.items():
        first = plans[plan["rerun"]["of"]] if plan["rerun"] else plan
        typed = {"plan": _typed(plan, first["notices"])}
        connection.execute(_batches.update().where(_batches.c.id == id), typed)
    for key, proof in connection.execute(_proofs.select()).all():
        if any(problem.startswith("An idle agent passes") for problem in proof["problems"]):
            typed = {"proof": proof | {"idle_passes": True}}
            connection.execute(_proofs.update().where(_proofs.c.key == key), typed)
    for override in connection.execute(sa.text("SELECT * FROM overrides")).all():
        this = _overrides.update().where(_overrides.c.id == override.id)
        connection.execute(this, _evidence_of(connection, override, plans))
    type_verdicts(connection)
    withdraw_authorless(connection)
    split_agents_from_providers(connection)


def _add_tables() -> None:
    op.add_column(
        "batches", sa.Column("paused", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.add_column("runs", sa.Column("deleted_at", sa.Double))
    op.add_column("overrides", sa.Column("tasks", sa.JSON, nullable=False, server_default="[]"))
    op.add_column("overrides", sa.Column("terms", sa.Text, nullable=False, server_default=""))
    op.create_table(
        "reservations",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("batch_id", sa.Text, sa.ForeignKey("batches.id"), nullable=False),
        sa.Column("dollars", sa.Double, nullable=False),
        sa.Column("expires_at", sa.Double, nullable=False),
    )
    op.create_table(
        "discards",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("batch_id", sa.Text, sa.ForeignKey("batches.id"), nullable=False),
        sa.Column("undone", sa.Boolean, nullable=False),
        sa.Column("by", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
    )
    op.create_table(
        "sessions",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("expires_at", sa.Double, nullable=False),
    )
    op.add_column("workers", sa.Column("only", sa.JSON))
    op.add_column("workers", sa.Column("waits", sa.JSON, nullable=False, server_default="[]"))
    op.create_table(
        "jobs",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("created_at", sa.Double, nullable=False),
        sa.Column("kind", sa.Text, nullable=False),
        sa.Column("by", sa.Text, nullable=False),
        sa.Column("request", sa.JSON, nullable=False),
        sa.Column("batch_id", sa.Text),
        sa.Column("claims", sa.Integer, nullable=False),
        sa.Column("held_until", sa.Double, nullable=False),
        sa.Column("progress", sa.JSON, nullable=False),
        sa.Column("problem", sa.Text),
        sa.Column("ended_at", sa.Double),
    )
    op.create_table("webhooks", sa.Column("address", sa.Text, primary_key=True))
    op.create_table(
        "webhook_messages",
        sa.Column("address", sa.Text, primary_key=True),
        sa.Column("batch_id", sa.Text, sa.ForeignKey("batches.id"), primary_key=True),
        sa.Column("attempts", sa.Integer, nullable=False),
        sa.Column("due_at", sa.Double),
        sa.Column("body", sa.Text),
        sa.Column("problem", sa.Text),
    )
    op.add_column(
        "outbox", sa.Column("confirmed", sa.Boolean, nullable=False, server_default=sa.false())
    )
    op.execute("UPDATE outbox SET confirmed = true WHERE delivered_at IS NOT NULL")
    op.create_table(
        "verdicts",
        sa.Column("project", sa.Text, primary_key=True),
        sa.Column("suite", sa.Text, primary_key=True),
        sa.Column("model", sa.Text, primary_key=True),
        sa.Column("batch_id", sa.Text, sa.ForeignKey("batches.id"), primary_key=True),
        sa.Column("repeat", sa.Integer, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
        sa.Column("reason", sa.Text, nullable=False),
        sa.Column("basis", sa.Text, nullable=False),
        sa.Column("decided_at", sa.Double, nullable=False),
        sa.Column("revision", sa.Integer, nullable=False),
        sa.Column("changed_at", sa.Double, nullable=False),
        sa.Column("sent_at", sa.Double),
        sa.Column("delivered_at", sa.Double),
    )


def _spell_out_defaults(connection: sa.Connection, plans: dict[str, Any]) -> None:
    """Each keeps its digest, and is filed under its kind: an empty world and no rules share one."""

    def named(column: str, table: str = "runs") -> set[str]:
        return set(connection.scalars(sa.text(f"SELECT DISTINCT {column} FROM {table}")))

    digests = {kind: named(f"{kind}_digest") for kind in FILL}
    digests["task"] |= named("task_digest", "grades")
    digests["rules"] |= {
        name for plan in plans.values() for name in plan.get("proof_rules", {}).values()
    }
    for kind, names in digests.items():
        for name in names:
            stored = connection.scalar(sa.select(_blobs.c.data).where(_blobs.c.digest == name))
            whole = json.dumps(FILL[kind](json.loads(zlib.decompress(stored))))
            row = {"digest": f"{kind}:{name}", "data": zlib.compress(whole.encode(), 1)}
            connection.execute(_blobs.insert(), row)
    others = named("evidence_digest") | named("base_digest") | named("changes_digest")
    for name in set.union(*digests.values()) - others:
        connection.execute(_blobs.delete().where(_blobs.c.digest == name))


def _typed(plan: dict[str, Any], notices: list[str]) -> dict[str, Any]:
    """What a plan said only in words: where its tasks came from, and what was asked of a model."""
    taken = re.fullmatch(r"Langfuse at .*, (label|version) (\S+)", plan["source"])
    draft = f"{taken[1]}={taken[2]}" if taken and taken[2] != "production" else ""
    asked = {}
    for model in (m for m in plan["models"] if m["agent"] in ("anthropic", "claude-code")):
        effortless = f"{model['name']} takes no effort setting, so none is sent." in notices
        effort = "medium" if effortless else model["effort"]
        asked[model["name"]] = {
            "effort": effort,
            "usual_effort": effort,
            "max_tokens": None if model["max_tokens"] == _FITTED_TOKENS else model["max_tokens"],
        }
    return plan | {"in_langfuse": bool(taken), "draft": draft, "asked": asked}


def _evidence_of(connection: sa.Connection, override: Any, plans: dict[str, Any]) -> dict[str, Any]:
    """Its digest took in left-out runs too. One that still held is made anew without them."""
    query = sa.text(
        "SELECT id, batch_id, task, domain, rerun_of, outcome, marks, rules_digest FROM runs "
        "WHERE suite = :suite AND model = :model ORDER BY created_at, position"
    )
    rows = connection.execute(query, {"suite": override.suite, "model": override.model}).all()
    rows = [row for row in rows if override.domain in (None, row.domain)]
    tries = {row.id: [row] for row in rows if row.batch_id == override.batch_id}
    for row in rows:
        if row.rerun_of in tries and plans[row.batch_id]["rerun"]["kind"] == "left_out":
            tries[row.rerun_of].append(row)
    standing = [
        next((row for row in own if row.outcome not in _LEFT_OUT), own[-1])
        for own in tries.values()
    ]
    values: dict[str, Any] = {"tasks": sorted({row.task for row in standing})}
    values["terms"] = _terms(plans[override.batch_id], standing[0].rules_digest)
    counted = {row.id for row in standing if row.outcome not in _LEFT_OUT}
    if counted and _runs_digest(standing) == override.runs_digest:
        values["runs_digest"] = _runs_digest([row for row in rows if row.id in counted])
    return values


def _terms(plan: dict[str, Any], rules: str) -> str:
    terms = [f"rules={'none' if rules == _digest({}) else rules[:8]}"] * (not plan["own_rules"])
    terms += [f"time={plan['time_scale']:g}"] * (plan["time_scale"] != 1)
    return ",".join(filter(None, [*terms, _typed(plan, [])["draft"]]))


def _runs_digest(rows: list[Any]) -> str:
    grades = [[row.outcome, [mark[1] for mark in json.loads(row.marks)]] for row in rows]
    return f"{_digest([row.id for row in rows])}:{_digest(grades)}"


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, separators=(",", ":")).encode()).hexdigest()[:32]
