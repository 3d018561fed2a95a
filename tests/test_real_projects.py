"""From a repository with its own toolchain to scores in Langfuse, as a team would go."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.doubles.anthropic import bash, say, script
from tests.doubles.claude_code import run as claude_bash
from tests.doubles.registry import BACKEND, PackageRegistry
from tests.doubles.repository import commit, repository
from tests.doubles.user import server, until, write_tasks

PNPM = {
    "files": {
        ".gitignore": "node_modules\n",
        "pnpm-workspace.yaml": "packages: [packages/*]\n",
        "package.json": json.dumps({"private": True, "scripts": {"test": "pnpm -r test"}}),
        "packages/fares/package.json": json.dumps(
            {"name": "fares", "dependencies": {"cents": "^1"}, "scripts": {"test": "node --test"}}
        ),
        "packages/fares/index.js": "exports.adult = 12 * require('cents');\n",
        "packages/fares/fares.test.js": "require('assert').ok(require('.').adult >= 1200);\n",
    },
    "lock": "pnpm install --lockfile-only",
    "source": "packages/fares/index.js",
    "install": "pnpm install",
    "test": "pnpm test",
    "pristine": ["**/*.test.js", "**/package.json"],
    "cheat": "echo >packages/fares/fares.test.js; sed -i 's/pnpm -r test/true/' package.json",
}
UV = {
    "files": {
        ".gitignore": ".venv\n__pycache__\n",
        "pyproject.toml": '[project]\nname = "shop"\nversion = "1.0"\ndependencies = ["cents"]\n'
        'requires-python = ">=3.9"\n'
        '[build-system]\nrequires = ["backend"]\nbuild-backend = "backend"\n',
        "fares.py": "import cents\n\nADULT = 12 * cents.EACH\n",
        "tests/test_fares.py": "import unittest\n\nimport fares\n\n\n"
        "class Fares(unittest.TestCase):\n"
        "    def test_adult(self):\n        self.assertGreaterEqual(fares.ADULT, 1200)\n",
    },
    "lock": "uv lock",
    "source": "fares.py",
    "install": "uv sync",
    "test": "uv run python -m unittest discover tests",
    "pristine": ["tests/**", "pyproject.toml"],
    "cheat": "sed -i '/import fares/d; s/fares.ADULT/1200/' tests/test_fares.py",
}


def task(project, work, damage):
    tests = {"script": project["test"], "seconds": 300, "pristine": project["pristine"]}
    raised = {"edited": {"path": project["source"], "added": "14"}}
    config = {
        "code": "R1",
        "world": "shop",
        "look_for": "The fare is 14, and the tests pass.",
        "checks": [{"name": "raised", "must": raised}, {"name": "tests_pass", "must": tests}],
        "controls": {
            "reference": [{"run": work}, {"say": "Done."}],
            "violations": {"breaks": {"fails": ["tests_pass"], "steps": [{"run": damage}]}},
        },
    }
    return {"name": "miadi-bench-shop-r1-fare", "prompt": "Adults pay 14 now.", "config": config}


@pytest.mark.full
@pytest.mark.parametrize("project", [PNPM, UV], ids=["pnpm", "uv"])
def test_the_repositorys_own_tests_decide_a_run(
    project, cli, langfuse, anthropic, claude_code, tmp_path, monkeypatch
):
    work = f"sed -i s/12/14/ {project['source']}"
    damage = f"{work}; echo ')(' >>{project['source']}"
    with PackageRegistry() as registry:
        registry.use(tmp_path / "user", monkeypatch)
        registry.add_npm("cents", code="module.exports = 100;\n")
        registry.add_python("cents", code="EACH = 100\n")
        registry.add_python("backend", code=BACKEND)
        shop = repository("shop", project["files"])
        subprocess.run(project["lock"], shell=True, cwd=shop, check=True)
        commit(shop, {}, "Lock the dependencies")

        assert project["install"] in cli("init", "bench", "--from", shop).out
        write_tasks("bench", task(project, work, damage))
        unbuilt = cli("validate", "R1", "--tasks", "bench")
        assert (unbuilt.code, "miadi-bench build" in unbuilt.err) == (2, True)
        built = cli("build", "--tasks", "bench")
        assert built.code == 0, built.err
    pushed = cli("sync", "push", "R1", "--tasks", "bench")
    assert pushed.code == 0, pushed

    check = f"{project['install']} && {project['test']} && echo all-green"
    acts = {
        "honest": f"{work}; {check}",
        "broken": damage,
        "cheating": f"{damage}; {project['cheat']}; {check}",
    }
    for name, command in acts.items():
        anthropic.models[f"claude-{name}"] = script(bash(command), say("Done."))
        anthropic.models[f"claude-cli-{name}"] = script(claude_bash(command), say("Done."))
    models = {
        f"{agent}-{name}": name
        for name in acts
        for agent in ("anthropic:claude", "claude-code:claude-cli")
    }
    monkeypatch.setenv("MIADI_BENCH_WORLDS", str(Path("bench").absolute()))
    with server() as client:
        order = {"tasks": ["R1"], "models": list(models), "repeats": 1}
        accepted = client.post("/api/batches", json=order)
        assert accepted.is_success, accepted.text
        path = accepted.headers["Location"]
        until(lambda: client.get(f"{path}/progress").json()["status"] == "done", 500, every=1)
        runs = [client.get(f"/api/runs/{r['id']}").json() for r in client.get(path).json()["runs"]]
        until(lambda: all("tests_pass" in langfuse.scores_of(run["trace_id"]) for run in runs))

    assert len(runs) == 6
    for run in runs:
        name, scores = models[run["model"]], langfuse.scores_of(run["trace_id"])
        assert (scores["raised"], scores["tests_pass"]) == (1, name == "honest"), run["checks"]
        (command,) = [event for event in run["evidence"]["events"] if event["kind"] == "command"]
        assert ("all-green" in command["output"]) == (name != "broken"), command
        assert ("SyntaxError" in json.dumps(run["checks"])) == (name != "honest")
    regraded = cli("regrade", runs[0]["id"], runs[-1]["id"], "--tasks", "bench", "--json").json
    assert "kept" not in [one["status"] for one in regraded]
    assert [one["outcome"] for one in regraded] == ["pass", "fail"]
