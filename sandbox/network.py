"""A box's network: the names that it knows, the doors behind them, and whom it trusts."""

import contextlib
from collections.abc import Mapping
from dataclasses import replace

from sandbox.box import Box
from sandbox.doors import certificates
from sandbox.doors.base import WebDoor
from sandbox.doors.kinds import Door
from sandbox.doors.router import DoorRouter
from sandbox.doors.server import serve
from sandbox.layout import Layout
from sandbox.surroundings import Surroundings


class Network:
    def __init__(self, doors: Mapping[str, Door], hostname: str) -> None:
        self._doors = [door for door in doors.values() if isinstance(door, WebDoor)]
        self.hosts = {"localhost": "127.0.0.1", hostname: "127.0.0.1"}
        """One loopback address for each name, so that names can share a port."""
        for door in self._doors:
            self.hosts.setdefault(door.host, f"127.0.1.{len(self.hosts)}")

    def around(self, given: Surroundings) -> Surroundings:
        """With what makes programs trust the doors."""
        if not any(door.https for door in self._doors):
            return given
        system = given.system | certificates.trust_files()
        return replace(given, env=certificates.TRUSTING | given.env, system=system)

    def laid_out(self, layout: Layout) -> Layout:
        low = any(door.port < 1024 for door in self._doors)
        return replace(layout, hosts=self.hosts, low_ports=low)

    async def open(
        self, stack: contextlib.AsyncExitStack, box: Box, router: DoorRouter | None
    ) -> None:
        secure = {(self.hosts[door.host], door.port) for door in self._doors if door.https}
        for (address, port), listener in router.listeners(self.hosts).items() if router else ():
            if (address, port) in secure:
                names = [name for name, at in self.hosts.items() if at == address]
                listener = replace(listener, tls=certificates.server_context(*names, address))
            await stack.enter_async_context(serve(await box.listen(address, port), listener))
