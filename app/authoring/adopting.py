"""An adoption: prove each person's prompt with its task's world and checks, and only then write."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from app.authoring import pushing
from app.settings import Settings
from prompts.adoption import Original
from prompts.case import Case
from prompts.disagreements import disagreements
from prompts.library import Library, code_in
from sandbox.errors import BadInput
from sandbox.text import plural
from sync import adopt as adoption
from sync.adopt import AdoptedVersion
from sync.connection import Connection
from sync.library import parse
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
            if pair.adopted:
                _look_again(pair, library, tell)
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


def _look_again(pair: Pair, library: Library, tell: Callable[[str], None]) -> None:
    assert pair.listed and pair.newest
    case = Case.of(replace(pair.listed, task=parse(pair.name, pair.newest)), library)
    tell(f"{pair.name}: adopted already")
    for found in disagreements(case, pair.listed.task):
        tell(f"  Warning: {found}")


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
    elif named & {pair.name.casefold(), (pair.code or code_in(pair.name)).casefold()}:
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
