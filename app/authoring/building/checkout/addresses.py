"""The address that a remote has inside a world, where a door serves it."""

import posixpath
import re
from typing import NamedTuple

_URL = re.compile(r"(?i)(?:https?|ssh|git|git\+ssh)://(?:.*@)?([^/:@]+)(?::\d*)?/+([^?#]*).*")
_SCP = re.compile(r"(?:[^/:]*@)?([^/:@]+):(?!//)/*(.+)")
_HOST = re.compile(r"(?!localhost$)[a-z][a-z0-9.-]{0,62}")
_REPO = re.compile(r"\w[\w.-]*(/\w[\w.-]*)*", re.ASCII)
_FORGE = "http://forge:3000"


class RemoteAddress(NamedTuple):
    host: str
    """Empty for the forge, which stands in where a remote has no name on the network."""
    repo: str

    @property
    def url(self) -> str:
        return f"{f'https://{self.host}' if self.host else _FORGE}/{self.repo}.git"


def is_url(text: str) -> bool:
    return "://" in text or _SCP.fullmatch(text) is not None


def without_user(url: str) -> str:
    """ssh keeps its user, which is no secret and which it needs."""
    url = re.sub(r"(?i)^(https?://)[^/]*@", r"\1", url)
    return re.sub(r"^([\w+]+://[^/:@]*):[^/]*@", r"\1@", url)


def inside(url: str, otherwise: str) -> RemoteAddress:
    """As at the desk, in its https form and with no user. `otherwise` is a name on the forge."""
    if found := _URL.fullmatch(url) or _SCP.fullmatch(url):
        host, repo = found[1].lower(), found[2].rstrip("/").removesuffix(".git")
        if f"{host}:3000" == _FORGE.partition("//")[2] and _REPO.fullmatch(repo):
            return RemoteAddress("", repo)
        if _HOST.fullmatch(host) and _REPO.fullmatch(repo):
            return RemoteAddress(host.removeprefix("ssh."), repo)
    return RemoteAddress("", otherwise)


def of_submodule(url: str, parent: str, path: str) -> RemoteAddress:
    """`parent` is the address, inside, of the repository that holds it at `path`."""
    above = inside(parent, "team/project")
    if url.startswith(("./", "../")):
        repo = posixpath.normpath(f"{above.repo}/{url}").removesuffix(".git")
        if _REPO.fullmatch(repo):
            return RemoteAddress(above.host, repo)
    name = re.sub(r"[^A-Za-z0-9]+", "-", path).strip("-") or "module"
    return inside(url, f"{above.repo}-{name}")
