"""One step of a build: use the layers that are there, or make them, once however many ask."""

import contextlib
import time
from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from rich.filesize import decimal

from app.authoring.building.ledger import Ledger
from app.authoring.building.progress import Progress
from app.reports.summary import Report
from app.worker.layer_supply import LayerSupply
from sandbox.layers.layer import Layer, LayerKind
from sandbox.layers.store import LayerMissing
from sandbox.schema import digest

Status = Literal["built", "unchanged", "fetched"]


class BuiltLayer(Report):
    kind: LayerKind
    digest: str
    about: str
    bytes: int
    status: Status
    seconds: float


class Steps:
    def __init__(self, supply: LayerSupply, progress: Progress, force: bool) -> None:
        self._supply, self._progress, self._force = supply, progress, force
        self._store, self.ledger = supply.store, Ledger(supply.store)
        self.done: list[BuiltLayer] = []

    def pinned(self, name: str, digests: Sequence[str]) -> list[Layer]:
        """What layers.json names, if all of it can be had and used here. Otherwise nothing."""
        began, here = time.monotonic(), all(map(self._store.has, digests))
        if self._force or not all(map(self._supply.obtain, digests)):
            return []
        return self._report(name, self._usable(digests), "unchanged" if here else "fetched", began)

    def made(self, name: str, inputs: object, make: Callable[[], Sequence[Layer]]) -> list[Layer]:
        """`inputs` must hold all on which the layers depend."""
        began, key = time.monotonic(), digest([name, inputs])
        with self._alone(key, name):
            known = [] if self._force else self.ledger.recall(key)
            here = all(map(self._store.has, known))
            if all(map(self._supply.obtain, known)) and (layers := self._usable(known)):
                return self._report(name, layers, "unchanged" if here else "fetched", began)
            self._progress.begin(name)
            layers = list(make())
            self.ledger.remember(key, [layer.digest for layer in layers])
        return self._report(name, layers, "built", began)

    def _usable(self, digests: Sequence[str]) -> list[Layer]:
        try:
            return self._store.stack(digests)
        except LayerMissing:
            return []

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
