"""One step of a build: use the layers that are there, or make them, once however many ask."""

import contextlib
import time
from collections.abc import Callable, Iterator
from typing import Literal

from rich.filesize import decimal

from app.authoring.building.ledger import Ledger
from app.authoring.building.progress import BuildProgress
from app.store.records import Record
from app.worker.layer_supply import LayerSupply
from sandbox.layers.layer import Layer, LayerKind
from sandbox.layers.store import LayerMissing
from sandbox.schema import digest

Status = Literal["built", "unchanged", "fetched"]
Plan = Callable[[], tuple[object, Callable[[], list[Layer]]]]
"""Gives all on which a step's layers depend, as JSON data, and the function that makes them."""


class BuiltLayer(Record):
    kind: LayerKind
    digest: str
    about: str
    bytes: int
    status: Status
    seconds: float


class Steps:
    def __init__(self, supply: LayerSupply, progress: BuildProgress, force: bool) -> None:
        self._supply, self._progress, self.force = supply, progress, force
        self._store, self.ledger = supply.store, Ledger(supply.store)
        self.done: list[BuiltLayer] = []

    def take(
        self, name: str, pinned: list[str], plan: Plan, *, foreign: bool = False
    ) -> list[Layer]:
        """`pinned` is what layers.json names for this step, if its recipe is as it was.

        Layers that another machine made stand while they can be had. This one's programs differ
        from its, so making them anew would move the digests back and forth. With `foreign`, so do
        this machine's own.
        """
        began, fresh = time.monotonic(), self.force
        foreign = bool(pinned) and (foreign or not self.ledger.made_here(pinned[0]))
        if foreign and not fresh and (layers := self._found(name, pinned, began)):
            return layers
        self._progress.planning(name)
        inputs, make = plan()
        with self._alone(key := digest([name, inputs]), name):
            known = [] if fresh else self.ledger.recall(key)
            for digests in [pinned] * (pinned in known) + known[::-1]:
                if layers := self._found(name, digests, began):
                    return layers
            self._progress.begin(name)
            layers = make()
            self.ledger.remember(key, [layer.digest for layer in layers])
        return self._report(name, layers, "built", began)

    def _found(self, name: str, digests: list[str], began: float) -> list[Layer]:
        """All of them, if they can be had and used here. Otherwise none."""
        here = all(map(self._store.has, digests))
        try:
            layers = self._store.stack(digests) if all(map(self._supply.obtain, digests)) else []
        except LayerMissing:
            return []
        return self._report(name, layers, "unchanged" if here else "fetched", began)

    @contextlib.contextmanager
    def _alone(self, key: str, name: str) -> Iterator[None]:
        with contextlib.ExitStack() as stack:
            try:
                stack.enter_context(self._store.locked(key, wait=False))
            except BlockingIOError:
                self._progress.tell(f"{name}: waiting for another build, which is making it.")
                stack.enter_context(self._store.locked(key))
            yield

    def _report(self, name: str, layers: list[Layer], status: Status, began: float) -> list[Layer]:
        seconds = round(time.monotonic() - began, 2)
        done = [
            BuiltLayer(
                kind=layer.info.kind,
                digest=layer.digest,
                about=layer.info.about,
                bytes=self._store.size(layer.digest),
                status=status,
                seconds=seconds,
            )
            for layer in layers
        ]
        self.done += done
        if done:
            took = f" in {seconds:.1f} s" * (status != "unchanged")
            size = decimal(sum(one.bytes for one in done))
            self._progress.tell(f"{name}: {status}{took}, {size}")
        return layers
