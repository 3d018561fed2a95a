"""Finding a command, and loading no more than it needs."""

import subprocess
import sys

import pytest
import typer

from app.cli.main import build
from tests.doubles.user import talk, write_tasks

HEAVY = {"anthropic", "openai", "langfuse", "dbos", "fastapi"}
REPORT = """
import atexit, sys
from app.cli.main import build, main
atexit.register(lambda: print(*sys.modules))
"""


def loaded(code, *arguments):
    argv = [sys.executable, "-c", REPORT + code, *map(str, arguments)]
    done = subprocess.run(argv, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return set(done.stdout.splitlines()[-1].split())


@pytest.mark.parametrize("arguments", [["--version"], ["--help"], ["sync", "--help"]])
def test_the_list_of_commands_loads_none_of_them(arguments):
    modules = loaded("main()", *arguments)
    assert {name for name in modules if name.startswith("app.")} == {"app.cli", "app.cli.main"}


def test_no_commands_module_loads_an_sdk_or_the_queue():
    modules = loaded("build()")
    assert {"app.cli.run", "app.cli.serve", "app.cli.ablation"} <= modules
    assert modules & HEAVY == set()


def test_listing_tasks_and_a_dry_run_stay_light():
    folder = write_tasks("s", talk())
    assert loaded("main()", "tasks", "--tasks", folder) & {*HEAVY, "sqlalchemy"} == set()
    dry = ["run", "--tasks", folder, "--model", "control:idle", "--dry-run"]
    assert loaded("main()", *dry) & HEAVY == set()


def test_each_command_is_whole_when_it_alone_is_loaded(cli):
    root = typer.main.get_command(build())
    for name, command in root.commands.items():
        below = getattr(command, "commands", {"": command})
        for word, one in below.items():
            shown = cli(name, *word.split(), "--help").out
            flags = [flag for p in one.params for flag in p.opts if flag.startswith("--")]
            assert [flag for flag in flags if flag not in shown] == []
    assert "--force" in cli("sync", "pull", "--help").out


@pytest.mark.parametrize(("typed", "meant"), [("rnu", "run"), ("sync psuh", "push")])
def test_a_mistyped_command_gets_a_suggestion(cli, typed, meant):
    done = cli(*typed.split())
    assert done.code == 2
    assert f"Did you mean {meant!r}" in done.err
