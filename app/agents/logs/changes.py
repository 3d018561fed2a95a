"""What an edit did to a file's lines, from the forms in which agents record it."""

import posixpath
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from graders.logged.facts import FileChange
from graders.logged.patches import read_patch
from sandbox.schema import clean

_MOST_CHARACTERS = 1_000_000


def located(path: str, folder: str) -> str:
    return str(clean(posixpath.normpath(posixpath.join(folder, path)))) if path else folder


def replaced(path: str, before: str, after: str) -> FileChange:
    """From the whole file, or from the part of it that was replaced."""
    return _change(path, _lines(before), _lines(after))


def created(path: str, content: str) -> FileChange:
    return replace(replaced(path, "", content), change="created")


def overwritten(path: str, content: str) -> FileChange:
    """The log does not show what the file held, or whether it was there."""
    return replace(replaced(path, "", content), added_known=False, removed_known=False)


def deleted(path: str, content: str | None) -> FileChange:
    change = replace(replaced(path, content or "", ""), change="deleted")
    change.removed_known &= content is not None
    return change


def from_hunks(path: str, lines: Iterable[str]) -> FileChange:
    """From lines that begin with `+`, `-` or anything else, with no header among them."""
    signed: dict[str, list[str]] = {"+": [], "-": []}
    for line in lines:
        if line[:1] in signed:
            signed[line[0]].append(line[1:])
    return _change(path, signed["-"], signed["+"])


def from_diff(path: str, diff: str) -> FileChange:
    """From the unified diff of one file."""
    return from_hunks(path, _lines(f"\n{diff}".partition("\n@@")[2])[1:])


def indented_as(shown: FileChange, asked: FileChange) -> FileChange:
    """A diff that was made for display has whole lines, but the call has their true indentation."""

    def restored(lines: str, written: str) -> str:
        true = {line.strip(): line for line in _lines(written) if line[:1].isspace()}
        return "".join(f"{true.get(line.strip(), line)}\n" for line in _lines(lines))

    added, removed = restored(shown.added, asked.added), restored(shown.removed, asked.removed)
    return replace(shown, added=added, removed=removed)


def renamed(change: FileChange, to: str) -> tuple[FileChange, ...]:
    """The lines that only moved with the file are not in the log."""
    if not to or to == change.path:
        return (change,)
    gone = FileChange(change.path, "deleted", moved=to, removed_known=False)
    come = FileChange(to, "created", moved=change.path, added_known=False)
    return gone, come, *[replace(change, path=to)] * bool(change.added or change.removed)


def from_patch(patch: str, folder: str) -> tuple[FileChange, ...]:
    return tuple(
        replace(one, path=located(one.path, folder), moved=one.moved and located(one.moved, folder))
        for one in read_patch(clean(patch))
    )


def _lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else []


def _change(path: str, before: list[str], after: list[str]) -> FileChange:
    added, removed = _without(after, before), _without(before, after)
    change = FileChange(path)
    change.added_known, change.removed_known = (
        len(t) <= _MOST_CHARACTERS for t in (added, removed)
    )
    change.added = clean(added) if change.added_known else ""
    change.removed = clean(removed) if change.removed_known else ""
    return change


def _without(lines: list[str], others: list[str]) -> str:
    if set(others).isdisjoint(lines):
        return "\n".join([*lines, ""])
    spare, kept = Counter(others), []
    for line in lines:
        if spare.get(line):
            spare[line] -= 1
        else:
            kept.append(f"{line}\n")
    return "".join(kept)
