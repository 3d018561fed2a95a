"""The packages of a Node workspace that the others can import only once they are built."""

import graphlib
import posixpath
import re
import shlex
from collections.abc import Iterator
from typing import Any

from app.authoring.starting.commit_files import CommitFiles, dig

_USUAL_SCRIPT = "build:packages"
_BUILDS_FIRST = re.compile(r"\b(?:build|turbo|nx|wireit|moon)\b")
_NEEDS = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
_ENDINGS = ("", ".js", ".ts", "/index.js", "/index.ts")


def build_command(files: CommitFiles, folder: str, manifests: list[str], manager: str) -> str:
    """Run in `folder`. Empty if the tests need no build, or see to it themselves.

    Applications are left alone: nothing imports them, and their builds often need a network.
    """
    top = files.json(f"{folder}package.json")
    if not (top.get("workspaces") or f"{folder}pnpm-workspace.yaml" in files):
        return ""
    if any(_BUILDS_FIRST.search(str(dig(top, "scripts", one))) for one in ("pretest", "test")):
        return ""
    members = {posixpath.dirname(path): files.json(path) for path in manifests}
    places = {str(package.get("name")): place for place, package in members.items()}
    needs = {
        place: [places[name] for name in _needs(package) if name in places]
        for place, package in [(folder, top), *members.items()]
    }
    imported = {place for needed in needs.values() for place in needed}
    unbuilt = {place for place in imported if _is_unbuilt(files, place, members[place])}
    if not unbuilt:
        return ""
    if dig(top, "scripts", _USUAL_SCRIPT):
        return f"{manager} run {_USUAL_SCRIPT}"
    try:
        order = list(graphlib.TopologicalSorter(needs).static_order())
    except graphlib.CycleError:
        order = sorted(unbuilt)
    listed = shlex.join(f"./{place.removeprefix(folder)}" for place in order if place in unbuilt)
    return f'for one in {listed}; do (cd "$one" && {manager} run build) || exit; done'


def _needs(package: dict[str, Any]) -> Iterator[str]:
    for field in _NEEDS:
        if isinstance(named := package.get(field), dict):
            yield from named


def _is_unbuilt(files: CommitFiles, place: str, package: dict[str, Any]) -> bool:
    """Whether it has a build, and no commit holds what importing it would load."""
    exports = package.get("exports")
    entries = list(_paths(dig(exports, ".") or exports or package.get("main")))
    paths = [posixpath.normpath(f"{place}/{entry}") for entry in entries if "*" not in entry]
    return bool(dig(package, "scripts", "build")) and any(
        all(path + ending not in files for ending in _ENDINGS) for path in paths
    )


def _paths(entry: Any) -> Iterator[str]:
    if isinstance(entry, str):
        yield entry
    elif isinstance(entry, dict):
        for condition, inner in entry.items():
            yield from _paths(inner) if condition != "types" else ()
