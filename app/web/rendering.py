"""Drawing pages. Every value is masked and then escaped; no template marks one as safe."""

import datetime
import operator
import re
import time
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape
from starlette.datastructures import QueryParams

from app.reports import explanation, phrases
from app.reports.calibration import two_places
from app.reports.leaderboard import Board
from app.reports.sheets import sheets
from app.web import charts
from sandbox.errors import BadInput
from sandbox.masking import Mask
from sandbox.schema import clean
from sandbox.text import plural

STATIC = Path(__file__).with_name("static")
STYLESHEETS = ("base.css", "results.css", "pages.css")

_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_MOST_FIELDS = 2000


def environment(mask: Mask) -> Environment:
    def shown(value: object) -> object:
        return clean(mask(value)) if type(value) is str else value

    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=shown,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.globals.update(
        phrases=phrases, charts=charts, sheets=sheets, url=url, stylesheets=STYLESHEETS
    )
    templates.tests["contains"] = operator.contains
    templates.filters.update(
        ago=ago,
        already_masked=escape,
        as_lines=explanation.as_lines,
        exchanged=explanation.exchanged,
        clock=phrases.clock,
        coded=_coded,
        day=phrases.day,
        duration=duration,
        masked=mask,
        number=lambda number: f"{number:,}",
        percent=phrases.percent,
        pieces=explanation.pieces,
        plain=lambda text: _TERMINAL_CODES.sub("", text).rstrip(),
        plural=plural,
        sentence=lambda text: _sentence(clean(mask(text))),
        span=phrases.span,
        two_places=two_places,
    )
    return templates


def page(request: Request, name: str, status: int = 200, /, **values: Any) -> HTMLResponse:
    state = request.app.state
    text = state.templates.get_template(f"{name}.html").render(
        has_token=bool(state.context.settings.token), **values
    )
    return HTMLResponse(text, status)


async def form_of(request: Request) -> QueryParams:
    body = (await request.body()).decode(errors="replace")
    try:
        return QueryParams(parse_qsl(body, max_num_fields=_MOST_FIELDS))
    except ValueError:
        raise BadInput(f"A form may have {_MOST_FIELDS:,} fields, and this has more.") from None


def url(path: str, **query: object) -> str:
    """Empty values are left out."""
    given = {name: value for name, value in query.items() if value}
    return f"{path}?{urlencode(clean(given), doseq=True)}" if given else path


def ago(date: datetime.datetime) -> str:
    seconds = time.time() - date.timestamp()
    for unit, size in (("day", 86_400), ("hour", 3600), ("minute", 60)):
        if (number := int(seconds // size)) > 0:
            return f"{plural(number, unit)} ago"
    return "less than a minute ago"


def duration(seconds: float) -> str:
    if seconds < 59.95:
        return f"{max(seconds, 0):.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes < 60 else f"{minutes // 60} h {minutes % 60} min"


def _sentence(text: str) -> Markup:
    """Our messages put commands between backticks."""
    parts = re.split(r"`([^`\n]+)`", text)
    return Markup("").join(
        Markup("<code>{}</code>").format(part) if at % 2 else part for at, part in enumerate(parts)
    )


def _coded(text: str, board: Board) -> str:
    """With tasks called as the heat map calls them."""
    codes = {one.task: one.code for one in board.tasks if one.code}
    return re.sub(r"miadi-bench-[\w-]+", lambda name: codes.get(name[0], name[0]), text)
