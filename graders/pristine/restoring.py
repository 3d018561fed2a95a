"""Making one home of two: the agent's work, with what is protected as the task began."""

import functools
import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from graders.pristine import manifests
from graders.pristine.protection import Protection
from sandbox.constants import HOME
from sandbox.files import FOLDER, HIDDEN, Tree
from sandbox.layers.view import Node, View


class _Step(NamedTuple):
    path: str
    given: Node | None
    left: Node | None
    below: Node | None
    """What the layers alone have there."""
    source: str
    """Where `left` stands. It differs below a folder that was moved and linked to."""
    top: str | None = None
    settled: bool = False
    """Nothing here is asked about: all is as in `left`."""


@dataclass
class Restored:
    differences: Tree = field(default_factory=dict)
    """From the layers, by absolute path."""
    changed: list[str] = field(default_factory=list)
    """The files outside packages in which the agent's work was set aside."""


def restore(start: View, end: View, protection: Protection) -> Restored:
    restorer = _Restorer(start, end, protection)
    pending = list(restorer.children(restorer.home))
    while pending:
        pending += restorer.take(pending.pop())
    if start.layers:
        _keep_dependencies(start, end, restorer.restored)
    _keep_entry_points(start, end, protection, restorer.restored)
    return restorer.restored


class _Restorer:
    def __init__(self, start: View, end: View, protection: Protection) -> None:
        self._start, self._end, self._protection = start, end, protection
        self._layers = View(start.layers)
        self.restored = Restored()
        self.home = _Step(HOME, start.node(HOME), end.node(HOME), self._layers.node(HOME), HOME)

    def take(self, step: _Step) -> Iterator[_Step]:
        """Settle one path, and give those below it that are still open."""
        path, given, left = step.path, step.given, step.left
        if given == left and not (self._start.touched(path) or self._end.touched(step.source)):
            self._put(step, left)
            return
        if not step.settled:
            if step.top is None and self._protection.packages.is_top(path, given):
                step = step._replace(top=path)
            choice = self._protection.choose(path, given, left, step.top)
            if choice == "back":
                yield from self._put_back(step)
                return
            gone = given and given.is_folder and not (left and left.is_folder)
            if gone and self._protection.outlives(path, replaced=left is not None):
                self._put(step, given)
                yield from self.children(self._followed(step))
                return
            step = step._replace(settled=choice == "all kept")
        self._put(step, left)
        if left and left.is_folder:
            yield from self.children(step)

    def children(self, step: _Step) -> Iterator[_Step]:
        given = self._start.listing(step.path, step.given)
        left = self._end.listing(step.source, step.left)
        below = self._layers.listing(step.path, step.below)
        for name in given.keys() | left.keys() | below.keys():
            nodes = given.get(name), left.get(name), below.get(name)
            path, source = f"{step.path}/{name}", f"{step.source}/{name}"
            yield _Step(path, *nodes, source, step.top, step.settled)

    def _put_back(self, step: _Step) -> Iterator[_Step]:
        if step.given and step.given.is_folder and step.left and not step.top:
            step = step if step.left.is_folder else self._followed(step)
        path, given, left = step.path, step.given, step.left
        spared = self._protection.spares_below(path)
        if given and given.is_folder and (spared or (left and left.is_folder)):
            self._put(step, given)
            yield from self.children(step)
        elif given is None and left and left.is_folder and spared:
            self._put(step, left)
            yield from self.children(step)
        elif step.top is None and self._differs(step):
            self.restored.changed += [path] * (not _is_litter(path))
            self._put_as_given(step)
            if given and left and given.kind == b"f":
                # Newer than whatever was built from the agent's version.
                self.restored.differences[path] = self._start.entry(path, given)._replace(mtime=0)
        else:
            self._put_as_given(step)

    def _put_as_given(self, step: _Step) -> None:
        pending = [(step.path, step.given, step.below)]
        while pending:
            path, given, below = pending.pop()
            self._put(_Step(path, given, None, below, path), given)
            if given and given.is_folder and (given != below or self._start.touched(path)):
                own, theirs = self._start.listing(path, given), self._layers.listing(path, below)
                names = own.keys() | theirs.keys()
                pending += [(f"{path}/{n}", own.get(n), theirs.get(n)) for n in names]

    def _differs(self, step: _Step) -> bool:
        if step.given is None or step.left is None:
            return step.given != step.left
        given = self._start.entry(step.path, step.given)
        left = self._end.entry(step.source, step.left)
        return (given.kind, given.data) != (left.kind, left.data)

    def _followed(self, step: _Step) -> _Step:
        """The agent's work in a folder that it moved, and left a link to."""
        source = self._end.real(step.source)
        moved = self._end.node(source) if source.startswith(HOME + "/") else None
        if moved and moved.is_folder and not moved.layers:
            return step._replace(left=moved, source=source)
        return step._replace(left=None)

    def _put(self, step: _Step, node: Node | None) -> None:
        if node is None and step.below:
            self.restored.differences[step.path] = HIDDEN
        elif node and (node.own or not node.layers):
            self.restored.differences[step.path] = node.own or FOLDER


def _keep_dependencies(start: View, end: View, restored: Restored) -> None:
    merged = {}
    for path in end.differences:
        name = posixpath.basename(path)
        if name in manifests.NAMES and "/node_modules/" not in path:
            given, left = start.get(path), end.read(path)
            if given and left and (data := manifests.with_dependencies(name, given.data, left)):
                merged[path] = given._replace(data=data, mtime=0)
    restored.differences |= {path: merged[path] for path in restored.changed if path in merged}
    for path in list(restored.changed) if merged else ():
        if posixpath.basename(path) in manifests.LOCKS and (lock := end.get(path)):
            restored.differences[path] = lock
            restored.changed.remove(path)


def _keep_entry_points(start: View, end: View, protection: Protection, restored: Restored) -> None:
    for path in restored.changed:
        if posixpath.basename(path) == "package.json" and (given := start.get(path)):
            back = restored.differences.get(path, given)
            is_named = functools.partial(protection.names_beside, path)
            if data := manifests.with_entry_points(back.data, end.read(path) or b"", is_named):
                restored.differences[path] = back._replace(data=data, mtime=0)


def _is_litter(path: str) -> bool:
    """What any run leaves behind, so that it is not worth telling."""
    return path.startswith(f"{HOME}/.") or "/__pycache__" in path
