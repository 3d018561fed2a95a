"""The rows of an `.xlsx` workbook."""

import datetime
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import openpyxl
from openpyxl.utils.escape import unescape
from openpyxl.worksheet.worksheet import Worksheet

from prompts.documents import MOST_BYTES
from prompts.importers.tables import (
    MOST_TITLE_ROWS,
    TableFormat,
    TableRow,
    no_header,
    under_header,
)
from sandbox.errors import BadInput
from sandbox.text import listed

_MOST_CELLS = 2_000_000


def workbook_rows(
    path: Path, layout: TableFormat, notes: list[str], only: str | None
) -> list[TableRow]:
    """From each sheet that is not hidden and has the header, or from the one that is named."""
    values, formulas = _open(path, data_only=True), _open(path, data_only=False)
    sheets = [one for one in values.worksheets if one.sheet_state == "visible"]
    if only is not None:
        sheets = [one for one in values.worksheets if one.title.casefold() == only.casefold()]
        if not sheets:
            raise BadInput(f"{path} has no sheet {only}. It has: {listed(values.sheetnames)}.")
    rows, read, first = list[TableRow](), [], ""
    for sheet in sheets:
        place = f"{path}, sheet {sheet.title}"
        grid = _grid(sheet, formulas[sheet.title], place)
        first = first or next((", ".join(filter(None, row)) for row in grid if any(row)), "")
        top = next((at for at, r in enumerate(grid[:MOST_TITLE_ROWS]) if layout.is_header(r)), None)
        if top is not None:
            read.append(sheet.title)
            rows += under_header(grid[top], _unmerged(sheet, grid, top, layout, place))
    if first and not read:
        raise no_header(path, layout, first)
    if only is None and (others := [name for name in values.sheetnames if name not in read]):
        notes.append(f"Sheets passed over, as hidden or without the header: {listed(others)}.")
    return rows


def _open(path: Path, *, data_only: bool) -> openpyxl.Workbook:
    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(part.file_size for part in archive.infolist())
        if size <= MOST_BYTES:
            # It warns of the styles and extensions that it could not save again.
            with warnings.catch_warnings(action="ignore"):
                return openpyxl.load_workbook(path, data_only=data_only)
    except (FileNotFoundError, PermissionError, IsADirectoryError) as error:
        raise BadInput(f"{path} cannot be read: {error.strerror}.") from None
    except Exception as error:
        # A damaged workbook raises whatever its zip, XML or cell reader does.
        raise BadInput(
            f"{path} is no .xlsx workbook, or is damaged or has a password ({error}). "
            "Save it again as .xlsx, or as CSV."
        ) from None
    raise BadInput(f"{path} holds more than {MOST_BYTES >> 20} MB. Split it.")


def _grid(sheet: Worksheet, formulas: Worksheet, place: str) -> list[list[str]]:
    if sheet.max_row * sheet.max_column > _MOST_CELLS:
        raise BadInput(f"{place}: reaches to {sheet.dimensions}. Copy its table to a new workbook.")
    grid = []
    for row, written in zip(sheet.iter_rows(), formulas.iter_rows(), strict=True):
        for cell, source in zip(row, written, strict=True):
            # A formula whose value is empty text has the type of text.
            unsaved = source.data_type == "f" and cell.value is None and cell.data_type == "n"
            if unsaved or (cell.data_type == "e" and cell.value != "#N/A"):
                raise BadInput(
                    f"{place}, cell {cell.coordinate}: the formula {source.value} has no value. "
                    "Put an apostrophe before it if it is text, or save the workbook from a "
                    "spreadsheet program."
                )
        grid.append([_text(cell.value) for cell in row])
    return grid


def _text(value: Any) -> str:
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        value = value.date()
    if isinstance(value, float):
        value = f"{value:.15g}"
    return "" if value is None else unescape(str(value))


def _unmerged(
    sheet: Worksheet, grid: list[list[str]], top: int, layout: TableFormat, place: str
) -> Iterator[tuple[str, list[str]]]:
    """A merged cell holds for each of its rows. The rows beside one merged prompt are one row."""
    merged = [area for area in sheet.merged_cells.ranges if area.min_row > top + 1]
    prompts = [a for a in merged if layout.field_of(grid[top][a.min_col - 1]) == "prompt"]
    joined = {at: area.min_row - 1 for area in prompts for at in range(area.min_row, area.max_row)}
    for area in merged:
        for at in set(range(area.min_row, area.max_row)) - joined.keys():
            grid[at][area.min_col - 1] = grid[area.min_row - 1][area.min_col - 1]
    for at, first in sorted(joined.items()):
        pairs = zip(grid[first], grid[at], strict=True)
        grid[first] = ["\n".join(dict.fromkeys(filter(None, pair))) for pair in pairs]
    for at in range(top + 1, len(grid)):
        if at not in joined:
            yield f"{place}, row {at + 1}", grid[at]
