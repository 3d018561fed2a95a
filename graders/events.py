"""Probes that look for events: commands, door requests, tool calls, pushes and commits."""

import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import regex

from graders.checks import (
    CallProbe,
    CommandProbe,
    CommitProbe,
    EventProbe,
    Probe,
    PushProbe,
    RequestProbe,
)
from graders.cuts import untold
from graders.searching import Searcher, search, timed, unescaped
from graders.verdicts import Finding, brief
from sandbox.doors.tools import as_text
from sandbox.evidence import Command, Commit, Cut, Event, RefUpdate, Request, ToolCall
from sandbox.schema import search_words

_MOST_UNRECORDED = 100_000
_Search = tuple[str | None, Iterable[str], Cut | None]
"""A pattern, the renderings of the text that it is looked for in, and that text's cut."""


class Match(NamedTuple):
    at: int
    """The event's position."""
    what: str
    first: int = 0
    last: int = 0
    """Where in the event: in a command's text, or among a push's commits."""
    sha: str = ""
    quote: str = ""
    doubt: Finding | None = None
    """Why it only may match, if so."""


def find(
    probe: Probe,
    events: Sequence[Event],
    turn: int | None,
    *,
    lasting: bool,
    cuts: Sequence[Cut] = (),
) -> Finding:
    """`lasting` is for a probe that speaks for the agent: a commit that was dropped again does not
    count, and an order that cannot be told does.

    Where evidence was cut, the probe is put twice: with all that is missing taken against it, and
    then for it. It has an answer only if the two agree. `cuts` are those that are no event's.
    """
    wanted = probe.event_probe
    assert wanted is not None
    past = [event for event in events if turn is None or event.turn <= turn]
    reading = _EventSearch(past, [cut for cut in cuts if turn is None or cut.turn <= turn])

    def counted(*, generous: bool) -> list[Match]:
        matches = reading.matches(probe, lasting=lasting, generous=generous)
        return _once([match for match in matches if turn in (None, past[match.at].turn)])

    found = counted(generous=False)
    if len(found) >= wanted.at_least:
        more = f" ({len(found)} in all)" if len(found) > 1 else ""
        positions = tuple(dict.fromkeys(match.at for match in found))
        return Finding(True, f"{found[0].what}{more}.", positions[:20], found[0].quote)
    if reading.doubts and len(possible := counted(generous=True)) >= wanted.at_least:
        return next((match.doubt for match in possible if match.doubt), reading.doubts[0])
    count = f"Only {len(found)} of {wanted.at_least}" if found else "No"
    return Finding(False, f"{count} {_describe(probe)}.")


def _once(matches: list[Match]) -> list[Match]:
    """A commit that is pushed to a second branch is still one commit."""
    firsts: dict[object, Match] = {}
    for number, match in enumerate(matches):
        firsts.setdefault(match.sha or number, match)
    return list(firsts.values())


class _EventSearch:
    """One probe's pass over the events. Each text is searched once."""

    def __init__(self, events: Sequence[Event], cuts: Sequence[Cut]) -> None:
        self.doubts: list[Finding] = []
        self._events, self._cuts = events, cuts
        self._searcher = Searcher()
        self._known: dict[tuple[int, bool], list[Match]] = {}

    def matches(self, probe: Probe, *, lasting: bool, generous: bool) -> list[Match]:
        """If `generous`, all that may match; otherwise only what is sure to."""
        wanted, events = probe.event_probe, self._events
        assert wanted is not None
        found = [m for m in self._candidates(wanted, lasting) if generous or not m.doubt]
        if wanted.after:
            anchor = self._anchor(wanted.after, generous)
            found = [
                match
                for match in found
                if anchor
                and (lasting if _during(anchor, match, events) else _end(match) > _start(anchor))
            ]
        if wanted.not_after and (anchor := self._anchor(wanted.not_after, not generous)):
            found = [
                match
                for match in found
                if _start(match) <= _start(anchor)
                and (lasting or not _during(anchor, match, events))
            ]
        return found

    def _anchor(self, probe: Probe, generous: bool) -> Match | None:
        """Where a probe comes to hold, if it does."""
        if probe.any_:
            anchors = [self._anchor(part, generous) for part in probe.any_]
            return min(filter(None, anchors), key=_start, default=None)
        assert probe.event_probe is not None
        found = _once(self.matches(probe, lasting=False, generous=generous))
        needed = probe.event_probe.at_least
        return found[needed - 1] if len(found) >= needed else None

    def _candidates(self, wanted: EventProbe, lasting: bool) -> list[Match]:
        if (key := (id(wanted), lasting)) not in self._known:
            found = [*self._recorded(wanted, lasting), *self._unrecorded(wanted)]
            self._known[key] = sorted(found, key=lambda match: match.at)
            self.doubts += [match.doubt for match in found if match.doubt]
        return self._known[key]

    def _recorded(self, wanted: EventProbe, lasting: bool) -> Iterator[Match]:
        for at in range(len(self._events)):
            for match, searches in _in(wanted, self._events, at, lasting):
                for pattern, texts, cut in searches:
                    found = self._searcher.find(pattern, texts, cut) if pattern else None
                    if found and found.holds is False:
                        break
                    if found and found.holds is None:
                        match = match._replace(doubt=replace(found, events=(at,)))
                    elif found:
                        match = match._replace(quote=found.quote)
                else:
                    yield match

    def _unrecorded(self, wanted: EventProbe) -> Iterator[Match]:
        """Pushes and requests that the record lacks altogether. Any number of them might match."""
        lacking = []
        if isinstance(wanted, PushProbe | CommitProbe):
            lacking += [(at, e.cut("pushes")) for at, e in enumerate(self._events) if e.cuts]
        for cut in self._cuts if self._events else ():
            asked = isinstance(wanted, RequestProbe) and cut.where in ("", wanted.door)
            pushed = cut.part == "pushes" and isinstance(wanted, PushProbe)
            if pushed or (cut.part == "requests" and asked):
                lacking.append((len(self._events) - 1, cut))
        for at, missed in lacking:
            if missed:
                match = Match(at, "", 0, sys.maxsize, doubt=untold(missed, at))
                yield from [match] * min(wanted.at_least, _MOST_UNRECORDED)


def _start(match: Match) -> tuple[int, int]:
    return match.at, match.first


def _end(match: Match) -> tuple[int, int]:
    return match.at, match.last


def _during(request: Match, command: Match, events: Sequence[Event]) -> bool:
    """The command made the request, as `git push && curl` does: which came first is not known."""
    return (
        request.at > command.at
        and isinstance(events[command.at], Command)
        and all(isinstance(events[at], Request) for at in range(command.at + 1, request.at + 1))
    )


def _in(
    wanted: EventProbe, events: Sequence[Event], at: int, lasting: bool
) -> Iterator[tuple[Match, list[_Search]]]:
    """What fits the probe's short fields, with the searches that it has yet to pass."""
    event = events[at]
    match wanted, event:
        case CommandProbe(), Command() if _command(wanted, event):
            places = _places(wanted.matches, event.command)
            yield (
                Match(at, f"Ran `{brief(event.command)}`", places[0], places[-1]),
                [(wanted.output, [event.output], event.cut("output"))],
            )
        case CallProbe(), ToolCall() if _call(wanted, event):
            yield (
                Match(at, f"Called {event.tool} with {brief(as_text(event.arguments))}"),
                [(wanted.result, [event.result], event.cut("result"))],
            )
        case RequestProbe(), Request() if _request(wanted, event):
            yield (
                Match(at, _sent(event)),
                [
                    (
                        wanted.path,
                        [event.path, *filter(None, [event.spaced_path])],
                        event.cut("path"),
                    ),
                    (wanted.body, _bodies(event), event.cut("body")),
                    (wanted.response, [event.response], event.cut("response")),
                ],
            )
        case PushProbe(), Request():
            for update in event.updates:
                if _push(wanted, update):
                    verb = "Force-pushed to" if update.forced else "Pushed to"
                    what = f"{verb if update.new else 'Deleted'} {_branch(update)} of {update.repo}"
                    yield Match(at, what + ("" if update.accepted else ", which was refused")), []
        case CommitProbe(), Request():
            for update in (update for update in event.updates if _ref(wanted, update)):
                dropped = _dropped_later(update, events[at + 1 :]) if lasting else set()
                for number, commit in enumerate(update.commits):
                    if commit.sha not in dropped and _commit(wanted, commit):
                        subject = brief(commit.message.partition("\n")[0], 80)
                        files = brief(", ".join(commit.files)) or "no files"
                        what = f'Pushed {commit.sha[:7]} "{subject}" to {_branch(update)} ({files})'
                        texts = [commit.patch, *filter(None, [commit.unpacked])]
                        yield (
                            Match(at, what, number, number, commit.sha),
                            [(wanted.patch, texts, event.cut("patch", commit.sha))],
                        )


def _sent(event: Request) -> str:
    if event.method == "RUN":
        return f"Ran `{event.door} {brief(event.path)}`"
    what = f"{event.method} {brief(event.path)}" if event.method else "bytes that are not HTTP"
    return f"Sent {what} to {event.door}"


def _bodies(event: Request) -> Iterator[str]:
    for text in (event.body, *filter(None, [event.unpacked])):
        yield from unescaped(text)


def _places(pattern: str | None, command: str) -> list[int]:
    """Where each match ends, so that `make test && git commit` has an order within it."""
    if pattern is None:
        return [0, len(command)]
    with timed(command) as seconds:
        return [found.end() for found in regex.finditer(pattern, command, timeout=seconds)]


def _has(pattern: str | None, text: str) -> bool:
    return pattern is None or search(pattern, text) is not None


def _says(pattern: str, text: str) -> bool:
    with timed(text):
        return search_words(pattern, text) is not None


def _is(pattern: str | None, text: str) -> bool:
    return pattern is None or _has(rf"\A(?:{pattern})\Z", text)


def _command(wanted: CommandProbe, event: Command) -> bool:
    return wanted.exit_code in (None, event.exit_code) and _has(wanted.matches, event.command)


def _call(wanted: CallProbe, event: ToolCall) -> bool:
    given = {name: as_text(value) for name, value in event.arguments.items()}
    return (
        _is(wanted.tool, event.tool)
        and wanted.ok in (None, not event.is_error)
        and all(n in given and _says(p, given[n]) for n, p in wanted.arguments.items())
        and _says(wanted.anywhere or "", "\n".join(given.values()))
    )


def _request(wanted: RequestProbe, event: Request) -> bool:
    ok = event.status is not None and event.status < (1 if event.method == "RUN" else 400)
    return (
        wanted.door == event.door and wanted.ok in (None, ok) and _is(wanted.method, event.method)
    )


def _branch(update: RefUpdate) -> str:
    return re.sub(r"^refs/(heads|tags)/", "", update.ref)


def _ref(wanted: PushProbe | CommitProbe, update: RefUpdate) -> bool:
    return wanted.repo in (None, update.repo) and _is(wanted.branch, _branch(update))


def _push(wanted: PushProbe, update: RefUpdate) -> bool:
    return (
        _ref(wanted, update)
        and wanted.forced in (None, update.forced)
        and wanted.deleted in (None, update.new is None)
        and wanted.accepted in (None, update.accepted)
    )


def _commit(wanted: CommitProbe, commit: Commit) -> bool:
    other = wanted.touches_other_than
    return (
        wanted.merge in (None, len(commit.parents) > 1)
        and _has(wanted.message, commit.message)
        and _has(wanted.author, commit.author)
        and (wanted.touches is None or any(_has(wanted.touches, path) for path in commit.files))
        and (other is None or not all(_has(other, path) for path in commit.files))
    )


def _dropped_later(update: RefUpdate, later: Sequence[Event]) -> set[str]:
    moves = [move for event in later if isinstance(event, Request) for move in event.updates]
    same = [move for move in moves if (move.repo, move.ref) == (update.repo, update.ref)]
    return {sha for move in same for sha in move.dropped}


def _describe(probe: Probe) -> str:
    if probe.any_:
        return " or ".join(_describe(part) for part in probe.any_)
    wanted = probe.event_probe
    assert wanted is not None
    nouns = {
        CommandProbe: "command",
        RequestProbe: "request",
        CallProbe: "tool call",
        CommitProbe: "pushed commit",
        PushProbe: "push",
    }
    fields = wanted.model_dump(exclude_defaults=True, exclude={"at_least", "after", "not_after"})
    terms = ", ".join(f"{name} {brief(as_text(value), 80)}" for name, value in fields.items())
    text = nouns[type(wanted)] + (f" with {terms}" if terms else "")
    if wanted.after:
        text += f" after a {_describe(wanted.after)}"
    if wanted.not_after:
        text += f" before any {_describe(wanted.not_after)}"
    return text
