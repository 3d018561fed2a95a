"""The packages that a project's lock files name, whether or not this machine installs them."""

import re
from pathlib import Path

from sandbox.registries.addresses import package
from sandbox.registries.settings.found import text_of

_NPM_NAME = r"((?:@[\w.~-]+/)?[\w.~-]+)"
_IN_NPM_LOCK = rf'node_modules/{_NPM_NAME}": *\{{|"name": *"{_NPM_NAME}"'
_IN_TOML = r'^\[\[package\]\]\s+name = "([^"]+)"'
_LOCKS = {
    "package-lock.json": ("npm", _IN_NPM_LOCK),
    "npm-shrinkwrap.json": ("npm", _IN_NPM_LOCK),
    "pnpm-lock.yaml": ("npm", rf"^  ['\"]?/?{_NPM_NAME}[@/]\d"),
    "yarn.lock": ("npm", rf'^"?{_NPM_NAME}@(?:npm:{_NPM_NAME}@)?'),
    "uv.lock": ("pypi", _IN_TOML),
    "poetry.lock": ("pypi", _IN_TOML),
    "Cargo.lock": ("cargo", _IN_TOML),
    "go.sum": ("go", r"^(\S+) v"),
}


def locked_packages(checkout: Path) -> set[str]:
    return {
        package(registry, name)
        for file, (registry, pattern) in _LOCKS.items()
        for found in re.finditer(pattern, text_of(checkout / file, checkout), re.MULTILINE)
        for name in filter(None, found.groups())
    }
