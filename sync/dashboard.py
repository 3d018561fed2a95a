"""What a project needs once: score configs, and the leaderboard as a dashboard."""

from typing import Any, get_args

from graders.verdicts import Outcome
from sync.connection import Connection

DASHBOARD = "miadi-bench leaderboard"
WIDGET = "miadi-bench: pass rate by model and task"
PASS_RATE: dict[str, Any] = {
    "view": "scores-boolean",
    "dimensions": [{"field": "traceVersion"}, {"field": "traceName"}],
    "metrics": [{"measure": "value", "agg": "avg"}, {"measure": "count", "agg": "count"}],
    "filters": [
        {"column": "name", "operator": "=", "value": "passed", "type": "string"},
        {"column": "tags", "operator": "any of", "value": ["miadi-bench"], "type": "arrayOptions"},
    ],
}


def ensure_score_configs(connection: Connection) -> dict[str, str]:
    """The id of each config, by name. Names can repeat in Langfuse, so look first."""
    categories = [{"label": name, "value": at} for at, name in enumerate(get_args(Outcome))]
    wanted: dict[str, dict[str, Any]] = {"passed": {"dataType": "BOOLEAN"}}
    wanted["outcome"] = {"dataType": "CATEGORICAL", "categories": categories}
    held = connection.rows("/score-configs")
    ids = {}
    for name, fields in wanted.items():
        same = (c for c in held if (c["name"], c["dataType"]) == (name, fields["dataType"]))
        config = next(same, None) or connection.add("/score-configs", name=name, **fields)
        ids[name] = str(config["id"])
    return ids


def ensure_dashboard(connection: Connection) -> str | None:
    """Its link, if it had to be made. One that people have rearranged is left alone."""
    path = "/unstable/dashboards"
    board = next((b for b in connection.rows(path) if b["name"] == DASHBOARD), None)
    if board and board["definition"]["widgets"]:
        return None
    widgets = "/unstable/dashboard-widgets"
    widget = next((w for w in connection.rows(widgets) if w["name"] == WIDGET), None)
    widget = widget or connection.add(
        widgets,
        name=WIDGET,
        description="The mean of `passed`. It pools a task's versions.",
        chartType="PIVOT_TABLE",
        chartConfig={"type": "PIVOT_TABLE", "row_limit": 1000},
        **PASS_RATE,
    )
    board = board or connection.add(path, name=DASHBOARD)
    placement = {"type": "widget", "widgetId": widget["id"], "width": 12, "height": 12}
    connection.add(f"{path}/{board['id']}/placements", **placement)
    return connection.patiently(lambda: connection.link(f"/dashboards/{board['id']}"))
