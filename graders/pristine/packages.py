"""Installed packages: telling one that the agent added from a change to those that it was given."""

import os
import posixpath
import re
from collections.abc import Sequence
from pathlib import PurePosixPath
from typing import Literal

from sandbox.constants import PATH
from sandbox.layers.view import Node, View

Choice = Literal["back", "kept", "all kept"]
"""An entry goes back to how it began; or stays the agent's; or stays so with all that it holds."""

_NODE = "node_modules"
_PYTHON = ("site-packages", "dist-packages")
_RUN_AT_START = re.compile(rb"(?m)^import[ \t]")


class Packages:
    def __init__(self, start: View, end: View, search_path: Sequence[str]) -> None:
        self._start, self._end, self._search_path = start, end, search_path

    def is_top(self, path: str, given: Node | None) -> bool:
        """Whether this is a folder for packages, or a virtual environment."""
        if posixpath.basename(path) in (_NODE, *_PYTHON):
            return True
        return bool(given and given.is_folder and self._start.node(f"{path}/pyvenv.cfg"))

    def of_new(self, path: str, node: Node, top: str) -> Choice:
        """What becomes of an entry, at or below `top`, that was not there at the start."""
        if found := re.search(rf"/(?:{'|'.join(_PYTHON)})/(.*)", path, re.S):
            return self._in_python(path, node, found[1])
        if top.endswith(f"/{_NODE}"):
            return self._in_node(path, node, path[len(top) + 1 :], top)
        if posixpath.dirname(path) == f"{top}/bin":
            return "back" if self.shadows(path) else "all kept"
        return "kept" if node.is_folder else "back"

    def shadows(self, program: str) -> bool:
        """Whether a new program would be found in place of one that was there."""
        name = posixpath.basename(program)
        folders = [f"{above}/{_NODE}/.bin" for above in PurePosixPath(program).parents]
        has_image = any(layer.info.kind == "image" for layer in self._start.layers)
        if any(self._has(f"{one}/{name}") for one in (*folders, *self._search_path)):
            return True
        return not has_image and any(os.path.lexists(f"{one}/{name}") for one in PATH.split(":"))

    def _in_node(self, path: str, node: Node, inside: str, top: str) -> Choice:
        if re.fullmatch(r"|\.bin|\.pnpm(/node_modules(/\.bin|/@[^/]+)?)?|@[^/]+", inside):
            return "kept" if node.is_folder else "back"
        if re.fullmatch(r"(\.pnpm/node_modules/)?\.bin/[^/]+", inside):
            return "back" if self.shadows(path) else "all kept"
        if re.fullmatch(r"\.pnpm/[^/]+|\.(prisma|modules\.yaml|package-lock\.json)", inside):
            return "all kept"
        package = re.fullmatch(r"(?:\.pnpm/node_modules/)?((?:@[^/]+/)?[^/.][^/]*)", inside)
        # A file is found before a folder of its name, and a package before one further up.
        if package is None or node.kind not in (b"d", b"l"):
            return "back"
        above = PurePosixPath(top).parents
        given = any(self._has(f"{folder}/{_NODE}/{package[1]}") for folder in above)
        return "back" if given else "all kept"

    def _in_python(self, path: str, node: Node, inside: str) -> Choice:
        folder, name = posixpath.split(path)
        site = path[: -len(inside) - 1]
        names = self._start.names(folder)
        # Only a namespace, such as `google/`, is shared between distributions.
        inner = [one for one in PurePosixPath(inside).parents if one.name]
        if inner and (
            not node.is_folder or any(self._has(f"{site}/{one}/__init__.py") for one in inner)
        ):
            return "back"
        if name.endswith(".pth"):
            return "back" if _RUN_AT_START.search(self._end.read(path) or b"") else "all kept"
        if name.endswith("-info"):
            # pytest loads a plugin unasked.
            plugin = b"pytest11" in (self._end.read(f"{path}/entry_points.txt") or b"")
            given = {one.partition("-")[0].lower() for one in names if one.endswith("-info")}
            return "back" if plugin or name.partition("-")[0].lower() in given else "all kept"
        modules = {_module(one) for one in names if not one.endswith(("-info", ".pth"))}
        return "back" if _module(name) in modules else "all kept"

    def _has(self, path: str) -> bool:
        folder, name = posixpath.split(path)
        return self._start.node(f"{self._start.real(folder)}/{name}") is not None


def _module(name: str) -> str:
    """`numpy.libs` is no form of `numpy`, as `numpy.py` would be."""
    return re.sub(r"(\.[\w-]+)?\.(pyc?|so)$", "", name)
