"""`doctor`: try each part, and give the remedy for what fails."""

import typer

from app.cli.options import Json
from app.cli.terminal import emit_json, say

commands = typer.Typer()


@commands.command()
def doctor(json: Json = False) -> None:
    """Try the sandbox, the database, Langfuse and the model keys. Exits 1 if one fails."""
    import asyncio

    from app.cli.diagnosis import examine
    from app.settings import Settings

    findings = asyncio.run(examine(Settings.load()))
    if json:
        emit_json([vars(finding) for finding in findings])
    for finding in () if json else findings:
        style = {"ok": "green", "failed": "red", "not set": "yellow"}[finding.status]
        say(f"{finding.status:<8} {finding.part}: {finding.detail}", style)
    raise typer.Exit(any(finding.status == "failed" for finding in findings))
