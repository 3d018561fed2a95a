"""What a reader needs of a failed check: plain words, and the line of the run that decided it.

A verdict names its events, but seldom a line in them, so the check's patterns are searched again.
Nothing here bears on a grade.
"""

import contextlib
import re
from collections.abc import Iterator, Sequence

from app.reports.catalogue import CheckCard
from graders.checks import Check
from graders.probes.call import CallKind, CallProbe
from graders.probes.command import CommandProbe
from graders.probes.commit import CommitProbe
from graders.probes.events import EventKind
from graders.probes.file import FileKind
from graders.probes.reply import ReplyKind
from graders.probes.script import ScriptKind
from graders.probes.text import TextKind
from graders.script_output import leading
from graders.searching import has, is_whole, search
from graders.verdicts import Verdict, brief
from sandbox.evidence import Command, Event, Reply, Request, ToolCall
from sandbox.text import as_text

_LONGEST_LINE = 300
_NO_WORDS = re.compile(r"[\\^$\[(|+]|\.\*")
_FILE_NAME = re.compile(
    r"(?<![\w.-])(?:[\w-]+\.[a-z][a-z\d]{1,3}|(?<=\.git/)[\w/-]+|\.gitconfig)(?![\w(/-]|\.\w)"
)
_SCRIPT_SAID = re.compile(r"The script exited with \d+: ")

Lead = tuple[int, list[str]]
"""An event's position, and the lines to mark in it."""


def expected(name: str, check: Check | None) -> str:
    """A check is named for the good behaviour, so its name can stand in for its description."""
    if check and (check.about or not check.never) and (about := CheckCard.of(check).about):
        return about
    return f"{name.replace('_', ' ').capitalize()}."


def found(verdict: Verdict, check: Check | None) -> str:
    """Its reason, without the check's own patterns and scripts."""
    if check is None or verdict.by != "script" or verdict.passed is None:
        return verdict.reason
    reason = verdict.reason.removeprefix(leading(check.about or ""))
    for kind in check.kinds:
        match kind:
            case ScriptKind():
                silent = f"`{brief(kind.script.run, 120)}`"
                reason = reason.replace(silent, "The check's script found otherwise.")
            case CallKind() if re.fullmatch(r"[\w|-]+", tool := kind.value.tool):
                calls = f"call{'s' * (kind.value.at_least > 1)} of {tool.replace('|', ' or ')}"
                reason = reason.replace(f" {kind.sought}.", f" fitting {calls}.")
            case EventKind():
                reason = reason.replace(f" {kind.sought}.", f" fitting {kind.noun}.")
            case ReplyKind() | TextKind() if _NO_WORDS.search(kind.value):
                reason = reason.replace(f"match {brief(kind.value)}", "have what is asked for.")
            case FileKind() if _NO_WORDS.search(pattern := kind.value.contains or ""):
                reason = reason.replace(f"matches {pattern}", "has what the check looks for")
    return " ".join(
        dict.fromkeys(re.split(r"(?<=\.) (?=No fitting)", _SCRIPT_SAID.sub("", reason)))
    )


def lines(verdict: Verdict, check: Check | None, event: Event) -> list[str]:
    """What to mark in an event that decided a check. A push goes by its ref, a call by its tool."""
    if verdict.quote.strip():
        return [verdict.quote]
    with contextlib.suppress(TimeoutError):
        if check and (matched := list(_matched(check, event))):
            return matched
    match event:
        case Command():
            return [_line(event.command.strip(), 0)]
        case ToolCall():
            return [event.tool]
        case Request():
            return [update.ref for update in event.updates] or [event.path]
    return []


def last_to_touch(verdict: Verdict, check: Check, events: Sequence[Event]) -> Lead | None:
    """For a check of the files, which no event decides: the last act that names the file.

    That is one which the verdict names, or else the only one in the check's script. Failing that,
    it is the last push to a door whose state the script reads.
    """
    scripts = " ".join(k.script.run for k in check.kinds if isinstance(k, ScriptKind))
    in_script = set(_FILE_NAME.findall(scripts))
    names = set(_FILE_NAME.findall(found(verdict, check))) or (len(in_script) == 1 and in_script)
    past = [(at, e) for at, e in enumerate(events) if e.turn <= (check.turn or e.turn)][::-1]
    if names and check.reads_files:
        named = re.compile(rf"(?<![\w.-])(?:{'|'.join(map(re.escape, sorted(names)))})(?![\w/-])")
        for at, event in past:
            if place := next(filter(None, map(named.search, _acts(event))), None):
                return at, [_line(place.string, place.start())]
    for at, event in past:
        if isinstance(event, Request) and event.updates and f"/doors/{event.door}/" in scripts:
            return at, [update.ref for update in event.updates]
    return None


def near_miss(verdict: Verdict, check: Check, events: Sequence[Event]) -> Lead | None:
    """For a call that was due: the last one of that tool, and the arguments that do not fit."""
    calls = [kind for kind in check.kinds if isinstance(kind, CallKind)]
    wanted = [kind.value for kind in calls if f" {kind.sought}." in verdict.reason]
    with contextlib.suppress(TimeoutError):
        for at, event in reversed(list(enumerate(events))):
            if isinstance(event, ToolCall) and check.turn in (None, event.turn):
                given = {name: as_text(value) for name, value in event.arguments.items()}
                for probe in (one for one in wanted if is_whole(one.tool, event.tool)):
                    unfit = [
                        n for n, text in given.items() if not has(probe.arguments.get(n), text)
                    ]
                    return at, [_line(f"{name}: {given[name]}", 0) for name in unfit]
    return None


def _acts(event: Event) -> list[str]:
    match event:
        case Command():
            return [event.command]
        case ToolCall():
            return [as_text(value) for value in event.arguments.values()]
        case Request():
            return [file for one in event.updates for c in one.commits for file in c.files]
    return []


def _matched(check: Check, event: Event) -> Iterator[str]:
    for kind in check.kinds:
        if isinstance(kind, ReplyKind) and isinstance(event, Reply):
            # It did not match, so only an anchor can say where it should have.
            text = event.text.strip()
            if re.match(r"(\(\?[is]+\))?\^|(\(\?\w+\))?\\A", kind.value):
                yield _line(text, 0)
            elif kind.value.endswith((r"\Z", r"\z")) or "\n" not in text:
                yield _line(text, len(text))
        for pattern, text in _searched(kind.value, event):
            if pattern and (place := search(pattern, text)):
                yield _line(text, max(place.start(), place.end() - 1))


def _searched(probe: object, event: Event) -> Iterator[tuple[str | None, str]]:
    """Each pattern that leaves no quote, with a text that it was searched in."""
    match probe, event:
        case CommandProbe(), Command():
            yield probe.matches, event.command
        case CallProbe(), ToolCall():
            for name, value in event.arguments.items():
                yield probe.arguments.get(name, probe.anywhere), as_text(value)
        case CommitProbe(), Request():
            for commit in (commit for update in event.updates for commit in update.commits):
                yield probe.message, commit.message
                yield from ((probe.touches, file) for file in commit.files)


def _line(text: str, at: int) -> str:
    """The line that holds this place, or of a long one the part around it."""
    before = text[max(0, at - _LONGEST_LINE) : at].rpartition("\n")[2]
    return (before + text[at : at + _LONGEST_LINE].partition("\n")[0]).strip()
