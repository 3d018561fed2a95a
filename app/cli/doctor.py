"""`doctor`: try each part, and give the remedy for what fails."""

import asyncio

import typer

from app.cli.diagnosis import examine
from app.cli.environment import load_settings
from app.cli.options import Json
from app.cli.terminal import emit_json, say


def doctor(json: Json = False) -> None:
    """Exits 1 if one fails."""
    findings = asyncio.run(examine(load_settings()))
    if json:
        emit_json([vars(finding) for finding in findings])
    for finding in () if json else findings:
        style = {"ok": "green", "failed": "red"}.get(finding.status, "yellow")
        say(f"{finding.status:<8} {finding.part}: {finding.detail}", style)
    raise typer.Exit(any(finding.status == "failed" for finding in findings))
