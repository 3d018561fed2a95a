"""Reading all of the user's settings for registries."""

import netrc
import re
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import unquote, urlsplit

from sandbox.doors.certificates import TRUSTING
from sandbox.registries.addresses import Origin
from sandbox.registries.settings.compiled import read_cargo, read_go
from sandbox.registries.settings.found import RegistrySettings, unreadable
from sandbox.registries.settings.node import read_node
from sandbox.registries.settings.python import read_python

_MANIFESTS = ("package.json", "pyproject.toml", "*requirements*.txt", "Cargo.toml", "*.lock")
_URL = re.compile(r"https?://[^\s/\"'<>,]+")


def read_settings(
    environ: Mapping[str, str], checkout: Path | None = None, own: Path | None = None
) -> RegistrySettings:
    """`checkout` is the repository as the sandbox has it, and `own` the user's working copy."""
    settings = RegistrySettings(environ, checkout, own)
    for scheme in ("http", "https", "all", "no"):
        name = f"{scheme}_proxy"
        settings.use_proxy(environ.get(name) or environ.get(name.upper()), scheme)
    for path in dict.fromkeys(environ.get(name) for name in TRUSTING):
        settings.trust(path)
    for read in (read_node, read_python, read_cargo, read_go):
        read(settings)
    _read_netrc(settings)
    for scheme, proxy in settings.proxies.items():
        if scheme != "no" and Origin.of(url := "http://" + proxy.rpartition("://")[2]):
            settings.keep_secret(unquote(urlsplit(url).password or ""))
    return settings


def _read_netrc(settings: RegistrySettings) -> None:
    """It holds logins for all sorts of services, so only those of the project's sources count."""
    for file in settings.user_files(settings.environ.get("NETRC") or "~/.netrc"):
        try:
            logins = netrc.netrc(file.path).hosts
        except (netrc.NetrcParseError, UnicodeError) as error:
            logins = unreadable(file, "netrc", f"line {getattr(error, 'lineno', 1)}")
        others, settings.credentials = settings.credentials, []
        for origin in sorted(_named_origins(settings)):
            if origin.host in logins:
                user, _, password = logins[origin.host]
                settings.log_in(str(origin), user, password or "")
        settings.credentials += others


def _named_origins(settings: RegistrySettings) -> set[Origin]:
    texts = [*settings.registries, *settings.files.values(), *settings.env.values()]
    for pattern in _MANIFESTS if settings.own else ():
        texts += [file.text for file in settings.project_files(pattern)]
    private = re.findall(r"[^,\s]+", settings.env.get("GOPRIVATE", ""))
    urls = {*_URL.findall("\n".join(texts)), *(f"https://{module}" for module in private)}
    return set(filter(None, map(Origin.of, urls)))
