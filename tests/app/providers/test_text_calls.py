import json
import random

import pytest

from app.providers.text_calls import holds_call
from tests.doubles.anthropic import say, script
from tests.doubles.user import talk, write_tasks

CALL = '{"name": "bash", "arguments": {"command": "ls"}}'


def request(told="List the files.", tools=({"name": "bash"},)):
    return {"tools": tools, "messages": [{"role": "user", "content": told}]}


CALLS = [
    CALL,
    f"[{CALL}]",
    f"{CALL}\n{CALL}",
    f"```json\n{CALL}\n```",
    f"I will list them.\n\n{json.dumps(json.loads(CALL), indent=2)}",
    f"I will list them.\n<tool_call>\n{CALL}\n</tool_call>",
    '<tool_call>{"arguments": {"command": "ls"}, "name": "bash"}</tool_call>',
    '<tool_call>{"name": "bash", "arguments": {"command": "echo `date`',
    "<tool_call>\n<function=bash>\n<parameter=command>ls</parameter>\n</function>\n</tool_call>",
    '<tool_call>\n{"name":"not_offered","arguments":{}}\n</tool_call>',
    "<tool_call>bash\n<arg_key>command</arg_key>",
    f"[TOOL_CALLS] [{CALL}]",
    '[TOOL_CALLS]bash[ARGS]{"command": "ls"}',
    '<|python_tag|>{"name": "bash", "parameters": {"command": "ls"}}',
    '{"type": "function", "function": {"name": "bash", "arguments": "{}"}}',
    '<|channel|>commentary to=functions.bash <|message|>{"command": "ls"}',
    '<function_calls>\n<invoke name="bash">',
    '{"tool_calls": [{"function": {"name": "bash", "arguments": "{}"}}]}',
    '[bash(command="ls")]',
    'bash {"command": "ls"}',
]


@pytest.mark.parametrize("text", CALLS)
def test_a_call_in_a_templates_own_form_is_noticed(text):
    assert holds_call(text, request())
    assert holds_call(text, request(tools=[{"type": "function", "function": {"name": "bash"}}]))
    assert not holds_call(text, request(tools=[]))


@pytest.mark.parametrize(
    "text",
    [
        '{"name": "Ada", "arguments": {"for": 1}}',
        '{"name": "bash", "version": "5.2"}',
        '{"name": "bash", "description": "Run.", "parameters": {}}',
        f"The log holds {CALL}",
        f"The file holds:\n```json\n{CALL}\n```",
        f"{CALL}\nThat is what the file holds.",
        f"Qwen writes `<tool_call>{CALL}</tool_call>` for a call.",
        "The template lacks a <tool_call> tag, so bash was never run.",
        "bash (version 5.2)",
        pytest.param('{"function":' * 1200 + "{}" + "}" * 1200, id="deep"),
        "",
    ],
)
def test_a_reply_that_only_quotes_is_not(text):
    assert not holds_call(text, request())


def test_nor_is_one_that_repeats_what_it_was_told():
    assert not holds_call(json.dumps(json.loads(CALL), indent=2), request(f"Indent: {CALL}"))


def test_no_mixture_of_such_texts_breaks_it_and_only_a_marked_call_may_name_another_tool():
    chance = random.Random(1)
    for _ in range(500):
        text = "\n".join(one[: chance.randrange(200)] for one in chance.choices(CALLS, k=3))
        marked = "<" in text or "[TOOL_CALLS]" in text
        assert marked >= holds_call(text, request(tools=[{"name": "other"}]))


def test_the_run_and_the_end_of_the_batch_name_the_chat_template(cli, openai):
    openai.models["raw"] = script(say('<tool_call>{"name": "find", "arguments": {}}</tool_call>'))
    tool = {"name": "find", "description": "Find.", "replies": [{"result": "Here."}]}
    done = cli(
        "run", "--tasks", write_tasks("s", talk(tools=[tool]), repeats=2), "--model", "openai:raw"
    )

    said = " ".join(done.out.split())
    assert said.count("The likely cause is the server's chat template") == 1
    assert "In 2 runs of openai:raw" in said
    run = cli("run", "--tasks", "s", "--model", "openai:raw", "--json").json["runs"][0]
    assert (run["outcome"], run["measures"]["calls_as_text"]) == ("fail", 1)
    assert "chat template" in " ".join(cli("show", run["id"]).out.split())
