"""An adoption: prove each person's prompt with its task's world and checks, and only then write."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from textwrap import shorten

from app.authoring import pushing
from app.settings import Settings
from prompts.adoption import Original, confirm_command, is_unconfirmed, record
from prompts.case import Case
from prompts.disagreements import disagreements
from prompts.library import Library
from prompts.task import Task
from sandbox.errors import BadInput
from sandbox.text import plural
from sync import adopt as adoption
from sync.adopt import AdoptedVersion
from sync.connection import Connection
from sync.prompts import PRODUCTION
from sync.push import Push
from sync.remedies import command
from sync.survey import Pair, survey


@dataclass(frozen=True)
class _Adoption:
    pair: Pair
    versions: list[AdoptedVersion]
    cases: list[Case]


def adopt(
    settings: Settings,
    connection: Connection,
    library: Library,
    tell: Callable[[str], None],
    words: Sequence[str] = (),
    *,
    dry_run: bool = False,
) -> int:
    """How many prompts were adopted. One that cannot be stops no other, and is named at the end."""
    pairs, named = survey(connection, library, words), {word.casefold() for word in words}
    going, problems = [], {}
    for pair in (pair for pair in pairs if pair.kind == "task"):
        try:
            if _is_adopted(pair):
                _look_again(connection, pair, library, tell)
            elif _is_due(pair, library, named, tell):
                going.append(_prepare(settings, connection, library, pair, tell))
        except BadInput as error:
            problems[pair.name] = str(error)
    if going and not dry_run:
        tell(f"Proving {plural(len(going), 'task')}.")
        for one in going:
            if failures := pushing.failed_proofs(settings, one.cases):
                remedy = "Edit the prompt in Langfuse, and adopt it again."
                problems[one.pair.name] = "\n".join([*failures[:3], remedy])
        going = [one for one in going if one.pair.name not in problems]
    if going and dry_run:
        tell("This was a dry run; nothing was proven or changed.")
    elif going:
        _store(connection, library, pairs, going)
        pushing.set_up_project(connection, tell)
        tell(f"Adopted {plural(len(going), 'prompt')}. After an edit, adopt again to check it.")
    elif not problems:
        tell("Nothing to adopt.")
    if problems:
        raise BadInput(
            "\n".join(f"{name} was not adopted. {why}" for name, why in problems.items())
        )
    return len(going)


def confirm(
    connection: Connection,
    library: Library,
    tell: Callable[[str], None],
    words: Sequence[str],
    *,
    dry_run: bool = False,
) -> int:
    """Record that these prompts ask for the work that is checked. How many were in doubt."""
    pairs = [pair for pair in survey(connection, library, words) if pair.kind == "task"]
    if not words or {word.casefold() for word in words} - {n for p in pairs for n in _names(p)}:
        raise BadInput("--confirm needs the code or name of each task whose words you have read.")
    pairs = [pair for pair in pairs if _names(pair) & {word.casefold() for word in words}]
    if waiting := [pair.name for pair in pairs if not _is_adopted(pair)]:
        raise BadInput(
            f"Not adopted, so there is nothing to confirm: {', '.join(waiting)}. Run this without "
            "--confirm first."
        )
    changes = 0
    for pair in pairs:
        planned = adoption.plan_confirmation(adoption.in_use(connection, pair))
        for one in planned:
            tell("\n".join([f"{pair.name}, version {one.source.number}:", *_both(pair, one.task)]))
        if not planned:
            tell(f"{pair.name}: its words are not in doubt")
        elif not dry_run:
            adoption.store(connection, pair, planned, confirming=True)
            tell(f"{pair.name}: confirmed. Its stored runs still count.")
            if pair.listed and not pair.adopted:
                tell(f"  `{command(library, 'pull', pair.name)}` updates its file.")
        changes += bool(planned)
    if dry_run:
        tell("This was a dry run; nothing was changed.")
    return changes


def _names(pair: Pair) -> set[str]:
    return {pair.name.casefold(), pair.code.casefold()}


def _is_adopted(pair: Pair) -> bool:
    return pair.adopted or bool(pair.newest and record(pair.newest.document) and not pair.original)


def _both(pair: Pair, task: Task) -> list[str]:
    """The person's words, and those that the checks were written for."""
    assert task.config.adopted
    ours = task.config.adopted.written_for
    if pair.listed and not pair.listed.task.config.adopted:
        ours = pair.listed.task.turns
    sides = ("Your words", task.turns), ("The checks were written for", ours)
    return [
        f"  {side}: {' / then: '.join(shorten(turn, 600) for turn in turns)}"
        for side, turns in sides
    ]


def _question(pair: Pair, task: Task) -> list[str]:
    remedy = f"  Once yours ask for the same work: {confirm_command(pair.name)}"
    return [*_both(pair, task), remedy] if is_unconfirmed(task) else []


def _look_again(
    connection: Connection, pair: Pair, library: Library, tell: Callable[[str], None]
) -> None:
    for version, task in adoption.in_use(connection, pair):
        lines = [f"{pair.name}: adopted already, in version {version.number}"]
        if pair.adopted and pair.listed and version is pair.newest:
            case = Case.of(replace(pair.listed, task=task), library, to_run=False)
            lines += [f"  Warning: {found}" for found in disagreements(case, pair.listed.task)]
        tell("\n".join([*lines, *_question(pair, task)]))


def _is_due(pair: Pair, library: Library, named: set[str], tell: Callable[[str], None]) -> bool:
    config = pair.prompt.config if pair.prompt else {}
    if pair.state == "both changed" and pair.listed and not config.get("checks"):
        # It names a world already, but has no checks.
        pair.original = Original(library, pair.listed)
    if pair.original and pair.original.library is not library:
        tell(f"{pair.name}: its task is a bundled one; `{pair.original.command()}` adopts it")
    elif pair.original and pair.state == "private":
        tell(f"{pair.name}: its suite has `publish: false`, so it runs only with --tasks")
    elif pair.original:
        return True
    elif named & _names(pair):
        if pair.state == "only in files":
            tell(f"{pair.name}: not in Langfuse; `{command(library, 'push', pair.name)}` stores it")
        elif config.get("checks"):
            tell(f"{pair.name}: has its checks already")
        else:
            raise BadInput(
                f"No task in {library.source} has its name or code. Set config.code in Langfuse, "
                "or give --tasks the folder that holds its task."
            )
    return False


def _prepare(
    settings: Settings,
    connection: Connection,
    library: Library,
    pair: Pair,
    tell: Callable[[str], None],
) -> _Adoption:
    """Work out what will be stored, and say so."""
    assert pair.original and pair.newest
    original = pair.original.listed
    planned = adoption.plan(connection, pair, original)
    cases = [Case.of(replace(original, task=one.task), library) for one in planned]
    if leaks := pushing.leaks(settings, {str(original.path): original.document}):
        raise BadInput(*leaks)
    lines, notes = [], []
    for number, (one, case) in enumerate(zip(planned, cases, strict=True), pair.newest.number + 1):
        world = f"the world {case.world.name} and " * bool(one.task.config.world)
        labels = f"labelled {', '.join(one.labels)}" if one.labels else "a draft"
        lines.append(
            f"{pair.name}: version {number} = your version {one.source.number} + {world}"
            f"{plural(len(one.task.checks), 'check')}, {labels}"
        )
        found = [*one.notes, *(f"Warning: {it}" for it in disagreements(case, original.task))]
        lines += [f"  {note}" for note in found if note not in notes]
        lines += _question(pair, one.task)
        notes += found
    if pair.twin:
        lines.append(f"  Warning: Langfuse holds {pair.twin} too. Both run until one is retired.")
    lines += [f"  Warning: {caution}" for caution in pushing.cautions(settings, cases[:1])]
    tell("\n".join(lines))
    return _Adoption(pair, planned, cases)


def _store(
    connection: Connection, library: Library, pairs: list[Pair], going: list[_Adoption]
) -> None:
    """A suite's list goes first, so that part of it never looks like the whole."""
    names = {one.pair.suite for one in going}
    suites = [pair for pair in pairs if pair.kind == "suite" and pair.name in names]
    for suite in suites:
        if suite.state != "only in files":
            suite.state = "not asked for"
    list(Push(connection, library, PRODUCTION, dry_run=False).run(suites))
    for one in going:
        adoption.store(connection, one.pair, one.versions)
