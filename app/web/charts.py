"""The geometry of the charts, in percent of their box, so that they fit any width."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass

from app.reports.leaderboard import Board, BoardEntry, Cell, Heading, Point

_MOST_DOTS = 20


@dataclass(frozen=True)
class Dot:
    x: float
    y: float
    point: Point


@dataclass(frozen=True)
class Trend:
    line: str
    band: str
    """Both are the `points` of SVG shapes."""
    dots: list[Dot]
    """Only the last, where more would hide the line."""


@dataclass(frozen=True)
class Period:
    """The time axis, which all the models of a suite share."""

    first: datetime.datetime
    last: datetime.datetime

    def x(self, date: datetime.datetime) -> float:
        whole = self.last - self.first
        return round(100 * ((date - self.first) / whole), 2) if whole else 50

    def label(self, date: datetime.datetime) -> str:
        short = self.last - self.first < datetime.timedelta(days=2)
        return f"{date.astimezone():{'%m-%d %H:%M' if short else '%Y-%m-%d'}}"


def period(board: Board) -> Period | None:
    dates = [point.date for entry in board.entries for point in entry.history]
    return Period(min(dates), max(dates)) if dates else None


def trend(history: Sequence[Point], axis: Period) -> Trend:
    dots = [Dot(axis.x(point.date), height(point.rate), point) for point in history]
    upper = [(dot.x, height(dot.point.interval[1])) for dot in dots]
    lower = [(dot.x, height(dot.point.interval[0])) for dot in reversed(dots)]
    return Trend(
        line=" ".join(f"{dot.x},{dot.y}" for dot in dots),
        band=" ".join(f"{x},{y}" for x, y in upper + lower),
        dots=dots if len(dots) <= _MOST_DOTS else dots[-1:],
    )


def height(rate: float) -> float:
    return round(100 * (1 - rate), 2)


def across(rate: float) -> str:
    return f"{100 * rate:.2f}%"


def heat(passes: int, counted: int) -> str:
    """The two ends are kept for all and for none, so that one failure in fifty still shows."""
    if not counted:
        return "blank"
    if passes in (0, counted):
        return "all" if passes else "none"
    return "most" if 3 * passes > 2 * counted else "half" if 3 * passes > counted else "few"


def rows(board: Board) -> list[tuple[Heading, list[tuple[BoardEntry, Cell | None]]]]:
    """The heat map: for each task, each model with its cell."""
    columns = [(entry, {cell.task: cell for cell in entry.cells}) for entry in board.entries]
    return [(h, [(entry, cells.get(h.task)) for entry, cells in columns]) for h in board.tasks]
