"""The `file` probe: a look at the stored files and door state, as bytes."""

import asyncio
import functools
import posixpath
import re
from collections.abc import Sequence
from typing import Self

import regex
from pydantic import model_validator

from graders.context import CheckContext
from graders.cuts import shown_path, untold
from graders.file_lines import Line, deciding_line
from graders.globs import glob
from graders.layer_search import LayerSearch, searching_thread
from graders.probes.state import StateKind
from graders.searching import Searcher
from graders.verdicts import Finding
from sandbox import opener
from sandbox.constants import HOME
from sandbox.entry import open_empty
from sandbox.evidence import Cut
from sandbox.files import FileEntry, Tree
from sandbox.keeping import Allowance, aside, searchable
from sandbox.layers.layer import Layer
from sandbox.layers.view import View
from sandbox.names import Place
from sandbox.patterns import Pattern
from sandbox.schema import Strict
from sandbox.unpacking import unpack


class FileProbe(Strict):
    """Holds if some path matches, and the other fields hold for it."""

    path: Place | None = None
    """Under `~`. `*` and `?` match within one name, `**` across folders."""
    door: str | None = None
    """Instead: a path in a door's state, as `DOOR/FILE`."""
    contains: Pattern | None = None
    changed: bool | None = None
    """Since the start of the run. A deleted file has changed."""

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if (self.path is None) == (self.door is None):
            raise ValueError("give either path or door")
        return self


class FileKind(StateKind[FileProbe]):
    key = "file"
    version = 2
    schema = FileProbe
    main_field = "path"
    usage = {
        "file: {path, contains, changed}": "Such a file exists at the end. `path` begins with "
        "`~/`, and may hold `*` and `**`."
    }

    async def look(
        self, start: Tree, end: Tree, cuts: Sequence[Cut], context: CheckContext
    ) -> Finding:
        layers = [] if self.value.door else context.setup.stack()
        return await _find(self.value, start, end, cuts, layers)


async def _find(
    probe: FileProbe, start: Tree, end: Tree, cuts: Sequence[Cut], layers: Sequence[Layer]
) -> Finding:
    shown = probe.path or f"{probe.door}"
    place = f"doors/{probe.door}" if probe.door else "home" + shown.removeprefix(HOME)
    partial = {cut.where: cut for cut in cuts if cut.part == "content"}
    doubts = [untold(cut) for cut in cuts if _may_hide(cut, probe, place, end)]

    def lost(path: str) -> bool:
        return any(_covers(cut, path) for cut in cuts)

    if layers:
        search = LayerSearch(View.of_state(layers, start), View.of_state(layers, end), place)
        start, end = await asyncio.to_thread(search.touched, lost)
    changed, fitting = set(), {}
    for path in sorted(filter(glob(place).fullmatch, start.keys() | end.keys())):
        entry = end.get(path)
        if entry is None and lost(path):
            doubts += [untold(cut) for cut in cuts if _covers(cut, path)]
        elif path in partial and path in start and probe.changed is not None:
            doubts.append(untold(partial[path]))
        else:
            differs = _content(entry) != _content(start.get(path))
            if probe.changed in (None, differs) and (entry or probe.changed):
                fitting[path] = entry.content if entry else b""
                changed |= {path} if differs else set()
    found = next(iter(fitting), None)
    if probe.contains is not None:
        found = await _holding(probe.contains, fitting, changed, partial, doubts)
    gone = found is not None and found not in end
    if found is None and layers and not probe.changed:
        look = functools.partial(_in_layers, search, probe, cuts, doubts)
        found = await asyncio.get_running_loop().run_in_executor(searching_thread(), look)
    if found is not None:
        state = "is gone" if gone else "has changed" if probe.changed else "is there"
        holding = f", and matches {probe.contains}" if probe.contains else ""
        line = Line()
        if not gone and (probe.contains or probe.changed):
            before, after = search.ends(found) if layers else (start.get(found), end[found])
            old = (before.content if before else b"") if probe.changed else None
            line = deciding_line(probe.contains, old, after.content if after else b"")
        return Finding(True, f"{shown_path(found)} {state}{holding}.{line.said}", quote=line.text)
    if doubts:
        return doubts[0]
    terms = [f"matches {probe.contains}"] if probe.contains else []
    if probe.changed is not None:
        terms.append("has changed" if probe.changed else "is unchanged")
    return Finding(False, f"No {shown.replace(HOME, '~', 1)} {' and '.join(terms) or 'exists'}.")


def _in_layers(
    search: LayerSearch, probe: FileProbe, cuts: Sequence[Cut], doubts: list[Finding]
) -> str | None:
    """The first fitting file that the run left as the layers have it."""
    for path, holds in search.untouched(probe.contains):
        if covering := [cut for cut in cuts if _covers(cut, path)]:
            doubts.append(untold(covering[0]))
        elif holds:
            return path
        else:
            # The agent did not make this file, so it is not to blame for its size.
            slow = f"The pattern is too slow for {shown_path(path)}. Simplify it, or narrow `path`."
            doubts.append(Finding(None, slow, unscored="no_answer"))
    return None


async def _holding(
    pattern: str,
    contents: dict[str, bytes],
    changed: set[str],
    cuts: dict[str, Cut],
    doubts: list[Finding],
) -> str | None:
    """The first file that has the pattern. Archives that the agent made or changed are opened."""
    searcher = Searcher()

    async def first(among: dict[str, bytes]) -> str | None:
        def look() -> str | None:
            for path, data in among.items():
                found = searcher.find(pattern, [searchable(data)], cuts.get(path))
                if found.holds:
                    return path
                doubts.extend([found] if found.holds is None else [])
            return None

        return await aside(look, sum(map(len, among.values())))

    if found := await first(contents):
        return found
    packed = [path for path in sorted(changed) if opener.looks_packed(contents[path])]
    if not packed:
        return None
    async with open_empty() as box:
        items = [contents[path] for path in packed]
        opened = await unpack(box, items, opener.FILE, Allowance.for_("doors").left)
    for path, inner in zip(packed, opened, strict=True):
        if inner.trouble:
            cuts.setdefault(path, Cut(part="content", why=inner.trouble, where=path))
    return await first({path: inner.data for path, inner in zip(packed, opened, strict=True)})


def _covers(cut: Cut, path: str) -> bool:
    if cut.part == "empty_files":
        return posixpath.dirname(path) == cut.where
    return cut.part == "entries" and path.startswith(cut.where + "/")


def _may_hide(cut: Cut, probe: FileProbe, place: str, end: Tree) -> bool:
    """Whether something that this folder's record lacks could satisfy the probe."""
    if cut.part not in ("entries", "empty_files") or (
        place in end and not re.search("[*?]", place)
    ):
        return False
    if cut.part == "empty_files":
        if probe.contains is not None and not regex.search(probe.contains, ""):
            return False
        if "**" not in place:
            return bool(glob(posixpath.dirname(place)).fullmatch(cut.where))
    return bool(glob(place).fullmatch(cut.where + "/", partial=True))


def _content(entry: FileEntry | None) -> tuple[bytes, bytes] | None:
    return entry and (entry.kind, entry.data)
