"""The layers on this machine, what uses each, and removing them."""

import contextlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from app.authoring.building.ledger import BUILDING, Ledger
from app.settings import Settings
from app.store import queries, runs
from app.store.database import Database
from app.store.records import Record
from app.worker.shared_layers import SharedStoreDown, shared_store
from prompts.built import Built
from prompts.loader import find_worlds
from sandbox.errors import BadInput, NotFound
from sandbox.layers.layer import LayerKind
from sandbox.layers.store import LayerStore

_SHORTEST = 4


class StoredLayer(Record):
    digest: str
    kind: LayerKind
    about: str
    bytes: int
    worlds: list[str]
    """The folders of those whose layers.json names it."""
    batches: list[str]
    """Those whose evidence needs it to be regraded."""
    unfinished: list[str]
    """The batches that have runs to go on it."""


class Removal(Record):
    layers: list[StoredLayer]
    kept: list[StoredLayer]
    """They were asked for, but an unfinished batch needs them."""
    worlds: list[str]
    """They must be built again."""
    batches: list[str]
    """They can no longer be regraded."""
    shared: list[str]
    """The digests that the shared store can give back."""


def inventory(database: Database, settings: Settings, folder: Path | None) -> list[StoredLayer]:
    """The largest first. Worlds are those built here, and those in `folder` or the settings'."""
    if folder and not folder.is_dir():
        raise BadInput(f"{folder} is not a folder. Give --tasks a folder of task files.")
    store, worlds = LayerStore.local(), defaultdict[str, set[str]](set)
    folders = [one.expanduser() for one in (folder, settings.worlds) if one]
    found = [path.parent for one in folders for path in find_worlds(one, bundled=False).values()]
    for place in [*Ledger(store).worlds(), *found]:
        for digest in Built.read(place).digests:
            worlds[digest].add(str(place.resolve()))
    regradable, unfinished = _batches(database, deleted_at=None), _batches(database, outcome=None)
    layers = [
        StoredLayer(
            digest=digest,
            kind=(info := store.get(digest).info).kind,
            about=info.about,
            bytes=store.size(digest),
            worlds=sorted(worlds[digest]),
            batches=sorted(regradable[digest]),
            unfinished=sorted(unfinished[digest]),
        )
        for digest in store.digests()
    ]
    return sorted(layers, key=lambda layer: -layer.bytes)


def _batches(database: Database, **wanted: object) -> defaultdict[str, set[str]]:
    """By layer: the batches that have such runs on it."""
    rows = queries.run_counts(database, ["world_digest", "batch_id"], **wanted)
    pins, found = runs.layers_of(database, (row[0] for row in rows)), defaultdict(set)
    for world, batch, *_ in rows:
        for digest in pins[world].digests:
            found[digest].add(batch)
    return found


def choose(
    layers: Sequence[StoredLayer], words: Sequence[str], settings: Settings, *, unused: bool
) -> Removal:
    """`words` are digests, or their beginnings. `unused` adds all that no world names."""
    if not (words or unused):
        raise BadInput("Name layers by digest, or give --unused for all that no world names.")
    named = {_named(layers, word) for word in words}
    asked = [one for one in layers if one.digest in named or (unused and not one.worlds)]
    going = [one for one in asked if not one.unfinished]
    shared = _in_shared_store(going, settings)
    lost = [one for one in going if one.digest not in shared]
    return Removal(
        layers=going,
        kept=[one for one in asked if one.unfinished],
        worlds=sorted({world for one in lost for world in one.worlds}),
        batches=sorted({batch for one in lost for batch in one.batches}),
        shared=shared,
    )


def remove(database: Database, removal: Removal) -> None:
    """A batch may have been started while the user was being asked."""
    store, unfinished = LayerStore.local(), _batches(database, outcome=None)
    if started := {batch for one in removal.layers for batch in unfinished[one.digest]}:
        raise BadInput(f"Nothing was removed: batch {min(started)} now needs these. Try again.")
    store.sweep()
    for layer in removal.layers:
        store.remove(layer.digest)


@contextlib.contextmanager
def without_builds() -> Iterator[None]:
    """A build's finished layers are named by no world until it ends."""
    with contextlib.ExitStack() as stack:
        try:
            stack.enter_context(LayerStore.local().locked(BUILDING, wait=False))
        except BlockingIOError:
            raise BadInput("A build is under way. Remove layers once it has ended.") from None
        yield


def _named(layers: Sequence[StoredLayer], word: str) -> str:
    found = [one.digest for one in layers if one.digest.startswith(word.lower())]
    if not found:
        raise NotFound(f"There is no layer {word} here. `miadi-bench layers list` lists them.")
    if len(found) > 1 or len(word) < _SHORTEST:
        raise BadInput(f"{word!r} is too short to name one layer. Give more of its digest.")
    return found[0]


def _in_shared_store(layers: Sequence[StoredLayer], settings: Settings) -> list[str]:
    """A store that is down promises nothing."""
    shared = shared_store(settings)
    try:
        return [one.digest for one in layers if shared and shared.has(one.digest)]
    except SharedStoreDown:
        return []
