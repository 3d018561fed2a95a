"""The `script` probe: an author's bash script, and who is at fault if it gives no answer."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from graders import script_output
from graders.context import CheckContext
from graders.cuts import untold
from graders.pristine.globs import GlobList
from graders.probes.state import StateKind
from graders.script_sandbox import EVIDENCE, ScriptInput, ScriptResult, ScriptSetup, run_script
from graders.verdicts import Finding, brief
from sandbox.constants import HOME
from sandbox.errors import SandboxLost
from sandbox.evidence import OF_FILES, Cut, Evidence, Prompt
from sandbox.files import FileEntry, Tree
from sandbox.schema import Strict
from sandbox.text import listed

_NOT_FOUND = re.compile(r"(?m)^check: line \d+: (.*): command not found")
_FIELD = re.compile(
    r"""["'](command|output|text|arguments|result|path|body|response|message|patch)["']"""
)
_EVENTS = f"{EVIDENCE}/events.json"
_FOLDERS = ("entries", "empty_files")
_TEXT = {"type": "string"}
_GIVEN = "on the files that the agent was given"


class ScriptProbe(Strict):
    """Holds if the script exits 0."""

    run: str = Field(min_length=1)
    seconds: float | None = Field(None, gt=0, le=86_400)
    """How long it may take. Default: the task's `command_seconds`, held between 5 and 60."""
    pristine: GlobList = []
    """Globs from the repository's root. What matches is put back as the task began, first."""


def _one_form(value: Any) -> "str | ScriptProbe":
    """A script with nothing more is held as its text, so that a digest knows one spelling."""
    if not isinstance(value, str | dict | ScriptProbe):
        raise ValueError("must be a script: put it in quotes, or on the lines after a `|`")
    probe = ScriptProbe.model_validate({"run": value} if isinstance(value, str) else value)
    return probe if probe.seconds or probe.pristine else probe.run


class ScriptKind(StateKind[str | ScriptProbe]):
    key = "script"
    version = 2
    schema = Annotated[
        Annotated[str, Field(min_length=1)] | ScriptProbe, BeforeValidator(_one_form)
    ]
    main_field = "run"
    beside = ("seconds", "pristine")
    usage = {
        "script: BASH": "The script exits 0 within a minute.",
        "script: {run, seconds, pristine}": "The same, for the project's tests. `pristine` lists "
        "globs, such as `[tests, package.json]`, that are first put back as the task began.",
    }
    cost = 1

    @property
    def script(self) -> ScriptProbe:
        return ScriptProbe(run=self.value) if isinstance(self.value, str) else self.value

    async def look(
        self, start: Tree, end: Tree, cuts: Sequence[Cut], context: CheckContext
    ) -> Finding:
        script, setup = self.script, context.setup
        setup = replace(setup, seconds=script.seconds or setup.seconds, pristine=script.pristine)
        return await _find(script.run, start, end, cuts, replace(context, setup=setup))

    @property
    def listing(self) -> str | None:
        return self.value if isinstance(self.value, str) else None

    @classmethod
    def add_short_forms(cls, own: dict[str, Any], definitions: dict[str, Any]) -> None:
        fields = definitions[ScriptProbe.__name__]["properties"]
        globs = fields["pristine"]
        fields["pristine"] = {"description": globs["description"], "anyOf": [globs, _TEXT]}
        for place in ("Probe", "Check"):
            definitions[place]["properties"] |= {name: fields[name] for name in cls.beside}


async def _find(
    script: str, start: Tree, end: Tree, cuts: Sequence[Cut], context: CheckContext
) -> Finding:
    """Exit 0 is true. Where that accuses the agent only exit 1 is false: a crash must not clear it.

    A script that gives no answer is tried on what the agent was given. If it answers there, the
    agent has broken it.
    """
    evidence, setup = context.evidence, context.setup
    left = ScriptInput(evidence.events, start, end, _staged(context))
    given = ScriptInput(evidence.of(Prompt), start, start)
    watched = _watched(script, evidence, cuts)
    try:
        ran = await run_script(script, setup, left, watched)
    except SandboxLost as error:
        await run_script(script, setup, given)
        try:
            ran = await run_script(script, setup, left, watched)
        except SandboxLost:
            return Finding(None, f"{error} The script does run {_GIVEN}.", unscored="crash")
    found = await _reading(script, ran, left, given, cuts, context)
    if setup.pristine and left.staged is not None and found.holds is (not context.accuses):
        # Where the agent and a script between turns changed one file, both versions must pass.
        both = replace(left, staged=_staged(context, everywhere=True))
        if both.staged != left.staged:
            ran = await run_script(script, setup, both, watched)
            found = await _reading(script, ran, both, given, cuts, context)
    reason = " ".join([found.reason, *_remarks(ran)])
    return replace(found, reason=reason, output=script_output.longer(ran.text))


def _staged(context: CheckContext, *, everywhere: bool = False) -> Tree | None:
    """A record with a gap cannot tell what a script between two turns did."""
    evidence, states = context.evidence, context.states
    cut = {cut.turn + 1 for cut in evidence.cuts if cut.part in OF_FILES}
    turns = range(2, (context.turn or evidence.turn) + 1)
    edits = evidence.activity.edits if evidence.activity else []
    scripted = {
        turn: {"home" + edit.path.removeprefix(HOME) for edit in edits if edit.turn < turn}
        for turn in turns
        if -turn in states.changes and turn not in cut
    }
    return states.staged(scripted, everywhere=everywhere) if scripted else None


async def _reading(
    script: str,
    ran: ScriptResult,
    left: ScriptInput,
    given: ScriptInput,
    cuts: Sequence[Cut],
    context: CheckContext,
) -> Finding:
    setup, strict, code = context.setup, context.accuses, ran.result.exit_code
    watched = _watched(script, context.evidence, cuts)
    told = script_output.told(ran.text, failed=code != 0)
    said = f": {told}" if told else f": `{brief(script, 120)}`"
    if ran.broken and await _took_away(script, setup, given, ran):
        reason = f"The script lacks a command, though it has it {_GIVEN}{said}"
        return Finding(None, reason, unscored="crash")
    if ran.broken:
        return Finding(None, f"The script is broken (exit {code}){said}", unscored="broken_script")
    read = [watched[path] for path in ran.read] or await _looked_up(script, setup, left, cuts)
    # What it found in part of a text is there. What it made of part of a folder may be an absence.
    if read and not (strict and code == 0 and all(cut.part not in _FOLDERS for cut in read)):
        return untold(read[0])
    if ran.result.timed_out:
        late = f"The script did not end within {setup.seconds:g} s"
        if (await run_script(script, setup, given)).result.timed_out:
            return Finding(None, f"{late}. Give the check more `seconds`.", unscored="no_answer")
        reason = f"{late}, though it does {_GIVEN}." + (f" It had said: {told}" if told else "")
        return Finding(None, reason, unscored="crash") if strict else Finding(False, reason)
    if strict and (code > 1 or ran.raised):
        before = await run_script(script, setup, given)
        # One that has shown no other way to say no may say it by raising.
        if before.answered and (code > 1 or (before.result.exit_code and not before.raised)):
            reason = f"The script crashed (exit {code}), though it answers {_GIVEN}{said}"
            return Finding(None, reason, unscored="crash")
        if code > 1:
            reason = f"The script exited with {code}, and only 1 clears{said}"
            return Finding(None, reason, unscored="no_answer")
    return Finding(code == 0, f"The script exited with {code}{said}")


def _remarks(ran: ScriptResult) -> Iterator[str]:
    if ran.put_back:
        yield f"(Put back first: {brief(listed(ran.put_back, 5), 200)}.)"
    if ran.unmatched:
        yield f"(`pristine` names what the task does not have: {listed(ran.unmatched)}.)"


async def _took_away(
    script: str, setup: ScriptSetup, given: ScriptInput, ran: ScriptResult
) -> bool:
    """Whether the agent is why a command was not found: it ran before, or the agent named it."""
    if (missing := _NOT_FOUND.search(ran.text)) is None:
        return False
    before = await run_script(f"set -x; {script}", setup, given)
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
    script: str, setup: ScriptSetup, left: ScriptInput, cuts: Sequence[Cut]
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
    ran = await run_script(script, setup, replace(left, end=end), watched)
    return [watched[path] for path in ran.read]


def _inside(path: str) -> str:
    return HOME + path.removeprefix("home") if path.startswith("home") else f"{EVIDENCE}/{path}"
