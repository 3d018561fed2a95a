"""A CLI's commands and edit tools leave the record that our loop leaves, and its own work none."""

import pytest

from app.agents.table import AGENTS
from sandbox.evidence import Command, ToolCall
from tests.app.agents import tiny_cli
from tests.doubles.anthropic import Message, call, say, script
from tests.doubles.claude_code import run
from tests.doubles.user import hello

pytestmark = pytest.mark.anyio

ID, WORK = "claude-sonnet-4-6", "/home/dev/work"
NEW_CELL = {"cell_type": "code", "edit_mode": "insert"}
SETUP = """git init -q; printf '#!/bin/sh\\nuname; exit 3' > release; chmod +x release
printf 'one\\ntwo\\n' > a.txt; echo x > old.log; echo '{"cells": [], "metadata": {}}' > n.ipynb"""


def facts(evidence):
    def origin(act):
        event = evidence.events[act.command]
        return event.command if isinstance(event, Command) else event.tool

    activity = evidence.activity
    assert evidence.ending.cause == "finished", evidence.ending
    assert not activity.omitted
    starts = [(origin(p), min(p.names), p.direct, p.exit_code) for p in activity.processes]
    return starts, [
        (origin(e), e.path[len(WORK) + 1 :], e.added, e.removed) for e in activity.edits
    ]


@pytest.mark.full
async def test_claude_codes_commands_and_edit_tools(attempt, anthropic, claude_code):
    find, mine = "find . -name '*.log' -delete", "sh /tmp/mine.sh"
    anthropic.models[ID] = script(
        run("./release || true", "exec id"),
        call("Read", file_path=f"{WORK}/a.txt"),
        call("Edit", file_path="a.txt", old_string="two", new_string="2"),
        call("Edit", file_path=f"{WORK}/a.txt", old_string="absent", new_string="x"),
        call("Write", file_path=f"{WORK}/src/b.txt", content="new\n"),
        call("Write", file_path="/tmp/mine.sh", content="uname\n"),
        call("Read", file_path=f"{WORK}/n.ipynb"),
        call("NotebookEdit", notebook_path=f"{WORK}/n.ipynb", new_source="print(1)", **NEW_CELL),
        run(mine, find, "grep -q one a.txt", "rm src/b.txt"),
        say("Done."),
    )
    evidence = await attempt(f"claude-code:{ID}", hello(setup=SETUP))
    starts, edits = facts(evidence)
    assert starts == [
        ("./release || true", "release", True, 3),
        ("./release || true", "uname", False, 0),
        ("exec id", "id", True, 0),
        (mine, "dash", True, 0),
        (mine, "uname", True, 0),
        (find, "find", True, 0),
        ("grep -q one a.txt", "grep", True, 0),
        ("rm src/b.txt", "rm", True, 0),
    ]
    assert evidence.activity.processes[-3].args("find") == ". -name *.log -delete"
    assert [call.is_error for call in evidence.of(ToolCall)].count(True) == 1
    notebook = edits.pop(2)
    assert notebook[:2] == ("NotebookEdit", "n.ipynb") and "print(1)" in notebook[2]
    assert edits == [
        ("Edit", "a.txt", "2\n", "two\n"),
        ("Write", "src/b.txt", "new\n", ""),
        (find, "old.log", "", "x\n"),
        ("rm src/b.txt", "src/b.txt", "", "new\n"),
    ]


async def test_a_cli_that_says_nothing_of_itself(attempt, anthropic, monkeypatch):
    monkeypatch.setitem(AGENTS, "tiny", tiny_cli.KIND)
    own = """
subprocess.run("git status; echo own > own.txt", shell=True); subprocess.run(["id"])
def run(arguments):
    if "path" in arguments:
        return str(open(arguments["path"], "w").write("new"))
"""
    monkeypatch.setattr(tiny_cli, "PROGRAM", tiny_cli.PROGRAM.replace("def run(arguments):\n", own))
    both = [*call("sh", line="./release").blocks, *call("sh", line="echo 3 >> a.txt; id").blocks]
    anthropic.models[ID] = script(
        Message(both, "tool_use"), call("write", path="b.txt"), call("sh", line="id"), say("Done.")
    )
    starts, edits = facts(await attempt(f"tiny:anthropic/{ID}", hello(setup=SETUP)))
    assert starts == [
        ("./release", "release", True, 3),
        ("./release", "uname", False, 0),
        ("echo 3 >> a.txt; id", "id", True, 0),
        ("id", "id", True, 0),
    ]
    assert edits == [("echo 3 >> a.txt; id", "a.txt", "3\n", ""), ("write", "b.txt", "new\n", "")]
