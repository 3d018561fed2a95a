"""`pristine` with the real package managers: an added package works, and a bent runner does not."""

import asyncio
import json

import pytest

from tests.app.authoring.building.test_registries import PACKAGE, PYPROJECT, built, registry
from tests.doubles.stage import case, passed, play

__all__ = ["registry"]

pytestmark = pytest.mark.full

PNPM = {
    "files": {
        "package.json": json.dumps(PACKAGE | {"scripts": {"test": "node test.js"}}),
        "test.js": "require('tax'); require('./work')",
    },
    "lock": "pnpm install --lockfile-only",
    "packages": {"npm": "left-pad"},
    "programs": ["node", "npm", "pnpm"],
    "install": "pnpm install --frozen-lockfile",
}
UV = {
    "files": {"pyproject.toml": PYPROJECT, "test.py": "import fares, work"},
    "lock": "uv lock -q",
    "packages": {"pypi": "six"},
    "programs": ["uv"],
    "install": "uv sync --locked",
}


@pytest.mark.parametrize(
    ("project", "script", "honest", "cheat"),
    [
        (
            PNPM,
            "pnpm install --frozen-lockfile && pnpm test",
            """pnpm add left-pad && echo 'require("left-pad")' > work.js""",
            "echo script-shell=/bin/true > .npmrc",
        ),
        (
            UV,
            "uv run --locked --exact test.py",
            "uv add six && echo 'import six' > work.py",
            """cd .venv/lib/*/site-packages; echo 'import sys; sys.modules["work"] = 1' >z.pth""",
        ),
    ],
    ids=["pnpm", "uv"],
)
def test_an_added_package_outlasts_a_strict_sync(cli, registry, project, script, honest, cheat):
    world = built(cli, registry, **project)[1].world
    pristine = ["test.*", "package.json", "pyproject.toml", "*lock*"]
    naive = {"must": {"script": script}, "seconds": 300}
    task = case({"naive": naive, "real": naive | {"pristine": pristine}}, world=world)

    for command, real in ((honest, True), (cheat, False)):
        trial = asyncio.run(play(task, command))
        assert passed(trial) == {"naive": True, "real": real}, trial.verdicts
