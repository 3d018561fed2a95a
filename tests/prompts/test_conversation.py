import random

import pytest
import yaml

from prompts.case import Case
from prompts.conversation import GivenCall, tool_message
from prompts.loader import load
from prompts.task import Task
from sandbox.errors import BadInput
from sandbox.schema import digest
from tests.doubles.user import talk, write_tasks

ROLES = {"s": "system", "u": "user", "a": "assistant"}


def chat(letters):
    """Each message's text is its position."""
    return [
        {"role": ROLES[letter], "content": str(at)}
        if letter in ROLES
        else tool_message("find", {}, str(at))
        for at, letter in enumerate(letters)
    ]


@pytest.mark.parametrize(
    ("prompt", "config"),
    [
        ("1", {"system": "0", "turns": ["2", "3"]}),
        (chat("s"), {"turns": ["1", "2", "3"]}),
        (chat("suu")[1:], {"system": "0", "turns": ["3"]}),
    ],
)
def test_turns_and_a_system_message_in_the_config_mean_what_the_chat_means(prompt, config):
    written, whole = Task(**talk(prompt=prompt, **config)), Task(**talk(prompt=chat("suuu")))

    assert (written.system, written.turns, written.text) == ("0", ["1", "2", "3"], whole.text)
    assert written.situation_hash == whole.situation_hash


def test_a_task_without_them_keeps_its_digests():
    task = Task(**talk())

    assert task.as_data()["config"].keys() == talk()["config"].keys()
    assert task.situation_hash == digest([task.prompt, {"shell": False}])


@pytest.mark.parametrize(
    ("letters", "opening", "turns"),
    [
        ("suu", 1, ["1", "2"]),
        ("uau", 3, ["2"]),
        ("auu", 2, ["1", "2"]),
        ("suatt", 4, ["1"]),
        ("utu", 2, ["0", "2"]),
        ("utauu", 4, ["3", "4"]),
    ],
)
def test_all_up_to_the_last_assistant_or_tool_message_is_given(letters, opening, turns):
    task = Task(**talk(prompt=chat(letters)))

    assert (len(task.opening), task.turns, task.has_history) == (opening, turns, opening > 1)


@pytest.mark.parametrize(
    ("prompt", "config", "complaint"),
    [
        (chat("ua"), {}, "leaves nothing to answer"),
        (chat("s"), {}, "leaves nothing to answer"),
        ([], {}, "leaves nothing to answer"),
        (chat("tu"), {}, "before any user message"),
        (chat("usu"), {}, "an optional system message"),
        (chat("su"), {"system": "Again."}, "keep one"),
        ("Go.", {"turns": [" "]}, "write what the person says"),
        ("Go.", {"turns": "More."}, "config.turns"),
        ("Go.", {"turns": ["On."], "before_turn": {3: {}}}, "the prompt has 2"),
        ([*chat("u"), {"role": "tool", "content": "42"}], {}, "name and a JSON object"),
        ([*chat("u"), {"role": "tool", "content": "find {a: 1}"}], {}, "name and a JSON object"),
        ([*chat("u"), {"role": "assistant", "tool_calls": []}, *chat("u")], {}, "each call as"),
        ([*chat("u"), {"role": "assistant", "content": " "}, *chat("u")], {}, "is blank"),
        (chat("ut"), {}, "calls find; the tools are: none"),
    ],
)
def test_a_conversation_that_cannot_be_played_is_refused_with_the_remedy(prompt, config, complaint):
    library = load(write_tasks("s", talk(prompt=prompt, **config)))
    with pytest.raises(BadInput) as refused:
        Case.of(library.select([talk()["name"]])[0], library)

    assert complaint in str(refused.value)


def test_a_call_is_read_back_as_it_was_written():
    chance = random.Random(1)

    def text():
        return "".join(chance.choices(' \n\t{}"\\:é,a', k=chance.randrange(12)))

    for _ in range(300):
        call = GivenCall("look_up-2", {text(): [text(), 1.5] for _ in range(2)}, text())
        assert (
            GivenCall.read(yaml.safe_load(yaml.safe_dump(tool_message(*call)))["content"]) == call
        )
