"""The settings of cargo and go."""

import re
from typing import Any

import tomli_w

from sandbox.constants import HOME
from sandbox.registries.settings.found import (
    PLACEHOLDER,
    RegistrySettings,
    as_variable,
    table,
    toml_of,
)

_GO_VARIABLES = ("GOPRIVATE", "GONOPROXY", "GONOSUMDB", "GOINSECURE", "GOSUMDB")


def read_cargo(settings: RegistrySettings) -> None:
    environ = settings.environ
    home = settings.path(environ.get("CARGO_HOME") or "~/.cargo")
    names = ("config.toml", "config", "credentials.toml", "credentials")
    registries: dict[str, dict[str, Any]] = {}
    sources: dict[str, dict[str, Any]] = {}
    users = settings.user_files(*(home / name for name in names))
    for file in [*users, *settings.project_files(".cargo/config*")]:
        data = toml_of(file)
        for name, own in table(data, "registries").items():
            registries.setdefault(name, {}).update(table(own))
        for name, own in table(data, "source").items() if not file.in_project else ():
            sources.setdefault(name, {}).update(table(own))
        settings.use_proxy(table(data, "http").get("proxy"))
        settings.trust(table(data, "http").get("cainfo"), file.path.parent.parent)
    for name, value in environ.items():
        if found := re.fullmatch(r"CARGO_REGISTRIES_(\w+)_(INDEX|TOKEN)", name):
            known = (key for key in registries if as_variable(key) == found[1])
            called = next(known, found[1].lower().replace("_", "-"))
            registries.setdefault(called, {})[found[2].lower()] = value
    indexes = {}
    for name, own in registries.items():
        if index := _cargo_index(settings, own.get("index")):
            indexes[name] = {"index": index}
            if token := own.get("token"):
                settings.authorize(index.removeprefix("sparse+"), str(token), "cargo")
                indexes[name] |= {"token": PLACEHOLDER, "credential-provider": "cargo:token"}
    mirrors = {
        name: {"registry": index}
        for name, own in sources.items()
        if (index := _cargo_index(settings, own.get("registry")))
    }
    for name, own in sources.items():
        if str(own.get("replace-with")) in (*mirrors, *indexes):
            mirrors.setdefault(name, {})["replace-with"] = own["replace-with"]
    shown = {key: value for key, value in (("registries", indexes), ("source", mirrors)) if value}
    if shown:
        settings.files[f"{HOME}/.cargo/config.toml"] = tomli_w.dumps(shown)


def _cargo_index(settings: RegistrySettings, given: object) -> str | None:
    sparse = "sparse+" * str(given).startswith("sparse+")
    url = settings.address(str(given).removeprefix(sparse), "cargo")
    return url and sparse + url


def read_go(settings: RegistrySettings) -> None:
    merged: dict[str, str] = {}
    for file in settings.user_files(
        settings.environ.get("GOENV") or settings.config_home / "go/env"
    ):
        merged |= dict(re.findall(r"^(\w+)=(.*?)\r?$", file.text, re.M))
    merged |= {name: value for name, value in settings.environ.items() if value}
    settings.env |= {name: merged[name] for name in _GO_VARIABLES if merged.get(name)}
    proxies = ""
    for given, after in re.findall(r"([^,|\s]+)([,|]?)", merged.get("GOPROXY", "")):
        url = given if "://" in given else f"https://{given}"
        # go asks its own machine without the proxy, unless the name is spelled otherwise.
        url = re.sub(r"(?<=[/@])localhost(?=[:/]|$)", "LOCALHOST", url)
        url = re.sub(r"^(http://([^/@]*@)?)127\.0\.0\.1\b", r"\1LOCALHOST", url)
        if kept := given if given in ("direct", "off") else settings.address(url, "go"):
            proxies += kept + after
    if proxies := proxies.rstrip(",|"):
        settings.env["GOPROXY"] = proxies
