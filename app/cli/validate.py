"""`validate`: prove tasks with their controls."""

from typing import TYPE_CHECKING, Annotated

import typer

from app.cli.options import Folder, Json, Label, Selection
from app.cli.terminal import emit_json, remark, say
from app.reports.phrases import plural

if TYPE_CHECKING:
    from app.settings import Settings
    from app.worker.proof import Proof
    from prompts.case import Case

commands = typer.Typer()


@commands.command()
def validate(
    selection: Selection = None,
    folder: Folder = None,
    label: Label = None,
    judge: Annotated[
        bool, typer.Option("--judge", help="Put judged checks to the judge. This costs money.")
    ] = False,
    verbose: Annotated[
        bool, typer.Option("--verbose", help="Show what each control did, and its verdicts.")
    ] = False,
    json: Json = False,
) -> None:
    """Prove tasks: honest controls pass, and every check can fail. Exits 1 if a proof fails."""
    import asyncio

    from app.settings import Settings
    from app.worker.source import open_library
    from prompts.case import Case

    settings = Settings.load()
    library = open_library(settings, folder, label=label)
    cases = [Case.of(listed, library) for listed in library.select(selection or [])]
    remark(f"Proving {plural(len(cases), 'task')} from {library.source}.")
    proofs = asyncio.run(_prove_all(settings, cases, judge, verbose and not json, quiet=json))
    if json:
        pairs = zip(cases, proofs, strict=True)
        emit_json([{"name": case.task.name, **proof.model_dump()} for case, proof in pairs])
    else:
        _sum_up(proofs)
    raise typer.Exit(any(proof.status == "failed" for proof in proofs))


async def _prove_all(
    settings: "Settings", cases: list["Case"], judge: bool, verbose: bool, *, quiet: bool
) -> list["Proof"]:
    import asyncio
    import os

    from app.cli.evidence import show_events, show_verdicts
    from app.providers.providers import Providers
    from app.providers.spec import resolve_judge
    from app.store import proofs as stored
    from app.store.database import Database
    from app.worker.proof import conclude, try_controls
    from sandbox.errors import BadInput
    from sandbox.sandbox import Images

    model = resolve_judge(settings) if judge else None
    if judge and model is None:
        raise BadInput("--judge needs a judge. Set MIADI_BENCH_JUDGE, or ANTHROPIC_API_KEY.")
    database = Database(settings.database)
    images, slots, proofs = Images(), asyncio.Semaphore(2 * (os.cpu_count() or 1)), []
    async with Providers(settings) as providers:
        ask = providers.asker(await providers.confirm(model)) if model else None
        for case in cases:
            trials = await try_controls(case, images, slots, ask)
            for trial in trials if verbose else ():
                say(f"\n{case.task.name}, control {trial.script.name}: {trial.outcome}", "bold")
                show_events(trial.evidence)
                show_verdicts(trial.verdicts)
            proofs.append(conclude(case, trials))
            stored.put(database, case.proof_key, proofs[-1])
            if not quiet:
                _show(case.task.name, proofs[-1])
    return proofs


def _show(name: str, proof: "Proof") -> None:
    controls = plural(proof.controls, "control")
    notes = {
        "proven": controls,
        "partly proven": f"{controls}; assumed: {', '.join(proof.assumed)}",
        "unproven": "it has no controls; add config.controls",
        "failed": plural(len(proof.problems), "problem"),
    }
    style = {"proven": "green", "failed": "red"}.get(proof.status, "yellow")
    say(f"{proof.status:<13}  {name} ({notes[proof.status]})", style)
    for problem in proof.problems:
        say(f"    {problem}")


def _sum_up(proofs: list["Proof"]) -> None:
    from collections import Counter

    tally = Counter(proof.status for proof in proofs)
    say(
        f"\n{plural(len(proofs), 'task')}: " + ", ".join(f"{n} {s}" for s, n in tally.items()) + "."
    )
    if assumed := sum(len(proof.assumed) for proof in proofs):
        say(f"Judged, so only assumed: {plural(assumed, 'check')}. `validate --judge` tries them.")
