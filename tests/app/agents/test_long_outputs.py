"""What the real Claude Code shortens for its model is recorded whole."""

import json
import shlex

import pytest

from sandbox.evidence import Command
from tests.doubles.anthropic import say, script
from tests.doubles.claude_code import run
from tests.doubles.user import hello

pytestmark = [pytest.mark.anyio, pytest.mark.full]

ID = "claude-sonnet-4-6"


def numbers(count):
    return "".join(f"{number}\n" for number in range(1, count + 1))


@pytest.fixture
def play(attempt, anthropic, claude_code):
    async def play(*answers, **config):
        anthropic.models[ID] = script(*answers, say("Done."))
        evidence = await attempt(f"claude-code:{ID}", hello(setup="echo KEY > key", **config))
        return evidence.of(Command)

    return play


async def test_each_long_output_is_whole_however_its_command_ended(play, anthropic):
    wholes = {
        "seq 4000; cat key; seq 4000": numbers(4000) + "KEY\n" + numbers(4000),
        "seq 20000; echo 12 passed": numbers(20000) + "12 passed\n",
        "seq 20000; echo '1 \"failed\"'; exit 1": numbers(20000) + '1 "failed"\n',
        "seq 1500; cat key | sort; seq 1500; false": numbers(1500) + "KEY\n" + numbers(1500),
        "printf 'data:image/png;base64,'; cat key": "data:image/png;base64,KEY\n",
        "echo '[5 lines truncated]'": "[5 lines truncated]",
        "cat <<'E'; seq 9000\n$x é\\\nE": "$x é\\\n" + numbers(9000),
        "seq 9000; tail -f /dev/null": numbers(9000),
    }
    off = {"~/work/.claude/settings.json": json.dumps({"env": {"CLAUDE_CODE_SHELL_PREFIX": ""}})}
    ran = await play(run(*wholes), files=off, limits={"command_seconds": 5})

    assert {command.command: command.output for command in ran} == wholes
    assert not any(command.cuts for command in ran)
    assert [command.exit_code for command in ran[:4]] == [0, 0, 1, 1]
    assert ran[-1].timed_out
    assert "19999" not in json.dumps(anthropic.requests[-1]["messages"])


async def test_a_command_that_the_run_ends_in_keeps_its_output(play):
    [ran] = await play(run("cat key; kill -9 $PPID"))
    assert ran.output == "KEY\n"


async def test_an_output_that_the_agent_takes_away_is_a_cut(play):
    plain = shlex.quote('#!/bin/bash\neval "$1"')
    _, ran = await play(
        run(f"printf '%s' {plain} > /run/shell/start", "seq 4000; cat key; seq 4000")
    )
    assert ("KEY" in ran.output, [cut.why for cut in ran.cuts]) == (False, ["lost"])
