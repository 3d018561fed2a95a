"""What `doctor` tries of layers: an overlay on this machine's folder, and the shared store."""

import asyncio
import shutil

from rich.filesize import decimal

from app.worker.shared_layers import SharedStore
from sandbox.constants import HOME
from sandbox.entry import open_stored
from sandbox.errors import Fault
from sandbox.layers.layer import LayerInfo
from sandbox.layers.pins import Layers
from sandbox.layers.store import LayerStore
from sandbox.surroundings import Surroundings


async def try_overlay() -> str:
    store = LayerStore.local()
    with store.locked("doctor"), store.draft() as files:
        (home := files / HOME[1:]).mkdir(parents=True)
        (home / "tried").write_text("layer\n")
        layer = store.keep(files, LayerInfo("install", "doctor's trial"))
        try:
            around = Surroundings(workdir=HOME, layers=Layers(install=layer.digest))
            async with open_stored(around, {HOME: {}}) as sandbox:
                done = await sandbox.box.run(["/bin/sh", "-c", "echo run >>~/tried; cat ~/tried"])
        finally:
            store.remove(layer.digest)
    if done.text != "layer\nrun\n":
        raise Fault(
            f"A sandbox cannot change a layer of {store.folder}: {done.text.strip()}. Name a "
            "folder on a local disk in MIADI_BENCH_LAYERS."
        )
    free = decimal(shutil.disk_usage(store.folder).free)
    return f"A sandbox mounts an overlay of {store.folder}, whose disk has {free} free."


async def try_shared(shared: SharedStore) -> str:
    await asyncio.to_thread(shared.verify)
    return f"{shared.name} answers. Only `build` writes to it."
