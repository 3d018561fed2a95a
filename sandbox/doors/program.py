"""The program door: a command whose work is a script that the world gives."""

from typing import Literal

from sandbox.doors.base import CommandDoor


class ProgramDoor(CommandDoor):
    """A command named after the door, whose work is done in the doors' sandbox."""

    kind: Literal["program"]
    handler: str
    """A shell script. It gets the arguments as "$@"; its output and exit code go back."""

    @property
    def script(self) -> str:
        return self.handler
