"""An install's network with no proxy: nothing is recorded, and no setting is read."""

import contextlib
import secrets
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field

from sandbox.errors import BadInput
from sandbox.files import Tree
from sandbox.layers.layer import Layer, LayerInfo
from sandbox.layers.store import LayerStore


@dataclass
class RegistrySettings:
    secrets: list[str] = field(default_factory=list)
    key: str = "direct"


def read_settings(*_: object) -> RegistrySettings:
    return RegistrySettings()


class Recorder:
    def __init__(self, store: LayerStore) -> None:
        self._store, self.password = store, secrets.token_hex(16)
        self.env: dict[str, str] = {}
        self.files: Tree = {}
        self.troubles: list[str] = []

    async def complete(self, _: object) -> list[str]:
        return []

    async def add(self, *_: object) -> None:
        raise BadInput("Packages cannot be offered without the recording proxy.")

    async def keep(self) -> Layer:
        with self._store.draft() as files:
            return self._store.keep(files, LayerInfo("downloads"))


@contextlib.asynccontextmanager
async def recording(
    _: RegistrySettings, store: LayerStore, earlier: Sequence[Layer]
) -> AsyncIterator[Recorder]:
    yield Recorder(store)
