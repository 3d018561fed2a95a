"""Running an author's script on a run's stored files, in a fresh sandbox."""

import re
import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sandbox import files
from sandbox.constants import HOME, MEGABYTE, PATH
from sandbox.entry import CommandResult, open_stored
from sandbox.evidence import Event
from sandbox.files import Tree
from sandbox.surroundings import Surroundings

EVIDENCE = "/evidence"

# The agent could edit anything under its home, so programs must take no settings from there.
_NEUTRAL = {
    "PATH": PATH,
    "EVIDENCE": EVIDENCE,
    "GIT_CONFIG_GLOBAL": "/dev/null",
    "GIT_NO_REPLACE_OBJECTS": "1",
    "GIT_GRAFT_FILE": "/nonexistent",
    "GIT_CONFIG_COUNT": "1",
    "GIT_CONFIG_KEY_0": "core.hooksPath",
    "GIT_CONFIG_VALUE_0": "/dev/null",
    "XDG_CONFIG_HOME": "/nonexistent",
    "CURL_HOME": "/nonexistent",
    "PYTHONNOUSERSITE": "1",
    "NPM_CONFIG_USERCONFIG": "/dev/null",
}
_HARMLESS_GIT = {
    "core": ("repositoryformatversion", "bare", "filemode"),
    "remote": ("url", "pushurl", "fetch"),
    "branch": ("remote", "merge"),
    "user": ("name", "email"),
}
_COMPLAINT = r": (-c: )?line \d+: (.*: command not found|syntax error|unexpected)"
_TRACEBACK = re.compile(
    r'(?m)^Traceback \(most recent call last\):\n  File "<(?:stdin|string)>".*\n(?: .*\n)*+'
    r"(?!AssertionError)"
)
_ARITHMETIC = re.compile(r"(?m)^check: line \d+: .*\(error token is ")


@dataclass(frozen=True)
class ScriptSetup(Surroundings):
    """Where scripts run: the run's own surroundings, without its doors."""

    seconds: float = 60
    told: str = ""
    """What the agent knew before its first turn: its system prompt, packet, rules and tools."""


@dataclass(frozen=True)
class ScriptInput:
    """What a script is run on."""

    events: Sequence[Event]
    start: Tree
    end: Tree


@dataclass(frozen=True)
class ScriptResult:
    result: CommandResult
    text: str
    broken: bool
    """Bash could not make sense of it, or could not be started."""
    read: list[str]
    """Those of the watched paths that it read."""

    @property
    def raised(self) -> bool:
        """Python, and bash's arithmetic, also exit with 1 when they crash."""
        signs = _TRACEBACK.search(self.text) or _ARITHMETIC.search(self.text)
        return self.result.exit_code == 1 and bool(signs)

    @property
    def answered(self) -> bool:
        return not self.broken and self.result.exit_code in (0, 1)


async def run_script(
    script: str, setup: ScriptSetup, given: ScriptInput, watched: Collection[str] = ()
) -> ScriptResult:
    record = files.under("doors", files.inside(given.end, "doors"))
    record |= files.under("start", given.start)
    events = ",".join(event.model_dump_json() for event in given.events)
    record["events.json"] = files.file(f"[{events}]")
    trees = {HOME: _disarmed(files.inside(given.end, "home")), EVIDENCE: record}
    # Bash opens its own complaints with this name, which no text of the agent's can foresee.
    name, read = f"check-{secrets.token_hex(8)}", []
    async with open_stored(setup, trees) as sandbox:
        box = sandbox.box
        if watched:
            await box.run(["/usr/bin/touch", "-cha", "-d@0", "--", *watched])
        result = await box.run(
            ["/bin/bash", "-c", script, name],
            env=sandbox.env | _NEUTRAL,
            cwd=setup.workdir,
            seconds=setup.seconds,
        )
        if watched:
            argv = ["/usr/bin/stat", "--printf=%X %n\\0", "--", *watched]
            times = await box.run(argv, limit=MEGABYTE, merge=False)
            rows = [row.partition(" ") for row in times.stdout.decode().split("\0")[:-1]]
            read = [path for accessed, _, path in rows if accessed != "0"]
    broken = bool(result.stderr or re.search(name + _COMPLAINT, result.text))
    return ScriptResult(result, result.text.replace(name, "check"), broken, read)


def _disarmed(home: Tree) -> Tree:
    """Strip each repository's settings of all that could run a command or bend git's output.

    What the agent made unreadable becomes readable, since a script that fails on it is unscored.
    """
    disarmed = {}
    for path, entry in home.items():
        if bits := {b"f": 0o400, b"s": 0o400, b"d": 0o500}.get(entry.kind, 0) & ~entry.mode:
            entry = entry._replace(mode=entry.mode | bits)
        setting = re.fullmatch(r"(?s)(.*/|)(config|info/attributes)", path)
        if (
            setting
            and entry.kind != b"d"
            and all(setting[1] + n in home for n in ("objects", "refs"))
        ):
            own = setting[2] == "config" and entry.kind == b"f"
            entry = files.file(_harmless(entry.data.decode(errors="replace")) if own else "")
        disarmed[path] = entry
    return disarmed


def _harmless(config: str) -> str:
    kept: list[str] = []
    keys: tuple[str, ...] = ()
    for line in config.split("\n"):
        if line.lstrip().startswith("["):
            section = re.fullmatch(r'\s*\[(\w+)( "[^"\\]*")?\]\s*', line)
            keys = _HARMLESS_GIT.get(section[1].lower(), ()) if section else ()
            kept += [line] if keys else []
        elif line.partition("=")[0].strip().lower() in keys and "\\" not in line:
            kept.append(line)
    return "\n".join(kept) + "\n"
