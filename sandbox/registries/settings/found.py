"""The user's settings, parted into what a sandbox may be given and what only the proxy knows."""

import base64
import os
import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, unquote, urlsplit, urlunsplit

from sandbox.errors import BadInput
from sandbox.masking import SHORTEST, SHORTEST_IN_FILES
from sandbox.registries.addresses import Origin, Registry, is_file, plain
from sandbox.schema import digest

PLACEHOLDER = "kept-outside-the-sandbox"
"""Stands for a token, since some tools stop where they find none."""
SECRET_NAME = re.compile(r"(?i)token|secret|pass|auth|key|credential|ident|(^|_)pat($|_)")
_VARIABLE = re.compile(r"\$\{(\w+)(?:\?|(:?)-([^}]*))?\}")
_IN_EVERY_SANDBOX = ("HOME", "PATH", "USER", "LOGNAME", "PWD", "SHELL", "LANG", "TERM")


@dataclass(frozen=True)
class Credential:
    origin: Origin
    path: str
    """It is sent for this folder, which ends in a slash, and for what lies below."""
    header: str = field(default="", repr=False)
    in_path: str = field(default="", repr=False)
    """What the placeholder in `path` stands for."""
    files_too: bool = False
    """Also for released files elsewhere on that host, to which such an index links."""

    def fit(self, url: str) -> int:
        """0 if it does not belong there, and more the closer it fits."""
        path = unquote(unquote(urlsplit(url).path))
        if Origin.of(url) != self.origin or ".." in re.split(r"[/\\;]", path):
            return 0
        if (path + "/").startswith(self.path):
            return 1 + len(self.path)
        return int(self.files_too and is_file(url))


class SettingsFile(NamedTuple):
    path: Path
    text: str
    in_project: bool = False
    in_sandbox: bool = False
    """The sandbox has the file itself, and must have the variables that it names."""


@dataclass(repr=False)
class RegistrySettings:
    environ: Mapping[str, str]
    checkout: Path | None = None
    """The repository as the sandbox has it."""
    own: Path | None = None
    """The user's working copy. A project that has none is given none of the user's variables."""

    env: dict[str, str] = field(default_factory=dict)
    files: dict[str, str] = field(default_factory=dict)
    """By absolute path. Like `env`, they are for the sandbox, and hold no secret."""
    registries: dict[str, Registry] = field(default_factory=dict)

    credentials: list[Credential] = field(default_factory=list)
    """Of two that fit as well, the later is used."""
    secrets: list[str] = field(default_factory=list)
    """All but those so short that ordinary text would hold them."""
    proxies: dict[str, str] = field(default_factory=dict)
    """By `http`, `https`, `all` and `no`."""
    authorities: list[str] = field(default_factory=list)
    """Certificates to trust beside the system's, in PEM."""
    unverified: set[str] = field(default_factory=set)
    """Hosts whose certificates the user's tools do not check."""
    client_certificates: dict[str, tuple[str, str | None]] = field(default_factory=dict)
    """By host, the files of a certificate and of its key."""

    @property
    def key(self) -> str:
        return digest([self.env, self.files])

    @property
    def home(self) -> Path:
        return Path(self.environ.get("HOME") or Path.home())

    @property
    def config_home(self) -> Path:
        return Path(self.environ.get("XDG_CONFIG_HOME") or self.home / ".config")

    def path(self, given: object, beside: Path | None = None) -> Path:
        return (beside or Path()) / re.sub(r"^~(?=/)", lambda _: str(self.home), str(given))

    def user_files(self, *paths: Path | str | None) -> list[SettingsFile]:
        found = [self.path(path) for path in paths if path]
        return [SettingsFile(path, text) for path in found if (text := text_of(path))]

    def project_files(self, pattern: str) -> Iterator[SettingsFile]:
        """The working copy's, which may be uncommitted or hold a token, and then the sandbox's."""
        for folder in filter(None, (self.own, self.checkout)):
            for path in sorted(folder.glob(pattern)):
                if text := text_of(path, folder):
                    yield SettingsFile(path, text, True, folder is self.checkout)

    def expanded(
        self, text: str, file: SettingsFile, *, secret: bool = False, wanted: bool = True
    ) -> str:
        """With each `${NAME}` filled in. The sandbox learns only `wanted` values."""

        def value(found: re.Match[str]) -> str:
            name, default = found[1], found[3]
            real = self.environ.get(name) if self.own or not file.in_project else None
            if default is not None and (real is None or (found[2] and not real)):
                return default
            in_user = re.search(r"://[^/@]*\0[^/@]*@", text.replace(found[0], "\0"))
            if file.in_sandbox and name not in _IN_EVERY_SANDBOX:
                if secret or in_user or SECRET_NAME.search(name):
                    self.env[name] = PLACEHOLDER
                elif wanted and real and self.env.get(name) != PLACEHOLDER:
                    self.env[name] = self.address(real) or real * ("://" not in real)
                elif default is None:
                    self.env.setdefault(name, "")
            return real or ""

        return _VARIABLE.sub(value, text)

    def address(self, url: object, registry: Registry | None = None) -> str | None:
        """The URL for the sandbox, whose secrets stay here. None if it is not on the web."""
        if not isinstance(url, str) or (origin := Origin.of(url := url.strip())) is None:
            return None
        parts, hidden = urlsplit(url), ""
        for name, value in self.environ.items():
            if SECRET_NAME.search(name) and len(value) >= SHORTEST and f"/{value}/" in url + "/":
                hidden, parts = value, parts._replace(path=parts.path.replace(value, PLACEHOLDER))
        clean = urlunsplit((parts.scheme, parts.netloc.rpartition("@")[2], parts.path, "", ""))
        if hidden and PLACEHOLDER in parts.path:
            self.secrets.append(hidden)
            folder = parts.path.partition(PLACEHOLDER)[0] + PLACEHOLDER + "/"
            self.credentials.append(Credential(origin, folder, in_path=hidden))
        if parts.username or parts.password:
            user, password = unquote(parts.username or ""), unquote(parts.password or "")
            self.log_in(clean, user, password, registry)
        if registry:
            self.registries[plain(clean).rstrip("/") + "/"] = registry
        return clean

    def log_in(self, url: str, user: str, password: str, registry: Registry | None = None) -> None:
        # Some hosts take the token as the user's name.
        self.keep_secret(user if password in ("", "x-oauth-basic") else password)
        pair = base64.b64encode(f"{user}:{password}".encode()).decode()
        self.authorize(url, f"Basic {pair}", registry)

    def authorize(self, url: str, header: str, registry: Registry | None = None) -> None:
        if (origin := Origin.of(url)) is None:
            return
        if not re.fullmatch(r"[ -~]+", header := header.strip()):
            raise BadInput(f"Your token for {origin} holds a line break or a strange character.")
        path = unquote(urlsplit(url).path).rstrip("/") + "/"
        if registry == "pypi":
            path = re.sub(r"(?<=/)\+?simple/$", "", path)
        self.keep_secret(header.rpartition(" ")[2])
        files_too = registry in ("pypi", "cargo")
        self.credentials.append(Credential(origin, path, header, files_too=files_too))

    def keep_secret(self, value: str) -> None:
        if len(value) >= SHORTEST_IN_FILES:
            self.secrets += {value, quote(value, safe="")} - set(self.secrets)

    def trust(self, path: object, beside: Path | None = None) -> None:
        if path and isinstance(path, str):
            self.authorities.append(text_of(self.path(path, beside)))

    def use_proxy(self, url: object, *schemes: str) -> None:
        """The environment's comes first, since every tool reads that."""
        if isinstance(url, str) and url not in ("", "null", "false"):
            for scheme in schemes or ("http", "https"):
                self.proxies.setdefault(scheme, url)

    def do_not_verify(self, *hosts: str) -> None:
        origins = (Origin.of(host if "://" in host else f"https://{host}") for host in hosts)
        self.unverified |= {origin.host for origin in origins if origin}


def text_of(path: Path, within: Path | None = None) -> str:
    """Empty if it cannot be read, or if a link leads out of `within`."""
    try:
        if not path.is_file() or (within and not path.resolve().is_relative_to(within.resolve())):
            return ""
        return path.read_text("utf-8-sig", errors="replace")
    except OSError:
        return ""


def toml_of(file: SettingsFile) -> dict[str, Any]:
    try:
        return tomllib.loads(file.text)
    except tomllib.TOMLDecodeError as error:
        return unreadable(file, "TOML", str(error).rpartition(" (at ")[2].rstrip(")"))


def unreadable(file: SettingsFile, language: str, where: str) -> dict[str, Any]:
    """A project's file is left for its own tool to complain of. No line of a file is quoted."""
    if file.in_project:
        return {}
    raise BadInput(f"{os.fspath(file.path)} is not valid {language} ({where}). Mend it.")


def table(data: object, *keys: str) -> dict[str, Any]:
    """The table under these keys, or an empty one."""
    for key in keys:
        data = data.get(key) if isinstance(data, dict) else None
    return data if isinstance(data, dict) else {}


def listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else str(value or "").split()


def as_variable(name: str) -> str:
    return re.sub(r"[^A-Z0-9]", "_", name.upper())
