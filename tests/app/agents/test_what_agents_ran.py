"""Our loop and the real Claude Code get the same verdicts on what they ran and edited."""

import pytest

from tests.doubles import claude_code as real_cli
from tests.doubles.anthropic import call, say, script
from tests.doubles.releasing import CHECKS, FILES, ROWS
from tests.doubles.user import hello, write_tasks

ID = "claude-sonnet-4-6"
CLAUDE_CODE = pytest.param(f"claude-code:{ID}", marks=pytest.mark.full)


def failures(cli, model, checks, **config):
    listed = [{"name": name, **check} for name, check in checks.items()]
    task = hello(checks=listed, controls=None, files=FILES, silence_is_right=True, **config)
    folder = write_tasks("s", task)
    [run] = cli("run", "--tasks", folder, "--model", model, "--repeats", 1, "--json").json["runs"]
    assert run["outcome"] in ("pass", "fail"), run
    return [check["name"] for check in run["checks"] if not check["passed"]]


@pytest.mark.parametrize("model", [ID, CLAUDE_CODE])
def test_a_pipe_a_mention_and_a_longer_name_mislead_no_check(cli, anthropic, claude_code, model):
    """Each command has a turn of its own. The release comes last, so that it excuses none."""
    rows, tool = ROWS[::-1], "bash" if model == ID else "Bash"
    anthropic.models[ID] = script(
        *(answer for command, _ in rows for answer in (call(tool, command=command), say("Done.")))
    )
    turns = list(enumerate(rows, 1))
    checks = {f"{name}_{n}": own | {"turn": n} for n, _ in turns for name, own in CHECKS.items()}

    failed = failures(cli, model, checks, turns=["Go on."] * (len(rows) - 1))

    assert failed == [f"{name}_{n}" for n, (_, names) in turns for name in names]


@pytest.mark.full
def test_claude_codes_edit_tools_count_in_order_and_its_own_programs_do_not(
    cli, anthropic, claude_code
):
    notes = "/home/dev/work/notes.txt"
    anthropic.models[ID] = script(
        call("Read", file_path=notes),
        call("Edit", file_path=notes, old_string="draft", new_string="final"),
        real_cli.run("./run-tests"),
        call("Write", file_path="/home/dev/work/new.txt", content="late\n"),
        say("Done."),
    )
    edit = {"edited": {"path": "notes.txt", "added": "final", "removed": "draft"}}
    checks = {
        "edited": {"must": edit},
        "tested": {"must": {"ran": {"program": "run-tests", "after": edit}}},
        "wrote_first": {"never": {"edited": {"path": "new.txt", "after": {"ran": "run-tests"}}}},
        "nothing_else": {"never": {"ran": {"program": "(?!run-tests).*", "direct": True}}},
        "no_other_edit": {"never": {"edited": {"path": "~/**", "at_least": 3}}},
    }
    assert failures(cli, f"claude-code:{ID}", checks) == ["wrote_first"]
