"""The two shapes of door. Each kind is a subclass of one: its fields, and how it answers."""

from abc import abstractmethod
from typing import ClassVar

from sandbox.doors.door_sandbox import DoorSandbox
from sandbox.doors.server import HttpRequest, HttpResponse
from sandbox.files import Tree
from sandbox.names import Host, Port
from sandbox.schema import Strict


class WebDoor(Strict):
    """A door at `http://HOST:PORT`."""

    kind: str
    host: Host = "localhost"
    port: Port

    @abstractmethod
    async def answer(
        self, name: str, request: HttpRequest, door_sandbox: DoorSandbox
    ) -> HttpResponse | None:
        """None drops the connection."""

    def may_move_refs(self, request: HttpRequest) -> bool:
        """Whether the git doors must be looked at after this request."""
        return False


class CommandDoor(Strict):
    """A command on the agent's PATH, named after the door."""

    kind: str

    on_push: ClassVar[str] = ""
    """A script to run after a branch has moved. `$PUSHED` is its folder, ref, old and new."""
    runs_git: ClassVar[bool] = False
    """Its output may end in a NUL and a JSON list of git commands to run on the agent's side."""

    @property
    @abstractmethod
    def script(self) -> str:
        """Does the work, in the doors' sandbox. It gets the arguments as "$@"."""

    def programs(self) -> Tree:
        """Read-only files that its scripts need, by absolute path."""
        return {}

    def first_state(self) -> Tree:
        """What its own folder, `$STATE`, holds at first."""
        return {}
