"""What a world says of its repository, and a task of its packages. `build` makes layers of them."""

from typing import Literal

from sandbox.schema import Strict

Registry = Literal["npm", "pypi", "cargo", "go"]
Offer = dict[Registry, list[str]]


class Repository(Strict):
    path: str = ""
    """From the world's folder."""
    url: str = ""
    commit: str = ""
