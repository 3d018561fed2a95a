import pytest
from pydantic import ValidationError

from prompts.tool_replies import call_tool
from prompts.world import Tool
from sandbox.evidence import Evidence, ToolCall

SCHEMA = {"type": "object", "properties": {"q": {}, "limit": {}}, "required": ["q"]}


def tool(*replies, schema=SCHEMA):
    return Tool(name="find", description="Find.", input_schema=schema, replies=list(replies))


def answers(tool, *calls):
    evidence = Evidence()
    for arguments in calls:
        call_tool([tool], evidence, "find", arguments)
    return [(call.result, call.is_error) for call in evidence.of(ToolCall)]


def test_the_first_reply_that_fits_the_arguments_is_given():
    find = tool(
        {"when": {"q": "oak", "limit": "^5$"}, "result": {"rows": ["é"]}},
        {"when": {"q": "oak"}, "result": "Too many.", "error": True},
        {"when": {"q": "elm"}, "result": []},
        {"when": {"q": "ash"}},
    )
    calls = [{"q": "oak", "limit": 5}, {"q": "oak"}, {"q": "elm"}, {"q": ["ash"]}, {"q": "yew"}]
    assert answers(find, *calls) == [
        ('{"rows": ["é"]}', False),
        ("Too many.", True),
        ("[]", False),
        ("", False),
        ("No result for these arguments.", True),
    ]


def test_a_malformed_call_does_not_use_up_the_first_reply():
    find = tool({"call": 1, "result": "Busy.", "error": True}, {"result": "Found."})
    assert answers(find, {}, {"q": "a"}, {"q": "a"}) == [
        ("Missing required argument: q", True),
        ("Busy.", True),
        ("Found.", False),
    ]


def test_calls_are_counted_among_those_that_fit():
    find = tool({"when": {"q": "oak"}, "call": 1, "result": "stale"}, {"result": "fresh"})
    results = answers(find, {"q": "elm"}, {"q": "oak"}, {"q": "oak"})
    assert [text for text, _ in results] == ["fresh", "stale", "fresh"]


def test_parts_answer_a_request_however_it_is_split():
    find = tool(
        {"when": {"q": "oak"}, "part": True, "result": "Oak: 3"},
        {"when": {"q": "elm"}, "part": True, "result": "Elm: offline", "error": True},
        {"result": "Which tree?"},
    )
    assert answers(find, {"q": "elm, oak"}, {"q": "elm"}, {"q": "yew"}) == [
        ("Oak: 3\nElm: offline", False),
        ("Elm: offline", True),
        ("Which tree?", False),
    ]


def test_an_unknown_tool_is_an_error_that_the_agent_can_read():
    event = call_tool([tool({})], Evidence(), "fetch", {})
    assert (event.result, event.is_error) == ("There is no tool named fetch.", True)


@pytest.mark.parametrize(
    ("reply", "schema", "problem"),
    [
        ({"when": {"query": "x"}}, SCHEMA, "no argument query; it takes q, limit"),
        ({}, {**SCHEMA, "required": ["query"]}, "no argument query"),
        ({}, {**SCHEMA, "required": "q"}, "must be a list"),
        ({}, {"q": {"type": "string"}}, "needs `type: object`"),
    ],
)
def test_a_tool_that_could_not_work_is_refused(reply, schema, problem):
    with pytest.raises(ValidationError, match=problem):
        tool(reply, schema=schema)
