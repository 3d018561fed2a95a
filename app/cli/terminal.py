"""Writing to a terminal. Results go to standard output, remarks to standard error."""

import json
import re
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeVar

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

T = TypeVar("T")

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
COLOURS = {"pass": "green", "fail": "red", "error": "magenta"}


def printable(text: str) -> str:
    """An agent's output must not be able to drive the terminal."""
    return _CONTROL.sub("\ufffd", text)


def one_line(text: str) -> str:
    """For a person's words among ours: a line break in them must not begin a line of its own."""
    return " ".join(text.split())


def console(*, stderr: bool = False) -> Console:
    piped = not (sys.stderr if stderr else sys.stdout).isatty()
    return Console(
        stderr=stderr, markup=False, highlight=False, emoji=False, width=200 if piped else None
    )


def say(text: str = "", style: str | None = None) -> None:
    console().print(printable(text), style=style, soft_wrap=True)


def remark(text: str) -> None:
    print(printable(text), file=sys.stderr, flush=True)


def emit_json(data: Any) -> None:
    """`data` may be, or hold, pydantic models."""
    print(
        json.dumps(data, indent=2, ensure_ascii=False, default=lambda m: m.model_dump(mode="json"))
    )


def present(result: T, as_json: bool, show: Callable[[T], None]) -> None:
    (emit_json if as_json else show)(result)


def table(headers: Sequence[str], rows: Iterable[Sequence[str | Text]]) -> None:
    grid = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False)
    for header in headers:
        grid.add_column(printable(header), overflow="fold")
    for row in rows:
        grid.add_row(*(printable(cell) if isinstance(cell, str) else cell for cell in row))
    console().print(grid)
