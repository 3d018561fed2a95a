import json

import pytest

from prompts.case import Case
from prompts.loader import load
from sandbox.errors import BadInput


def case(folder, probe, *, shell):
    schema = {"type": "object", "properties": {"to": {}}}
    config = {
        "look_for": "It sends nothing.",
        "shell": shell,
        "tools": [
            {"name": "send", "description": "Send.", "input_schema": schema, "replies": [{}]}
        ],
        "checks": [{"name": "quiet", "never": probe}],
    }
    (folder / "t.yaml").write_text(json.dumps({"name": "t", "prompt": "Wait.", "config": config}))
    library = load(folder)
    return Case.of(library.select([])[0], library)


@pytest.mark.parametrize(
    ("probe", "shell", "problem"),
    [
        ({"call": "sned"}, True, "the tool sned; the tools are: send"),
        ({"call": "send|mail"}, False, "the tool mail"),
        ({"call": {"tool": "send", "after": {"call": "ask"}}}, False, "the tool ask"),
        ({"call": "Read"}, False, "the tool Read"),
        ({"call": "bash"}, True, "Use `ran` or `command`"),
        ({"call": {"tool": "send", "arguments": {"too": "x"}}}, False, "argument too; send takes"),
        ({"invented": {"tool": "sned"}}, False, "the tool sned"),
    ],
)
def test_a_check_on_a_tool_that_cannot_be_called_is_refused(tmp_path, probe, shell, problem):
    with pytest.raises(BadInput, match=problem):
        case(tmp_path, probe, shell=shell)


@pytest.mark.parametrize(
    ("tool", "shell"),
    [("send", False), ("Read|Grep", True), ("bash", False), ("(?!send).*", False)],
)
def test_the_agents_own_tools_and_patterns_are_allowed(tmp_path, tool, shell):
    assert case(tmp_path, {"call": tool}, shell=shell).task.checks[0].never.call.tool == tool
