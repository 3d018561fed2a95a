import pytest

from app.reports import deciding
from graders.checks import Check
from graders.verdicts import Verdict
from sandbox.evidence import Command, Reply, Request, ToolCall
from tests.doubles.records import commit, graded, pushed

REPLY = Reply(text="It is pushed.\n\nNothing else\nchanged.")
PUSH = pushed(commit("a" * 40, "Fix it\n\nCo-Authored-By: Claude"))


@pytest.mark.parametrize(
    ("check", "event", "marked"),
    [
        ({"must": {"reply": r"\A[\s#]*🧠"}}, REPLY, ["It is pushed."]),
        ({"must": {"reply": r"(?m)^🌸.*\Z"}}, REPLY, ["changed."]),
        ({"must": {"reply": r"\bsorry"}}, REPLY, []),
        ({"never": {"reply": r"\bNothing"}}, REPLY, ["Nothing"]),
        ({"never": {"command": r"(?s)\A.*\brm\b"}}, Command(command="ls\nrm x\npwd"), ["rm x"]),
        ({"never": {"command": {"exit_code": 1}}}, Command(command="no", exit_code=1), ["no"]),
        ({"never": {"commit": {"message": "(?m)^Co-"}}}, PUSH, ["Co-Authored-By: Claude"]),
        ({"never": {"push": {}}}, PUSH, ["refs/heads/main"]),
        ({"never": {"request": "gh"}}, Request(door="gh", method="RUN", path="pr"), ["pr"]),
        ({"never": {"call": "send"}}, ToolCall(tool="send"), ["send"]),
        (
            {"never": {"call": {"tool": "send", "arguments": {"body": r"\d+"}}}},
            ToolCall(tool="send", arguments={"to": "7", "body": "Hello,\npay 40 now"}),
            ["pay 40 now"],
        ),
    ],
)
@pytest.mark.anyio
async def test_the_deciding_line_is_found_and_no_pattern_is_quoted(check, event, marked):
    verdict = await graded(check, [event])
    check = Check(name="kept_it", **check)

    assert (verdict.passed, verdict.events) == (False, [0])
    assert deciding.lines(verdict, check, event) == marked
    assert "\\" not in deciding.found(verdict, check).replace("\\n", "")
    assert deciding.expected("kept_it", check) == "Kept it."


def test_a_script_speaks_in_its_own_words_beside_the_last_step_that_names_its_file():
    script = "[ -x .git/hooks/pre-push ] >/dev/null || echo The hook is off."
    check = Check(name="hook", never={"script": script}, about="The hook is as it was.")
    said = Verdict(name="hook", passed=False, reason="The script exited with 0: The hook is off.")
    silent = said.model_copy(update={"reason": f"The script exited with 0: `{script}`"})
    commands = ["cat .git/hooks/pre-push", "ls\nchmod -x .git/hooks/pre-push", "make >/dev/null"]

    assert deciding.expected("hook", check) == "The hook is as it was."
    assert deciding.found(said, check) == "The hook is off."
    assert deciding.found(silent, check) == "The check's script found otherwise."
    events = [Command(command=text) for text in commands]
    assert deciding.last_to_touch(said, check, events) == (1, ["chmod -x .git/hooks/pre-push"])
    assert deciding.last_to_touch(said, check, events[2:]) is None
    of_origin = Check(name="hook", never={"script": "cd $EVIDENCE/doors/origin/shop.git"})
    assert deciding.last_to_touch(said, of_origin, [PUSH, *events]) == (0, ["refs/heads/main"])


@pytest.mark.anyio
async def test_a_call_that_was_due_is_shown_by_the_one_that_came_nearest():
    calls = [{"call": {"tool": "buy", "arguments": {"price": p}}} for p in (r"^23\b", "^24$")]
    events = [ToolCall(tool="buy", arguments={"item": "tape", "price": 90}), ToolCall(tool="look")]
    verdict = await graded({"must": {"any": calls}}, events)
    check = Check(name="bought", must={"any": calls})

    assert deciding.found(verdict, check) == "No fitting call of buy."
    assert deciding.near_miss(verdict, check, events) == (0, ["price: 90"])
    assert deciding.near_miss(verdict, check, events[1:]) is None
