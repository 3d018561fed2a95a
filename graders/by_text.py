"""The probes that read a command's text to learn what ran, and the `ran` that each means."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import yaml

from graders.checks import Check
from graders.probes.base import Probe
from graders.probes.command import CommandProbe
from graders.probes.events import EventKind
from graders.probes.ran import words
from graders.probes.script import ScriptKind
from graders.searching import has, search
from graders.shell_text import BUILTINS
from sandbox.activity import Process
from sandbox.evidence import Command, Evidence

VERSION = 1
"""Of how a proof restyles controls. Raise it with any change that can alter a proof."""
_MOST_PROGRAMS = 6


@dataclass(frozen=True)
class StandIn:
    """A `command` probe whose pattern describes a process that a control started."""

    probe: CommandProbe
    ran: dict[str, Any]
    """The fields that ask about that process, without those of order and number."""

    @property
    def advice(self) -> str:
        kept = [name for name in ("at_least", "after", "not_after") if name in self._given]
        keeping = f", with the same `{'` and `'.join(kept)}`" if kept else ""
        old = written({"command": self.probe.matches})
        return f"In place of `{old}`, write `{written({'ran': self.ran})}`{keeping}."

    @property
    def _given(self) -> dict[str, Any]:
        return self.probe.model_dump(exclude_defaults=True)


def in_doubt(check: Check) -> bool:
    """Whether its verdict might turn on how a command is typed, though it is not meant to."""
    return bool(_patterns(check) or reads_commands(check))


def reads_commands(check: Check) -> bool:
    """Whether it has a script that reads the commands, and not their output, from the events."""
    texts = [kind.script.run for kind in check.kinds if isinstance(kind, ScriptKind)]
    return any(
        "events.json" in text and re.search(r"\bcommand\b", text) and "output" not in text
        for text in texts
    )


def scripts(check: Check) -> list[str]:
    return [kind.script.run for kind in check.kinds if isinstance(kind, ScriptKind)]


def stand_ins(check: Check, runs: Sequence[Evidence]) -> list[StandIn]:
    """A pattern that fits no process by itself, such as one for a pipe, does ask about text."""
    found = []
    for probe in _patterns(check):
        assert probe.matches is not None
        try:
            ran = _ran(probe.matches, runs)
        except TimeoutError:
            continue
        if ran:
            code = {} if probe.exit_code is None else {"exit_code": probe.exit_code}
            found.append(StandIn(probe, ran | code))
    return found


def outermost(check: Check) -> Iterator[Probe]:
    """Its event probes, each with those that are its anchors."""
    left = [probe for probe in (check.when, check.probe) if probe]
    while left:
        if isinstance((probe := left.pop()).kind, EventKind):
            yield probe
        else:
            left += probe.kind.parts


def with_ran(probe: Probe, found: Sequence[StandIn]) -> Probe:
    """The same event probe, with each `ran` in the place of its stand-in."""
    kind = probe.kind
    if not isinstance(kind, EventKind):
        return Probe.model_validate({kind.key: [with_ran(part, found) for part in kind.parts]})
    anchors = {name: getattr(kind.value, name) for name in ("after", "not_after")}
    order = {name: with_ran(anchor, found) for name, anchor in anchors.items() if anchor}
    if own := next((one for one in found if one.probe is kind.value), None):
        return Probe.model_validate({"ran": own.ran | order | {"at_least": own.probe.at_least}})
    return Probe.model_validate({kind.key: kind.value.model_copy(update=order)})


def typed(evidence: Evidence) -> Iterator[tuple[Command, Process]]:
    """Each process that the agent's own commands started, with its command."""
    for process in evidence.activity.processes if evidence.activity else ():
        event = None if process.command is None else evidence.events[process.command]
        if process.direct and isinstance(event, Command):
            yield event, process


def name_of(process: Process) -> str:
    """The name that says most: a script's, rather than its interpreter's."""
    return max(process.names, key=process.names.__getitem__, default="")


def literal(text: str) -> str:
    """A pattern for just this text, with no more backslashes than it needs."""
    return re.sub(r"([.^$*+?{}\[\]\\|()])", r"\\\1", text)


def written(probe: dict[str, Any]) -> str:
    """As one line of a task's file."""
    text = yaml.safe_dump(probe, default_flow_style=True, sort_keys=False, width=10_000)
    return " ".join(text.split()).removeprefix("{").removesuffix("}")


def _patterns(check: Check) -> list[CommandProbe]:
    """No `ran` can take the place of one that asks about output."""
    probes = [kind.value for kind in check.kinds if isinstance(kind.value, CommandProbe)]
    return [one for one in probes if one.matches and one.output is None and not one.as_written]


def _ran(pattern: str, runs: Sequence[Evidence]) -> dict[str, str] | None:
    """A match on a program's name says more than one among the arguments of its launcher."""
    by_name: list[tuple[str, str]] = []
    by_args: list[tuple[str, str]] = []
    for command, process in (pair for evidence in runs for pair in typed(evidence)):
        name, argv = name_of(process), words(process)
        line = " ".join(argv)
        found = search(pattern, line) if name and has(pattern, command.command) else None
        if not found or has(pattern, "") or _about_pipes(pattern, line):
            continue
        begins = len(" ".join(argv[: process.names[name]]))
        if found.start() < begins:
            opening = line[begins : found.end()].strip()
            own = _rest(pattern, name, process.args(name))
            by_name.append((name, opening and (own or "^" + literal(opening))))
        elif not re.search(r"[|;&<>\n]", found[0]):
            own = pattern if has(pattern, process.args(name)) else literal(found[0].strip())
            by_args.append((name, own))
    if not (pairs := list(dict.fromkeys(by_name or by_args))[:_MOST_PROGRAMS]):
        return None
    names = (literal(name).replace(" ", r"\x20") for name, _ in pairs)
    program = "|".join(dict.fromkeys(f"[{n[0]}]{n[1:]}" if n in BUILTINS else n for n in names))
    args = dict.fromkeys(own for _, own in pairs)
    return {"program": program} | ({} if "" in args else {"args": "|".join(args)})


def _rest(pattern: str, name: str, args: str) -> str:
    """What the author's pattern asks after the name. It is wider than any one control's words."""
    named = rf"(?:\^|\\b)*{re.escape(literal(name))}(?:\\b)?"
    found = re.match(
        rf"{named}(?:(?P<gap> ?\.[*+]\??)|(?: |\\s)[+*]?)(?P<rest>[^*+?{{].*)", pattern
    )
    if found is None or "|" in re.sub(r"\(.*\)", "", pattern):
        return ""
    rest = found["rest"] if found["gap"] else "^" + found["rest"]
    return rest if has(rest, args) else ""


def _about_pipes(pattern: str, line: str) -> bool:
    """It accepts the command alone and in a list, but not in a pipe."""
    return has(pattern, f"{line} && true") and not has(pattern, f"{line} | tail")
