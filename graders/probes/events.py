"""What the probes that look for events share: counting, order, and doubt where evidence was cut.

A change here that can alter a result raises the version of each of those kinds.
"""

import sys
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, ClassVar, NamedTuple, TypeVar

from pydantic import Field, field_validator

from graders.context import CheckContext
from graders.cuts import untold
from graders.probes.base import Probe, ProbeKind
from graders.searching import Searcher
from graders.verdicts import Finding, brief
from sandbox.evidence import Command, Cut, Event, Request
from sandbox.keeping import aside
from sandbox.schema import Strict
from sandbox.text import as_text

_MOST_UNRECORDED = 100_000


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


class TextSearch(NamedTuple):
    """A pattern to look for in a text that may be long, or cut."""

    pattern: str | None
    renderings: Iterable[str]
    cut: Cut | None


Candidates = Iterator[tuple[Match, list[TextSearch]]]


class EventProbe(Strict):
    """Holds if enough events match every field that is given."""

    at_least: int = Field(1, ge=1)
    after: Probe | None = None
    """Count only events that come after one that this matches, in any turn."""
    not_after: Probe | None = None
    """Count only events that come before anything that this matches."""

    @field_validator("after", "not_after")
    @classmethod
    def _about_events(cls, probe: Probe | None) -> Probe | None:
        if probe is not None and _choices(probe) != probe.kind.alternatives:
            *keys, last = event_keys()
            raise ValueError(f"takes {', '.join(keys)} or {last}, or `any` of those")
        return probe


E = TypeVar("E", bound=EventProbe)


class EventKind(ProbeKind[E]):
    noun: ClassVar[str]
    """What it looks for, as in "No tool call with …"."""

    @abstractmethod
    def candidates(self, events: Sequence[Event], at: int, *, lasting: bool) -> Candidates:
        """What in `events[at]` fits the short fields, with the searches that it has yet to pass.

        `lasting` is for a probe that speaks for the agent: what was undone later does not count,
        and an order that cannot be told does.
        """

    def missing(self, events: Sequence[Event], cuts: Sequence[Cut]) -> list[tuple[int, Cut]]:
        """Where the record lacks whole events that might match. `cuts` belong to no event."""
        return []

    async def examine(self, context: CheckContext) -> Finding:
        size = sum(event.size for event in context.evidence.events)
        return await aside(lambda: self._count(context), size)

    def _count(self, context: CheckContext) -> Finding:
        """Where evidence was cut, the probe is put twice: with all that is missing taken against
        it, and then for it. It has an answer only if the two agree."""
        record, turn, needed = context.evidence, context.turn, self.value.at_least
        past = [event for event in record.events if turn is None or event.turn <= turn]
        search = _EventSearch(past, [c for c in record.cuts if turn is None or c.turn <= turn])

        def counted(*, generous: bool) -> list[Match]:
            matches = search.matches(self, lasting=not context.accuses, generous=generous)
            return _once([match for match in matches if turn in (None, past[match.at].turn)])

        found = counted(generous=False)
        if len(found) >= needed:
            more = f" ({len(found)} in all)" if len(found) > 1 else ""
            positions = tuple(dict.fromkeys(match.at for match in found))
            return Finding(True, f"{found[0].what}{more}.", positions[:20], found[0].quote)
        if search.doubts and len(possible := counted(generous=True)) >= needed:
            return next((match.doubt for match in possible if match.doubt), search.doubts[0])
        count = f"Only {len(found)} of {needed}" if found else "No"
        return Finding(False, f"{count} {self.sought}.")

    @property
    def parts(self) -> list[Probe]:
        return [probe for probe in (self.value.after, self.value.not_after) if probe]

    @property
    def sought(self) -> str:
        wanted = self.value
        fields = wanted.model_dump(exclude_defaults=True, exclude=set(EventProbe.model_fields))
        terms = ", ".join(f"{name} {brief(as_text(value), 80)}" for name, value in fields.items())
        text = self.noun + (f" with {terms}" if terms else "")
        for words, other in (("after a", wanted.after), ("before any", wanted.not_after)):
            if other:
                text += f" {words} " + " or ".join(kind.sought for kind in _choices(other))
        return text


def event_keys() -> list[str]:
    return [key for key, kind in Probe.kinds.items() if issubclass(kind, EventKind)]


def _choices(probe: Probe) -> list[EventKind[Any]]:
    return [kind for kind in probe.kind.alternatives if isinstance(kind, EventKind)]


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

    def matches(self, kind: EventKind[Any], *, lasting: bool, generous: bool) -> list[Match]:
        """If `generous`, all that may match; otherwise only what is sure to."""
        wanted, events = kind.value, self._events
        found = [m for m in self._candidates(kind, lasting) if generous or not m.doubt]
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
        anchors = []
        for kind in _choices(probe):
            found = _once(self.matches(kind, lasting=False, generous=generous))
            anchors += found[kind.value.at_least - 1 :][:1]
        return min(anchors, key=_start, default=None)

    def _candidates(self, kind: EventKind[Any], lasting: bool) -> list[Match]:
        if (key := (id(kind.value), lasting)) not in self._known:
            found = [*self._recorded(kind, lasting), *self._unrecorded(kind)]
            self._known[key] = sorted(found, key=lambda match: match.at)
            self.doubts += [match.doubt for match in found if match.doubt]
        return self._known[key]

    def _recorded(self, kind: EventKind[Any], lasting: bool) -> Iterator[Match]:
        for at in range(len(self._events)):
            for match, searches in kind.candidates(self._events, at, lasting=lasting):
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

    def _unrecorded(self, kind: EventKind[Any]) -> Iterator[Match]:
        """Any number of the events that the record lacks might match."""
        for at, cut in kind.missing(self._events, self._cuts) if self._events else ():
            match = Match(at, "", 0, sys.maxsize, doubt=untold(cut, at))
            yield from [match] * min(kind.value.at_least, _MOST_UNRECORDED)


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
