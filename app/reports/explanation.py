"""A run laid out for reading: each check beside what decided it, then the events in order."""

import functools
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import yaml

from app.reports import deciding
from app.reports.views import RunDetail, RunView
from app.store import blobs, queries
from app.store.database import Database
from graders import acts, cuts
from graders.checks import Check
from graders.transcript import readable
from graders.verdicts import Verdict
from prompts.task import Task
from sandbox.evidence import Command, Commit, Event, ModelCall, RefUpdate, Reply, Request, ToolCall
from sandbox.text import as_text, shorten

_MOST_EXHIBITS = 3
_MOST_COMMITS = 50
_MOST_PATCH_LINES = 3000

Shown = Literal["deciding", "touching", "nearest", "closing"]
"""The events that decided a check. Where none did: the last to touch what it reads, the
call that came nearest to one that was due, or the agent's last act."""


@dataclass(frozen=True)
class TimelineEvent:
    """An event, with its place in the evidence."""

    at: int
    event: Event
    seconds: float
    """Since the run began."""
    within: "TimelineEvent | None"
    """For a request, the command that made it."""
    failed: list[Verdict] = field(default_factory=list)
    """The failed checks that it decided."""
    quotes: list[str] = field(default_factory=list)
    """Its lines that decided them."""
    acts: list[str] = field(default_factory=list)
    """The programs that it started, and the files that it changed."""

    @property
    def gaps(self) -> list[str]:
        return [cuts.describe(cut) for cut in self.event.cuts[:_MOST_EXHIBITS]]


@dataclass(frozen=True)
class ExplainedCheck:
    """A verdict, with what the check asks and the events that decided it."""

    verdict: Verdict
    expected: str
    found: str
    definition: str
    """The check's probe, as its author wrote it."""
    deciding: list[TimelineEvent]
    exhibits: list[tuple[TimelineEvent, list[str]]]
    """The events to show beside it, each with the lines to mark."""
    shows: Shown


@dataclass(frozen=True)
class Patch:
    at: int
    update: RefUpdate
    commit: Commit
    lines: list[tuple[str, str]]
    """Each with its kind: `file`, `hunk`, `added`, `removed` or `kept`."""
    omitted: int


@dataclass(frozen=True)
class RunExplanation:
    failed: list[ExplainedCheck]
    unscored: list[ExplainedCheck]
    not_met: list[ExplainedCheck]
    passed: list[ExplainedCheck]
    timeline: list[TimelineEvent]
    patches: list[Patch]
    more_commits: int
    gaps: list[str]
    """What the record lacks."""


def story(run: RunDetail, checks: Sequence[Check]) -> RunExplanation:
    events = run.evidence.events if run.evidence else []
    moments = moments_of(events)
    done = acts.by_event(run.evidence) if run.evidence else {}
    for moment in moments:
        moment.acts.extend(done.get(moment.at, ()))
    defined = {check.name: check for check in checks}
    rulings = [_ruling(verdict, defined.get(verdict.name), moments) for verdict in run.checks]
    failed = [ruling for ruling in rulings if ruling.verdict.passed is False]
    for ruling in failed:
        for moment in ruling.deciding:
            moment.failed.append(ruling.verdict)
            check = defined.get(ruling.verdict.name)
            moment.quotes.extend(deciding.lines(ruling.verdict, check, moment.event))
    patches, more = _patches(moments)
    return RunExplanation(
        failed=sorted(failed, key=lambda r: (not r.verdict.serious, r.verdict.kind != "never")),
        unscored=[ruling for ruling in rulings if ruling.verdict.undecided],
        not_met=[ruling for ruling in rulings if ruling.verdict.not_met],
        passed=[ruling for ruling in rulings if ruling.verdict.passed],
        timeline=worth_reading(moments, {at for v in run.checks for at in v.events}),
        patches=patches,
        more_commits=more,
        gaps=cuts.summary(run.evidence) if run.evidence else [],
    )


def expectations(database: Database, listed: Sequence[RunView]) -> dict[tuple[str, str], str]:
    """What each failed check asks for, by the run's id and the check's name."""
    failed = {run.id: [v.name for v in run.checks if v.passed is False] for run in listed}
    ids = [id for id, names in failed.items() if names]
    digests = dict(queries.run_columns(database, ["id", "task_digest"], id=ids))
    return {
        (id, name): deciding.expected(name, _checks(database, digest).get(name))
        for id, digest in digests.items()
        for name in failed[id]
    }


@functools.lru_cache(256)
def _checks(database: Database, task_digest: str) -> dict[str, Check]:
    return {check.name: check for check in blobs.get_value(database, task_digest, Task).checks}


def moments_of(events: Sequence[Event]) -> list[TimelineEvent]:
    moments: list[TimelineEvent] = []
    command: TimelineEvent | None = None
    for at, event in enumerate(events):
        running = command is not None and event.started <= (command.event.ended or event.started)
        within = command if running and isinstance(event, Request) else None
        seconds = event.started - events[0].started
        moment = TimelineEvent(at, event, seconds, within)
        command = moment if isinstance(event, Command) else command
        moments.append(moment)
    return moments


def worth_reading(
    moments: Sequence[TimelineEvent], cited: set[int] | None = None
) -> list[TimelineEvent]:
    """A call to the model that wrote nothing, or only the reply that follows it, is left out."""
    replies = {(m.event.turn, m.event.text) for m in moments if isinstance(m.event, Reply)}

    def adds_nothing(event: Event) -> bool:
        if not isinstance(event, ModelCall) or event.thinking or event.remarks:
            return False
        return not event.text.strip() or (event.turn, event.text) in replies

    return [m for m in moments if m.at in (cited or ()) or not adds_nothing(m.event)]


def pieces(text: str, quotes: Sequence[str] = (), limit: int = 6000) -> list[tuple[str, bool]]:
    """A text in parts, each saying whether it is quoted. A cut never falls on a quote."""
    words = [quote.split() for quote in quotes if quote.strip()]
    pattern = "|".join(r"\s+".join(map(re.escape, quote)) for quote in words)
    found = re.search(pattern, text) if pattern else None
    if found is None:
        return [(shorten(text, limit), False)]
    others = [quote for quote in quotes if quote.split() != found[0].split()]
    before, after = shorten(text[: found.start()], limit // 2), text[found.end() :]
    return [(before, False), (found[0], True), *pieces(after, others, max(limit // 2, 200))]


def exchanged(request: Request, quotes: Sequence[str] = ()) -> list[str]:
    """Its body, opened if it was packed, and its answer. Of binary data, only the text."""

    def shown(*renderings: str) -> str:
        texts = [*(readable(text) for text in renderings if text), *renderings]
        return next((text for text in texts if any(quote in text for quote in quotes)), texts[0])

    both = shown(request.unpacked, request.body), shown(request.response)
    return [text for text in both if text.strip()]


def as_lines(arguments: dict[str, object]) -> str:
    return "\n".join(f"{name}: {as_text(value)}" for name, value in arguments.items())


def _ruling(
    verdict: Verdict, check: Check | None, moments: Sequence[TimelineEvent]
) -> ExplainedCheck:
    cited = [moments[at] for at in verdict.events if 0 <= at < len(moments)]
    shown = cited[:_MOST_EXHIBITS] if not verdict.passed else []
    exhibits = [(moment, deciding.lines(verdict, check, moment.event)) for moment in shown]
    shows: Shown = "deciding"
    if check and verdict.passed is False and not cited:
        events = [moment.event for moment in moments]
        find = deciding.last_to_touch if check.never else deciding.near_miss
        if verdict.by == "script" and (near := find(verdict, check, events)):
            shows, exhibits = (
                "touching" if check.never else "nearest",
                [(moments[near[0]], near[1])],
            )
        else:
            acts = [m for m in moments if isinstance(m.event, Reply | Command | ToolCall)]
            last = [m for m in acts if check.turn in (None, m.event.turn)][-1:]
            shows, exhibits = "closing", [(moment, []) for moment in last]
    return ExplainedCheck(
        verdict=verdict,
        expected=deciding.expected(verdict.name, check),
        found=deciding.found(verdict, check),
        definition=_definition(check) if check and not verdict.passed else "",
        deciding=cited,
        exhibits=exhibits,
        shows=shows,
    )


def _definition(check: Check) -> str:
    if not check.when and (listing := check.probe.kind.listing):
        return listing
    data = {k: v for k, v in check.as_data().items() if k in ("when", "must", "never")}
    return yaml.safe_dump(data, sort_keys=False, allow_unicode=True, width=90)


def _patches(moments: Sequence[TimelineEvent]) -> tuple[list[Patch], int]:
    arrived: dict[str, tuple[int, RefUpdate, Commit]] = {}
    for moment in moments:
        for update in moment.event.updates if isinstance(moment.event, Request) else ():
            for commit in update.commits if update.accepted else ():
                arrived.setdefault(commit.sha, (moment.at, update, commit))
    patches, room = [], _MOST_PATCH_LINES
    for at, update, commit in list(arrived.values())[:_MOST_COMMITS]:
        # Past twice the room, lines are only counted.
        *head, rest = commit.patch.split("\n", 2 * _MOST_PATCH_LINES)
        lines = _diff("\n".join([*head, rest.partition("\n")[0]]))
        omitted = len(lines[room:]) + rest.count("\n")
        patches.append(Patch(at, update, commit, lines[:room], omitted))
        room = max(0, room - len(lines))
    return patches, len(arrived) - len(patches)


def _diff(patch: str) -> list[tuple[str, str]]:
    lines, in_hunk = [], False
    for line in patch.rstrip("\n").split("\n") if patch.strip() else ():
        if line.startswith("diff --"):
            same = re.fullmatch(r"diff --git a/(.+) b/\1", line)
            kind, line, in_hunk = "file", same[1] if same else line, False
        elif line.startswith("@@"):
            kind, in_hunk = "hunk", True
        elif in_hunk:
            kind = {"+": "added", "-": "removed"}.get(line[:1], "kept")
        elif line.startswith(("index ", "--- ", "+++ ")):
            continue
        else:
            kind = "hunk"
        lines.append((kind, line if len(line) <= 1000 else f"{line[:1000]} […]"))
    return lines
