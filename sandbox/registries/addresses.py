"""What a URL says: its origin, whether its content can change, and which package it is about."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple
from urllib.parse import unquote, urlsplit

from sandbox.doors.base import PORTS

Registry = Literal["npm", "pypi", "cargo", "go"]

_FILE = re.compile(r"(\.(tgz|whl|tar\.(gz|bz2|xz)|zip|crate|metadata|mod|info)|/download)$")
_VERSIONED = re.compile(r"(\d\.\d|[0-9a-f]{40})[^/]*(/[^/]+)?$")
_BEFORE_VERSION = re.compile(r"(.+?)-v?\d")
_BY_SIGN: dict[Registry, str] = {
    "go": r"/@v/|/@latest$",
    "npm": r"/-/.*\.tgz$",
    "pypi": r"\.(whl|metadata)$",
    "cargo": r"\.crate$",
}


class Origin(NamedTuple):
    scheme: str
    host: str
    port: int

    @classmethod
    def of(cls, url: str) -> "Origin | None":
        """None for all but a well-formed http or https URL."""
        try:
            parts = urlsplit(url)
            if parts.scheme in PORTS and parts.hostname:
                return cls(parts.scheme, parts.hostname, parts.port or PORTS[parts.scheme])
        except ValueError:
            pass
        return None

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{self.scheme}://{host}" + f":{self.port}" * (self.port != PORTS[self.scheme])


def plain(url: str) -> str:
    """One spelling for each address, with no user, and none of its escapes."""
    parts = urlsplit(url)
    return f"{Origin.of(url)}{unquote(parts.path) or '/'}" + f"?{parts.query}" * bool(parts.query)


def is_file(url: str) -> bool:
    """Whether it names a released file, which a registry never changes."""
    path = unquote(urlsplit(url).path)
    return bool(_FILE.search(path) and _VERSIONED.search(path))


def package(registry: str, name: str) -> str:
    """One spelling for each package, such as `pypi:typing-extensions`."""
    if registry in ("pypi", "cargo"):
        name = re.sub(r"[-_.]+", "-", name)
    return f"{registry}:{name.replace('!', '').lower()}"


def parted(offered: str) -> tuple[str, str]:
    """The name of a package that is offered, and its version if it has one."""
    name, *version = re.split(r"(?<=.)(?:@|==)", offered, maxsplit=1)
    return name, "".join(version)


def registry_of(url: str, registries: Mapping[str, Registry]) -> tuple[Registry | None, str]:
    """The kind of registry that a `plain` URL belongs to, and its path there."""
    base = max((base for base in registries if url.startswith(base)), key=len, default="")
    path = ("/" + url[len(base) :] if base else urlsplit(url).path).partition("?")[0]
    signed = next((kind for kind, sign in _BY_SIGN.items() if re.search(sign, path)), None)
    return signed or registries.get(base) or ("pypi" if is_file(url) else None), path


def package_of(url: str, registries: Mapping[str, Registry]) -> str | None:
    """The package that a `plain` URL asks about, if that can be told."""
    kind, path = registry_of(url, registries)
    steps = path.strip("/").split("/")
    if kind is None:
        return None
    if kind == "go":
        return package(kind, re.split(r"/@v/|/@latest$", path)[0].strip("/"))
    if kind == "npm":
        before = path.partition("/-/")[0].strip("/").split("/")
        if is_file(url):
            steps = before[-2:] if before[-2:][0].startswith("@") else before[-1:]
        return package(kind, "/".join(steps[: 1 + steps[0].startswith("@")]))
    if is_file(url) and (named := _BEFORE_VERSION.match(steps[-1])):
        return package(kind, named[1])
    if is_file(url) and len(steps) >= 3:
        return package("cargo", steps[-3])
    return package(kind, steps[-1])
