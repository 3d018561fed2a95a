"""Getting layers onto this machine, and from it into the shared store."""

import tempfile
from collections.abc import Callable, Iterable

from app.settings import Settings
from app.worker.shared_layers import SETTING, shared_store
from prompts.library import Library
from prompts.rules.files import RuleFiles
from sandbox.errors import BadInput
from sandbox.layers.archive import pack, unpack
from sandbox.layers.store import LayerMissing, LayerStore, WrongContent
from sandbox.machine import Machine


class LayersLacking(BadInput):
    """Neither this machine nor the shared store has a layer that a world pins."""


class LayerSupply:
    """All of it blocks, so a running event loop calls it in a thread."""

    def __init__(self, settings: Settings, tell: Callable[[str], None] = lambda _: None) -> None:
        self.store, self.shared, self._tell = LayerStore.local(), shared_store(settings), tell

    def require(self, worlds: Iterable[Machine], *, fetch: bool = True) -> None:
        """Have their layers here or, without `fetch`, only see that they can be had."""
        for world in {tuple(world.layers.digests): world for world in worlds}.values():
            for digest in world.layers.digests:
                if not (self.obtain(digest) if fetch else self._exists(digest)):
                    raise self._lacking(world, digest)
            try:
                self.store.stack(filter(self.store.has, world.layers.digests))
            except LayerMissing as error:
                raise LayersLacking(f"The world {world.name}: {error}") from None

    def obtain(self, digest: str) -> bool:
        """Whether it is here, after fetching it if need be. Of several that ask, one fetches."""
        if self.store.has(digest) or self.shared is None:
            return self.store.has(digest)
        with self.store.locked(digest):
            if not self.store.has(digest) and self.shared.has(digest):
                self._tell(f"Fetching the layer {digest} from {self.shared.name}.")
                self.store.sweep()
                with tempfile.TemporaryFile(dir=self.store.subfolder("locks")) as file:
                    self.shared.read(digest, file)
                    file.seek(0)
                    try:
                        unpack(file, digest, self.store)
                    except WrongContent as error:
                        raise WrongContent(
                            f"The shared store {self.shared.name} is damaged. {error} Delete that "
                            "file there, and run `miadi-bench build` where the layer was made."
                        ) from None
        return self.store.has(digest)

    def obtain_rules(self, library: Library) -> None:
        """Fetch the layers that hold its worlds' rule files, where the shared store has them."""
        for name in RuleFiles(library).worlds if self.shared else ():
            if digest := library.world_named(name)[0].layers.repository:
                self.obtain(digest)

    def share(self, digest: str) -> bool:
        """Whether the shared store lacked it, and now has it."""
        if self.shared is None or self.shared.has(digest):
            return False
        self._tell(f"Sending the layer {digest} to {self.shared.name}.")
        with self.store.draft() as files, tempfile.TemporaryFile(dir=files) as file:
            pack(self.store.get(digest), file)
            file.seek(0)
            self.shared.write(digest, file)
        return True

    def _exists(self, digest: str) -> bool:
        return self.store.has(digest) or bool(self.shared and self.shared.has(digest))

    def _lacking(self, world: Machine, digest: str) -> LayersLacking:
        where, remedy = self.store.folder, f"or name a store that has it in {SETTING}"
        if self.shared:
            remedy = f"here or where it was built, with the same {SETTING}"
        places = (
            f"neither in {where} nor in {self.shared.name}" if self.shared else f"not in {where}"
        )
        return LayersLacking(
            f"The world {world.name} needs the layer {digest}, which is {places}. "
            f"Run `miadi-bench build --tasks DIR`, {remedy}."
        )
