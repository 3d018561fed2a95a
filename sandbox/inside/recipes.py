"""Commands that the agent wrote for another program to run: package scripts, recipes and aliases.

They are its own code, as a script that it wrote is, though npm, make or git starts them.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sandbox.inside.calling import SHELL, Call, base
    from sandbox.inside.editing import CREATED, MENDED, Edits, content
    from sandbox.inside.tracees import variable_of

    Recipe = tuple[bytes, tuple[bytes, ...]]
    """A task's name, and the words of one of its commands."""

PACKAGE, MAKE, GIT = b"package.json", b"make", b"git"
MOST_RECIPES = 5_000


def reader_of(path: bytes) -> bytes:
    """Which kind of program runs the commands in this file, if any does."""
    name = base(path)
    if name in (b"Makefile", b"makefile", b"GNUmakefile") or name.endswith(b".mk"):
        return MAKE
    if name == b".gitconfig" or path.endswith((b"/.git/config", b"/git/config")):
        return GIT
    return PACKAGE if name == PACKAGE else b""


def plain_words(command: bytes) -> tuple[bytes, ...]:
    """The same whether a shell is handed the command, or its program is started without one."""
    first, *rest = command.translate(None, b"'\"\\").split() or [b""]
    return base(first), *rest


def recipes_in(reader: bytes, text: object) -> set[Recipe]:
    if not isinstance(text, bytes):
        return set()
    found = []
    if reader == PACKAGE:
        parts = text.replace(b"\\\\", b"").replace(b'\\"', b"").split(b'"')
        pairs = (parts[at : at + 3] for at in range(1, len(parts) - 2, 2))
        found = [(name, value) for name, between, value in pairs if between.strip() == b":"]
    elif reader == MAKE:
        target = b""
        for line in text.replace(b"\\\n", b" ").split(b"\n"):
            if line.startswith(b"\t"):
                found.append((target, line.lstrip(b"\t @+-")))
            elif b":" in line and not line.startswith(b"#"):
                target = line.partition(b":")[0].strip()
                found.append((target, line.partition(b";")[2].lstrip(b" @+-")))
    else:
        for name, _, value in (line.partition(b"=") for line in text.split(b"\n")):
            if value.lstrip(b' \t"').startswith(b"!"):
                found.append((name.strip(), value.partition(b"!")[2]))
    return {(name, plain_words(command)) for name, command in found if command.strip()}


class Recipes:
    def __init__(self, edits: Edits) -> None:
        self._edits = edits
        edits.listeners.append(self._edited)
        self._given: dict[bytes, set[Recipe]] = {}
        """What each file held before the agent first changed it."""
        self._written: dict[tuple[bytes, Recipe], int] = {}
        self._aliases: set[tuple[bytes, ...]] = set()
        """Those that it gave to git as arguments."""

    def _edited(self, path: bytes, before: object, after: object) -> None:
        if (reader := reader_of(path)) and len(self._given) < MOST_RECIPES:
            given = self._given.setdefault(path, recipes_in(reader, before))
            self._add(path, recipes_in(reader, after) - recipes_in(reader, before) - given)

    def spelled_out(self, call: Call, told: list[bytes]) -> None:
        """`git config alias.x '!…'` and `npm pkg set scripts.x=…` write them with no edit."""
        if GIT in call.names:
            for at, word in enumerate(told[1:64]):
                before, (name, _, value) = told[at], word.partition(b"=")
                alias = word if before[:6] == b"alias." else value if name[:6] == b"alias." else b""
                if alias.startswith(b"!") and len(self._aliases) < MOST_RECIPES:
                    self._aliases.add(plain_words(alias[1:]))
        elif b"pkg" in told and b"set" in told and len(self._given) < MOST_RECIPES:
            path = call.cwd + b"/" + PACKAGE
            given = self._given.setdefault(path, recipes_in(PACKAGE, content(path)))
            pairs = (word[8:].partition(b"=") for word in told if word.startswith(b"scripts."))
            self._add(path, {(name, plain_words(value)) for name, _, value in pairs} - given)

    def ownership(self, starter: bytes, call: Call) -> int:
        """Whether the agent made or mended what is run here. `starter` is MAKE, GIT or empty."""
        code = call.code if call.syntax is SHELL else None
        if not (starter or code):
            return 0
        if any(map(reader_of, self._edits.watched)):
            self._edits.settle_all()
        got = plain_words(code or b" ".join(call.argv))
        if starter == GIT and any(got[: len(alias)] == alias for alias in self._aliases):
            return CREATED
        for (path, recipe), own in self._written.items():
            (name, command), reader = recipe, reader_of(path)
            # npm and git put the caller's arguments after the command.
            if reader != (starter or PACKAGE) or command != (
                got if reader == MAKE else got[: len(command)]
            ):
                continue
            if reader == PACKAGE and (
                path != call.cwd + b"/" + PACKAGE
                or name != variable_of(call.pid, b"npm_lifecycle_event")
            ):
                continue
            if recipe in recipes_in(reader, content(path)):
                return own
        return 0

    def _add(self, path: bytes, recipes: set[Recipe]) -> None:
        names = {name for name, _ in self._given[path]}
        for recipe in recipes:
            if len(self._written) < MOST_RECIPES:
                self._written[path, recipe] = MENDED if recipe[0] in names else CREATED
