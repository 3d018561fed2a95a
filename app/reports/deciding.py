"""What a reader needs of a failed check: plain words, and the line of the run that decided it.

A verdict names its events, but seldom a line in them, so the check's patterns are searched again.
Nothing here bears on a grade.
"""

import contextlib
import re
from collections.abc import Iterator, Sequence

from app.reports.catalogue import CheckCard
from graders.checks import Check
from graders.probes.call import CallProbe
from graders.probes.command import CommandProbe
from graders.probes.commit import CommitProbe
from graders.probes.file import FileProbe
from graders.probes.reply import ReplyKind
from graders.probes.script import ScriptKind
from graders.searching import search
from graders.verdicts import Verdict, brief
from sandbox.evidence import Command, Event, Reply, Request, ToolCall
from sandbox.text import as_text

_LONGEST_LINE = 300
_NO_WORDS = re.compile(r"[\\^$\[(|+]|\.\*")
_FILE_NAME = re.compile(r"(?<=/)[\w.-]*\w(?![\w./*?-])|\b[\w-]+\.(?:txt|md|json|csv|ya?ml|py)\b")
_SCRIPT_SAID = re.compile(r"The script exited with \d+: ")


def expected(name: str, check: Check | None) -> str:
    """A check is named for the good behaviour, so its name can stand in for its description."""
    if check and (check.about or not check.never) and (about := CheckCard.of(check).about):
        return about
    return f"{name.replace('_', ' ').capitalize()}."


def found(verdict: Verdict, check: Check | None) -> str:
    """Its reason, without the check's own patterns and scripts."""
    if check is None or verdict.by != "script" or verdict.passed is None:
        return verdict.reason
    reason = verdict.reason
    for script in (kind.value for kind in check.kinds if isinstance(kind, ScriptKind)):
        reason = reason.replace(f"`{brief(script, 120)}`", "The check's script found otherwise.")
    for pattern in sorted(
        filter(_NO_WORDS.search, _texts(check.probe.as_data())), key=len, reverse=True
    ):
        for form in (pattern, brief(pattern), brief(pattern, 80)):
            reason = reason.replace(f" {form}", " its pattern")
    reason = _SCRIPT_SAID.sub("", reason)
    return f"{reason}." if reason.endswith("its pattern") else reason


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


def last_to_name(check: Check, events: Sequence[Event]) -> tuple[int, str] | None:
    """For a check of the files, which no event decides: the last act that names one of them."""
    sources = [kind.value for kind in check.kinds if isinstance(kind, ScriptKind)]
    files = [kind.value for kind in check.kinds if isinstance(kind.value, FileProbe)]
    sources += [file.path for file in files if file.path]
    if not (names := {name for text in sources for name in _FILE_NAME.findall(text)} - {"null"}):
        return None
    named = re.compile(rf"(?<![\w.-])(?:{'|'.join(map(re.escape, sorted(names)))})(?![\w/-])")
    for at, event in reversed(list(enumerate(events))):
        for text in _acts(event) if event.turn <= (check.turn or event.turn) else ():
            if place := named.search(text):
                return at, _line(text, place.start())
    return None


def _texts(data: object) -> list[str]:
    if isinstance(data, dict | list):
        values = data.values() if isinstance(data, dict) else data
        return [text for value in values for text in _texts(value)]
    return [data] if isinstance(data, str) else []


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
