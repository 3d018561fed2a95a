"""Building one world: which of its layers still stand, and the order of the rest."""

from collections.abc import Sequence
from pathlib import Path

from app.authoring.building.progress import Progress
from app.authoring.building.steps import Steps
from app.settings import Settings
from prompts.built import Built, recipe_of
from prompts.recipe import Offer
from prompts.world import World
from sandbox.layers.layer import Layer
from sandbox.layers.pins import Layers
from sandbox.layers.store import LayerStore


class WorldBuild:
    def __init__(
        self,
        world: World,
        folder: Path,
        settings: Settings,
        steps: Steps,
        progress: Progress,
        minutes: float,
    ) -> None:
        self._world, self._folder, self._settings = world, folder, settings
        self._steps, self._progress, self._minutes = steps, progress, minutes
        self._store = LayerStore.local()
        self._was, self._recipe = Built.read(folder), recipe_of(world, folder)
        self._changed = set(self._was.changed(self._recipe))

    def run(self, offers: Sequence[Offer]) -> Built:
        built = Built(recipe=self._recipe, layers=Layers())
        built.write(self._folder)
        return built

    def _teammates(self, kind: str) -> list[Layer]:
        return []
