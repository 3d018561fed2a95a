"""Making a `downloads` layer: of an install, or of a package that a task offers."""

import asyncio
import contextlib
import re
import socket
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence

from sandbox import files
from sandbox.box import CommandResult
from sandbox.doors.certificates import trust_files
from sandbox.doors.server import Listener, serve
from sandbox.errors import BadInput, Fault
from sandbox.layers.layer import Layer, LayerInfo
from sandbox.layers.store import LayerStore
from sandbox.masking import Mask
from sandbox.registries import managers
from sandbox.registries.addresses import Origin, Registry, package, package_of, parted
from sandbox.registries.locks import locked_packages
from sandbox.registries.proxy import USER, RecordingProxy
from sandbox.registries.record import Downloads
from sandbox.registries.replay import FOR_MANAGERS
from sandbox.registries.settings.found import RegistrySettings

Throwaway = Callable[[str], Awaitable[CommandResult]]
"""Runs a script in a new box over the world's layers, and drops what it changes."""

_PROXY_VARIABLES = (
    *("HTTP_PROXY", "HTTPS_PROXY", "http_proxy", "https_proxy"),
    *("npm_config_proxy", "npm_config_https_proxy", "pnpm_config_https_proxy"),
    *("YARN_HTTP_PROXY", "YARN_HTTPS_PROXY", "CARGO_HTTP_PROXY"),
)
"""The tools' own win over a proxy that the project's files name, which is asked in our turn."""
_ALWAYS_PROXIED = {"NODE_USE_ENV_PROXY": "1"} | dict.fromkeys(
    ("NO_PROXY", "no_proxy", "npm_config_noproxy"), "none.invalid"
)
_OVERHEARD = re.compile(rf"(.*/)(?:{managers.UNKNOWN}-(npm|pypi|go)\b.*|config\.json)")
_SHOWN_LINES = 15


class Recorder:
    """Made by `recording`."""

    def __init__(
        self,
        settings: RegistrySettings,
        store: LayerStore,
        record: Downloads,
        proxy: RecordingProxy,
        port: int,
    ) -> None:
        self._settings, self._store, self._record, self._proxy = settings, store, record, proxy
        self.password = proxy.password
        """Good for this recording alone."""
        address = f"http://{USER}:{proxy.password}@127.0.0.1:{port}"
        self._forced = FOR_MANAGERS | _ALWAYS_PROXIED | dict.fromkeys(_PROXY_VARIABLES, address)
        self.files = {path: files.file(text) for path, text in settings.files.items()}
        """For the box, by absolute path."""
        # A program that ignores the proxy meets the real certificates.
        self.files |= trust_files(proxy.upstream.authorities.encode())
        self._mask = Mask([proxy.password, *settings.secrets])

    def environment(self, given: Mapping[str, str]) -> dict[str, str]:
        """For the box. As in a run, a world's variables win over the user's settings."""
        return self._settings.env | dict(given) | self._forced

    @property
    def count(self) -> int:
        return self._proxy.count

    @property
    def size(self) -> int:
        """The bytes that came from the network."""
        return self._proxy.size

    @property
    def troubles(self) -> list[str]:
        """Why requests failed, in sentences."""
        return list(dict.fromkeys(self._proxy.failed.values()))

    async def complete(self, throwaway: Throwaway, install: str = "") -> list[str]:
        """Add what a run needs beyond the install's own downloads. Returns warnings."""
        await self._overhear(throwaway)
        warnings, used = [], {name.partition(":")[0] for name in self._packages()}
        if filtered := managers.is_filtered(install):
            warnings.append(
                "The install has a --filter, so only those packages are recorded. In a run, "
                "`pnpm install` needs the same filter: say so in the world's rules, or drop it."
            )
        for name, script in managers.relocking(used, filtered=filtered).items():
            if (done := await throwaway(script)).exit_code not in (0, managers.ABSENT):
                warnings.append(
                    f"{name} could not work out the lock file anew, so it may not manage that in "
                    f"a run either:\n{self._last_lines(done)}"
                )
        await self._leave_no_gap()
        locked = locked_packages(self._settings.checkout) if self._settings.checkout else set()
        self._record.packages = sorted(self._packages() | locked)
        return warnings

    async def add(self, registry: Registry, offered: str, throwaway: Throwaway) -> None:
        """Record what adding a package takes, with each manager that there is."""
        tried = [await throwaway(script) for script in managers.adding(registry, offered)]
        tried = [done for done in tried if done.exit_code != managers.ABSENT]
        if not tried:
            raise BadInput(
                f"{offered} cannot be offered, since the world has no package manager for "
                f"{registry}. Add one to its `programs`."
            )
        if all(done.exit_code for done in tried):
            told = "\n".join([self._last_lines(tried[0]), *self.troubles])
            kind = Fault if self._proxy.outages else BadInput
            raise kind(f"{offered} could not be added from {registry}. Check its name.\n{told}")
        await self._leave_no_gap()
        name = parted(offered)[0].partition("[")[0]
        self._record.offered.append(package(registry, name))

    async def keep(self) -> Layer:
        await self._proxy.settle()
        record = self._record
        record.write()
        about = ", ".join(record.offered) or f"{len(record.answers):,} answers"
        info = LayerInfo("downloads", about)
        return await asyncio.to_thread(self._store.keep, record.folder, info)

    def _fetched(self) -> list[str]:
        answers = self._record.answers.items()
        return [url for url, forms in answers if any(a.status < 400 for a in forms.values())]

    def _packages(self) -> set[str]:
        named = (package_of(url, self._record.registries) for url in self._fetched())
        return set(filter(None, named))

    async def _overhear(self, throwaway: Throwaway) -> None:
        """Learn where the managers look, so that a run has a door there to say "not found"."""
        heard = self._proxy.overheard = []
        try:
            await throwaway(managers.looking())
        finally:
            self._proxy.overheard = None
        for found in filter(None, map(_OVERHEARD.fullmatch, sorted(heard))):
            kind: Registry = found[2] or "cargo"  # type: ignore[assignment]
            self._record.registries.setdefault(found[1], kind)

    async def _leave_no_gap(self) -> None:
        """A gap in the record would fail an agent for what the registry did today."""
        await self._proxy.fill_in()
        working = set(map(Origin.of, self._fetched()))
        if gaps := sorted(url for url in self._proxy.outages if Origin.of(url) in working):
            raise Fault(
                f"{self._proxy.failed[gaps[0]]} Runs would lack {gaps[0]}. "
                "Run `miadi-bench build` again."
            )

    def _last_lines(self, done: CommandResult) -> str:
        return str(self._mask("\n".join(done.text.strip().splitlines()[-_SHOWN_LINES:])))


@contextlib.asynccontextmanager
async def recording(
    settings: RegistrySettings,
    store: LayerStore,
    earlier: Sequence[Layer] = (),
    base: Layer | None = None,
) -> AsyncIterator[Recorder]:
    """Serve the proxy on this machine's loopback until the block ends.

    No released file of an `earlier` layer is fetched again. For an offered package, `base` is the
    world's own layer, beside which the new one will be replayed.
    """
    with store.draft() as folder, socket.create_server(("127.0.0.1", 0)) as bound:
        record = Downloads(folder, {}, dict(settings.registries), env=settings.env)
        record.files = settings.files
        before = [Downloads.read(layer.files) for layer in earlier]
        beside = Downloads.read(base.files) if base else None
        proxy = RecordingProxy(settings, record, before, beside)
        port = bound.getsockname()[1]
        async with contextlib.aclosing(proxy), serve(bound, Listener(proxy.answer, downloads=True)):
            yield Recorder(settings, store, record, proxy, port)
