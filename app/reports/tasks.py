"""A task as lists show it."""

from pydantic import BaseModel

from prompts.library import Listed


class TaskSummary(BaseModel):
    name: str
    code: str
    suite: str
    domain: str
    format: str
    look_for: str
    length: int
    """Of the prompt, in characters."""
    version: int | None


def summarise(listed: Listed) -> TaskSummary:
    task, config = listed.task, listed.task.config
    shown = config.model_dump(include={"code", "suite", "domain", "format", "look_for"})
    return TaskSummary(name=task.name, length=len(task.text), version=listed.version, **shown)
