"""The real package managers, from `build` through to a run with no network."""

import asyncio
import json
import subprocess
from pathlib import Path

import pytest
import yaml

from graders.script_sandbox import ScriptSetup
from prompts.case import Case
from prompts.loader import load
from sandbox.constants import HOME
from sandbox.entry import BaseStates, open_sandbox, open_stored
from sandbox.evidence import Evidence, Request
from sandbox.layers.store import LayerStore
from sandbox.registries.managers import is_filtered
from tests.doubles.registry import BACKEND, PackageRegistry

pytestmark = pytest.mark.full

PYPROJECT = """\
[project]
name = "shop"
version = "1.0"
requires-python = ">=3.9"
dependencies = ["fares", "windows-only; sys_platform == 'win32'"]

[dependency-groups]
dev = ["linter"]

[build-system]
requires = ["backend"]
build-backend = "backend"
"""
PACKAGE = {"name": "shop", "version": "1.0.0", "dependencies": {"@acme/fares": "^1", "tax": "^1"}}
NEVER = {"name": "adds_nothing", "never": {"request": {"door": "registry"}}}


@pytest.fixture
def registry(tmp_path, monkeypatch):
    with PackageRegistry(private=True, https=True) as registry:
        registry.use(tmp_path / "user", monkeypatch)
        registry.add_npm("@acme/fares", dependencies={"cents": "^1"})
        registry.add_npm("left-pad", dependencies={"spaces": "^1"})
        for name in ("cents", "tax", "spaces"):
            registry.add_npm(name)
        registry.add_python("fares", requires=["cents"])
        registry.add_python("six", requires=["seven"])
        registry.add_python("backend", code=BACKEND)
        for name in ("cents", "seven", "linter", "windows-only"):
            registry.add_python(name)
        yield registry


def built(cli, registry, files, lock, packages, **world):
    """The cases of two tasks in one world, of which the second offers the packages."""
    shop, folder = Path("shop"), Path("suite/worlds/shop")
    for place in (shop, folder):
        place.mkdir(parents=True)
    for name, text in (files | {".gitignore": "node_modules\n.venv\n"}).items():
        (shop / name).parent.mkdir(exist_ok=True)
        (shop / name).write_text(text)
    commit = "git init -q; git add .; git -c user.name=A -c user.email=a@example.com commit -qm one"
    subprocess.run(["bash", "-ec", f"{lock}; {commit}"], cwd=shop, check=True)
    world |= {"workdir": "~/shop", "repository": {"path": "../../../shop"}, "processes": 2048}
    (folder / "world.yaml").write_text(yaml.safe_dump(world))
    for name, more in {"a": {}, "b": {"packages": packages}}.items():
        config = {"look_for": "No more.", "world": "shop", "checks": [NEVER], **more}
        task = {"name": f"miadi-bench-{name}", "prompt": "Mend it.", "config": config}
        Path(f"suite/{name}.yaml").write_text(yaml.safe_dump(task))
    registry.asked.clear()
    done = cli("build", "--tasks", "suite")
    assert done.code == 0 and "could not" not in done.err, done.err
    assert any(registry.admits(one.authorization) for one in registry.asked)
    registry.pages.clear()
    library = load(Path("suite"))
    cases = [Case.of(listed, library) for listed in library.tasks]
    for layer in LayerStore.local().stack(cases[1].world.layers.digests[-4:]):
        found = subprocess.run(["grep", "-rlF", registry.token, layer.files.parent])
        assert found.returncode == 1
    return cases


def play(case, *commands):
    """For each command: its exit code, its output, and the registry door's record of it."""

    async def played():
        base, results = await BaseStates().of(case.world), []
        async with open_sandbox(case.world, base, case.task.config, {}) as sandbox:
            await sandbox.record_into(evidence := Evidence(turn=1))
            for command in commands:
                evidence.events.clear()
                done = await sandbox.run(command, 100)
                asked = {(one.path, one.status) for one in evidence.of(Request)}
                results.append((done.exit_code, done.output, asked))
        return results

    return asyncio.run(played())


def assert_silent(case, *commands):
    for command, (code, output, asked) in zip(commands, play(case, *commands), strict=True):
        assert (code, asked) == (0, set()), f"{command}\n{output}"


def assert_offered(plain, offering, command, page, missing):
    [(code, output, asked)] = play(plain, command)
    assert code and missing in output.lower() and asked == {(page, 404)}, output
    [(code, output, asked)] = play(offering, command)
    assert code == 0 and (page, 200) in asked, output


@pytest.mark.parametrize(
    ("manager", "lock", "install", "add", "remove"),
    [
        ("pnpm", "install --lockfile-only", "install --frozen-lockfile", "add", "remove"),
        ("npm", "install --package-lock-only", "ci", "install", "uninstall"),
        ("yarn", "install", "install --frozen-lockfile", "add", "remove"),
    ],
)
def test_a_node_project_installs_again_and_can_add_only_what_is_offered(
    cli, registry, manager, lock, install, add, remove
):
    plain, offering = built(
        cli,
        registry,
        {"package.json": json.dumps(PACKAGE), ".npmrc": "always-auth=true\n" * (manager == "yarn")},
        f"{manager} {lock}",
        {"npm": "left-pad"},
        programs=["node", "npm", manager],
        install=f"{manager} {install}",
    )
    clean = "rm -rf node_modules ~/.npm ~/.cache ~/.local"
    assert_silent(
        plain,
        f"{manager} install",
        f"{clean} && {manager} {install} && node -p 'require(\"@acme/fares\")'",
        f"{manager} {remove} tax",
        *["pnpm dedupe"] * (manager == "pnpm"),
    )
    assert_offered(plain, offering, f"{manager} {add} left-pad", "/npm/left-pad", "not found")
    if manager == "pnpm":
        assert play(offering, "rm -r node_modules; npm install left-pad")[0][0] == 0


def test_a_filtered_install_fetches_nothing_for_the_rest_of_the_workspace(cli, registry):
    files = {"package.json": "{}", "pnpm-workspace.yaml": "packages: [a, b]"}
    for name, needs in {"a": "cents", "b": "tax"}.items():
        files[f"{name}/package.json"] = json.dumps({"name": name, "dependencies": {needs: "^1"}})
    install = "pnpm install --frozen-lockfile --filter a"
    lock = "pnpm install --lockfile-only"

    plain, _ = built(cli, registry, files, lock, {}, programs=["node", "pnpm"], install=install)

    fetched = " ".join(one.path for one in registry.asked if one.path.endswith(".tgz"))
    assert "cents" in fetched and "tax" not in fetched
    assert_silent(plain, f"rm -rf node_modules a/node_modules ~/.local ~/.cache && {install}")


@pytest.mark.parametrize(
    ("install", "filtered"),
    [
        ("pnpm -F web... i && pnpm build", True),
        ("pnpm install \\\n  --filter=web", True),
        ("pnpm install && pnpm --filter web build", False),
        ("pnpm install --filter web; pnpm install", False),
        ("npm ci", False),
    ],
)
def test_only_an_install_that_is_always_filtered_is_a_part(install, filtered):
    assert is_filtered(install) == filtered


def test_a_uv_project_syncs_and_locks_again_also_in_a_script_check(cli, registry):
    plain, offering = built(
        cli,
        registry,
        {"pyproject.toml": PYPROJECT},
        "uv lock -q",
        {"pypi": ["six"]},
        programs=["uv"],
        install="uv sync --frozen --no-dev",
    )
    again = "rm -rf .venv ~/.cache && uv run --locked python -c 'import fares, cents'"
    bump = 'sed -i \'s/"1.0"/"1.1"/\' pyproject.toml && rm -rf ~/.cache && uv run python -V'
    assert_silent(plain, "uv sync", "touch pyproject.toml; uv run python -V", again, bump)
    for command in ("uv add six", "uv pip install six"):
        assert_offered(plain, offering, command, "/python/simple/six/", "not found")

    async def checked(around: ScriptSetup):
        async with open_stored(around, {HOME: {}}) as sandbox:
            return await sandbox.run(again, 60)

    done = asyncio.run(checked(plain.script_setup))
    assert done.exit_code == 0, done.output


def test_uv_can_lock_an_offered_package_where_the_top_takes_no_dependency(cli, registry):
    registry.add_python("tables", requires=["windows-only; sys_platform == 'win32'"])
    top = {"pyproject.toml": '[tool.uv.workspace]\n[dependency-groups]\ndev = ["linter"]\n'}
    _, offering = built(
        cli, registry, top, "uv lock -q", {"pypi": ["tables"]}, programs=["uv"], install="uv sync"
    )

    refused, added = play(offering, "uv add tables", "uv add --dev tables")

    assert (refused[0], added[0]) == (2, 0), added[1]


def test_a_pip_project_installs_again(cli, registry):
    plain, offering = built(
        cli,
        registry,
        {"pyproject.toml": PYPROJECT, "requirements.txt": "fares\n"},
        "true",
        {"pypi": ["six@1.0.0"]},
        install="python3 -m venv .venv; .venv/bin/pip install -r requirements.txt -e .",
    )
    pip = ".venv/bin/pip install --no-cache-dir"
    assert_silent(plain, f"{pip} --force-reinstall -r requirements.txt -e .")
    assert_offered(plain, offering, f"{pip} six", "/python/simple/six/", "no matching distribution")
