"""The programs that a layer takes from the host's /usr. It holds their digests, and no copy."""

import functools
import hashlib
import os

from sandbox.layers.layer import Layer


def host_digest(path: str) -> str:
    """Empty if there is no such file."""
    try:
        status = os.stat(path)
        return _digest(path, status.st_ino, status.st_size, status.st_ctime_ns)
    except OSError:
        return ""


def differing_host_files(layer: Layer) -> list[str]:
    return [path for path, digest in layer.info.host_files.items() if host_digest(path) != digest]


@functools.cache
def _digest(path: str, *_version: int) -> str:
    with open(path, "rb") as source:
        return hashlib.file_digest(source, "sha256").hexdigest()[:32]
