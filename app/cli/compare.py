"""`compare`: what moved between two models, dates or sets of rules."""

from typing import Annotated

import typer

from app.cli.opening import open_database
from app.cli.options import Json, SuiteFolder
from app.cli.terminal import emit_json, say, table
from app.reports import compare as reports
from app.reports import phrases
from app.reports.compare import Move, Paired
from app.reports.rows import grouped
from app.reports.sides import Sides
from app.reports.sources import Sources
from sandbox.text import listed

_HEADERS = ["A", "B", "p", "", "run to open"]


def compare(
    a: Annotated[str, typer.Argument(help="The side to start from.")],
    b: Annotated[str, typer.Argument(help="The side to measure against it.")],
    suite: Annotated[str | None, typer.Option(help="Default: each that both ran.")] = None,
    task: Annotated[str | None, typer.Option(help="One task, by code or name.")] = None,
    domain: Annotated[str | None, typer.Option(help="The tasks of one domain.")] = None,
    dimension: Annotated[str | None, typer.Option(help="The checks of one dimension.")] = None,
    folder: SuiteFolder = None,
    json: Json = False,
) -> None:
    """A side is MODEL, MODEL@2026-09-23, MODEL@BATCH, MODEL@previous, MODEL@rules=none or BATCH."""
    settings, database = open_database()
    sources = Sources(settings, folder, strict=bool(suite))
    found = reports.compare(
        Sides(database, sources, suite), a, b, task=task, domain=domain, dimension=dimension
    )
    if json:
        emit_json(found)
        return
    for paired in found.suites:
        say(f"{paired.suite}\n", "bold")
        _show_sides(paired)
        show_moves(paired)
        if paired.dimensions:
            say()
            table(["dimension", *_HEADERS], [_row(move.name, move) for move in paired.dimensions])
        say()


def _show_sides(paired: Paired) -> None:
    rows = [
        [
            f"{letter}: {side.name}",
            phrases.percent(side.rate),
            phrases.span(side.interval),
            phrases.apart(side.counts, side.waiting, side.contaminated),
            phrases.average(side.questions),
            phrases.average(side.words),
            phrases.day(side.date),
        ]
        for letter, side in zip("AB", (paired.a, paired.b), strict=True)
        if side.date
    ]
    if rows:
        table(["", "rate", "95% interval", "apart", "questions/run", "words/run", "date"], rows)
        say()


def show_moves(paired: Paired) -> None:
    say(paired.conclusion)
    for note in paired.notes:
        say(note)
    for reason, own in grouped(paired.dropped, lambda one: one.reason).items():
        say(f"Dropped, because {reason}: {listed([one.task for one in own], len(own))}.")
    rows = []
    for move in paired.moved:
        rows += [_row(move.name, move), *(_row(f"  {one.name}", one) for one in move.checks)]
    if rows:
        say()
        table(["what moved", *_HEADERS], rows)
    elif paired.tasks:
        say("No task or check moved.")


def _row(label: str, move: Move) -> list[str]:
    scores = [phrases.fraction(*move.a), phrases.fraction(*move.b)]
    return [label, *scores, f"{move.p:.2g}", move.finding, move.run or ""]
