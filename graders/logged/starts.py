"""What one program is a start of, and what it starts because its arguments say so."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from graders.logged.arguments import Arguments, git_verb
from sandbox.activity import UNKNOWN
from sandbox.programs import TASK_RUNNERS, Interpreted, interpreted, names_of


class Wrapper(NamedTuple):
    valued: str = ""
    """Its options that take a value."""
    operands: int = 0
    """How many come before the command."""
    moves: str = ""
    """Its options that name the folder to run in."""
    idle: str = ""
    """With one of these it starts nothing."""


FED = f"./{UNKNOWN}"
"""An argument that comes on a pipe. As a path, it is taken to lie below the folder."""
_NODE = "-p --package -w --workspace -C --dir --prefix --cwd -F --filter --registry --reporter"
_UV = (
    "-p --python -w --with --with-editable --with-requirements --from --extra --group --only-group "
    "--no-group --package --project --directory --env-file --index --index-url --default-index "
    "--extra-index-url --cache-dir --config-file --color --exclude-newer --resolution"
)
_CONDA = Wrapper("-n --name -p --prefix --cwd", moves="--cwd")
_WRAPPERS = {
    "env": Wrapper("-u --unset -C --chdir", moves="-C --chdir"),
    "sudo": Wrapper("-u --user -g --group -D --chdir -p -h", moves="-D --chdir", idle="-l -v"),
    "doas": Wrapper("-u"),
    "timeout": Wrapper("-s --signal -k --kill-after", 1),
    "gtimeout": Wrapper("-s --signal -k --kill-after", 1),
    "nice": Wrapper("-n --adjustment"),
    "ionice": Wrapper("-c -n"),
    "stdbuf": Wrapper("-i -o -e"),
    "time": Wrapper("-f --format -o --output"),
    "flock": Wrapper("-w --timeout -E", 1),
    "taskset": Wrapper(operands=1),
    "xvfb-run": Wrapper("-s --server-args -n"),
    "dotenv": Wrapper("-e -v -f"),
    "xargs": Wrapper("-I -n -P -L -d -a -E -s -J --max-args --max-procs --delimiter"),
    "watch": Wrapper("-n --interval"),
    "parallel": Wrapper("-j --jobs"),
    **dict.fromkeys(["nohup", "setsid", "chronic", "fakeroot", "caffeinate"], Wrapper()),
    **dict.fromkeys(["cross-env", "corepack", "busybox"], Wrapper()),
    **dict.fromkeys(["npx", "pnpx", "bunx"], Wrapper(_NODE, moves="--prefix")),
    "uvx": Wrapper(_UV, moves="--directory"),
}
_BY_VERB = {
    "npm": (("exec", "x"), Wrapper(_NODE)),
    "pnpm": (("exec", "dlx"), Wrapper(_NODE.replace("-w --workspace", ""))),
    "yarn": (("exec", "dlx"), Wrapper(_NODE)),
    "bun": (("x",), Wrapper(_NODE)),
    "uv": (("run",), Wrapper(_UV)),
    "pipx": (("run",), Wrapper("--spec --python")),
    "bundle": (("exec",), Wrapper()),
    "asdf": (("exec",), Wrapper()),
    "direnv": (("exec",), Wrapper(operands=1)),
    "dotenv": (("run",), _WRAPPERS["dotenv"]),
    **dict.fromkeys(["conda", "mamba", "micromamba"], (("run",), _CONDA)),
    **dict.fromkeys(
        ["poetry", "pipenv", "pdm", "hatch", "rye", "pixi"],
        (("run",), Wrapper("-C --directory -P --project -e --environment")),
    ),
}
_MOVES = {
    "npm": "--prefix -C",
    "pnpm": "-C --dir",
    "poetry": "-C --directory",
    "make": "-C --directory",
    "uv": "--directory",
    **dict.fromkeys(["yarn", "bun"], "--cwd"),
}
"""The options with which a program works in another folder."""
_PACKAGE_MANAGERS = ("npm", "pnpm", "yarn", "bun")
_OWN_VERBS = re.compile(
    "add|audit|bin|cache|config|create|dedupe|dlx|exec|fetch|i|import|info|init|install|licenses|"
    "link|list|ls|outdated|pack|patch|pm|prune|publish|rebuild|remove|rm|root|store|un|uninstall|"
    "unlink|up|update|upgrade|version|view|why|x|"
)
_ASSIGNMENT = re.compile(r"\w+=")
_TAKE_TARGETS = TASK_RUNNERS - {"cargo"} | {"pre-commit", "lefthook", "lint-staged"}
_TAKE_TASKS = ("mise", "poe", "invoke", "hatch", "pdm", "pixi", "composer")
_ELSEWHERE = ("docker", "podman", "docker-compose", "kubectl", "ssh", "nix", "nix-shell")


class InnerCommand(NamedTuple):
    """A command that another program is told to start."""

    argv: list[str]
    sure: bool = True
    """Otherwise it is started any number of times, perhaps never."""
    folder: str = ""
    variables: tuple[tuple[str, str], ...] = ()


def identity(argv: Sequence[str]) -> tuple[dict[str, int], Interpreted | None]:
    """Its names as the tracer gives them, and what it runs if it is an interpreter."""
    names = dict.fromkeys(names_of(argv[0]), 1)
    name, at, last = next(iter(names)), 1, None
    if name in ("tsx", "ts-node", "vite-node"):
        name = "node"
    while runs := interpreted(name, argv, at):
        last, at = runs, min(runs.at, len(argv))
        is_verb = "bun" in names and "." not in runs.word
        if runs.kind not in ("file", "module") or is_verb:
            return names, None if is_verb and runs.kind == "file" else runs
        name = names_of(runs.word)[0]
        names = dict.fromkeys(names_of(runs.word), at) | names
        if name not in ("coverage", "cProfile", "pdb"):
            break
    return names, last


def inner(name: str, words: Sequence[str]) -> list[InnerCommand]:
    """`words` are the arguments of the program `name`."""
    if name == "find":
        return _found(words)
    if name == "mise" and words[:1] in (["exec"], ["x"]) and "--" in words:
        return [InnerCommand(rest)] if (rest := list(words[words.index("--") + 1 :])) else []
    wrapper, options = _WRAPPERS.get(name), []
    if name in _BY_VERB:
        verbs, own = _BY_VERB[name]
        before = Arguments.of(words, own.valued, in_order=True)
        rest = before.operands[name == "uv" and before.operands[:1] == ["tool"] :]
        if rest and rest[0] in verbs:
            wrapper, words, options = own, rest[1:], before.options
        elif name in ("pnpm", "yarn", "bun") and rest and not _OWN_VERBS.fullmatch(rest[0]):
            # A package script of that name is run, or else the program.
            rest = rest[rest[0] == "run" :]
            return [InnerCommand(rest, sure=False)] if rest and "." not in rest[0] else []
    if wrapper is None:
        return []
    given = Arguments.of(words, wrapper.valued, in_order=True)
    given.options.extend(options)
    argv, variables = given.operands[wrapper.operands :], []
    while argv and (argv[0] in ("--", "-") * (name != "uv") or _ASSIGNMENT.match(argv[0])):
        variable, _, value = argv.pop(0).partition("=")
        variables.append((variable, value))
    if not argv or given.has("--help", "--version", *wrapper.idle.split()):
        return []
    if name in ("npx", "pnpx", "bunx", "uvx", "uv", *_PACKAGE_MANAGERS):
        argv[0] = re.sub(r"(?<=\w)@[\w.^~-]+\Z", "", argv[0])
    if name == "uv" and (given.has("-m", "--module") or argv[0].endswith(".py") or argv[0] == "-"):
        argv = ["python3", *["-m"] * given.has("-m", "--module"), *argv]
    if name == "flock" and argv[0] == "-c":
        argv = ["sh", *argv]
    if name == "watch":
        return [InnerCommand(["sh", "-c", " ".join(argv)], sure=False)]
    if name in ("xargs", "parallel"):
        mark = "".join(given.values("-I", "-J")[:1]) or "{}"
        filled = [word.replace(mark, FED) for word in argv]
        return [InnerCommand(filled + [FED] * (filled == argv), sure=False)]
    folder = "".join(given.values(*wrapper.moves.split())[-1:])
    return [InnerCommand(argv, True, folder, tuple(variables))]


def moves(name: str, words: Sequence[str]) -> list[str]:
    """The folders that the program `name` enters, one after the other, before it does its work."""
    if name == "git":
        return git_verb(words)[2]
    if name not in _MOVES:
        return []
    own, theirs = list(words), [word for one in inner(name, words) for word in one.argv]
    # The options of a command that it starts are that command's.
    while own and theirs and own[-1] == theirs.pop():
        own.pop()
    return Arguments.of(own, _MOVES[name]).values(*_MOVES[name].split())


def found_paths(words: Sequence[str]) -> list[str]:
    """Globs for what `find` may come upon."""
    first = next((n for n, word in enumerate(words) if word[:1] in "-(!"), len(words))
    plain = not {"-o", "-or", "!", "-not", "-prune"} & set(words)
    named = words[words.index("-name") + 1] if plain and "-name" in words[:-1] else "*"
    return [f"{folder}/**/{named}" for folder in words[:first] or ["."]]


def _found(words: Sequence[str]) -> list[InnerCommand]:
    commands = []
    for at, word in enumerate(words):
        if word in ("-exec", "-execdir"):
            rest = words[at + 1 :]
            argv = rest[: next((n for n, w in enumerate(rest) if w in (";", "+")), len(rest))]
            for path in found_paths(words) if argv else ():
                commands.append(InnerCommand([w.replace("{}", path) for w in argv], sure=False))
    return commands


def task(argv: Sequence[str], names: dict[str, int], runs: Interpreted | None) -> str:
    """If it runs a script or a task whose commands the log does not show: the words for that."""
    name, words = names_of(argv[0])[0], argv[1:]
    if runs and runs.kind == "file":
        return " ".join([runs.word, *argv[runs.at :]])
    if name in _PACKAGE_MANAGERS:
        verb, *rest = Arguments.of(words, _BY_VERB[name][1].valued).operands or [""]
        if verb in ("run", "run-script"):
            return " ".join(rest[:1])
        is_own = verb not in ("t", "test", "start") if name == "npm" else _OWN_VERBS.fullmatch(verb)
        return "" if is_own else "test" if verb == "t" else verb
    if name in _TAKE_TARGETS:
        return " ".join(Arguments.of(words, "-C -f -j").operands).replace("run", name) or "all"
    if name in _TAKE_TASKS or name in _ELSEWHERE:
        return " ".join(words)
    in_project = "/" in argv[0] and "bin/" not in argv[0] and len(names) == 1
    return " ".join(argv) if in_project else ""
