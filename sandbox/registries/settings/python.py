"""The settings of pip, uv and poetry. Indexes that are folders of this machine are left out."""

import configparser
import re
from pathlib import Path
from typing import Any

import tomli_w

from sandbox.registries.addresses import Origin
from sandbox.registries.settings.found import (
    PLACEHOLDER,
    RegistrySettings,
    as_variable,
    listed,
    table,
    toml_of,
    unreadable,
)

_ADDRESSES = ("index-url", "extra-index-url", "find-links")
_UV_RESOLVING = ("index-strategy", "exclude-newer", "resolution", "prerelease")
_UV_ADDRESS_VARIABLES = {
    "UV_INDEX": " ",
    "UV_DEFAULT_INDEX": " ",
    "UV_INDEX_URL": " ",
    "UV_EXTRA_INDEX_URL": " ",
    "UV_FIND_LINKS": ",",
    "UV_PYTHON_INSTALL_MIRROR": " ",
}
"""With what stands between two addresses."""


def read_python(settings: RegistrySettings) -> None:
    _read_pip(settings)
    _read_uv(settings)
    _read_poetry(settings)
    for file in settings.project_files("*requirements*.txt"):
        for option, url in re.findall(r"^([^#\n]*?)(\S*\$\{\w+\}\S*)", file.text, re.M):
            is_index = re.match(r"\s*(-i|--(extra-)?index-url)", option or url)
            url = settings.expanded(re.sub(r"^--[\w-]+=|^git\+", "", url), file)
            settings.address(url, "pypi" if is_index else None)


def _on_the_web(settings: RegistrySettings, key: str, urls: object) -> list[str]:
    found = (settings.address(url, "pypi" if "index" in key else None) for url in listed(urls))
    return [url for url in found if url]


def _read_pip(settings: RegistrySettings) -> None:
    environ, merged = settings.environ, dict[str, str]()
    shared = (environ.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(":")
    paths: list[Path | str | None] = [*(f"{folder}/pip/pip.conf" for folder in shared)]
    paths += ["/etc/pip.conf", "~/.pip/pip.conf", settings.config_home / "pip/pip.conf"]
    named = environ.get("PIP_CONFIG_FILE")
    for file in settings.user_files(*paths, named) if named != "/dev/null" else ():
        parser = configparser.RawConfigParser(strict=False)
        try:
            parser.read_string(file.text)
        except configparser.Error as error:
            unreadable(file, "INI", type(error).__name__)
        for section in filter(parser.has_section, ("global", "install")):
            merged |= {key.replace("_", "-"): value for key, value in parser.items(section)}
    for name, value in environ.items():
        if name.startswith("PIP_") and value:
            merged[name[4:].lower().replace("_", "-")] = value
    shown = {key: _on_the_web(settings, key, merged.get(key)) for key in _ADDRESSES}
    shown["trusted-host"] = listed(merged.get("trusted-host"))
    settings.do_not_verify(*shown["trusted-host"])
    settings.trust(merged.get("cert"))
    settings.use_proxy(merged.get("proxy"))
    if certificate := merged.get("client-cert"):
        for origin in filter(None, map(Origin.of, shown["index-url"] + shown["extra-index-url"])):
            settings.client_certificates[origin.host] = str(settings.path(certificate)), None
    if lines := [f"{key} = {' '.join(values)}\n" for key, values in shown.items() if values]:
        settings.files["/etc/pip.conf"] = "".join(["[global]\n", *lines])


def _read_uv(settings: RegistrySettings) -> None:
    environ, shown = settings.environ, dict[str, Any]()
    usual = "/etc/uv/uv.toml", settings.config_home / "uv/uv.toml"
    named = environ.get("UV_CONFIG_FILE")
    projects = list(settings.project_files("uv.toml"))
    left_out = not any(file.in_sandbox for file in projects)
    for file in [*settings.user_files(*([named] if named else usual)), *projects]:
        own = _uv_table(settings, toml_of(file))
        if not file.in_project or left_out:
            indexes = own.get("index", []) + shown.get("index", [])
            shown |= own | ({"index": indexes} if indexes else {})
    for file in settings.project_files("pyproject.toml"):
        _uv_table(settings, table(toml_of(file), "tool", "uv"))
    for name, between in _UV_ADDRESS_VARIABLES.items():
        urls = []
        for given in environ.get(name, "").replace(between, " ").split():
            called, url = re.findall(r"^(?:([\w.-]+)=)?(.*)", given)[0]
            for found in _on_the_web(settings, name.lower(), [url]):
                _uv_login(settings, called, found)
                urls.append(f"{called}={found}" if called else found)
        if urls:
            settings.env[name] = between.join(urls)
    for name in (f"UV_{as_variable(key)}" for key in _UV_RESOLVING):
        if environ.get(name):
            settings.env[name] = environ[name]
    settings.do_not_verify(*listed(environ.get("UV_INSECURE_HOST")))
    _read_uv_logins(settings)
    if shown:
        settings.files["/etc/uv/uv.toml"] = tomli_w.dumps(shown)


def _uv_table(settings: RegistrySettings, own: dict[str, Any]) -> dict[str, Any]:
    """Takes the secrets of one file's settings, and gives what the sandbox is told of them."""
    shown = {key: own[key] for key in _UV_RESOLVING if key in own}
    for key in _ADDRESSES:
        if urls := _on_the_web(settings, key, own.get(key)):
            shown[key] = urls[0] if key == "index-url" else urls
    for index in map(table, listed(own.get("index"))):
        if url := settings.address(index.get("url"), "pypi"):
            _uv_login(settings, str(index.get("name", "")), url)
            kept = {
                k: v for k, v in index.items() if k in ("name", "default", "explicit", "format")
            }
            shown.setdefault("index", []).append(kept | {"url": url})
    if table(own, "pip") and (for_pip := _uv_table(settings, own["pip"])):
        shown["pip"] = for_pip
    settings.do_not_verify(*map(str, listed(own.get("allow-insecure-host"))))
    return shown


def _uv_login(settings: RegistrySettings, index: str, url: str) -> None:
    names = [f"UV_INDEX_{as_variable(index)}_{part}" for part in ("USERNAME", "PASSWORD")]
    user, password = (settings.environ.get(name, "") for name in names)
    if index and (user or password):
        settings.log_in(url, user, password, "pypi")
        settings.env |= dict.fromkeys(names, PLACEHOLDER)


def _read_uv_logins(settings: RegistrySettings) -> None:
    """Those that `uv auth login` stored."""
    data = settings.environ.get("XDG_DATA_HOME") or settings.home / ".local/share"
    folder = settings.environ.get("UV_CREDENTIALS_DIR") or f"{data}/uv/credentials"
    for file in settings.user_files(f"{folder}/credentials.toml"):
        for login in map(table, listed(toml_of(file).get("credential"))):
            url, user = str(login.get("service")), str(login.get("username", ""))
            if "token" in login:
                settings.authorize(url, f"Bearer {login['token']}", "pypi")
            else:
                settings.log_in(url, user, str(login.get("password", "")), "pypi")


def _read_poetry(settings: RegistrySettings) -> None:
    environ, merged = settings.environ, dict[str, dict[str, Any]]()
    folder = Path(environ.get("POETRY_CONFIG_DIR") or settings.config_home / "pypoetry")
    for file in settings.user_files(folder / "config.toml", folder / "auth.toml"):
        for key in ("http-basic", "certificates"):
            merged.setdefault(key, {}).update(table(toml_of(file), key))
    for file in settings.project_files("pyproject.toml"):
        for source in map(table, listed(table(toml_of(file), "tool", "poetry").get("source"))):
            if not (url := settings.address(source.get("url"), "pypi")):
                continue
            name = str(source.get("name"))
            user, password = (
                environ.get(f"POETRY_HTTP_BASIC_{as_variable(name)}_{part.upper()}")
                or str(table(merged, "http-basic", name).get(part, ""))
                for part in ("username", "password")
            )
            if user or password:
                settings.log_in(url, user, password, "pypi")
            certificates = table(merged, "certificates", name)
            given = environ.get(f"POETRY_CERTIFICATES_{as_variable(name)}_CERT")
            if (authority := given or certificates.get("cert")) in (False, "false"):
                settings.do_not_verify(url)
            settings.trust(authority)
            if "client-cert" in certificates and (origin := Origin.of(url)):
                settings.client_certificates[origin.host] = str(certificates["client-cert"]), None
