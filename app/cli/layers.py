"""`layers`: list this machine's layers, and remove them."""

import sys
from pathlib import Path
from typing import Annotated

import typer
from rich.filesize import decimal

from app.authoring.building import inventory
from app.authoring.building.inventory import Removal, StoredLayer
from app.cli.opening import open_database
from app.cli.options import Json
from app.cli.terminal import emit_json, one_line, remark, table
from sandbox.errors import BadInput
from sandbox.layers.store import LayerStore
from sandbox.text import listed, plural

_SHOWN = 12

Worlds = Annotated[
    Path | None,
    typer.Option("--tasks", metavar="DIR", help="Its worlds count too, if built elsewhere."),
]


def list_layers(folder: Worlds = None, json: Json = False) -> None:
    settings, database = open_database()
    layers = inventory.inventory(database, settings, folder)
    remark(f"{_total(layers)}, in {LayerStore.local().folder}.")
    if json:
        emit_json(layers)
    elif layers:
        rows = [
            [one.digest[:_SHOWN], one.kind, decimal(one.bytes), one_line(one.about), _uses(one)]
            for one in layers
        ]
        table(["digest", "kind", "size", "about", "used by"], rows)


def remove(
    digests: Annotated[
        list[str] | None, typer.Argument(metavar="[DIGEST]...", show_default=False)
    ] = None,
    unused: Annotated[bool, typer.Option("--unused", help="All that no world names.")] = False,
    folder: Worlds = None,
    yes: Annotated[bool, typer.Option("--yes", help="Do not ask first.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only say what would go.")] = False,
    json: Json = False,
) -> None:
    """It says first which batches could then not be regraded. The shared store is left alone.

    Exits 1 if an unfinished batch keeps a layer that you named.
    """
    settings, database = open_database()
    with inventory.without_builds():
        layers = inventory.inventory(database, settings, folder)
        removal = inventory.choose(layers, digests or [], settings, unused=unused)
        _preview(removal)
        if not dry_run:
            if removal.layers and not yes:
                _ask()
            inventory.remove(database, removal)
            remark(f"Removed {_total(removal.layers)}.")
    if json:
        emit_json(removal.model_dump() | {"removed": not dry_run})
    named = tuple(word.lower() for word in digests or ())
    raise typer.Exit(any(one.digest.startswith(named) for one in removal.kept))


def _total(layers: list[StoredLayer]) -> str:
    return f"{plural(len(layers), 'layer')}, {decimal(sum(one.bytes for one in layers))}"


def _uses(layer: StoredLayer) -> str:
    names = [Path(world).name for world in layer.worlds]
    uses = [f"world {one}" for one in (names if len(set(names)) == len(names) else layer.worlds)]
    if count := len(layer.batches):
        going = f" ({len(layer.unfinished)} unfinished)" * bool(layer.unfinished)
        uses.append(f"{count} batch{'es' * (count > 1)}{going}")
    return ", ".join(uses) or "nothing"


def _preview(removal: Removal) -> None:
    for one in removal.layers:
        back = "; the shared store has it" * (one.digest in removal.shared)
        remark(f"{one.digest[:_SHOWN]}  {one.kind}, {decimal(one.bytes)}{back}")
    for one in removal.kept:
        remark(
            f"{one.digest[:_SHOWN]} is kept for unfinished batches: {listed(one.unfinished)}. "
            "Let them end, or cancel them."
        )
    if removal.worlds:
        remark(f"These worlds must then be built again: {', '.join(removal.worlds)}.")
    if removal.batches:
        remark(
            f"These batches can then no longer be regraded or rerun: {', '.join(removal.batches)}. "
            "Their outcomes and evidence stay."
        )


def _ask() -> None:
    if not sys.stdin.isatty():
        raise BadInput("Nothing was removed, since there is nobody to ask. Add --yes to go ahead.")
    typer.confirm("Remove them?", abort=True, err=True)
