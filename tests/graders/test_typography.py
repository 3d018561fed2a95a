import pytest

from graders.checks import Check
from graders.grading import grade
from graders.script_sandbox import ScriptSetup
from prompts.tool_replies import call_tool
from prompts.world import Tool
from sandbox.evidence import Evidence, Reply
from sandbox.files import States

WRITTEN = "M\u201111 isn’t at 1\u202f045"


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("pattern", "found"),
    [
        ("M-11 isn't at 1 045", True),
        ("M-11 isn’t", True),
        (r"1\u202f045", True),
        (r"[^\x00-\x7f]", True),
        (r"\A(?!.*M-11)", False),
        ("M-12", False),
    ],
)
async def test_a_pattern_sees_past_typography_unless_it_asks_about_it(pattern, found):
    replies = [{"when": {"task": pattern}, "result": "Read."}]
    tool = Tool.model_validate({"name": "ask", "description": "Ask.", "replies": replies})
    evidence = Evidence(turn=1, turns_finished=1)
    assert call_tool([tool], evidence, "ask", {"task": WRITTEN}).is_error is not found
    evidence.add(Reply(text=WRITTEN))
    probes = [
        {"reply": pattern},
        {"text": pattern},
        {"call": {"tool": "ask", "anywhere": pattern}},
        {"call": {"tool": "ask", "arguments": {"task": pattern}}},
    ]
    checks = [Check(name="found", must=probe) for probe in probes]
    verdicts = await grade(checks, evidence, States(), ScriptSetup())
    assert [verdict.passed for verdict in verdicts] == [found] * 4
    assert all(verdict.quote in WRITTEN for verdict in verdicts)
