"""Layers on their way into a box: where bubblewrap puts them, and what the supervisor then does.

`sandbox.inside.mounting` is the other half.
"""

import os
from collections.abc import Mapping
from pathlib import Path

from sandbox.constants import MEGABYTE
from sandbox.files import FileEntry, Tree
from sandbox.layout import Layout

_STAGE = "/stage"
_FOR_PORTS = ("SETPCAP", "SYS_ADMIN", "NET_ADMIN")
# An overlay does its own work, such as copying a file up, with the rights of whoever mounted it.
_FOR_LAYERS = ("SETPCAP", "SYS_ADMIN", "DAC_OVERRIDE", "DAC_READ_SEARCH", "FOWNER", "CHOWN")


class Staging:
    """Without layers or low ports it asks for nothing, and the supervisor has no capability."""

    def __init__(self, layout: Layout, spilled: Mapping[str, Path]) -> None:
        """`spilled` has folders of the host for disks that cannot be in memory."""
        self._layout, self._spilled = layout, spilled
        self._stores = {**spilled, **layout.kept}
        self._low_ports = layout.low_ports and not layout.host_network

    def arguments(self) -> list[str]:
        layout, argv = self._layout, []
        for name in (*_FOR_PORTS * self._low_ports, *_FOR_LAYERS * layout.layered):
            argv += ["--cap-add", f"CAP_{name}"]
        if layout.layered:
            argv += ["--tmpfs", _STAGE]
        for number, layer in enumerate(layout.layers):
            argv += ["--ro-bind", str(layer.files.absolute()), f"{_STAGE}/{number}"]
        for disk, folder in self._stores.items():
            argv += ["--bind", str(folder.absolute()), self._store(disk)]
        return argv

    def files(self, system: Tree) -> Tree:
        """Where the read-only files go. What each layer hides goes with them."""
        if not self._layout.layered:
            return system
        on_disks = tuple(f"{folder}/" for folder in self._layout.writable)
        staged = {
            path if path.startswith(on_disks) else f"{_STAGE}/ours{path}": entry
            for path, entry in system.items()
        }
        for number, layer in enumerate(self._layout.layers):
            paths = {os.path.normpath("/" + path.lstrip("/")) for path in layer.info.hidden}
            if listed := b"".join(os.fsencode(path) + b"\0" for path in paths - {"/"}):
                staged[f"{_STAGE}/{number}-hidden"] = FileEntry(b"f", data=listed)
        return staged

    def bind(self, path: str) -> str:
        return f"{_STAGE}/binds{path}" if self._layout.layered else path

    def steps(self) -> list[str]:
        """The fields of the supervisor's first request, if it needs one."""
        layout = self._layout
        addresses = {one for one in layout.hosts.values() if not one.startswith("127.")}
        steps = [["ports", *sorted(addresses)]] if self._low_ports else []
        if layout.layered:
            steps.append(["layers", str(len(layout.layers))])
            steps += [["keep", path, path] for path in ("/proc", "/dev")]
            for path, size in sorted(layout.writable.items()):
                if path in layout.disks or path == "/tmp":
                    most = size * MEGABYTE if path in self._spilled else 0
                    shown = layout.shows.get(path, path)
                    steps.append(["disk", path, shown, self._store(path), str(most)])
                elif not path.startswith("/dev/"):
                    steps.append(["keep", path, path])
            steps += [["keep", path, self.bind(path)] for path in layout.binds]
            if not any(layer.info.kind == "image" for layer in layout.layers):
                steps.append(["host"])
            steps.append(["enter"])
        return [field for step in steps for field in (*step, "")]

    def _store(self, disk: str) -> str:
        return f"{_STAGE}/store{[*self._stores].index(disk)}" if disk in self._stores else disk
