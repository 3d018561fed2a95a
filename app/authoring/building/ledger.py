"""What `build` remembers on this machine, beside the layers.

made/KEY       the layers that were made of these inputs, a line for each time
own/DIGEST     marks a layer as made here, not fetched
worlds/NAME    the folder of a world that was built here
"""

import os
from collections.abc import Sequence
from pathlib import Path

from prompts.documents import write_whole
from sandbox.layers.store import LayerStore
from sandbox.schema import digest

BUILDING = "building"
"""The lock that builds share, and that keeps layers from being removed under them."""


class Ledger:
    def __init__(self, store: LayerStore) -> None:
        self._store = store

    def recall(self, key: str) -> list[list[str]]:
        """Oldest first."""
        try:
            lines = (self._store.folder / "made" / key).read_text().splitlines()
            return [line.split() for line in lines]
        except FileNotFoundError:
            return []

    def remember(self, key: str, digests: Sequence[str]) -> None:
        for one in digests:
            (self._store.subfolder("own") / one).touch()
        lines = [*(one for one in self.recall(key) if one != list(digests)), digests]
        write_whole(self._store.subfolder("made") / key, "\n".join(map(" ".join, lines)))

    def made_here(self, layer: str) -> bool:
        return (self._store.folder / "own" / layer).exists()

    def note_world(self, folder: Path) -> None:
        path = os.fsencode(folder.resolve())
        if not (entry := self._store.subfolder("worlds") / digest(path)).exists():
            entry.write_bytes(path)

    def worlds(self) -> list[Path]:
        entries = self._store.folder.glob("worlds/*")
        return sorted(Path(os.fsdecode(entry.read_bytes())) for entry in entries)
