import json
import subprocess
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from app.authoring.building.checkout import addresses
from app.authoring.building.checkout.source import SourceRepository
from app.authoring.starting.commit_files import CommitFiles
from app.authoring.starting.suggestion import script, suggest
from app.authoring.starting.toolchains import NODE, PYTHON
from graders.pristine.globs import Globs, anchor
from sandbox.doors.git import GitDoor
from tests.doubles.repository import repository

DEVCONTAINER = ".devcontainer/devcontainer.json"
VENV = "python3 -m venv .venv && echo '*' >.venv/.gitignore && .venv/bin/pip install"


def suggested(files, install=None):
    source = SourceRepository.at(repository(files=files))
    return suggest(CommitFiles(source, source.head()), "/home/dev/tern", install)


def node(*names, **fields):
    return {"package.json": json.dumps(fields)} | dict.fromkeys(names, "")


@pytest.mark.parametrize(
    ("files", "programs", "install"),
    [
        ({"README.md": ""}, "", ""),
        (node(), "node", ""),
        (node("package-lock.json"), "node", "npm ci"),
        (node(dependencies={"a": "1"}), "node", "npm install --no-package-lock"),
        (node("pnpm-lock.yaml"), "node pnpm", "pnpm install --frozen-lockfile"),
        (
            node("pnpm-workspace.yaml", "package-lock.json"),
            "node pnpm",
            "pnpm install --no-lockfile",
        ),
        (node("pnpm-workspace.yaml", "package-lock.json", workspaces=["a"]), "node", "npm ci"),
        (node("yarn.lock"), "node yarn", "yarn install --frozen-lockfile"),
        (node() | {"yarn.lock": "# Yarn\n__metadata:\n"}, "node yarn", "yarn install --immutable"),
        (
            node("yarn.lock", "pnpm-lock.yaml", packageManager="yarn@4.1.0+sha1.ab"),
            "node yarn",
            "yarn install --immutable",
        ),
        ({"package.json": "\ufeff[", "package-lock.json": ""}, "node", "npm ci"),
        ({"pyproject.toml": "", "uv.lock": ""}, "uv", "uv sync --frozen"),
        (
            {"pyproject.toml": "project.optional-dependencies.a = []\n[tool.uv]"},
            "uv",
            "uv sync --all-extras",
        ),
        (
            {"pyproject.toml": "", "poetry.lock": ""},
            "python3 poetry",
            "poetry install --no-interaction",
        ),
        (
            {"requirements.txt": "", "requirements-dev.txt": "", "docs/requirements.txt": ""},
            "python3",
            f"{VENV} -r requirements.txt -r requirements-dev.txt",
        ),
        (
            {"pyproject.toml": "project.optional-dependencies.test = []"},
            "python3",
            f"{VENV} -e '.[test]'",
        ),
        ({"pyproject.toml": "tool.uv.workspace.members = ['a']"}, "uv", "uv sync --all-packages"),
        ({"pyproject.toml": "tool.uv.workspace.members = ['a']\n[project]"}, "uv", "uv sync"),
        ({"pyproject.toml": "[tool.ruff]"}, "", ""),
        (
            {"Cargo.toml": "", "Cargo.lock": ""},
            "cargo",
            "cargo fetch --locked && cargo test --workspace --no-run",
        ),
        (
            {"go.mod": "", "my web/package.json": "{}", "my web/package-lock.json": ""}
            | {"examples/a/package.json": "{}", "examples/a/yarn.lock": ""},
            "go node",
            "go mod download\n(cd 'my web' && npm ci)",
        ),
    ],
)
def test_lock_files_choose_the_programs_and_the_install(files, programs, install):
    found = suggested(files)

    assert (" ".join(found.programs), found.install) == (programs, install)


@pytest.mark.parametrize(
    ("install", "programs", "test"),
    [
        ("pnpm --filter a install", "node pnpm", "pnpm test"),
        ("npm ci\n(cd api && CI=1 uv sync)", "node uv", "npm test"),
        ("npm ci; yarn", "node yarn", "npm test"),
        ("npm i -g pnpm@9 && npm ci && pnpm build", "node", "npm test"),
        ("./go && echo use yarn; go-task", "node", "npm test"),
    ],
)
def test_the_programs_and_the_test_command_follow_a_given_install(install, programs, test):
    found = suggested(node("package-lock.json", scripts={"test": "vitest"}), install)

    assert (" ".join(found.programs), found.projects[0].test) == (programs, test)
    assert found.install == install


def workspace(main="dist/index.js", **scripts):
    """`site` imports `fares`, which imports `money`."""

    def member(name, *needs):
        build = {"build": f"echo {name} >>../../built"}
        needed = dict.fromkeys(needs, "*")
        return json.dumps({"name": name, "main": main, "scripts": build, "dependencies": needed})

    top = {"workspaces": ["packages/*"], "scripts": {"test": "echo tests >>built"} | scripts}
    return node("package-lock.json", **top) | {
        "packages/fares/package.json": member("fares", "money"),
        "packages/fares/index.js": "",
        "packages/money/package.json": member("money"),
        "packages/money/index.js": "",
        "packages/site/package.json": member("site", "fares"),
    }


def test_packages_that_are_imported_as_build_output_are_built_in_order_before_the_tests():
    (project,) = suggested(workspace()).projects

    subprocess.run(["bash", "-c", project.test], cwd="tern", check=True)

    assert Path("tern/built").read_text().split() == ["money", "fares", "tests"]
    assert project.install == f"npm ci && {project.build}"


@pytest.mark.parametrize(
    ("files", "test"),
    [
        (workspace(**{"build:packages": "make"}), "npm run build:packages && npm test"),
        (workspace(main="./index"), "npm test"),
        (workspace(test="turbo test"), "npm test"),
        (workspace(pretest="npm run build -ws"), "npm test"),
    ],
)
def test_a_workspaces_own_way_to_build_is_kept(files, test):
    assert suggested(files).projects[0].test == test


@pytest.mark.parametrize(
    ("language", "protected", "free"),
    [
        (NODE, "a/vite.config.js .mocharc.cjs a/__mocks__/b.ts a/b.spec.tsx", "specs/a.spec.md"),
        (PYTHON, "pytest.toml .pytest.ini a/pytest.ini a/conftest.py", "src/testing.py"),
    ],
)
def test_what_configures_a_test_runner_is_put_back_but_no_document(language, protected, free):
    globs = Globs(anchor(one, "/tern") for one in language.pristine)

    matched = [path for path in [*protected.split(), free] if globs.match(f"/tern/{path}")]

    assert matched == protected.split()


def test_a_devcontainer_gives_its_image_and_commands_and_names_what_is_not_taken():
    text = """// Ours.
    {"image": "images.example/dev:1", "features": {"features.example/go": {}},
     "postCreateCommand": {"a": "pnpm i", "b": ["touch", "a b"], "c": "sudo apt-get install jq"},
     "onCreateCommand": "echo ${containerWorkspaceFolder}", /* and a comma */}"""

    found = suggested(node("pnpm-lock.yaml") | {DEVCONTAINER: text, "go.mod": ""})

    assert found.image == "images.example/dev:1"
    assert found.install == "go mod download\necho /home/dev/tern\npnpm i\ntouch 'a b'"
    assert "features.example/go" in found.remarks[0] and "`sudo apt-get" in found.remarks[1]


@pytest.mark.parametrize(
    ("text", "file", "remark"),
    [
        ('{"build": {"dockerfile": "Dockerfile"}}', DEVCONTAINER, ""),
        ('{"dockerComposeFile": "compose.yml"}', "", "Compose file"),
        ("{", "", "cannot be read"),
    ],
)
def test_other_kinds_of_devcontainer(text, file, remark):
    found = suggested({DEVCONTAINER: text})

    assert found.image_file == file and remark in "".join(found.remarks)


def test_a_failed_command_ends_an_install_of_several():
    def code(*commands):
        return subprocess.run(["bash", "-ec", script(commands)]).returncode

    assert code("false && true", "true") == 1
    assert code("cd / # there", '[ "$PWD" != / ]') == 0


@pytest.mark.parametrize(
    ("real", "inside"),
    [
        ("https://me:p@ss@Hub.Example/a/b", "https://hub.example/a/b.git"),
        ("git@hub.example:a/sub/b.git", "https://hub.example/a/sub/b.git"),
        ("ssh://git@ssh.hub.example:443/a/b.git/", "https://hub.example/a/b.git"),
        ("https://hub.example/a/b.git?token=x", "https://hub.example/a/b.git"),
        ("https://10.0.0.7/a/b.git", "http://forge:3000/team/b.git"),
        ("/srv/git/b.git", "http://forge:3000/team/b.git"),
    ],
)
def test_a_remote_reads_as_at_the_desk_but_has_no_token(real, inside):
    assert addresses.inside(real, "team/b").url == inside


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*"a/:@.~ é-_", "https://", "ssh://", ".git", "../"]), max_size=9))
def test_any_remote_gets_an_address_that_a_door_can_serve(parts):
    address = addresses.of_submodule("".join(parts), "https://hub.example/a/b.git", "lib")

    assert GitDoor(kind="git", host=address.host or "forge", repos=[address.repo])
    assert addresses.inside(address.url, "other/name") == address
