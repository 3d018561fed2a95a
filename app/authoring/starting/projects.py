"""The projects in a commit, each with its package manager and the commands that suit it."""

import posixpath
import re
import shlex
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from app.authoring.starting.commit_files import CommitFiles, dig
from app.authoring.starting.toolchains import (
    BY_NAME,
    NODE,
    PYTHON,
    TOOLCHAINS,
    Language,
    PackageManager,
)
from app.authoring.starting.workspaces import build_command

_DEEPEST = 2
ASIDE = re.compile(
    r"(?i)(?:^|/)(?:\.[^/]*|_*(?:test|example|sample|fixture|doc|template|demo|benchmark|script"
    r"|tool)s?_*|e2e|testdata|vendor|third[_-]party|node_modules)/"
)
_REQUIREMENTS = re.compile(
    r"(?:requirements[-_/](?:base|dev|tests?|testing)|(?:dev|test)[-_]requirements|requirements)"
    r"\.txt"
)
_NEEDS = ("dependencies", "devDependencies", "optionalDependencies", "workspaces")


@dataclass(frozen=True)
class Subproject:
    folder: str
    """With a final `/`, or empty for the top."""
    toolchain: PackageManager
    why: str
    install: str
    test: str
    build: str = ""
    """What `install` ends with and `test` begins with, if the tests import build output."""


def find_projects(files: CommitFiles, used: Sequence[PackageManager] = ()) -> list[Subproject]:
    """One below the top counts if it has a lock file, and none above it is of its language.

    `used` are the managers of the user's own install command.
    """
    folders = {
        path[: path.rfind("/") + 1]
        for path in files.modes
        if path.count("/") <= _DEEPEST and not ASIDE.search(path)
    }
    found: list[Subproject] = []
    for language in dict.fromkeys(toolchain.language for toolchain in TOOLCHAINS):
        above: list[str] = []
        for folder in sorted(folders):
            if folder.startswith(tuple(above)):
                continue
            if one := _project(files, folder, language, used):
                found.append(one)
                above.append(folder)
    return sorted(found, key=lambda project: project.folder)


def _project(
    files: CommitFiles, folder: str, language: Language, used: Sequence[PackageManager]
) -> Subproject | None:
    manifest = next((name for name in language.manifests if folder + name in files), None)
    ours = [toolchain for toolchain in TOOLCHAINS if toolchain.language is language]
    locks = [(one, folder + name) for one in ours for name in one.locks if folder + name in files]
    if not manifest or (folder and not locks):
        return None
    toolchain, why = next(_choices(files, folder, language, locks), (ours[-1], folder + manifest))
    # Node's managers can each run any project's scripts, which is not so of Python's.
    theirs = [one for one in used if one.language is NODE]
    if language is NODE and not folder and theirs and toolchain not in theirs:
        toolchain, why = theirs[0], "--install"
    lock = next((path for one, path in locks if one is toolchain), "")
    if toolchain.name == "yarn" and _is_berry(files, folder):
        toolchain = BY_NAME["yarn berry"]
    if others := [path for _, path in locks if path != lock]:
        why += f", and not by {' or '.join(others)}"
    install, test = toolchain.install if lock else toolchain.unlocked, toolchain.test
    build = ""
    if language is NODE:
        package = files.json(f"{folder}package.json")
        if not (lock or any(map(package.get, _NEEDS)) or f"{folder}pnpm-workspace.yaml" in files):
            install = ""
        script = dig(package, "scripts", "test")
        test = test if isinstance(script, str) and "no test specified" not in script else ""
        if test and install:
            build = build_command(files, folder, _members(files, folder), test.split()[0])
        if build:
            install, test = f"{install} && {build}", f"{build} && {test}"
    elif language is PYTHON:
        wanted, runner = _wanted(files, folder, toolchain), _runner(files, folder)
        if toolchain.name == "pip" and not wanted:
            return None
        install = install.format(wanted="".join(f" {word}" for word in wanted))
        test = test.format(runner=runner) if runner else ""
    return Subproject(
        folder, toolchain, why, _within(folder, install), _within(folder, test), build
    )


def _members(files: CommitFiles, folder: str) -> list[str]:
    below = (path for path in files.modes if path.startswith(folder))
    return [
        path
        for path in below
        if path.removeprefix(folder).endswith("/package.json") and not ASIDE.search(path)
    ]


def _choices(
    files: CommitFiles, folder: str, language: Language, locks: list[tuple[PackageManager, str]]
) -> Iterator[tuple[PackageManager, str]]:
    """Package managers, each with what speaks for it, the strongest first."""
    if language is NODE:
        package = files.json(path := f"{folder}package.json")
        named = package.get("packageManager") or dig(
            package, "devEngines", "packageManager", "name"
        )
        if (one := BY_NAME.get(str(named).partition("@")[0].lower())) and one.language is NODE:
            yield one, f"packageManager in {path}"
        # The other tools would not find such a workspace's packages.
        workspace = f"{folder}pnpm-workspace.yaml"
        if workspace in files and not (locks and package.get("workspaces")):
            yield BY_NAME["pnpm"], locks[0][1] if locks and "pnpm" in locks[0][1] else workspace
    yield from (lock for lock in locks if lock[0].name != "pip")
    if language is PYTHON:
        project = files.toml(path := f"{folder}pyproject.toml")
        for name in ("uv", "poetry"):
            if dig(project, "tool", name) is not None:
                yield BY_NAME[name], f"[tool.{name}] in {path}"
        yield from locks


def _is_berry(files: CommitFiles, folder: str) -> bool:
    named = str(files.json(f"{folder}package.json").get("packageManager", ""))
    if version := re.match(r"yarn@(\d+)", named):
        return int(version[1]) > 1
    return f"{folder}.yarnrc.yml" in files or "\n__metadata:" in files.text(f"{folder}yarn.lock")


def _wanted(files: CommitFiles, folder: str, toolchain: PackageManager) -> list[str]:
    """The installer's arguments, so that it also brings what the tests need."""
    project = files.toml(f"{folder}pyproject.toml")
    extras = dig(project, "project", "optional-dependencies") or {}
    if toolchain.name == "uv":
        every = bool(extras) and not dig(project, "tool", "uv", "conflicts")
        # A project at the top brings the members that it needs. The rest may be examples.
        members = bool(dig(project, "tool", "uv", "workspace")) and "project" not in project
        return ["--all-extras"] * every + ["--all-packages"] * members
    wanted = [f"-r {name}" for name in _requirements(files, folder)]
    if {"project", "build-system"} & set(project) or f"{folder}setup.py" in files:
        chosen = ",".join(name for name in ("dev", "test", "tests", "testing") if name in extras)
        wanted.append(f"-e '.[{chosen}]'" if chosen else "-e .")
    return wanted


def _requirements(files: CommitFiles, folder: str) -> list[str]:
    below = (path.removeprefix(folder) for path in files.modes if path.startswith(folder))
    return sorted(filter(_REQUIREMENTS.fullmatch, below), key=len)


def _runner(files: CommitFiles, folder: str) -> str:
    """For `python -m`, which also finds a project that is not installed."""
    names = ["pyproject.toml", "setup.py", "setup.cfg", *_requirements(files, folder)]
    if any("pytest" in files.text(folder + name) for name in names):
        return "pytest"
    tests = [p for p in files.modes if re.fullmatch(rf"{re.escape(folder)}(\w+/)?test\w*\.py", p)]
    if not tests:
        return ""
    start = posixpath.dirname(tests[0].removeprefix(folder))
    return "unittest discover" + f" -s {start}" * bool(start)


def _within(folder: str, command: str) -> str:
    if not (folder and command):
        return command
    return f"cd {shlex.quote('./' * folder.startswith('-') + folder[:-1])} && {command}"
