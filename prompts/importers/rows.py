"""Reading the rows of a file: a workbook, Markdown, JSON, JSON Lines or CSV."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from prompts import documents, markdown
from prompts.importers.markdown_tables import DIVIDER, markdown_tables
from prompts.importers.tables import (
    MOST_ROWS,
    MOST_TITLE_ROWS,
    TableFormat,
    TableRow,
    no_header,
    under_header,
)
from prompts.importers.workbooks import workbook_rows
from sandbox.errors import BadInput

ReadProse = Callable[[str, Path, TableFormat, list[str]], list[TableRow]]
"""Finds the rows in Markdown that is no table. It may add to the notes."""

_MOST_DEPTH = 30
_GAP = re.compile(r"[\s,]*")
_OTHER_PROGRAMS = {
    **dict.fromkeys((".xls", ".xlsb", ".ods", ".numbers"), ".xlsx or CSV"),
    **dict.fromkeys((".doc", ".docx", ".odt", ".rtf", ".pages", ".pdf"), "Markdown or plain text"),
}


def read_file(
    path: Path,
    layout: TableFormat,
    notes: list[str],
    *,
    sheet: str | None = None,
    prose: ReadProse | None = None,
) -> list[TableRow]:
    """Adds to `notes` what it assumed or passed over."""
    suffix = path.suffix.lower()
    if suffix in _OTHER_PROGRAMS:
        raise BadInput(
            f"{path}: {suffix} files are not read. Save it as {_OTHER_PROGRAMS[suffix]}."
        )
    if suffix in (".xlsx", ".xlsm"):
        rows = workbook_rows(path, layout, notes, sheet)
    elif sheet is not None:
        raise BadInput(f"{path} is no .xlsx workbook. Leave --sheet out.")
    else:
        rows = read_rows(read_noting(path, notes), path, layout, notes, prose)
    if not rows:
        raise BadInput(
            f"{path} has no {layout.rows}. Give it one row or object for each {layout.each}."
        )
    if len(rows) > MOST_ROWS:
        raise BadInput(f"{path} has over {MOST_ROWS:,} rows. Split it into smaller files.")
    return rows


def read_noting(path: Path, notes: list[str]) -> str:
    text, encoding = documents.read_with_encoding(path)
    if encoding == documents.WINDOWS:
        notes.append(f"{path} is not Unicode, so it was read as Windows-1252. Check its accents.")
    return text


def read_rows(
    text: str, path: Path, layout: TableFormat, notes: list[str], prose: ReadProse | None = None
) -> list[TableRow]:
    text, suffix = markdown.unfenced(text), path.suffix.lower()
    if suffix in (".json", ".jsonl", ".ndjson") or (
        suffix not in (".csv", ".tsv") and re.match(r'\s*(?:\{|\[\s*[]["{])', text)
    ):
        return list(_json_rows(text, path, layout))
    is_markdown = suffix in (".md", ".markdown")
    if not is_markdown and (rows := _csv_rows(text, path, layout)) is not None:
        return rows
    rows, rest = markdown_tables(text, path, layout, notes)
    rows += prose(rest, path, layout, notes) if prose else []
    if not rows and rest.strip():
        raise no_header(path, layout, text.strip().splitlines()[0])
    return rows


class _Pairs(list[tuple[str, Any]]):
    """A JSON object, with any repeated keys kept so that they can be refused."""


class _Number(str):
    """As it was written, since an id such as 1.10 is text."""


def _json_rows(text: str, path: Path, layout: TableFormat) -> Iterator[TableRow]:
    for line, value in _json_values(text, path):
        above = []
        if isinstance(value, _Pairs) and (inner := _wrapped(value, layout)):
            above = [cell for cell in value if layout.field_of(cell[0]) in layout.shared]
            value = inner
        if isinstance(value, _Pairs | str) or not isinstance(value, list):
            items = [(f"{path}, line {line}", value)]
        else:
            items = [(f"{path}, item {at}", item) for at, item in enumerate(value, 1)]
        for where, item in items:
            if not isinstance(item, _Pairs):
                raise BadInput(f"{where}: is not an object. Write {layout.example}.")
            cells = [(key, _plain(cell, where)) for key, cell in layout.inherit(item, above)]
            yield TableRow(where, cells, is_json=True)


def _wrapped(value: _Pairs, layout: TableFormat) -> list[Any] | None:
    """The rows of an object such as `{"version": 1, "scenarios": […]}`."""
    if layout.is_header(key for key, _ in value):
        return None
    lists = [v for _, v in value if type(v) is list and v and isinstance(v[0], _Pairs)]
    rows = [v for v in lists if any(layout.field_of(key) in layout.needs[0] for key, _ in v[0])]
    return [row for one in rows for row in one] or None


def _json_values(text: str, path: Path) -> Iterator[tuple[int, Any]]:
    """One document, or several in a row, each with the line that it starts on."""
    decoder = json.JSONDecoder(
        object_pairs_hook=_Pairs, strict=False, parse_int=_Number, parse_float=_Number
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


def _plain(value: Any, where: str, depth: int = 0, *, typed: bool = False) -> Any:
    """Numbers are numbers only inside an object, such as a tool's schema."""
    if depth > _MOST_DEPTH:
        raise BadInput(f"{where}: is nested too deeply. Flatten it.")
    if isinstance(value, _Pairs):
        return {key: _plain(item, where, depth + 1, typed=True) for key, item in value}
    if isinstance(value, list):
        return [_plain(item, where, depth + 1, typed=typed) for item in value]
    if isinstance(value, _Number):
        return json.loads(value) if typed and len(value) < 100 else str(value)
    return value


def _csv_rows(text: str, path: Path, layout: TableFormat) -> list[TableRow] | None:
    """The header is the first row that names the columns needed; what is above it is a title."""
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))
    lines = text.split("\n")
    for start, line in enumerate(lines[:MOST_TITLE_ROWS], 1):
        for delimiter in ",;\t|":
            header = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            if layout.is_header(header):
                if delimiter == "|" and DIVIDER.fullmatch("".join(lines[start : start + 1])):
                    return None
                body = _csv_cells("\n".join(lines[start:]), len(header), delimiter, path, start)
                return list(under_header(header, body))
    return None


def _csv_cells(
    body: str, width: int, delimiter: str, path: Path, above: int
) -> Iterator[tuple[str, list[str]]]:
    reader = csv.reader(io.StringIO(body), delimiter=delimiter, skipinitialspace=True, strict=True)
    where = f"{path}, line {above + 1}"
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells[width:]):
                raise BadInput(
                    f"{where}: has {len(cells)} cells, but the header has {width}. "
                    f"Put quotes around any cell that holds {delimiter!r}."
                )
            yield where, cells
            where = f"{path}, line {above + reader.line_num + 1}"
    except csv.Error as error:
        raise BadInput(
            f'{where}: not valid CSV ({error}). Close each quote, and write "" for one inside.'
        ) from None
