"""A suite: tasks that share a gate."""

from pydantic import Field

from graders.thresholds import Gate
from prompts.task import Line, SuiteName
from sandbox.schema import Strict


class Suite(Strict):
    name: SuiteName
    description: str = ""
    repeats: int = Field(5, ge=1, le=1000)
    partial: bool = False
    """Allow the outcome `partial`."""
    publish: bool = True
    """False keeps the tasks and their evidence out of Langfuse."""
    retired: list[Line] = []
    """The names or codes of tasks that have left the suite. Their runs no longer count."""
    gate: Gate = Field(default_factory=Gate)

    def has_retired(self, *names: str | None) -> bool:
        """`names` are one task's name and code."""
        retired = {name.casefold() for name in self.retired}
        return any(name.casefold() in retired for name in names if name)
