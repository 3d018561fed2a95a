"""The product as it is installed, away from the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.doubles.user import hello, write_tasks

ROOT = Path(__file__).parent.parent
UV = shutil.which("uv", path=f"{os.environ['PATH']}:{ROOT}/.tools/uv/bin:{Path.home()}/.local/bin")


def run(*argv, **options):
    done = subprocess.run(list(map(str, argv)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel(tmp_path):
    run(UV, "build", "--wheel", "--out-dir", tmp_path / "dist", ROOT)
    return next((tmp_path / "dist").glob("*.whl"))


def git_url(tmp_path):
    return f"git+file://{ROOT}@{run('git', 'rev-parse', 'HEAD', cwd=ROOT).strip()}"


def a_repository_with_our_names(folder, file):
    """Gives the environment of `PYTHONPATH=. miadi-bench`."""
    for package in ("app", "graders", "prompts", "sandbox", "sync"):
        (folder / package).mkdir()
        (folder / package / file).write_text("raise SystemExit('the wrong package')")
    return os.environ | {"PYTHONPATH": "."}


@pytest.mark.parametrize("file", ["__init__.py", "errors.py"], ids=["packages", "plain folders"])
def test_a_checkout_runs_with_the_users_own_folders_on_pythonpath(tmp_path, file):
    env = a_repository_with_our_names(tmp_path, file)
    if file == "__init__.py":
        shadowed = subprocess.run([sys.executable, "-Pc", "import app"], env=env, stderr=-1)
        assert b"the wrong package" in shadowed.stderr
    tasks = ["--tasks", write_tasks("s", hello())]
    once = ["--model", "control:reference", "--repeats", 1, "--json"]

    done = run(sys.executable, "-m", "miadi_bench", "run", *tasks, *once, env=env)

    assert json.loads(done)["counts"]["pass"] == 1


@pytest.mark.full
@pytest.mark.parametrize(("source", "tasks"), [(wheel, "miadi"), (git_url, "B4")])
def test_the_reference_passes_beside_folders_named_like_ours(tmp_path, source, tasks):
    env = os.environ | {"UV_TOOL_DIR": f"{tmp_path}/tools", "UV_TOOL_BIN_DIR": f"{tmp_path}/bin"}
    pinned = ["--constraints", ROOT / "constraints.txt", "--python", sys.executable]
    run(UV, "tool", "install", *pinned, source(tmp_path), env=env)
    ours = run(Path(sys.executable).with_name("miadi-bench"), "tasks", "--json")
    theirs = a_repository_with_our_names(tmp_path, "__init__.py")

    program = tmp_path / "bin" / "miadi-bench"
    assert run(program, "tasks", "--json", env=theirs) == ours
    once = ["--model", "control:reference", "--repeats", 1, "--json"]
    assert set(json.loads(run(program, "run", tasks, *once, env=theirs))["counts"]) == {"pass"}
