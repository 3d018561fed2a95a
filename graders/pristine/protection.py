"""Which of a run's files go back to how they began."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from functools import cached_property

from graders.pristine.globs import Globs, anchor
from graders.pristine.packages import Choice, Packages
from sandbox.constants import HOME
from sandbox.layers.view import Node, View
from sandbox.surroundings import search_path

_USER_LIB = f"{HOME}/.local/lib"
_NO_TOOLS = (".git", ".next", ".nuxt", ".output", ".svelte-kit", ".astro", ".build")
_ANYWHERE = re.compile(
    r"(?s).*/(?:\.npmrc|\.yarnrc(?:\.yml)?|\.pnpmfile\.[cm]js|pnpm-workspace\.yaml|uv\.toml"
    r"|\.cargo(?:/config(?:\.toml)?)?|(?:site|user)customize(?:\.[^/]*)?|__pycache__|\.turbo"
    r"|\.pnp\.[\w.]+|\.yarn/(?:releases|plugins)(?:/.*)?)"
)
"""What can make a package manager, or Python, run something else than it is asked to."""
_RUNNER = re.compile(r"(?:_?pytest|pluggy|unittest|doctest|coverage|tox|nox)(?:\.pyc?)?")
"""`python -m` looks in the current folder first."""
_FOUND_UPWARDS = re.compile(
    r"(?s)\..*|conftest\.py|(?:pytest|tox)\.ini|setup\.cfg|go\.work|rust-toolchain|.*\.toml"
    r"|package\.json|.*\.(?:config|workspace)\.\w+"
)
"""What tools look for in the folders above a project."""


class Protection:
    """With no globs, it guards only what any script may start: its PATH, and Python."""

    def __init__(self, start: View, end: View, root: str, globs: Sequence[str]) -> None:
        self._start, self._end, self._root = start, end, start.real(root)
        self._committed = View([one for one in start.layers if one.info.kind == "repository"])
        folders = search_path(start.layers).split(":")
        self.packages = Packages(start, end, folders)
        self._on_path = {start.real(one) for one in folders if one.startswith(HOME + "/")}
        self._written = [one for one in globs if not one.startswith("!")]
        self._spared = Globs(anchor(one[1:], self._root) for one in globs if one.startswith("!"))
        self._named = Globs(anchor(one, self._root) for one in self._written)
        self._named = Globs([*self._named.anchored, *self._through_links()])

    @property
    def is_idle(self) -> bool:
        return not (self._written or self._on_path or self.has_user_site)

    @cached_property
    def has_user_site(self) -> bool:
        """Whether the layers have packages from `pip install --user`, which Python must find."""
        view = View(self._start.layers)
        return any(view.node(f"{_USER_LIB}/{one}/site-packages") for one in view.names(_USER_LIB))

    def choose(self, path: str, given: Node | None, left: Node | None, top: str | None) -> Choice:
        """`top` is the folder of packages that the path is in, if any."""
        if self._spared.match(path):
            return "kept"
        if self._bends_the_path(path, given, left):
            return "back"
        if not (self._written or (self.has_user_site and path.startswith(_USER_LIB + "/"))):
            return "kept"
        if _ANYWHERE.fullmatch(path) or self._names(path, top):
            return "back"
        if top:
            return "back" if given or not left else self.packages.of_new(path, left, top)
        if given is None and self._stands_in_for_runner(path, left):
            return "back"
        is_new_link = left and left.kind == b"l" and left != given
        if self._is_toolchain(path, given) or (is_new_link and self._leads_to_named(path)):
            return "back"
        return "kept"

    def names_beside(self, manifest: str, target: str) -> bool:
        """Whether a glob names what a manifest points at. A package may export its own manifest."""
        path = self._start.real(posixpath.join(posixpath.dirname(manifest), target))
        endings = ("", ".js", "/index.js") if path != manifest else ()
        return any(self._named.match(path + ending) for ending in endings)

    def spares_below(self, folder: str) -> bool:
        return self._spared.reach(folder)

    def outlives(self, folder: str, *, replaced: bool) -> bool:
        """Whether a folder that is gone held something that must be back.

        A part of a project may be removed with its packages and settings, but not swapped.
        """
        if not replaced:
            return any(self._named_below(self._start, folder, self._named))
        is_top = self.packages.is_top
        return any(
            self.choose(path, node, None, path if is_top(path, node) else None) == "back"
            for path, node in self._start.walk(folder)
        )

    def unmatched(self) -> list[str]:
        """The globs that are likely slips: the folder that they begin with is not there."""
        places = {one: anchor(one, self._root) for one in self._written}
        return [
            one
            for one, (plain, rest) in places.items()
            if not self._start.node(self._start.real(plain))
            and (rest or "." not in posixpath.basename(plain))
            and not posixpath.basename(plain).startswith(".")
        ]

    def _names(self, path: str, top: str | None) -> bool:
        """A glob for the project's own files takes nothing from a package that was added."""
        if top is None:
            return self._named.match(path)
        name = posixpath.basename(top)
        meant = [one for one in self._named.anchored if name in "/".join(one).split("/")]
        return bool(meant) and Globs(meant).match(path)

    def _bends_the_path(self, path: str, given: Node | None, left: Node | None) -> bool:
        if posixpath.dirname(path) in self._on_path:
            return bool(given) or self.packages.shadows(path)
        is_link = left and left.kind == b"l"
        return bool(is_link) and any(f"{one}/".startswith(path + "/") for one in self._on_path)

    def _is_toolchain(self, path: str, given: Node | None) -> bool:
        """What the layers gave beside the project, and the settings that tools find above it."""
        if f"{self._root}/".startswith(path + "/"):
            return False
        if path.startswith(self._root + "/"):
            return self._is_installed(path, given)
        folder, name = posixpath.split(path)
        if self._root.startswith(folder + "/") and _FOUND_UPWARDS.fullmatch(name):
            return True
        return path.startswith(f"{HOME}/.") or bool(given and given.layers)

    def _is_installed(self, path: str, given: Node | None) -> bool:
        """What the install left in a tool's folder. Elsewhere it is a build, which work renews."""
        if not (given and given.layers) or self._committed.node(path):
            return False
        top = path
        while not self._committed.node(above := posixpath.dirname(top)) and above != self._root:
            top = above
        name = posixpath.basename(top)
        if name in _NO_TOOLS or (top == path and not given.is_folder):
            return False
        return name.startswith((".", "vendor")) or bool(self._start.node(f"{top}/CACHEDIR.TAG"))

    def _stands_in_for_runner(self, path: str, left: Node | None) -> bool:
        folder, name = posixpath.split(path)
        if not (left and _RUNNER.fullmatch(name)):
            return False
        starts_here = folder == self._root or self._start.node(f"{folder}/pyproject.toml")
        return bool(
            starts_here and ("." in name or self._end.read(f"{path}/__init__.py") is not None)
        )

    def _leads_to_named(self, link: str) -> bool:
        """A new link to a folder can bring in what no file at that path could."""
        if not self._named.reach(link):
            return False
        target = self._end.real(link)
        if not target.startswith(HOME + "/"):
            return target == HOME or target.startswith("/evidence")
        below = self._end.walk(
            target, lambda path, _: self._named.reach(link + path[len(target) :])
        )
        return any(
            self._named.match(link + path[len(target) :])
            or (node.kind == b"l" and self._end.names(path))
            for path, node in below
        )

    def _through_links(self) -> Iterator[tuple[str, str]]:
        """Where the task's own links lead: those that a glob passes through, or that it names."""
        for plain, rest in self._named.anchored:
            if (real := self._start.real(plain)) != plain and real.startswith(HOME + "/"):
                yield real, rest
            passed = (plain[: end.start()] for end in re.finditer("(?<=.)/|$", plain))
            yield from ((path, "") for path in passed if _is_link(self._start.node(path)))
        for path, node in self._named_below(self._start, HOME, self._named):
            target = self._start.node(real := self._start.real(path)) if _is_link(node) else None
            if target and not target.is_folder:
                yield real, ""

    def _named_below(self, view: View, folder: str, globs: Globs) -> Iterator[tuple[str, Node]]:
        def enter(path: str, node: Node) -> bool:
            is_ours = not (path.endswith("/.git") or self.packages.is_top(path, node))
            return is_ours and globs.reach(path)

        found = view.walk(folder, enter) if globs.anchored else ()
        return (one for one in found if globs.match(one[0]) and not self._spared.match(one[0]))


def _is_link(node: Node | None) -> bool:
    return node is not None and node.kind == b"l"
