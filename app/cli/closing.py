"""How a batch's report ends: each model's verdict, and what moved since the last model."""

from pathlib import Path

from app.cli.compare import show_moves
from app.cli.gate import show_gate
from app.cli.rerun import show_timeouts
from app.cli.terminal import say
from app.providers.spec import is_control
from app.reports.compare import since_last
from app.reports.gate import gate
from app.reports.reruns import family
from app.reports.rows import rows
from app.reports.sides import Sides
from app.reports.sources import Sources
from app.settings import Settings
from app.store.database import Database
from app.store.records import Batch


def show_closing(database: Database, settings: Settings, batch: Batch) -> None:
    """Controls are not candidates, so they get no verdict here."""
    rerun, folder = batch.plan.rerun, batch.plan.folder
    first = rerun.of if rerun else batch.id
    entered = {(row.suite, row.model) for row in rows(database, batch_id=batch.id)}
    if rerun and rerun.kind == "timeouts":
        shares = family(database, first)
        show_timeouts([s for s in shares if (s.rows[0].suite, s.candidate.model) in entered])
        return
    sources = Sources(settings, Path(folder) if folder else None)
    sides = Sides(database, sources)
    for suite, model in sorted(entered):
        if is_control(model):
            continue
        if (moved := since_last(sides, suite, model, first)) is not None:
            say(f"\nOn {suite}, from {moved.a.name} (A) to {model} (B)", "bold")
            show_moves(moved)
        say()
        show_gate(gate(database, sources, suite, model, batch=first))
