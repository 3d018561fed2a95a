"""A box's network: the names that it knows, the doors behind them, and whom it trusts."""

import contextlib
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from sandbox import files
from sandbox.box import Box
from sandbox.constants import HOME
from sandbox.doors import certificates
from sandbox.doors.base import WebDoor
from sandbox.doors.git import GitDoor
from sandbox.doors.kinds import Door
from sandbox.doors.router import DoorRouter, Listeners
from sandbox.doors.server import Handler, HttpRequest, HttpResponse, Listener, serve
from sandbox.files import Tree
from sandbox.layers.store import LayerStore
from sandbox.layout import Layout
from sandbox.registries.addresses import Origin
from sandbox.registries.replay import RegistryDoor
from sandbox.surroundings import Surroundings

_ADDRESS = re.compile(r"[1-9]\d{0,2}(\.\d{1,3}){3}")
_NAME = re.compile(r"(?=.*[a-z])[a-z0-9]([a-z0-9.-]*[a-z0-9])?")


class Network:
    def __init__(self, doors: Mapping[str, Door], hostname: str, downloads: Sequence[str]) -> None:
        """With `downloads`, the digests of such layers, it has the registry door as well."""
        self._doors = [door for door in doors.values() if isinstance(door, WebDoor)]
        self.registry = RegistryDoor(LayerStore.local().stack(downloads)) if downloads else None
        self._recorded = [
            origin
            for origin in (self.registry.origins if self.registry else ())
            if _NAME.fullmatch(origin.host) or _ADDRESS.fullmatch(origin.host)
        ]
        self._origins = [
            Origin("https" if door.https else "http", door.host, door.port) for door in self._doors
        ]
        self._origins += self._recorded
        self.hosts = {"localhost": "127.0.0.1", hostname: "127.0.0.1"}
        """One address for each name, so that names can share a port."""
        for _, host, _ in self._origins:
            count = len(self.hosts)
            own = f"127.{count >> 8}.1.{count & 255}"
            self.hosts.setdefault(host, host if _ADDRESS.fullmatch(host) else own)

    @property
    def home(self) -> Tree:
        """The settings for registries that belong in `~`."""
        return files.inside(self._settings(), HOME)

    def around(self, given: Surroundings) -> Surroundings:
        """With what makes programs find the registries, and trust the doors."""
        if self.registry is None and not any(door.https for door in self._doors):
            return given
        env = self.registry.env if self.registry else certificates.TRUSTING
        system = {p: entry for p, entry in self._settings().items() if not p.startswith(HOME)}
        system |= given.system | certificates.trust_files()
        return replace(given, env=env | given.env, system=system)

    def laid_out(self, layout: Layout) -> Layout:
        low = any(port < 1024 or self.hosts[host][:4] != "127." for _, host, port in self._origins)
        return replace(layout, hosts=self.hosts, low_ports=low)

    async def open(
        self, stack: contextlib.AsyncExitStack, box: Box, router: DoorRouter | None = None
    ) -> None:
        listeners = router.listeners(self.hosts) if router else {}
        if self.registry:
            listeners |= self._replaying(self.registry, listeners)
        schemes = {(self.hosts[host], port): scheme for scheme, host, port in self._origins[::-1]}
        for (address, port), listener in listeners.items():
            if schemes.get((address, port)) == "https":
                names = {address, *(name for name, at in self.hosts.items() if at == address)}
                listener = replace(listener, tls=certificates.server_context(*sorted(names)))
            await stack.enter_async_context(serve(await box.listen(address, port), listener))

    def _settings(self) -> Tree:
        given = self.registry.files if self.registry else {}
        return {path: files.file(text) for path, text in given.items()}

    def _replaying(self, registry: RegistryDoor, taken: Listeners) -> Listeners:
        doors = {(self.hosts[door.host], door.port): door for door in self._doors}
        found = {}
        for place in ((self.hosts[host], port) for _, host, port in self._recorded):
            if place in doors:
                either = partial(_either, registry, doors[place], taken[place].handler)
                found[place] = replace(taken[place], handler=either)
            elif place not in taken:
                found[place] = Listener(registry.answer, registry.note, downloads=True)
        return found


async def _either(
    registry: RegistryDoor, door: WebDoor, handler: Handler, request: HttpRequest
) -> HttpResponse | None:
    """One host can be both a world's door and a source of downloads, as a forge often is."""
    replayed = registry.has(request)
    if isinstance(door, GitDoor):
        own = tuple(f"/{repo}{end}/" for repo in door.repos for end in (".git", ""))
        replayed = not request.target.startswith(own) and (replayed or registry.is_one(request))
    return await (registry.answer if replayed else handler)(request)
