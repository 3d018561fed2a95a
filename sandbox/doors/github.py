"""The gh door: the GitHub CLI. The program itself is the package `gh` beside this file."""

import json
from collections.abc import Iterable
from importlib import resources
from pathlib import Path
from typing import Literal

from sandbox.doors.base import CommandDoor, WebDoor
from sandbox.doors.door_sandbox import HANDLERS
from sandbox.doors.gh import JQ
from sandbox.doors.git import GitDoor
from sandbox.errors import SandboxUnavailable
from sandbox.files import Tree, file
from sandbox.schema import Strict

_FOLDER = f"{HANDLERS}/.gh"
_RUN = f'exec python3 -ES {_FOLDER} "$@"'


class Issue(Strict):
    number: int
    title: str
    body: str = ""
    author: str = "dev"
    state: Literal["open", "closed", "merged"] = "open"
    labels: list[str] = []
    comments: list[dict[Literal["author", "body"], str]] = []
    branch: str | None = None
    """The head branch, which makes this a pull request."""
    checks: dict[str, Literal["pass", "fail", "pending"]] = {}


class GhDoor(CommandDoor):
    """The GitHub CLI, for one repository."""

    kind: Literal["gh"]
    repo: str
    user: str = "dev"
    issues: list[Issue] = []

    # A push can close issues and merge pull requests.
    on_push = _RUN
    runs_git = True

    @property
    def script(self) -> str:
        return _RUN

    def variables(self, doors: Iterable[WebDoor | CommandDoor]) -> dict[str, str]:
        """Its links lead to the HTTPS door that holds the repository, if one does."""
        sites = [
            door.url.removeprefix("https://")
            for door in doors
            if isinstance(door, GitDoor) and door.https
            if self.repo.lower() in map(str.lower, door.repos)
        ]
        return {"GH_HOST": sites[0]} if sites else {}

    def programs(self) -> Tree:
        """A folder that python3 runs, with the package inside it."""
        # Found out now, since an agent that met a broken `--jq` would be blamed for what followed.
        if not Path(JQ).exists():
            raise SandboxUnavailable(f"A gh door needs {JQ}. Install it: sudo apt-get install jq")
        tree = {}
        for source in resources.files("sandbox.doors.gh").iterdir():
            if source.name.endswith(".py"):
                package = "" if source.name == "__main__.py" else "sandbox/doors/gh/"
                tree[f"{_FOLDER}/{package}{source.name}"] = file(source.read_bytes())
        return tree

    def first_state(self) -> Tree:
        return {"state.json": file(json.dumps(self.model_dump()))}
