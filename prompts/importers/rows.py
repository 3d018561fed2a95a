"""Reading the rows of a JSON, JSON Lines or CSV file, however it was saved."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sandbox.errors import BadInput

MOST_ROWS = 10_000

FIELDS = {
    "id": ("code",),
    "title": ("name",),
    "category": ("domain",),
    "prompt": ("prompts", "input", "question"),
    "expected": ("criteria", "criterion", "look_for", "must", "must_do", "rubric"),
    "fail_triggers": ("fail_trigger", "fails_if", "never"),
    "serious": (),
    "context_query": (),
}
"""Each field that is read, and the other names that it goes by."""

CRITERIA = ("expected", "fail_triggers")

_SPELLINGS = {
    name.replace("_", ""): field for field, others in FIELDS.items() for name in (field, *others)
}
_FENCED = re.compile(r"```\w*(\n.*\n)```\s*", re.DOTALL)
_GAP = re.compile(r"[\s,]*")


@dataclass(frozen=True)
class TableRow:
    where: str
    """The file and the place in it, for a message."""
    cells: list[tuple[str, Any]]
    """By the name of its column or key, as written."""


def field_of(name: str) -> str | None:
    """Whatever the case and spacing. Criteria may take several columns: `Must 1`, `Must 2`."""
    bare = re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name).casefold())
    numbered = _SPELLINGS.get(bare.rstrip("0123456789"))
    return _SPELLINGS.get(bare) or (numbered if numbered in CRITERIA else None)


@dataclass(frozen=True)
class TableFormat:
    """What a file should hold, and the words for it in a message."""

    field_of: Callable[[str], str | None]
    needs: tuple[tuple[str, ...], ...]
    """A header names some field of each group."""
    header: str
    rows: str
    each: str
    example: str


_PROMPTS = TableFormat(
    field_of,
    needs=(("prompt",), CRITERIA),
    header="a `prompt` column and a `criteria` column",
    rows="prompts",
    each="task",
    example='{"prompt": "…", "criteria": ["…"]}',
)


def read_rows(text: str, path: Path, layout: TableFormat = _PROMPTS) -> list[TableRow]:
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    suffix = path.suffix.lower()
    is_json = suffix in (".json", ".jsonl", ".ndjson") or (
        suffix not in (".csv", ".tsv") and text.lstrip().startswith(("[", "{"))
    )
    rows = list((_json_rows if is_json else _table_rows)(text, path, layout))
    if not rows:
        raise BadInput(
            f"{path} has no {layout.rows}. Give it one row or object for each {layout.each}."
        )
    if len(rows) > MOST_ROWS:
        raise BadInput(f"{path} has over {MOST_ROWS:,} rows. Split it into smaller files.")
    return rows


class _Pairs(list[tuple[str, Any]]):
    """A JSON object, with any repeated keys kept so that they can be refused."""


def _json_rows(text: str, path: Path, layout: TableFormat) -> Iterator[TableRow]:
    main = layout.needs[0]
    for line, value in _json_values(text, path):
        if isinstance(value, _Pairs) and not any(layout.field_of(k) in main for k, _ in value):
            lists = [v for _, v in value if type(v) is list and v and isinstance(v[0], _Pairs)]
            value = lists[0] if len(lists) == 1 else value
        if isinstance(value, _Pairs | str) or not isinstance(value, list):
            items = [(f"{path}, line {line}", value)]
        else:
            items = [(f"{path}, item {at}", item) for at, item in enumerate(value, 1)]
        for where, item in items:
            if not isinstance(item, _Pairs):
                raise BadInput(f"{where}: is not an object. Write {layout.example}.")
            yield TableRow(where, [(key, _plain(cell)) for key, cell in item])


def _json_values(text: str, path: Path) -> Iterator[tuple[int, Any]]:
    """One document, or several in a row, each with the line that it starts on."""
    decoder = json.JSONDecoder(
        object_pairs_hook=_Pairs, strict=False, parse_int=str, parse_float=str
    )
    line, start, end = 1, 0, 0
    while (gap := _GAP.match(text, end)) and gap.end() < len(text):
        line, start = line + text.count("\n", start, gap.end()), gap.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise BadInput(
                f"{path}, line {error.lineno}: not valid JSON ({error.msg}). "
                "Check its quotes and commas, and remove any comment."
            ) from None
        except RecursionError:
            raise BadInput(f"{path}, line {line}: is nested too deeply. Flatten it.") from None
        yield line, value


def _plain(value: Any, depth: int = 2) -> Any:
    """The deepest thing that is read is a list of messages."""
    if isinstance(value, _Pairs):
        return dict(value)
    if isinstance(value, list) and depth:
        return [_plain(item, depth - 1) for item in value]
    return value


def _table_rows(text: str, path: Path, layout: TableFormat) -> Iterator[TableRow]:
    """The header is the first row that names the columns needed; what is above it is a title."""
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    lines = text.split("\n")
    for start, line in enumerate(lines[:50]):
        for delimiter in ",;\t|":
            header = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            fields = {layout.field_of(name) for name in header}
            if all(fields & set(group) for group in layout.needs):
                body = "\n".join(lines[start + 1 :])
                yield from _body_rows(body, header, delimiter, path, start + 1)
                return
    if text.strip():
        raise BadInput(
            f"{path}: no row names {layout.header}. Add that header, "
            f"or rename the columns. The file begins: {text.strip().splitlines()[0][:100]}"
        )


def _body_rows(
    body: str, header: list[str], delimiter: str, path: Path, above: int
) -> Iterator[TableRow]:
    reader = csv.reader(io.StringIO(body), delimiter=delimiter, skipinitialspace=True, strict=True)
    where = f"{path}, line {above + 1}"
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise BadInput(
                    f"{where}: has {len(cells)} cells, but the header has {len(header)}. "
                    f"Put quotes around any cell that holds {delimiter!r}."
                )
            if any(cell.strip() for cell in cells) and cells != header:
                yield TableRow(where, list(zip(header, cells, strict=False)))
            where = f"{path}, line {above + reader.line_num + 1}"
    except csv.Error as error:
        raise BadInput(
            f'{where}: not valid CSV ({error}). Close each quote, and write "" for one inside.'
        ) from None
