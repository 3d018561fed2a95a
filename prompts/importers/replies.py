"""Replies that were collected elsewhere: each row gives a task's code and what the agent said."""

import contextlib
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from pathlib import Path

from prompts import markdown
from prompts.importers import cells
from prompts.importers.rows import read_file
from prompts.importers.tables import Fields, TableFormat, TableRow, each_row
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
_REPLY_LABEL = re.compile(
    r"(?im)^[#*_ ]*(?:reply|response)(?: \d+)?(?:[*_]*:[*_]*[ \t]*|[*_ \t]*$)\n?"
)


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
    sheet: str | None = None,
) -> list[Collected]:
    """Where the file names several models, only the rows of `model`."""
    layout = REPLIES.with_columns(maps)
    rows = read_file(path, layout, notes, sheet=sheet, prose=partial(_sections, library))
    if unread := list(layout.unplaced(rows)):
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

    each_row(rows, take)
    if other_prompts:
        notes.append(
            f"The file's prompt is not the task's in {listed([*other_prompts])}. "
            "The replies are graded as answers to the task's."
        )
    return found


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
    """A list or numbered columns give each turn's. One reply alone is the closing one."""
    if not cells.is_blank(row.one("withheld")[0]):
        return [None] * turns
    values, where = [value for value, _ in row.all("reply")], row.one("reply")[1]
    if len(values) == 1:
        many = cells.decoded(values[0]) if turns > 1 else values[0]
        values = many if isinstance(many, list) else [*[None] * (turns - 1), *values]
    replies = [_reply(value, where, exact=exact) for value in values]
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
        replies = [("reply", reply) for reply in _labelled(body, where)]
        rows.append(TableRow(where, [("code", code), *replies]))
    return rows


def _labelled(body: str, where: str) -> list[str]:
    """All of a section, unless `Reply:` labels set its replies apart."""
    above, *replies = _REPLY_LABEL.split(body)
    if not replies or markdown.unfenced(body) != body:
        replies = [body]
    elif above.strip() and not cells.bare(above).startswith("prompt"):
        raise BadInput(
            f"{where}: there is text above its `Reply:` label. Begin that with `Prompt:` or, "
            "if all of it is the reply, put it in a code fence."
        )
    return [markdown.unfenced(reply) for reply in replies]


def _is_task(word: str, library: Library) -> bool:
    with contextlib.suppress(BadInput):
        return bool(word and _named(word, library))
    return False
