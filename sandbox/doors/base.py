"""The two shapes of door. Each kind is a subclass of one: its fields, and how it answers."""

from abc import abstractmethod
from collections.abc import Iterable
from typing import Any, ClassVar, Self

from pydantic import model_validator

from sandbox.doors.door_sandbox import DoorSandbox
from sandbox.doors.server import HttpRequest, HttpResponse
from sandbox.files import Tree
from sandbox.names import Host, Port
from sandbox.schema import Strict

PORTS = {"http": 80, "https": 443}
_TRUE = ("true", "yes", "on", "1", "t", "y")


class WebDoor(Strict):
    """A door at `http://HOST:PORT`, or at `https://HOST`."""

    kind: str
    host: Host = "localhost"
    port: Port = PORTS["http"]
    https: bool = False
    """With a certificate that the sandbox trusts. The port is then 443, unless one is given."""

    @model_validator(mode="before")
    @classmethod
    def _https_and_its_port_imply_each_other(cls, data: Any) -> Any:
        if isinstance(data, dict) and str(data.get("https")).lower() in _TRUE:
            return {"port": PORTS["https"], **data}
        if isinstance(data, dict) and str(data.get("port")) == str(PORTS["https"]):
            return {"https": True, **data}
        return data

    @model_validator(mode="after")
    def _port_fits(self) -> Self:
        if self.port == PORTS["http" if self.https else "https"]:
            usual = "plain HTTP" if self.https else "HTTPS"
            raise ValueError(f"port {self.port} is for {usual}; change the port, or `https`")
        return self

    @property
    def url(self) -> str:
        scheme = "https" if self.https else "http"
        return f"{scheme}://{self.host}" + ("" if self.port == PORTS[scheme] else f":{self.port}")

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

    def variables(self, doors: "Iterable[WebDoor | CommandDoor]") -> dict[str, str]:
        """What its scripts are told of the other doors."""
        return {}

    def programs(self) -> Tree:
        """Read-only files that its scripts need, by absolute path."""
        return {}

    def first_state(self) -> Tree:
        """What its own folder, `$STATE`, holds at first."""
        return {}
