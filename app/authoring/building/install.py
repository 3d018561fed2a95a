"""The steps that have the network: a world's install, and the packages that a task offers."""

import asyncio
import contextlib
import functools
import os
import shutil
from collections.abc import AsyncIterator, Mapping, Sequence
from pathlib import Path

from app.agents.models import named_models
from app.authoring.building.installed import blank_out, changed_tracked_files
from app.authoring.building.progress import BuildProgress
from app.settings import Settings
from prompts.recipe import Offer
from prompts.world import World
from sandbox import files
from sandbox.constants import HOME, MEGABYTE
from sandbox.entry import CommandResult, Installer, open_installer
from sandbox.errors import BadInput, Fault
from sandbox.layers.layer import Layer, LayerInfo
from sandbox.layers.store import LayerStore
from sandbox.machine import Setup
from sandbox.registries.recorder import Recorder, recording
from sandbox.registries.settings.found import RegistrySettings
from sandbox.text import listed

_NOT_FOR_REGISTRIES = (
    *("MIADI_BENCH_", "LANGFUSE_", "CEREMONY_"),
    *("ANTHROPIC_", "CLAUDE_", "OPENAI_", "GEMINI_", "AWS_", "PG"),
)
_READY_TO_RUN = {"UV_COMPILE_BYTECODE": "1"}
"""Or each run would compile every dependency that it imports, which a desk does only once."""
_RECORDING = "recording what a run may ask the registries"
_NOT_FOUND = 127
_NEARLY_FULL = 16 * MEGABYTE


def registry_environment(settings: Settings) -> Mapping[str, str]:
    """What a `${NAME}` in a repository's `.npmrc` can stand for: never a key of ours."""
    named = {model.key_variable for model in named_models(settings).values()}
    return {
        name: value
        for name, value in os.environ.items()
        if name not in named and not name.startswith(_NOT_FOR_REGISTRIES)
    }


class Install:
    def __init__(
        self,
        world: World,
        registries: RegistrySettings,
        store: LayerStore,
        progress: BuildProgress,
        minutes: float,
    ) -> None:
        self._world, self._registries, self._store = world, registries, store
        self._progress, self._minutes = progress, minutes
        self._workdir = world.start_folder(Setup())
        self.salvaged: Layer | None = None
        """What an install that failed had downloaded, so that the next try need not."""

    async def run(self, below: Sequence[Layer], earlier: Sequence[Layer]) -> list[Layer]:
        """The install's layer, if the world has an install, and then what it downloaded."""
        async with self._recording(earlier) as recorder:
            try:
                made = [await self._install(below, recorder)] if self._world.install else []
                await self._complete(recorder, [*below, *made])
            except (BadInput, Fault):
                with contextlib.suppress(BadInput, Fault, OSError):
                    self.salvaged = await recorder.keep() if recorder.size else None
                raise
            return [*made, await recorder.keep()]

    async def add(self, offer: Offer, world: Sequence[Layer], earlier: Sequence[Layer]) -> Layer:
        """What it takes to add these packages. `world` is all the layers that it has."""
        mounted = [layer for layer in world if layer.info.kind != "downloads"]
        downloads = [layer for layer in world if layer not in mounted]
        async with self._recording(earlier, *downloads[:1]) as recorder:
            if not downloads:
                await self._complete(recorder, mounted)
            throwaway = functools.partial(self._throwaway, mounted, recorder)
            for registry, names in sorted(offer.items()):
                for name in sorted(set(names)):
                    self._progress.doing(f"adding {name}")
                    await recorder.add(registry, name, throwaway)
            return await recorder.keep()

    async def _install(self, below: Sequence[Layer], recorder: Recorder) -> Layer:
        command, progress = self._world.install, self._progress
        with self._store.draft() as draft:
            async with self._installer(below, draft, recorder, _READY_TO_RUN) as installer:
                if code := await installer.run(command, progress.log):
                    raise self._failure(code, recorder)
            progress.doing("keeping what it made")
            await asyncio.to_thread(blank_out, draft, recorder.password)
            if changed := changed_tracked_files(draft, installer.hidden, below, self._workdir):
                progress.note(
                    f"The install changed committed files, so every run starts with those "
                    f"changes: {listed(changed)}. Commit them, or install from the lock file as "
                    "it stands (--frozen-lockfile, --locked, npm ci)."
                )
            info = LayerInfo("install", " ".join(command.split())[:80], hidden=installer.hidden)
            return self._store.keep(draft, info)

    async def _complete(self, recorder: Recorder, mounted: Sequence[Layer]) -> None:
        self._progress.doing(_RECORDING)
        throwaway = functools.partial(self._throwaway, mounted, recorder)
        for line in await recorder.complete(throwaway, self._world.install):
            self._progress.note(line)

    async def _throwaway(
        self, layers: Sequence[Layer], recorder: Recorder, script: str
    ) -> CommandResult:
        lines: list[str] = []

        def heard(text: str) -> None:
            lines.append(text)
            # Some of these scripts are meant to fail, and their errors would alarm.
            self._progress.log(text, shown=False)
            self._progress.doing(f"{_RECORDING}: {recorder.count:,} answers")

        with self._store.draft() as draft:
            async with self._installer(layers, draft, recorder, {}) as installer:
                code = await installer.run(f"set +e\n{script}", heard)
        return CommandResult(code, "".join(lines).encode())

    @contextlib.asynccontextmanager
    async def _recording(
        self, earlier: Sequence[Layer], base: Layer | None = None
    ) -> AsyncIterator[Recorder]:
        async with recording(self._registries, self._store, earlier, base) as recorder:
            self._progress.hide([recorder.password])
            try:
                async with asyncio.timeout(self._minutes * 60 or None) as limit:
                    yield recorder
            except TimeoutError:
                if not limit.expired():
                    raise
                raise self._explained(
                    f"The install was stopped after {self._minutes:g} minutes. If it needs "
                    "longer, give --minutes N. It must end by itself, and start no server.",
                    recorder,
                ) from None

    @contextlib.asynccontextmanager
    async def _installer(
        self, layers: Sequence[Layer], draft: Path, recorder: Recorder, defaults: dict[str, str]
    ) -> AsyncIterator[Installer]:
        system = {p: e for p, e in recorder.files.items() if not p.startswith(f"{HOME}/")}
        env = recorder.environment(self._world.env)
        async with open_installer(
            layers, draft, env=defaults | env, workdir=self._workdir, system=system
        ) as installer:
            await installer.box.load(HOME, files.inside(recorder.files, HOME))
            yield installer

    def _failure(self, code: int, recorder: Recorder) -> Exception:
        if shutil.disk_usage(self._store.folder).free < _NEARLY_FULL:
            return self._store.full()
        remedy = "Mend `install` in its world.yaml"
        if recorder.troubles:
            remedy = "Check the network and your registry settings, or mend `install`"
        if code == _NOT_FOUND:
            remedy = "Add the program that it lacks to `programs` in its world.yaml"
        return self._explained(
            f"The install of the world {self._world.name} exited with {code}. {remedy}, and "
            "build again. It can write only in ~ and /tmp, and has none of your variables.",
            recorder,
        )

    def _explained(self, what: str, recorder: Recorder) -> BadInput:
        progress = self._progress
        last = [f"  | {line}" for line in progress.last_lines]
        log = [f"The whole log is {progress.path}"] * bool(progress.path)
        return BadInput(progress.mask("\n".join([*last, *recorder.troubles, what, *log])))
