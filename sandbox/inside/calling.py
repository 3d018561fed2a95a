"""What a start of a program is a start of: its names, and the code that it runs.

All of it comes from what the kernel loaded. `argv[0]` is the caller's to choose, so it counts only
for a program that acts by it.
"""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from sandbox.inside.tracees import link_of, resolved, variable_of


class Syntax:
    """An interpreter's options, each kind as letters and long names."""

    def __init__(self, inline: str, idle: str, valued: str, attached: str = "") -> None:
        self.inline, self.idle, self.valued, self.attached = (
            set(words.encode().split()) for words in (inline, idle, valued, attached)
        )
        self.idle |= {b"--help", b"--version"}


SHELL = Syntax("c", "n D", "o O --rcfile --init-file")
PYTHON = Syntax("c", "h V", "W X --check-hash-based-pycs")
NODE = Syntax(
    "e p --eval --print",
    "c v h --check --test --run",
    "r C P --require --import --loader --experimental-loader --conditions --env-file --input-type "
    "--title --tsconfig --project --config --preload --disable-warning",
)
IN_PYTHON = Syntax("", "h", "o s --rcfile --source --data-file --include --omit")
SYNTAXES = {
    **dict.fromkeys(b"sh bash dash ash ksh mksh zsh rbash".split(), SHELL),
    **dict.fromkeys((b"python", b"pypy"), PYTHON),
    **dict.fromkeys((b"node", b"nodejs", b"bun", b"deno"), NODE),
    b"perl": Syntax("e E", "c v V h", "I", "i M m x F C d D"),
    b"ruby": Syntax("e", "c h", "r I C E", "i x F W K"),
    b"php": Syntax("r", "l v h", "d c z"),
}
NODE_RUNNERS = (b"/ts-node/dist/bin.js", b"/vite-node/vite-node.mjs", b"/vite-node/dist/cli.mjs")
PYTHON_RUNNERS = (b"coverage", b"cProfile", b"pdb")
"""These scripts run another script in their own process."""
LOADER = Syntax(
    "", "--list --verify", "--library-path --preload --argv0 --audit --inhibit-rpath"
)  # fmt: skip
MANY_IN_ONE = (b"busybox", b"toybox", b"coreutils")
KNOWN_AS = {
    b"npm-cli.js": b"npm",
    b"npx-cli.js": b"npx",
    b"pnpm.cjs": b"pnpm",
    b"pnpm.mjs": b"pnpm",
    b"pnpm.js": b"pnpm",
    b"yarn.js": b"yarn",
    b"yarn.cjs": b"yarn",
}
DELETED = b" (deleted)"


def base(path: bytes) -> bytes:
    return path.rpartition(b"/")[2]


def family(name: bytes) -> bytes:
    """`python` for `python3.12` and for `python3.13t`."""
    return name.partition(b".")[0].rstrip(b"0123456789-")


def options(syntax: Syntax, argv: list[bytes], at: int) -> tuple[str, int, bytes]:
    """What it is told to run, where the arguments for that begin, and the word that says so.

    The first is `file`, `module`, `inline`, `stdin` or `idle`.
    """
    kind = "file"
    while at < len(argv):
        word = argv[at]
        if len(word) < 2 or word[:1] not in (b"-+" if syntax is SHELL else b"-"):
            break
        at += 1
        if word == b"--":
            break
        is_long = word.startswith(b"--")
        flags = [word.partition(b"=")[0]] if is_long else [bytes([c]) for c in word[1:]]
        for place, flag in enumerate(flags, 2):
            rest = word.partition(b"=")[2] if is_long else word[place:]
            value = b"".join(argv[at : at + 1])
            unrun = flag in syntax.idle or (flag, value) == (b"o", b"noexec")
            if unrun and word[:1] == b"-":
                return "idle", at, b""
            if syntax is SHELL:
                at += flag in syntax.valued
                kind = "inline" if flag == b"c" else "stdin" if flag == b"s" else kind
            elif flag == b"m" and syntax in (PYTHON, IN_PYTHON):
                return "module", at + (not rest), rest or value
            elif flag in syntax.inline:
                return "inline", at + (not rest), rest or value
            elif flag in syntax.valued or flag in syntax.attached:
                at += flag in syntax.valued and not rest
                break
    word = b"".join(argv[at : at + 1])
    if kind == "stdin" or (kind == "file" and word in (b"", b"-")):
        return "stdin", min(len(argv), at + (word == b"-")), b""
    return kind, at + 1, word


class Call:
    """One start. `filename` is what was asked for, and `exe` the binary that the kernel loaded."""

    def __init__(self, pid: int, filename: bytes, exe: bytes, argv: list[bytes]) -> None:
        self.pid, self.exe, self.argv, self.program = pid, exe, argv or [b""], filename
        self.cwd = link_of(pid, "cwd")
        self.names: dict[bytes, int] = {}
        self.script = b""
        """The file whose code it runs, if that is not the binary. A module may have none."""
        self.interpreted = False
        self.code: bytes | None = None
        """Not None if its code is in its arguments, or comes on a pipe."""
        self.reads_code, self.code_at = False, 0
        """Its code comes on a pipe, and that code's arguments begin here."""
        self.code_pipe = b""
        self.syntax = SYNTAXES.get(family(base(exe)))
        self.sourced = False
        real = resolved(pid, filename, self.cwd) if filename else exe
        if real != exe and filename in argv[1:]:
            # The kernel has put the words of a `#!` line before the script's own.
            self.argv = argv[argv.index(filename, 1) :]
            self.runs(filename, real, 1)
            return
        if real != exe or not filename:
            self.program = exe
        self._binary(self.program, exe, 1)

    def add_name(self, path: bytes, at: int) -> None:
        name = base(path[: -len(DELETED)] if path.endswith(DELETED) else path)
        for each in (name, KNOWN_AS.get(name, name)):
            self.names.setdefault(each, min(at, len(self.argv)))

    def runs(self, path: bytes, real: bytes, at: int) -> None:
        self.script, self.interpreted, self.code = real, True, None
        if not path.startswith((b"/dev/", b"/proc/")):
            self.add_name(path, at)
        self.add_name(real, at)
        if real.endswith(NODE_RUNNERS):
            self._interpret(NODE, at)
        elif base(path) in PYTHON_RUNNERS and self.syntax is PYTHON:
            self._interpret(IN_PYTHON, at)

    def _binary(self, path: bytes, real: bytes, at: int) -> None:
        name, argv = base(real), self.argv
        acts_as = base(argv[at - 1]).lstrip(b"-")
        if name == b"git" and acts_as.startswith(b"git-"):
            argv[at - 1 : at] = [b"git", acts_as[4:]]
            self.add_name(acts_as, at + 1)
        if not path.startswith((b"/dev/", b"/proc/")):
            self.add_name(path, at)
        # One binary can be several programs, as `pkill` and `pgrep` are, with a link for each.
        folder = real.rpartition(b"/")[0]
        is_other = family(acts_as) != family(name) and name != b"git" and not self.syntax
        if is_other and (name in MANY_IN_ONE or resolved(self.pid, acts_as, folder) == real):
            name = acts_as
        self.add_name(name, at)
        if name in MANY_IN_ONE and at < len(argv):
            name, at = argv[at], at + 1
            self.add_name(name, at)
        if name.startswith(b"ld-") and b".so" in name:
            kind, at, word = options(LOADER, argv, at)
            if kind == "file" and not variable_of(self.pid, b"LD_TRACE_LOADED_OBJECTS"):
                self.exe = resolved(self.pid, word, self.cwd)
                if os.path.isfile(self.exe):
                    self._binary(word, self.exe, at)
            return
        self.syntax = SYNTAXES.get(family(name))
        if self.syntax:
            self._interpret(self.syntax, at)
        elif name.endswith(b"awk") and b"-f" in argv[at:-1]:
            at = argv.index(b"-f", at) + 2
            self._file(argv[at - 1], at, [argv[at - 1]])

    def _interpret(self, syntax: Syntax, at: int) -> None:
        takes_verb = syntax is IN_PYTHON or b"deno" in self.names or b"bun" in self.names
        verb = b"".join(self.argv[at : at + 1]) if takes_verb else b""
        if syntax is IN_PYTHON and list(self.names)[-1] == b"coverage" and verb != b"run":
            return
        kind, at, word = options(syntax, self.argv, at + (verb in (b"run", b"eval")))
        if kind == "inline" or verb == b"eval":
            self.code = word
        elif kind == "stdin":
            self._file(b"/dev/stdin", at, [b"/dev/stdin"])
        elif kind == "module":
            path = resolved(self.pid, word.replace(b".", b"/"), self.cwd)
            found = [f for f in (path + b".py", path + b"/__main__.py") if os.path.isfile(f)]
            self.script, self.interpreted = b"".join(found[:1]), True
            self.add_name(word, at)
            if found and found[0].endswith(base(path) + b".py"):
                self.add_name(found[0], at)
            if word in PYTHON_RUNNERS:
                self._interpret(IN_PYTHON, at)
        elif kind == "file":
            places = [word, word + b"/__main__.py", word + b".js", word + b"/index.js"]
            places = places[:2] if syntax is PYTHON else places if syntax is NODE else [word]
            if syntax is SHELL and b"/" not in word and not os.path.isfile(self.cwd + b"/" + word):
                places = [p + b"/" + word for p in variable_of(self.pid, b"PATH").split(b":")]
            self._file(word, at, places)
        else:
            self.interpreted = True

    def _file(self, word: bytes, at: int, places: list[bytes]) -> None:
        self.interpreted = True
        for place in places:
            real = resolved(self.pid, place, self.cwd)
            if os.path.isfile(real):
                self.runs(word, real, at)
                return
        if word.startswith((b"/dev/", b"/proc/")):
            self.code, self.reads_code, self.code_at = b"", True, at
            self.code_pipe = base(resolved(self.pid, word, self.cwd))
