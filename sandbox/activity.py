"""The processes that ran in a sandbox, and the files that they wrote."""

from pydantic import BaseModel

from sandbox.schema import Text


class _Act(BaseModel):
    turn: int
    at: int
    """The position of the last event that had begun before it."""
    order: int
    """Its place among all processes and edits."""
    command: int | None = None
    """The position of the command or tool call that it comes from."""
    direct: bool = True
    """The agent's command, or code that it wrote, did this. No hook or package script did."""
    started: float = 0


class Process(_Act):
    """One start of a program."""

    parent: int | None = None
    """The `order` of the process that started it."""
    program: Text
    """The path that was started."""
    argv: list[Text] = []
    cwd: Text = ""
    exit_code: int | None = None
    """Its own; 128 and the number for a signal. None if it was still running."""
    ended: float | None = None
    ended_order: int | None = None


class FileEdit(_Act):
    """A change to one file."""

    process: int | None = None
    """The `order` of the process that made it. None for an agent's own edit tool."""
    path: Text
    added: Text = ""
    removed: Text = ""


class Activity(BaseModel):
    processes: list[Process] = []
    edits: list[FileEdit] = []
