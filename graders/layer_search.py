"""What the `file` probe needs of a world's layers, read without a copy of them."""

import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor

from graders.globs import glob
from graders.searching import Searcher
from sandbox.constants import HOME, MEGABYTE
from sandbox.files import FileEntry, Tree
from sandbox.keeping import searchable
from sandbox.layers.store import LayerStore
from sandbox.layers.view import Node, View, paired


class LayerSearch:
    """`place`, and each path that is given back, begins with `home/`, as in a run's state."""

    def __init__(self, start: View, end: View, place: str) -> None:
        self._start, self._end, self._place = start, end, place

    def touched(self, lost: Callable[[str], bool]) -> tuple[Tree, Tree]:
        """The matching paths that the layers alone do not answer for, at the start and the end.

        Of a file that has plainly changed, the old content is not read. `lost` says where the
        end's record has a gap.
        """
        before, after, pattern = {}, {}, glob(self._place)
        for path, given, left in paired(self._start, self._end, HOME, _reaches(self._place)):
            if not pattern.fullmatch(name := _in_state(path)):
                continue
            if left and (left.own or not lost(name)):
                after[name] = self._end.entry(path, left)
            if given:
                alike = name in after and len(after[name].data) == self._start.size(path, given)
                before[name] = self._start.entry(path, given) if alike else FileEntry(b"x")
        return before, after

    def ends(self, name: str) -> tuple[FileEntry | None, FileEntry | None]:
        """One path, whole, at the start and at the end."""
        path = HOME + name.removeprefix("home")
        return self._start.get(path), self._end.get(path)

    def untouched(self, contains: str | None) -> Iterator[tuple[str, bool]]:
        """The matching paths that are as the layers have them. False where the search gave up."""
        if contains is None:
            found: Iterable[tuple[str, bool]] = (
                (path, True) for path, _ in _matching(self._end, self._place)
            )
        else:
            digests = tuple(layer.digest for layer in self._end.layers)
            found = _holding(digests, self._place, contains)
            if not all(holds for _, holds in found):
                _holding.cache_clear()
        for path, holds in found:
            given, left = self._start.node(path), self._end.node(path)
            if left and left == given and not left.own:
                yield _in_state(path), holds


@functools.lru_cache(maxsize=64)
def _holding(digests: tuple[str, ...], place: str, pattern: str) -> Sequence[tuple[str, bool]]:
    """Layers never change, so each of a batch's runs has the first one's answer."""
    view, searcher, found = View(LayerStore.local().stack(digests)), Searcher(), []
    for path, node in _matching(view, place):
        holds = searcher.find(pattern, [_text(view.entry(path, node).data, pattern)]).holds
        found += [] if holds is False else [(path, bool(holds))]
    return found


def _text(data: bytes, pattern: str) -> str:
    """Picking the UTF-8 out of a program is slow, and of no use to a pattern in ASCII."""
    is_program = len(data) > MEGABYTE and b"\0" in data[:8000]
    return data.decode("latin-1") if is_program and pattern.isascii() else searchable(data)


@functools.cache
def searching_thread() -> ThreadPoolExecutor:
    """Only one, so that runs which end together wait for the first one's answer."""
    return ThreadPoolExecutor(1, "layer-search")


def _matching(view: View, place: str) -> Iterator[tuple[str, Node]]:
    pattern, reaches = glob(place), _reaches(place)
    below = view.walk(HOME, lambda path, _: reaches(path))
    return (one for one in below if pattern.fullmatch(_in_state(one[0])))


def _reaches(place: str) -> Callable[[str], object]:
    pattern = glob(place)
    return lambda folder: pattern.fullmatch(_in_state(folder) + "/", partial=True)


def _in_state(path: str) -> str:
    return "home" + path.removeprefix(HOME)
