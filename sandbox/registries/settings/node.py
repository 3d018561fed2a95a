"""The settings of npm, pnpm, yarn and corepack."""

import base64
import binascii
import contextlib
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

import yaml

from sandbox.constants import HOME
from sandbox.registries.addresses import Origin
from sandbox.registries.settings.found import (
    PLACEHOLDER,
    SECRET_NAME,
    RegistrySettings,
    SettingsFile,
    table,
    unreadable,
)

_ADDRESS = re.compile(r"(@[^\s:=]+:)?registry|disturl|[\w-]+[_-](mirror|binary[_-](host|site))")
_OF_THE_NETWORK = re.compile(r"(?i)^//|proxy|cert|^ca(file)?$|cafile|^(username|email|otp)$")
_RESOLVING = (
    "legacy-peer-deps",
    "omit-lockfile-registry-resolved",
    "replace-registry-host",
    "before",
    "min-release-age",
    "minimum-release-age",
)
"""The user's own, which decide what is asked for or what a lock file must say."""
_IN_ENVIRONMENT = re.compile(r"(?i)p?npm_config_(.+)")
_YARN_VARIABLES = {
    "YARN_NPM_REGISTRY_SERVER": "npmRegistryServer",
    "YARN_NPM_AUTH_TOKEN": "npmAuthToken",
    "YARN_NPM_AUTH_IDENT": "npmAuthIdent",
    "YARN_HTTP_PROXY": "httpProxy",
    "YARN_HTTPS_PROXY": "httpsProxy",
    "YARN_HTTPS_CA_FILE_PATH": "httpsCaFilePath",
}
_YARN_SERVER = "npmRegistryServer"


def read_node(settings: RegistrySettings) -> None:
    _read_npm(settings)
    _read_classic_yarn(settings)
    _read_yarn(settings)
    _read_corepack(settings)


def npmrc_pairs(text: str) -> list[tuple[str, str]]:
    pairs = []
    for line in text.splitlines():
        key, equals, value = (part.strip() for part in line.partition("="))
        if equals and key and key[0] not in "#;":
            quoted = re.fullmatch(r"""(["'])(.*)\1\s*([#;].*)?""", value)
            value = quoted[2] if quoted else re.split(r"(?<!\\)[#;]", value)[0].strip()
            pairs.append((key.strip("\"'"), re.sub(r"\\([#;])", r"\1", value)))
    return pairs


def _read_npm(settings: RegistrySettings) -> None:
    given = {
        found[1] if found[1].startswith("//") else re.sub(r"(?!^)_", "-", found[1].lower()): value
        for name, value in settings.environ.items()
        if value and (found := _IN_ENVIRONMENT.fullmatch(name))
    }
    node = shutil.which("node", path=settings.environ.get("PATH", ""))
    pnpm, merged, shown = settings.config_home / "pnpm", {}, {}
    users = settings.user_files(
        "/etc/npmrc",
        given.get("globalconfig") or (node and Path(node).resolve().parent.parent / "etc/npmrc"),
        pnpm / "rc",
        given.get("userconfig") or "~/.npmrc",
        pnpm / "auth.ini",
    )
    projects = list(settings.project_files(".npmrc"))
    left_out = not any(file.in_sandbox for file in projects)
    for file in [*users, *projects]:
        for written, raw in npmrc_pairs(file.text):
            key = settings.expanded(written, file)
            secret, address = bool(SECRET_NAME.search(key)), bool(_ADDRESS.fullmatch(key))
            secret = not address and (secret or bool(_OF_THE_NETWORK.search(key)))
            value = settings.expanded(raw, file, secret=secret, wanted=address)
            if key in ("cafile", "ca", "ca[]"):
                _trust(settings, key, value, file.path.parent)
            elif value:
                merged[key] = value
            if address and (url := settings.address(value, "npm" if "registry" in key else None)):
                shown[key] = url
            elif key in _RESOLVING or (file.in_project and left_out and _is_plain(key, raw)):
                shown[key] = raw
            elif file.in_sandbox and key in ("proxy", "https-proxy"):
                settings.env[f"npm_config_{key.replace('-', '_')}"] = "null"
    if url := settings.address(given.get("registry"), "npm"):
        settings.env["npm_config_registry"] = settings.env["pnpm_config_registry"] = url
    for key, value in given.items():
        if _ADDRESS.fullmatch(key) and (url := settings.address(value)):
            shown[key] = url
    settings.trust(given.get("cafile"))
    _use_npm_network(settings, merged | given, shown.get("registry"))
    if shown:
        settings.files[f"{HOME}/.npmrc"] = "".join(f"{k}={v}\n" for k, v in shown.items())


def _is_plain(key: str, value: object) -> bool:
    """A setting of the project's that is no secret, and that does not lead to this machine."""
    hidden = SECRET_NAME.search(key) or _OF_THE_NETWORK.search(key) or _ADDRESS.fullmatch(key)
    return not hidden and not re.search(r"^[/~]|\$\{|://", str(value))


def _trust(settings: RegistrySettings, key: str, value: str, folder: Path) -> None:
    if key == "cafile":
        settings.trust(value, folder)
    else:
        settings.authorities.append(value.replace("\\n", "\n"))


def _use_npm_network(
    settings: RegistrySettings, merged: dict[str, str], registry: str | None
) -> None:
    settings.use_proxy(merged.get("https-proxy") or merged.get("proxy"))
    settings.use_proxy(merged.get("noproxy") or merged.get("no-proxy"), "no")
    places: dict[str, dict[str, str]] = {}
    for key, value in merged.items():
        place, _, name = key.rpartition(":")
        if place.startswith("//") or not place:
            places.setdefault(place, {})[name.lower()] = value
    for place, own in sorted(places.items()):
        if not own.keys() & {"_authtoken", "_auth", "_password", "certfile"}:
            continue
        for url in _with_schemes(settings, place) if place else [registry or _usual(settings)]:
            if token := own.get("_authtoken"):
                settings.authorize(url, f"Bearer {token}")
            elif pair := own.get("_auth"):
                settings.authorize(url, f"Basic {pair}")
            elif password := own.get("_password"):
                settings.keep_secret(password)
                with contextlib.suppress(binascii.Error, UnicodeError):
                    plain = base64.b64decode(password).decode()
                    settings.log_in(url, own.get("username", ""), plain)
            if "certfile" in own and (origin := Origin.of(url)):
                settings.client_certificates[origin.host] = own["certfile"], own.get("keyfile")
    if merged.get("strict-ssl") == "false":
        settings.do_not_verify(*(u for u, kind in settings.registries.items() if kind == "npm"))
        settings.do_not_verify(registry or _usual(settings))


def _with_schemes(settings: RegistrySettings, place: str) -> list[str]:
    """A token travels in the clear only to a registry that is set to do so."""
    if "://" in place:
        return [place]
    clear = Origin.of(f"http:{place}")
    chosen = any(Origin.of(url) == clear for url in settings.registries)
    return [f"https:{place}", *[f"http:{place}"] * chosen]


def _usual(settings: RegistrySettings) -> str:
    """npm's registry, for a token that names none."""
    env = {name: settings.environ.get(name, "") for name in ("PATH", "HOME")}
    with contextlib.suppress(OSError, subprocess.SubprocessError):
        command = ["npm", "config", "get", "registry", "--no-update-notifier"]
        said = subprocess.run(command, cwd="/", env=env, capture_output=True, timeout=60)
        return settings.address(said.stdout.decode(errors="replace"), "npm") or ""
    return ""


def _read_classic_yarn(settings: RegistrySettings) -> None:
    shown = {}
    for file in [*settings.user_files("~/.yarnrc"), *settings.project_files(".yarnrc")]:
        for key, value in re.findall(r'^"?([^\s"#]+)"?[ \t]+"?([^"\r\n]*)', file.text, re.M):
            if key.endswith("registry") and (url := settings.address(value, "npm")):
                shown[key] = url
            elif key in ("proxy", "https-proxy"):
                settings.use_proxy(value)
            elif key == "cafile":
                settings.trust(value, file.path.parent)
    if url := settings.address(settings.environ.get("YARN_REGISTRY"), "npm"):
        settings.env["YARN_REGISTRY"] = url
    if shown:
        settings.files[f"{HOME}/.yarnrc"] = "".join(f'"{k}" "{v}"\n' for k, v in shown.items())


def _read_yarn(settings: RegistrySettings) -> None:
    merged: dict[str, Any] = {}
    shown: dict[str, Any] = {}
    projects = list(settings.project_files(".yarnrc.yml"))
    left_out = not any(file.in_sandbox for file in projects)
    for file in [*settings.user_files("~/.yarnrc.yml"), *projects]:
        written = _yaml_of(file)
        if file.in_project and left_out:
            simple = {k: v for k, v in written.items() if isinstance(v, str | int)}
            shown |= {k: v for k, v in simple.items() if _is_plain(k, v) and "Path" not in k}
        data = _filled(settings, file, "", written)
        settings.trust(data.get("httpsCaFilePath") or data.get("caFilePath"), file.path.parent)
        merged = _merged(merged, data)
    merged |= {k: v for name, k in _YARN_VARIABLES.items() if (v := settings.environ.get(name))}
    settings.trust(settings.environ.get("YARN_HTTPS_CA_FILE_PATH"))
    settings.use_proxy(merged.get("httpsProxy") or merged.get("httpProxy"))
    shown |= _yarn_login(settings, merged, merged.get(_YARN_SERVER))
    for name, scope in table(merged, "npmScopes").items():
        server = table(scope).get(_YARN_SERVER) or merged.get(_YARN_SERVER)
        shown.setdefault("npmScopes", {})[name] = _yarn_login(settings, table(scope), server)
    for place, own in table(merged, "npmRegistries").items():
        for url in _with_schemes(settings, place):
            login = _yarn_login(settings, table(own), url)
            login.pop(_YARN_SERVER, None)
            shown.setdefault("npmRegistries", {})[settings.address(place) or place] = login
    if allowed := merged.get("unsafeHttpWhitelist"):
        shown["unsafeHttpWhitelist"] = allowed
    if merged.get("enableStrictSsl") is False:
        settings.do_not_verify(*(u for u, kind in settings.registries.items() if kind == "npm"))
    if shown:
        settings.files[f"{HOME}/.yarnrc.yml"] = yaml.safe_dump(shown)


def _yarn_login(settings: RegistrySettings, own: dict[str, Any], server: object) -> dict[str, str]:
    """Takes the token of one scope or registry, and gives what the sandbox is told of it."""
    token, pair = own.get("npmAuthToken"), str(own.get("npmAuthIdent") or "")
    url = settings.address(server, "npm") or (_usual(settings) if token or pair else "")
    if token:
        settings.authorize(url, f"Bearer {token}")
    elif ":" in pair:
        settings.log_in(url, *pair.partition(":")[::2])
    elif pair:
        settings.authorize(url, f"Basic {pair}")
    shown = {_YARN_SERVER: url, "npmAuthToken": PLACEHOLDER if token or pair else ""}
    return {key: value for key, value in shown.items() if value}


def _yaml_of(file: SettingsFile) -> dict[str, Any]:
    try:
        return {str(key): value for key, value in table(yaml.safe_load(file.text)).items()}
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        return unreadable(file, "YAML", f"line {mark.line + 1 if mark else 1}")


def _filled(settings: RegistrySettings, file: SettingsFile, key: str, value: Any) -> Any:
    if isinstance(value, dict):
        return {str(k): _filled(settings, file, str(k), inner) for k, inner in value.items()}
    if not isinstance(value, str):
        return value
    secret = bool(SECRET_NAME.search(key) or _OF_THE_NETWORK.search(key))
    return settings.expanded(value, file, secret=secret, wanted=key == _YARN_SERVER)


def _merged(below: Any, above: Any) -> Any:
    if not (isinstance(below, dict) and isinstance(above, dict)):
        return below if above in ("", None) else above
    return below | {key: _merged(below.get(key), value) for key, value in above.items()}


def _read_corepack(settings: RegistrySettings) -> None:
    environ = settings.environ
    if url := settings.address(environ.get("COREPACK_NPM_REGISTRY"), "npm"):
        settings.env["COREPACK_NPM_REGISTRY"] = url
    if token := environ.get("COREPACK_NPM_TOKEN"):
        settings.authorize(url or _usual(settings), f"Bearer {token}")
    elif password := environ.get("COREPACK_NPM_PASSWORD"):
        settings.log_in(url or _usual(settings), environ.get("COREPACK_NPM_USERNAME", ""), password)
    if "COREPACK_INTEGRITY_KEYS" in environ:
        settings.env["COREPACK_INTEGRITY_KEYS"] = environ["COREPACK_INTEGRITY_KEYS"]
