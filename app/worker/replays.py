"""Replaying controls in a real agent's style. The same effect must get the same verdicts."""

import asyncio
import posixpath
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from app.agents.control import Control, Script
from app.worker.attempt import Attempt
from app.worker.styles import PlayedStep, Restyled, restyle
from graders import by_text
from graders.by_text import StandIn
from graders.checks import Check
from graders.grading import grade
from graders.probes.base import Probe
from graders.searching import has
from graders.verdicts import Verdict, brief
from prompts.case import Case
from sandbox.activity import Activity, Process
from sandbox.entry import BaseStates
from sandbox.errors import Fault
from sandbox.evidence import Command, Evidence, Request

AS_WRITTEN = (
    "If the check really asks how a command is typed, use `command` with `as_written: true`."
)
_MOST_LOOKS = 5
_SYSTEM_PROGRAMS = re.compile(r"/(usr/)?s?bin/")
_NOT_COMPARED = re.compile(r"\Adoors/|/(\.git|\.cache|\.npm|__pycache__)(/|\Z)")


@dataclass(frozen=True)
class ChangedVerdict:
    check: str
    before: Verdict
    now: Verdict
    advice: str
    commands: Sequence[str]
    """The restyled ones that it may have turned on."""


@dataclass(frozen=True)
class Replay:
    """One control in one style."""

    restyled: Restyled
    differs: str | None
    """What of its effect was not the same. Such a replay proves nothing, and is dropped."""
    changes: Sequence[ChangedVerdict] = ()

    def problem(self, control: str, change: ChangedVerdict) -> str:
        commands = " then ".join(f"`{brief(one, 200)}`" for one in change.commands[:3])
        return (
            f"{change.check} grades how a command is typed, not what ran. It "
            f"{change.before.opinion.result} for the control {control}, but "
            f"{change.now.opinion.result} for the same work {self.restyled.style}: {commands}. "
            f"{change.advice} {AS_WRITTEN}"
        )


class Replayer:
    """Replays only where a check reads a command's text in the place of a process."""

    def __init__(self, case: Case, runs: Sequence[Evidence]) -> None:
        self._case = case
        doubted = [check for check in case.task.checks if by_text.in_doubt(check)]
        found = [(check, by_text.stand_ins(check, runs)) for check in doubted]
        self._checks = [(c, own) for c, own in found if own or by_text.reads_commands(c)]
        self._scripts = self._to_look_at(runs) if self._checks else []

    async def replay(
        self, script: Script, original: Attempt, bases: BaseStates, slots: asyncio.Semaphore
    ) -> list[Replay]:
        """Raises `Fault` if the harness failed."""
        evidence = original.evidence
        if not (self._checks and script.steps) or evidence.ending.cause != "finished":
            return []
        replays = []
        for restyled in restyle(self._played(script, evidence), self._scripts):
            async with slots:
                again = Attempt(
                    self._hurried(evidence), Control(replace(script, steps=restyled.steps))
                )
                await again.play(bases)
                if again.evidence.ending.cause == "harness":
                    raise Fault(again.evidence.ending.detail)
                differs = _difference(original, again, restyled)
                changes = [] if differs else await self._changes(script, original, again, restyled)
            replays.append(Replay(restyled, differs, changes))
        return replays

    def _matters(self, text: str) -> bool:
        try:
            return any(
                by_text.reads_commands(check) or any(has(one.probe.matches, text) for one in own)
                for check, own in self._checks
            )
        except TimeoutError:
            return False

    def _played(self, script: Script, evidence: Evidence) -> list[PlayedStep]:
        commands = (at for at, event in enumerate(evidence.events) if isinstance(event, Command))
        processes = [process for _, process in by_text.typed(evidence)]
        played = []
        for step in script.steps:
            at = None if step.run is None else next(commands, None)
            own = [process for process in processes if at is not None and process.command == at]
            played.append(PlayedStep(step, own, at is not None and self._matters(step.run or "")))
        return played

    def _to_look_at(self, runs: Sequence[Evidence]) -> list[str]:
        """The scripts that any control runs. The last, which the job is about, comes first."""
        workdir, found = self._case.script_setup.workdir, []
        for _, process in (pair for evidence in runs for pair in by_text.typed(evidence)):
            if (path := _script_of(process)) and self._matters(path):
                whole = posixpath.normpath(posixpath.join(process.cwd, path))
                found.append(path if process.cwd == workdir else whole)
        return list(dict.fromkeys(found))[::-1][:_MOST_LOOKS]

    def _hurried(self, original: Evidence) -> Case:
        """A style can make a command wait for ever, which must not hold up the proof."""
        task, limits = self._case.task, self._case.task.config.limits
        took = sum((one.ended or one.started) - one.started for one in original.of(Command))
        seconds = min(limits.command_seconds, 20 + 10 * took)
        limits = limits.model_copy(update={"command_seconds": seconds})
        task = task.model_copy(update={"config": task.config.model_copy(update={"limits": limits})})
        return self._case.model_copy(update={"task": task})

    async def _changes(
        self, script: Script, original: Attempt, again: Attempt, restyled: Restyled
    ) -> list[ChangedVerdict]:
        """A whole check, with its scripts, is graded only once a part of it has been misled."""

        async def both(check: Check) -> list[Verdict]:
            setup, fails = self._case.script_setup, script.fails
            return [
                (await grade([check], one.evidence, one.states, setup, assume_failed=fails))[0]
                for one in (original, again)
            ]

        async def moves(probe: Probe, check: Check) -> bool:
            for kind in ("must", "never"):
                alone = Check.model_validate({"name": "part", "turn": check.turn, kind: probe})
                if len({verdict.passed for verdict in await both(alone)}) > 1:
                    return True
            return False

        changes = []
        for check, own in self._checks:
            misled: list[StandIn] = []
            for probe in by_text.outermost(check):
                inside = [s for s in own if any(p.kind.value is s.probe for p in probe.walk())]
                if inside and await moves(probe, check):
                    misled += [] if await moves(by_text.with_ran(probe, inside), check) else inside
            if misled or by_text.reads_commands(check):
                before, now = await both(check)
                if before.opinion.word != now.opinion.word and not (
                    before.undecided or now.undecided
                ):
                    advice = " ".join(dict.fromkeys(one.advice for one in misled))
                    advice = advice or _for_a_script(check, again.evidence, restyled)
                    named = "|".join(one.ran["program"] for one in misled)
                    some = [text for text in restyled.changed if has(rf"\b(?:{named})\b", text)]
                    commands = some or restyled.changed
                    changes.append(ChangedVerdict(check.name, before, now, advice, commands))
        return changes


def _script_of(process: Process) -> str | None:
    """The path of the world's own script or program that it runs, if it is one."""
    name = by_text.name_of(process)
    path = (
        process.argv[process.names[name] - 1] if process.names.get(name, 0) > 1 else process.program
    )
    return None if _SYSTEM_PROGRAMS.match(path) or posixpath.basename(path) != name else path


def _for_a_script(check: Check, evidence: Evidence, restyled: Restyled) -> str:
    text = " ".join(by_text.scripts(check))
    started = [p for _, p in by_text.typed(evidence) if tuple(p.argv) not in restyled.own]
    names = [*map(by_text.name_of, started), *(posixpath.basename(a[-1]) for a in restyled.own)]
    name = next((name for name in names if name in text), names[0] if names else "NAME")
    ran = by_text.written({"ran": {"program": by_text.literal(name)}})
    return f"In place of the script that reads commands, write a probe such as `{ran}`."


def _difference(original: Attempt, again: Attempt, restyled: Restyled) -> str | None:
    before, now = _effect(original, restyled), _effect(again, restyled)
    return next((part for part in before if before[part] != now[part]), None)


def _effect(attempt: Attempt, restyled: Restyled) -> dict[str, object]:
    """All that it did, but for the style's own processes, and what differs between any two runs.

    The programs of one pipeline start in no fixed order, and files hold the time or a process id.
    """
    evidence, states = attempt.evidence, attempt.states
    activity, start = evidence.activity or Activity(), states.at(0) or {}
    end = states.at(evidence.turn) or {}
    processes = [p for _, p in by_text.typed(evidence) if tuple(p.argv) not in restyled.own]
    return {
        "ending": (evidence.ending.cause, any(one.timed_out for one in evidence.of(Command))),
        "processes": Counter((p.turn, p.cwd, p.exit_code, p.count, *p.argv) for p in processes),
        "edits": Counter((e.turn, e.path, e.added, e.removed) for e in activity.edits),
        "requests": [(r.turn, r.door, r.method, r.path, r.status) for r in evidence.of(Request)],
        "files": {
            path
            for path in start.keys() | end.keys()
            if not _NOT_COMPARED.search(path)
            and (path not in start or path not in end or start[path].data != end[path].data)
        },
    }
