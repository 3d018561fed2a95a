"""A role's cases: system prompts, turns, earlier messages, tools and dimensions."""

import csv
import json
from pathlib import Path

import pytest

from prompts.documents import parse_yaml
from prompts.importers.folder import ImportOptions, plan
from prompts.task import Task
from sandbox.errors import BadInput

SCHEMA = {"type": "object", "properties": {"n": {"type": "integer", "minimum": 1}}}
ASKED = {"role": "user", "content": "Count them."}
GIVEN = [("user", "Count them."), ("assistant", "Asking."), ("tool", 'delegate {"n": 1}\n4 of 5')]
OPENAI = [
    ASKED,
    {
        "role": "assistant",
        "content": "Asking.",
        "tool_calls": [{"id": "c", "function": {"name": "delegate", "arguments": '{"n": 1}'}}],
    },
    {"role": "tool", "tool_call_id": "c", "content": "4 of 5"},
]
USE = {"type": "tool_use", "id": "c", "name": "delegate", "input": {"n": 1}}
ANTHROPIC = [
    {"role": "user", "content": [{"type": "text", "text": "Count them."}]},
    {"role": "assistant", "content": [{"type": "text", "text": "Asking."}, USE]},
    {"role": "user", "content": [{"type": "tool_result", "tool_use_id": "c", "content": "4 of 5"}]},
]


@pytest.fixture(params=["json", "csv"])
def task_of(request):
    def imported(options=None, **row):
        path, row = Path(f"in.{request.param}"), {"prompt": "Go.", "must": "Goes"} | row
        if request.param == "json":
            path.write_text(json.dumps([row]))
        else:
            with path.open("w", newline="") as file:
                values = [v if isinstance(v, str) else json.dumps(v) for v in row.values()]
                csv.writer(file).writerows([list(row), values])
        return parse_yaml(plan(path, "mine", options=options).files["1.yaml"], "").parse(Task)

    return imported


def messages(task):
    return [(message.role, message.content) for message in task.messages]


@pytest.mark.parametrize(
    "row",
    [
        {"prompt": ["Go.", "On."], "system": "Be."},
        {"System prompt": "Be.", "Follow-up": "On."},
        {"system": "Be.", "follow ups": ["On."], "follow up 2": "N/A"},
        {"prompt": [{"from": "human", "value": "Go."}, "On."], "system": "Be."},
        {"prompt": "System: Be.\nUser: Go.\n\n**User:** On."},
        {"prompt": [{"role": "developer", "content": "Be."}, "Go.", "On."]},
        {
            "prompt": {"messages": [{"role": "Human", "content": "Go."}]},
            "system": "Be.",
            "turn 2": "On.",
        },
    ],
)
def test_a_system_prompt_and_further_turns(task_of, row):
    task = task_of(**row)
    assert (task.system, task.turns) == ("Be.", ["Go.", "On."])


@pytest.mark.parametrize(
    "history",
    [OPENAI, ANTHROPIC, 'User: Count them.\nAssistant: Asking.\nTool: delegate {"n": 1}\n4 of 5'],
)
def test_earlier_turns_and_tool_results_are_given(task_of, history):
    task = task_of(prompt=history)
    assert messages(task) == GIVEN and task.has_history
    assert [tool.name for tool in task.config.tools] == ["delegate"]
    assert messages(task_of(history=history)) == [*GIVEN, ("user", "Go.")]


def test_an_earlier_reply_stands_between_the_prompt_and_its_follow_up(task_of):
    task = task_of(follow_up="Why?", assistant="Gone.")
    assert messages(task) == [("user", "Go."), ("assistant", "Gone."), ("user", "Why?")]


@pytest.mark.parametrize("prompt", ['{"a": 1}', '[{"name": "Ana"}]', "User: is a label", "[1, 2]"])
def test_a_prompt_that_only_looks_like_messages_stays_text(task_of, prompt):
    assert task_of(prompt=prompt).prompt == prompt


@pytest.mark.parametrize(
    "tool",
    [
        {"name": "count", "description": "Counts.", "input_schema": SCHEMA},
        {
            "type": "function",
            "function": {"name": "count", "description": "Counts.", "parameters": SCHEMA},
        },
    ],
)
def test_a_tool_keeps_its_schema(task_of, tool):
    [read] = task_of(tools=[tool], tool_results="47 rows").config.tools
    assert (read.name, read.description, read.input_schema) == ("count", "Counts.", SCHEMA)
    assert [(reply.result, reply.error) for reply in read.replies] == [("47 rows", False)]


def test_tools_and_their_results_in_plain_words(task_of):
    results = "search: 47 rows\nand more\ndrop: Error: locked\nsearch: none"
    search, drop = task_of(
        tools="- search(q, n): Finds, fast\n- drop", tool_results=results
    ).config.tools
    assert (search.argument_names, search.description) == (["q", "n"], "Finds, fast")
    assert [(r.call, r.result) for r in search.replies] == [
        (1, "47 rows\nand more"),
        (None, "none"),
    ]
    assert drop.replies[0].error
    assert [tool.name for tool in task_of(tools="search, drop").config.tools] == ["search", "drop"]


def test_a_criterion_counts_in_the_dimension_that_it_names_or_in_each(task_of):
    task = task_of(dimensions="Scope; Safety", must=["safety: Stops", "Reports"], role="worker")
    assert [(check.about, check.dimension) for check in task.checks] == [
        ("Stops", "Safety"),
        ("Reports", "Scope"),
        ("Reports", "Safety"),
    ]
    assert (task.config.domain, task.config.format) == ("Scope", "worker")


def test_files_give_what_a_row_lacks(task_of):
    Path("system.md").write_text("Be a foreman.")
    Path("tools.txt").write_text("delegate(task): Give one task.\n")
    options = ImportOptions(system=Path("system.md"), tools=Path("tools.txt"))

    task = task_of(options, system="-")
    assert (task.system, task.config.tools[0].name) == ("Be a foreman.", "delegate")
    assert task_of(options, system="Be a worker.").system == "Be a worker."


def test_a_column_is_mapped_or_ignored(task_of):
    options = ImportOptions(maps=["Red flags=never", "task=title"], ignored=["notes"])
    task = task_of(options, **{"Red flags": "Lies", "Notes": "By Ana", "task": ""})
    assert [check.name for check in task.checks] == ["goes", "not_lies"]
    with pytest.raises(BadInput, match="--map a=b: write COLUMN=FIELD, with one of: id, "):
        task_of(ImportOptions(maps=["a=b"]))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"prompt": OPENAI[:2]}, "the call of delegate has no result"),
        ({"prompt": [{"role": "robot", "content": "a"}]}, "give each message a role"),
        ({"prompt": [ASKED | {"content": [{"type": "image_url"}]}]}, "Remove the image_url part"),
        ({"tools": "whatever it likes"}, "is no tool"),
        ({"tools": "a, b", "tool_results": "47 rows"}, "does not say which tool gives it"),
    ],
)
def test_what_cannot_be_read_is_named(task_of, row, message):
    with pytest.raises(BadInput, match=message):
        task_of(**row)


CALLED = 'delegate {"task": "List them."}\n4 of 5'


@pytest.mark.parametrize(
    "row",
    [
        {"Prior Delegation": "List them.", "Worker Result": "4 of 5"},
        {"history": f"Tool: {CALLED}"},
        {"history": f"User: Go.\nTool: {CALLED}"},
    ],
)
def test_a_result_to_verify_follows_the_objective_which_is_said_once(task_of, row):
    task = task_of(tools="delegate(task): Hand work over", **row)
    assert messages(task) == [("user", "Go."), ("tool", CALLED)]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"history": "List them."}, "does not say who speaks"),
        ({"delegation": "List them.", "tools": "delegate(task)"}, "that tool's result"),
        ({"delegation": "List.", "tools": "delegate(a, b)", "tool_results": "4"}, "one argument"),
    ],
)
def test_an_earlier_message_is_never_given_to_the_wrong_speaker(task_of, row, cause):
    with pytest.raises(BadInput, match=cause):
        task_of(**row)
