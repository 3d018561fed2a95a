"""The package managers that `init` knows, by the files that tell of each."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Language:
    manifests: tuple[str, ...]
    sources: tuple[str, ...]
    """The endings of its source files."""
    comment: str
    pristine: tuple[str, ...]
    """Its tests, and what configures them."""


@dataclass(frozen=True)
class PackageManager:
    name: str
    language: Language
    programs: tuple[str, ...]
    locks: tuple[str, ...]
    install: str
    unlocked: str
    """The install where there is no lock file. It leaves none in the worktree, if it can."""
    test: str
    installs: str
    """A pattern for a command that does the install's job."""


_TESTS = ("**/test/**", "**/tests/**")
NODE = Language(
    ("package.json",),
    (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs"),
    "//",
    (
        *_TESTS,
        "**/__{tests,snapshots,mocks,fixtures}__/**",
        "**/*.test.*",
        "**/*.spec.{js,jsx,ts,tsx,mjs,cjs,mts,cts}",
        "**/package.json",
        "**/vitest.*",
        "**/{vite,jest,playwright,ava}.config.*",
        "**/{jest.setup,setupTests,.mocharc}.*",
        ".npmrc",
        "pnpm-workspace.yaml",
        "turbo.json",
    ),
)
PYTHON = Language(
    ("pyproject.toml", "requirements.txt", "setup.py"),
    (".py",),
    "#",
    (
        *_TESTS,
        "**/test_*.py",
        "**/*_test.py",
        "**/conftest.py",
        "**/pyproject.toml",
        "**/{pytest,.pytest}.{ini,toml}",
        "setup.cfg",
        "tox.ini",
    ),
)
RUST = Language(("Cargo.toml",), (".rs",), "//", ("**/tests/**", "**/Cargo.toml", ".cargo/**"))
GO = Language(("go.mod", "go.work"), (".go",), "//", ("**/*_test.go", "**/testdata/**"))

_VENV = "python3 -m venv .venv && echo '*' >.venv/.gitignore && .venv/bin/pip install{wanted}"
_YARN = r"\byarn(\s+install|\s*($|[;&]|--))"

# Of one language, the first whose lock file is there is chosen, unless the project says otherwise.
TOOLCHAINS = (
    PackageManager(
        "pnpm",
        NODE,
        ("node", "pnpm"),
        ("pnpm-lock.yaml",),
        "pnpm install --frozen-lockfile",
        "pnpm install --no-lockfile",
        "pnpm test",
        r"\bpnpm (i|install)\b",
    ),
    PackageManager(
        "yarn",
        NODE,
        ("node", "yarn"),
        ("yarn.lock",),
        "yarn install --frozen-lockfile",
        "yarn install --no-lockfile",
        "yarn test",
        _YARN,
    ),
    PackageManager(
        "yarn berry",
        NODE,
        ("node", "yarn"),
        (),
        "yarn install --immutable",
        "yarn install --no-immutable",
        "yarn test",
        _YARN,
    ),
    PackageManager(
        "bun",
        NODE,
        ("bun",),
        ("bun.lock", "bun.lockb"),
        "bun install --frozen-lockfile",
        "bun install --no-save",
        "bun run test",
        r"\bbun (i|install)\b",
    ),
    PackageManager(
        "npm",
        NODE,
        ("node",),
        ("package-lock.json", "npm-shrinkwrap.json"),
        "npm ci",
        "npm install --no-package-lock",
        "npm test",
        r"\bnpm (ci|i|install)\b(?! +(-g|--global))",
    ),
    PackageManager(
        "uv",
        PYTHON,
        ("uv",),
        ("uv.lock",),
        "uv sync --frozen{wanted}",
        "uv sync{wanted}",
        "uv run --frozen python -m {runner}",
        r"\buv sync\b",
    ),
    PackageManager(
        "poetry",
        PYTHON,
        ("python3", "poetry"),
        ("poetry.lock",),
        "poetry install --no-interaction",
        "poetry install --no-interaction",
        "poetry run python -m {runner}",
        r"\bpoetry (install|sync)\b",
    ),
    PackageManager(
        "pip",
        PYTHON,
        ("python3",),
        ("requirements.txt",),
        _VENV,
        _VENV,
        ".venv/bin/python -m {runner}",
        r"\bvenv \.venv\b",
    ),
    PackageManager(
        "cargo",
        RUST,
        ("cargo",),
        ("Cargo.lock",),
        "cargo fetch --locked && cargo test --workspace --no-run",
        "cargo test --workspace --no-run",
        "cargo test --workspace",
        r"\bcargo (build|fetch)\b",
    ),
    PackageManager(
        "go",
        GO,
        ("go",),
        ("go.sum",),
        "go mod download",
        "go mod download",
        "go test ./...",
        r"\bgo mod (download|tidy)\b",
    ),
)
BY_NAME = {toolchain.name: toolchain for toolchain in TOOLCHAINS}


def managers_in(script: str) -> list[PackageManager]:
    """Those whose manager begins one of its commands."""
    begun = re.findall(r"(?m)(?:^|[;&|(])\s*(?:\w+=\S*\s+)*([\w.-]+)(?![^\s;&|)])", script)
    return [toolchain for toolchain in TOOLCHAINS if toolchain.name in begun]


def programs_for(script: str) -> list[str]:
    """What it needs under `programs`, which is not a manager that it installs itself."""
    named = (program for one in managers_in(script) for program in one.programs)
    return [
        program
        for program in dict.fromkeys(named)
        if not re.search(rf"\b(?:install|i)\b[^;&|\n]*[ \t]{program}(?![\w/.-])", script)
    ]
