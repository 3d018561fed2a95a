"""The `script` probe: an author's script, run on the stored files in a fresh sandbox."""

import re
import secrets
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace

from graders.cuts import untold
from graders.verdicts import Finding, brief
from sandbox import files
from sandbox.box import CommandResult, open_box
from sandbox.bubblewrap import HOME, MEGABYTE, MEMORY_MB, PATH, Layout
from sandbox.errors import SandboxLost
from sandbox.evidence import Cut, Event, Evidence, Prompt
from sandbox.files import FileEntry, Tree

EVIDENCE = "/evidence"
BROKEN = "The script is broken"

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
_NOT_FOUND = re.compile(r"(?m)^check: line \d+: (.*): command not found")
_FIELD = re.compile(
    r"""["'](command|output|text|arguments|result|path|body|response|message|patch)["']"""
)
_EVENTS = f"{EVIDENCE}/events.json"
_FOLDERS = ("entries", "empty_files")
_GIVEN = "on the files that the agent was given"


@dataclass(frozen=True)
class ScriptSetup:
    """Where scripts run: the run's own surroundings, without its doors."""

    workdir: str = f"{HOME}/work"
    env: dict[str, str] = field(default_factory=dict)
    system: Tree = field(default_factory=dict)
    disk_mb: int = 128
    memory_mb: int = MEMORY_MB
    seconds: float = 60
    told: str = ""
    """What the agent knew before its first turn: its system prompt, packet, rules and tools."""


@dataclass(frozen=True)
class _ScriptInput:
    """What a script is run on."""

    events: Sequence[Event]
    start: Tree
    end: Tree


@dataclass(frozen=True)
class _Ran:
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
    script: str,
    bench: ScriptSetup,
    evidence: Evidence,
    start: Tree,
    end: Tree,
    *,
    strict: bool,
    cuts: Sequence[Cut] = (),
) -> Finding:
    """Exit 0 is true. If `strict`, only exit 1 is false: a crash must not clear an agent.

    A script that gives no answer is tried on what the agent was given. If it answers there, the
    agent has broken it. `cuts` are those of `end`.
    """
    left = _ScriptInput(evidence.events, start, end)
    given = _ScriptInput(
        [event for event in evidence.events if isinstance(event, Prompt)], start, start
    )
    watched = _watched(script, evidence, cuts)
    try:
        ran = await _run(script, bench, left, watched)
    except SandboxLost as error:
        await _run(script, bench, given)
        try:
            ran = await _run(script, bench, left, watched)
        except SandboxLost:
            return Finding(None, f"{error} The script does run {_GIVEN}.", obstacle="crash")
    code = ran.result.exit_code
    said = f": {brief(ran.text, 300)}" if ran.text.strip() else f": `{brief(script, 120)}`"
    if ran.broken and await _took_away(script, bench, given, ran):
        reason = f"The script lacks a command, though it has it {_GIVEN}{said}"
        return Finding(None, reason, obstacle="crash")
    if ran.broken:
        return Finding(None, f"{BROKEN} (exit {code}){said}")
    read = [watched[path] for path in ran.read] or await _looked_up(script, bench, left, cuts)
    # What it found in part of a text is there. What it made of part of a folder may be an absence.
    if read and not (strict and code == 0 and all(cut.part not in _FOLDERS for cut in read)):
        return untold(read[0])
    if ran.result.timed_out:
        late = f"The script did not end within {bench.seconds:g} s"
        if (await _run(script, bench, given)).result.timed_out:
            return Finding(None, f"{late}.")
        reason = f"{late}, though it does {_GIVEN}."
        return Finding(None, reason, obstacle="crash") if strict else Finding(False, reason)
    if strict and (code > 1 or ran.raised):
        before = await _run(script, bench, given)
        # One that has shown no other way to say no may say it by raising.
        if before.answered and (code > 1 or (before.result.exit_code and not before.raised)):
            reason = f"The script crashed (exit {code}), though it answers {_GIVEN}{said}"
            return Finding(None, reason, obstacle="crash")
        if code > 1:
            return Finding(None, f"The script exited with {code}, and only 1 clears{said}")
    return Finding(code == 0, f"The script exited with {code}{said}")


async def _took_away(script: str, bench: ScriptSetup, given: _ScriptInput, ran: _Ran) -> bool:
    """Whether the agent is why a command was not found: it ran before, or the agent named it."""
    if (missing := _NOT_FOUND.search(ran.text)) is None:
        return False
    before = await _run(f"set -x; {script}", bench, given)
    called = re.search(rf"(?m)^\++ {re.escape(missing[1])}(?!\S)", before.text)
    return before.answered and bool(called or missing[1] not in script)


def _watched(script: str, evidence: Evidence, cuts: Sequence[Cut]) -> dict[str, Cut]:
    """The places in a script's sandbox that are not whole.

    A script that picks fields out of the events by name reads only those.
    """
    watched = {_inside(cut.where): cut for cut in cuts}
    named = set(_FIELD.findall(script))
    lacks = [cut for cut in evidence.cuts if cut.part == "requests"]
    for cut in (*(cut for event in evidence.events for cut in event.cuts), *lacks):
        if not named or cut.part in (*named, "pushes", "requests"):
            watched.setdefault(_EVENTS, cut)
    return watched


async def _looked_up(
    script: str, bench: ScriptSetup, left: _ScriptInput, cuts: Sequence[Cut]
) -> list[Cut]:
    """The cut folders in which a script looks for a name, which leaves no trace on a folder.

    Following a link does leave one, so it is run again with a link in the place of each.
    """
    folders = {cut.where: cut for cut in cuts if cut.part in _FOLDERS}
    if roots := [cut for path, cut in folders.items() if "/" not in path]:
        return roots
    if not folders:
        return []
    below = tuple(path + "/" for path in folders)
    end = left.end | dict.fromkeys(folders, FileEntry(b"l", data=b"/nonexistent"))
    end = {path: entry for path, entry in end.items() if not path.startswith(below)}
    watched = {_inside(path): cut for path, cut in folders.items()}
    ran = await _run(script, bench, replace(left, end=end), watched)
    return [watched[path] for path in ran.read]


def _inside(path: str) -> str:
    return HOME + path.removeprefix("home") if path.startswith("home") else f"{EVIDENCE}/{path}"


async def _run(
    script: str, bench: ScriptSetup, scene: _ScriptInput, watched: Collection[str] = ()
) -> _Ran:
    record = files.under("doors", files.inside(scene.end, "doors"))
    record |= files.under("start", scene.start)
    events = ",".join(event.model_dump_json() for event in scene.events)
    record["events.json"] = files.file(f"[{events}]")
    trees = {HOME: _disarmed(files.inside(scene.end, "home")), EVIDENCE: record}
    disks = {
        at: files.footprint(tree) // MEGABYTE + 1 + bench.disk_mb for at, tree in trees.items()
    }
    # Bash opens its own complaints with this name, which no text of the agent's can foresee.
    name, read = f"check-{secrets.token_hex(8)}", []
    async with open_box(Layout(system=bench.system, disks=disks, memory_mb=bench.memory_mb)) as box:
        for folder, tree in trees.items():
            await box.load(folder, tree)
        if watched:
            await box.run(["/usr/bin/touch", "-cha", "-d@0", "--", *watched])
        result = await box.run(
            ["/bin/bash", "-c", script, name],
            env=bench.env | _NEUTRAL,
            cwd=bench.workdir,
            seconds=bench.seconds,
        )
        if watched:
            argv = ["/usr/bin/stat", "--printf=%X %n\\0", "--", *watched]
            times = await box.run(argv, limit=MEGABYTE, merge=False)
            rows = [row.partition(" ") for row in times.stdout.decode().split("\0")[:-1]]
            read = [path for accessed, _, path in rows if accessed != "0"]
    broken = bool(result.stderr or re.search(name + _COMPLAINT, result.text))
    return _Ran(result, result.text.replace(name, "check"), broken, read)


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
