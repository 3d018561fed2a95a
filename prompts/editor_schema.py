"""The JSON Schema of a task file, for editors."""

from typing import Any

from graders.probes import KINDS
from prompts.task import Task

FILE = "task.schema.json"


def task_schema() -> dict[str, Any]:
    """Pydantic describes a task as it is held, so the short ways to write one are added here."""
    schema = Task.model_json_schema()
    parts = schema["$defs"]
    for key, kind in KINDS.items():
        kind.add_short_forms(parts["Probe"]["properties"][key], parts)
    # Langfuse marks each message, and `sync pull` may keep the mark.
    parts["Message"]["properties"]["type"] = {"type": "string"}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def editor_comment(path: str = FILE) -> str:
    return f"# yaml-language-server: $schema={path}\n"
