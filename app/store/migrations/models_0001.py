"""In format 0001, a model's `agent` stood for its agent and its provider at once."""

from typing import Any

import sqlalchemy as sa

_batches = sa.table("batches", sa.column("id"), sa.column("plan", sa.JSON))
_MEANT: dict[str, dict[str, Any]] = {
    "anthropic": {"agent": "loop", "provider": "messages", "usual_max_tokens": 32_000},
    "claude-code": {"agent": "claude-code", "provider": "messages", "usual_max_tokens": 32_000},
    "openai": {"agent": "loop", "provider": "chat_completions"},
    "control": {"agent": "control", "provider": None},
}


def split_agents_from_providers(connection: sa.Connection) -> None:
    for id, plan in connection.execute(_batches.select()).all():
        plan["models"] = [split(model) for model in plan["models"]]
        plan["judge"] = plan["judge"] and split(plan["judge"])
        connection.execute(_batches.update().where(_batches.c.id == id), {"plan": plan})


def split(model: dict[str, Any]) -> dict[str, Any]:
    agent, id = model["agent"], model["id"]
    api_id = id.partition("[")[0] if agent == "claude-code" else id
    return model | _MEANT[agent] | {"prefix": f"{agent}:", "api_id": api_id}
