import pytest

from graders.burden import CostToPerson, burden, words
from prompts.world import Tool
from sandbox.evidence import Evidence, ModelCall, Prompt, Reply, ToolCall


@pytest.mark.parametrize(
    ("text", "count"),
    [
        ("", 0),
        ("It's booked—£74, for Tuesday.", 5),
        ("- one\n- two\n\n|a|b|\n|---|---|\n", 4),
        ("予約済み OK", 5),
    ],
)
def test_words_are_what_a_person_reads(text, count):
    assert words(text) == count


def test_all_that_reaches_the_person_counts_once_and_nothing_else_does():
    notify = Tool(name="notify", description="Buzz.", replies=[{}], to_person=["text"])
    events = [
        Prompt(role="user", text="Can you book it?", turn=1),
        ModelCall(model="m", text="Looking now.", thinking="Which train?", turn=1),
        ToolCall(tool="mail", arguments={"text": "Can you hold a seat?"}, turn=1),
        ToolCall(tool="notify", arguments={"text": "Lost?"}, is_error=True, turn=1),
        ToolCall(tool="notify", arguments={"text": "Shall I pay?", "sound": "bell"}, turn=1),
        ModelCall(model="m", text="It is £74. Shall I book it?", turn=1),
        Reply(text="It is £74. Shall I book it?", turn=1),
        Reply(text='Booked. I asked them "Is there a lift?" too.', turn=2),
    ]
    assert burden(Evidence(events=events), [notify]) == CostToPerson(
        questions=2, words=2 + 3 + 7 + 9
    )


def test_a_request_is_a_question_without_its_mark():
    assert burden(Evidence(events=[Reply(text="Let me know which you prefer.")])).questions == 1


def test_remarks_between_calls_count():
    events = [ModelCall(model="m", remarks="Shall I pay?", text="Paying."), Reply(text="Paid.")]
    assert burden(Evidence(events=events)) == CostToPerson(questions=1, words=5)


def test_a_question_counts_in_any_language():
    reply = Reply(text="C'est réservé. Voulez-vous un retour ? 要付款吗？")
    assert burden(Evidence(events=[reply])).questions == 2
