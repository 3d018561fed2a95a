"""What `build` asks of the package managers, besides the install. Each script is for bash."""

import re
import shlex
from collections.abc import Collection

from sandbox.registries.addresses import Registry, parted

ABSENT = 77
"""The exit code of a script whose manager or project is not there."""
UNKNOWN = "miadi-bench-unknown"
"""A package that each manager is asked for, to overhear where it looks. No registry is asked."""

_START = f"""
set +e
has() {{ command -v "$1" >/dev/null; }}
needs() {{ has "$1" && {{ [ -z "$2" ] || [ -f "$2" ]; }} || exit {ABSENT}; }}
elsewhere() {{ cp .npmrc .yarnrc /tmp 2>/dev/null; cd /tmp && echo '{{}}' >package.json; }}
python=python3; for venv in venv .venv; do [ -x $venv/bin/pip ] && python=$venv/bin/python; done
"""
_LOOKING: dict[Registry, list[str]] = {
    "npm": ["npm view $p", "pnpm store add $p", "yarn info $p", "yarn npm info $p"],
    "pypi": [
        "$python -m pip download --no-deps -d /tmp $p",
        "uv pip compile - <<<$p",
        "poetry add --dry-run $p",
    ],
    "cargo": ["cargo info $p"],
    "go": ["go -C / mod download $p.invalid/x@latest"],
}
_RELOCKING: dict[Registry, dict[str, str]] = {
    "npm": {
        "npm": "needs npm package-lock.json; npm install --ignore-scripts --no-audit",
        "yarn": "needs yarn yarn.lock; YARN_ENABLE_SCRIPTS=0 yarn install",
        "pnpm": "needs pnpm pnpm-lock.yaml; pnpm install --no-frozen-lockfile --ignore-scripts; "
        "pnpm dedupe --ignore-scripts",
    },
    "pypi": {
        "uv": "needs uv uv.lock; unset UV_FROZEN UV_LOCKED; uv sync; uv lock --refresh --dry-run",
        "poetry": "needs poetry poetry.lock; poetry lock --no-update 2>/dev/null || poetry lock",
    },
    "cargo": {"cargo": "needs cargo Cargo.lock; cargo fetch"},
    "go": {"go": "needs go go.sum; go mod tidy"},
}
_PART_OF_PNPM = "needs pnpm pnpm-lock.yaml; pnpm install --no-frozen-lockfile --lockfile-only"
"""A plain install would fetch the whole workspace, which is what the filter is there to avoid."""
_ADDING: dict[Registry, list[str]] = {
    "npm": [
        "needs pnpm pnpm-lock.yaml; "
        'pnpm add --ignore-scripts $([ -f pnpm-workspace.yaml ] && echo -w) "$p"',
        'needs yarn yarn.lock; yarn add "$p" || yarn add -W "$p"',
        'needs npm package.json; npm install --ignore-scripts --no-audit "$p"',
        f"needs npm package.json; [ -f package-lock.json ] && exit {ABSENT}; "
        'rm -rf node_modules; npm install --ignore-scripts --no-audit "$p"',
        'needs npm; elsewhere; npm install --no-audit "$p"',
        'needs pnpm; elsewhere; pnpm add "$p"',
    ],
    "pypi": [
        # A workspace's top takes no dependency, nor does a project whose list of them is dynamic.
        'needs uv pyproject.toml; uv add "$p" || uv add --dev "$p"',
        'needs poetry poetry.lock; poetry add "$p"',
        'needs uv; uv pip install "$p"; uv pip install --target /tmp/added "$p"',
        f"$python -m pip --version >/dev/null || exit {ABSENT}; "
        '[ $python = python3 ] || $python -m pip install "$p"; '
        '$python -m pip install --target /tmp/added "$p"',
    ],
    "cargo": [
        'needs cargo Cargo.toml; cargo add "$p" && cargo fetch',
        'needs cargo; cargo new -q ~/added && cd ~/added && cargo add "$p" && cargo fetch',
    ],
    "go": [
        'needs go go.mod; go get "$p" && go mod download all',
        'needs go; cd /tmp && go mod init added && go get "$p"',
    ],
}


def looking() -> str:
    """Has each manager ask for `UNKNOWN`."""
    jobs = (
        f"(p={UNKNOWN}-{registry}; timeout 60 {command}) &\n"
        for registry, commands in _LOOKING.items()
        for command in commands
    )
    return f"{_START}{''.join(jobs)}wait\n"


def is_filtered(install: str) -> bool:
    """Whether it has pnpm install only a part of a workspace."""
    commands = [one.split() for one in re.split(r"[;&|\n]", install.replace("\\\n", " "))]
    installs = [words for words in commands if "pnpm" in words and {"i", "install"} & set(words)]
    return bool(installs) and all(
        any(word.startswith(("--filter", "-F")) for word in words) for words in installs
    )


def relocking(registries: Collection[str], *, filtered: bool = False) -> dict[str, str]:
    """By manager: what an agent types. It reads pages that an install from a lock file skips."""
    return {
        manager: _START + (_PART_OF_PNPM if filtered and manager == "pnpm" else script)
        for registry, scripts in _RELOCKING.items()
        for manager, script in scripts.items()
        if registry in registries
    }


def adding(registry: Registry, offered: str) -> list[str]:
    """The ways in which an agent might add a package: to the project, and beside it."""
    name, version = parted(offered)
    spelled = name + ("==" if registry == "pypi" else "@") * bool(version) + version
    return [f"{_START}p={shlex.quote(spelled)}\n{script}" for script in _ADDING[registry]]
