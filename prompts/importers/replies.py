"""Replies that were collected elsewhere: each row gives a task's code and what the agent said."""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from pathlib import Path

from prompts import markdown
from prompts.importers import cells
from prompts.importers.reply_labels import labelled
from prompts.importers.rows import read_file
from prompts.importers.tables import IGNORE, Fields, TableFormat, TableRow, each_row
from prompts.library import Library, Listed
from sandbox.errors import BadInput, NotFound
from sandbox.schema import clean
from sandbox.text import listed, plural

SILENCE = "(no reply)"
"""Stands for an empty reply, where an empty cell could as well be one that nobody filled in."""

_TASK = ("code", "task", "id")
REPLIES = TableFormat(
    {
        "code": ("task_code",),
        "task": ("task_name", "name", "scenario", "case"),
        "id": ("task_id", "scenario_id", "case_id", "test_id"),
        "reply": ("replies", "response", "responses", "answer", "output", "completion"),
        "turn": ("turn_number", "turn_no", "turn_index", "turn_id"),
        "repeat": ("trial",),
        "run": ("conversation_id",),
        "suite": (),
        "model": (),
        "prompt": ("input", "question"),
        "timed_out": ("cut_short",),
        "withheld": (),
    },
    needs=(_TASK, ("reply",)),
    header="a `code` column and a `reply` column",
    rows="replies",
    each="reply",
    example='{"code": "B1", "reply": "…"}',
    remedy=", or say what a column is with --map COLUMN=FIELD",
    numbered=("reply",),
    shared=("suite", "model"),
)
_TURN = re.compile(r"(?i)\bturn ?(\d+)\W*$")


@dataclass(frozen=True)
class Collected:
    """One run's replies."""

    listed: Listed
    replies: list[str | None]
    """For each turn that it began. None where the reply was not collected."""
    timed_out: bool


def read_replies(
    path: Path,
    library: Library,
    model: str,
    notes: list[str],
    *,
    maps: Sequence[str] = (),
    ignored: Sequence[str] = (),
    sheet: str | None = None,
) -> list[Collected]:
    """Where the file names several models, only the rows of `model`."""
    layout = REPLIES.with_columns(maps, ignored)
    rows = read_file(path, layout, notes, sheet=sheet, prose=partial(_sections, library))
    left_out = (name for row in rows for name, _ in row.cells if layout.field_of(name) == IGNORE)
    if unread := list(dict.fromkeys([*layout.unplaced(rows), *left_out])):
        notes.append(f"Not read: {listed(unread)}.")
    models = [cells.line(*layout.read(row).one("model")) for row in rows]
    if len(named := list(dict.fromkeys(filter(None, models)))) > 1:
        if model not in named or not all(models):
            raise BadInput(
                f"{path} holds replies of several models: {listed(named, 20)}. "
                "Name the model in each row, and give one of them as --model."
            )
        rows = [row for row, its in zip(rows, models, strict=True) if its == model]
    found: list[Collected] = []
    other_prompts: dict[str, None] = {}

    def take(row: TableRow) -> None:
        fields = layout.read(row)
        one, timed_out = _task(fields, library), cells.flag(*fields.one("timed_out"))
        replies = _replies(fields, len(one.task.turns), exact=row.is_json, timed_out=timed_out)
        found.append(Collected(one, replies, timed_out))
        asked = fields.one("prompt")[0]
        if isinstance(asked, str) and cells.bare(asked) not in cells.bare(one.task.text):
            other_prompts[one.task.config.code or one.task.name] = None

    each_row(_joined(rows, layout, library), take)
    if other_prompts:
        notes.append(
            f"The file's prompt is not the task's in {listed([*other_prompts])}. "
            "The replies are graded as answers to the task's."
        )
    return found


def _joined(rows: list[TableRow], layout: TableFormat, library: Library) -> list[TableRow]:
    """Rows that each hold one turn become one row for the conversation."""
    joined: list[TableRow] = []
    last: dict[tuple[str, ...], tuple[int, int]] = {}

    def take(row: TableRow) -> None:
        fields = layout.read(row)
        value, where = fields.one("turn")
        if cells.is_blank(value):
            joined.append(row)
            return
        which = (cells.line(*fields.one(name)) for name in ("repeat", "run"))
        key = _task(fields, library).task.name, *which
        at, turn = last.get(key, (0, 0))
        given = re.sub(r"(?i)^t(?:urn)? ?|\.0$", "", cells.line(value, where))
        if given == "1":
            last[key] = len(joined), 1
            joined.append(row)
        elif given == str(turn + 1):
            last[key] = at, turn + 1
            later = [cell for cell in row.cells if is_reply(cell[0])]
            ends = [
                cell
                for cell in row.cells
                if layout.field_of(cell[0]) in ("timed_out", "withheld")
                and not cells.is_blank(cell[1])
            ]
            whole = layout.inherit(ends, [c for c in joined[at].cells if not is_reply(c[0])])
            earlier = [cell for cell in joined[at].cells if is_reply(cell[0])]
            joined[at] = replace(joined[at], cells=whole + earlier + (later or [("reply", None)]))
        else:
            raise BadInput(
                f'{where}: "{given}" is not the next turn of its task. Give each conversation\'s '
                "turns in order from 1, and add a `repeat` column if several are mixed."
            )

    def is_reply(name: str) -> bool:
        return layout.field_of(name) == "reply"

    each_row(rows, take)
    return joined


def _task(row: Fields, library: Library) -> Listed:
    """A file may have several of these columns, as when `id` only numbers its rows."""
    words = [word for field in _TASK if (word := cells.line(*row.one(field)))]
    if not words:
        raise BadInput(f"{row.where}: names no task. Write its code, or drop the row.")
    suite, problems = cells.line(*row.one("suite")).casefold(), []
    for word in words:
        try:
            return _named(word, library, suite)
        except BadInput as error:
            problems.append(f"{row.where}: {error}")
    raise BadInput(problems[0])


def _named(word: str, library: Library, suite: str = "") -> Listed:
    found = [
        one
        for one in library.select([word])
        if suite in ("", one.task.config.suite.casefold())
        and (word.casefold() != one.task.config.suite.casefold() or word == one.task.config.code)
    ]
    if not found:
        where = f"the suite {suite}" if suite else library.source
        raise NotFound(f"{word} is no task's code or name in {where}.")
    if len(found) > 1:
        names = listed([one.task.name for one in found])
        raise BadInput(f"{word} fits several tasks: {names}. Write the name, or add a `suite`.")
    return found[0]


def _replies(row: Fields, turns: int, *, exact: bool, timed_out: bool) -> list[str | None]:
    """A list or numbered columns give each turn's. Only a `null` says that one is lacking."""
    if not cells.is_blank(row.one("withheld")[0]):
        return [None] * turns
    values, where = [value for value, _ in row.all("reply")], row.one("reply")[1]
    if len(values) == 1:
        many = cells.decoded(values[0]) if turns > 1 else values[0]
        values = many if isinstance(many, list) else values
    replies = [_reply(value, where, exact=exact) for value in values]
    given = sum(
        reply is not None or value is None
        for reply, value in zip(replies[:turns], values, strict=False)
    )
    while replies and replies[-1] is None:
        replies.pop()
    if not (replies or timed_out):
        raise BadInput(
            f"{where}: is missing or empty. Drop the row, or write {SILENCE} if the agent said "
            "nothing."
        )
    if len(replies) > turns:
        raise BadInput(
            f"{where}: gives {len(replies)} replies, but the task has {plural(turns, 'turn')}. "
            "Give each repeat a row of its own."
        )
    if given < (len(replies) if timed_out else turns):
        raise BadInput(
            f"{where}: gives the reply to {given} of the task's {turns} turns. Give each, with a "
            f"`turn` column or as `Reply 1`, `Reply 2`. Write {SILENCE} if the agent said nothing, "
            'or [null, "…"] if you lack a reply.'
        )
    return (replies or [""]) if timed_out else replies + [None] * (turns - len(replies))


def _reply(value: object, where: str, *, exact: bool) -> str | None:
    text = cells.text(value, where)
    if exact and value is not None:
        return "" if text == SILENCE else str(clean(value))
    return "" if text == SILENCE else cells.restored(text) or None


def _sections(
    library: Library, text: str, path: Path, layout: TableFormat, notes: list[str]
) -> list[TableRow]:
    """Each reply stands under a heading that begins with its task's code."""
    tokens, lines = markdown.block_tokens(text), text.split("\n")
    headings = [
        (token.tag, token.map, re.sub(r"[*`]|[:.]$", "", words.content.partition(" ")[0]))
        for token, words in pairwise(tokens)
        if token.type == "heading_open" and token.level == 0 and token.map
    ]
    first = next((at for at, (*_, code) in enumerate(headings) if _is_task(code, library)), None)
    if first is None:
        return []
    top, rows = headings[first][0], []
    own = [one for one in headings if one[0] == top or (one[0] < top and one in headings[first:])]
    ends = [span[0] for _, span, _ in own[1:]] + [len(lines)]
    for (_, (start, below), code), end in zip(own, ends, strict=True):
        body = re.sub(r"\n\s*\n-{3,}\s*\Z", "", "\n".join(lines[below:end]))
        where = f"{path}, line {start + 1}"
        turn = [("turn", number) for number in _TURN.findall(lines[start])[:1]]
        rows.append(TableRow(where, [("code", code), *turn, *labelled(body, where, layout)]))
    return rows


def _is_task(word: str, library: Library) -> bool:
    with contextlib.suppress(BadInput):
        return bool(word and _named(word, library))
    return False
