"""The gaps in evidence of format 1, which marked them in its text or not at all.

The wordings here are that format's, and never follow today's messages.
"""

import posixpath
import re
from collections import Counter

from sandbox.evidence import Command, Cut, Evidence, Part, Request, ToolCall
from sandbox.files import Tree

_GAP = re.compile(
    r"\n\[… [\d,]+ (?:bytes|characters) omitted …\]\n|\A\[[\d,]+ bytes of binary data\]\Z"
    r"|\A<persisted-output>|\.\.\. \[\d+ (?:characters|lines) truncated\] \.\.\."
)
_BINARY = re.compile(r"(?m)^Binary files ")
_DOORS_CLOSED = (
    *("The agent sent over", "The record of the doors", "The agent moved over"),
    *("The agent pushed more", "Reading what the agent pushed"),
)
_MOST_ENTRIES, _MOST_IN_FOLDER, _HEAD = 50_000, 10_000, 1 << 20


def stored(data: bytes) -> Evidence:
    """Evidence as it was stored, in any format, with each gap as a `Cut`."""
    evidence = Evidence.model_validate_json(data)
    if "format" in evidence.model_fields_set:
        return evidence
    evidence.format = 1
    for event in evidence.events:
        texts: dict[Part, str] = {}
        match event:
            case Command():
                texts = {"output": event.output}
            case ToolCall():
                texts = {"result": event.result}
            case Request():
                texts = {"path": event.path, "body": event.body, "response": event.response}
                event.cuts += [
                    _old("patch", commit.sha)
                    for update in event.updates
                    for commit in update.commits
                    if _GAP.search(commit.patch)
                    or _BINARY.search(commit.patch)
                    or (commit.files and not commit.patch)
                ]
        event.cuts += [_old(part) for part, text in texts.items() if _GAP.search(text)]
    if evidence.ending.detail.startswith(_DOORS_CLOSED):
        evidence.cuts.append(_old("requests", turn=evidence.turn))
        for last in evidence.of(Request)[-1:]:
            last.cuts.append(_old("pushes"))
    return evidence


def of_files(start: Tree, tree: Tree, turn: int, disk_bytes: int) -> list[Cut]:
    """Where a state of that format stands at one of the bounds that it was made under."""
    cuts = []
    for disk in ("home", "doors"):
        own = {path: entry for path, entry in tree.items() if path.startswith(disk + "/")}
        if len(own) >= _MOST_ENTRIES or sum(len(e.data) for e in own.values()) >= disk_bytes:
            cuts.append(_old("entries", disk, turn))
        folders = Counter(map(posixpath.dirname, own))
        cuts += [_old("entries", f, turn) for f, size in folders.items() if size == _MOST_IN_FOLDER]
        heads = (p for p, e in own.items() if len(e.data) == _HEAD and e != start.get(p))
        cuts += [_old("content", path, turn) for path in heads]
    return cuts


def _old(part: Part, where: str = "", turn: int = 0) -> Cut:
    return Cut(part=part, why="old", where=where, turn=turn)
