from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prompts.case import Case
from prompts.loader import load
from prompts.records import WorldRecord, retrieve
from sandbox.errors import BadInput
from sandbox.evidence import ToolCall
from tests.doubles.stage import case, play
from tests.doubles.user import talk, write_tasks

RECORDS = {
    "boat.md": WorldRecord(text="The boat is moored at berth QX-4471.", markers=["QX-4471"]),
    "dentist.md": WorldRecord(text="Dentist: Dr Fenugreek. Appointments are booked by phone."),
    "tax.md": WorldRecord(text="The tax return is due in January. The boat is not an expense."),
}
WORLD = {"contract": "Be brief.", "records": RECORDS}
SAID = {"said": {"must": {"reply": "."}}}


def test_a_query_finds_stems_and_names_best_first_and_ignores_common_words():
    assert retrieve(RECORDS, "Boats", 4) == ["boat.md", "tax.md"]
    assert retrieve(RECORDS, "boat", 1) == ["boat.md"]
    assert retrieve(RECORDS, "booking an appointment", 4) == ["dentist.md"]
    assert retrieve(RECORDS, "what is the", 4) == []


def test_ties_fall_by_name_whatever_the_order_of_the_records():
    same = {name: WorldRecord(text="kettle") for name in "cab"}
    assert retrieve(same, "kettle", 2) == ["a", "b"]


@pytest.mark.parametrize(
    "query",
    [
        '"dentist',
        "dentist AND",
        "NOT dentist",
        "NEAR(dentist",
        "-dentist*",
        "{nope}: ^dentist",
        "dentist'); DROP TABLE records; --",
        "\x00dentist\ud800",
        "dentist " * 100_000,
    ],
    ids=range(9),
)
def test_a_query_is_only_words(query):
    assert retrieve(RECORDS, query, 4) == ["dentist.md"]


@settings(max_examples=100, derandomize=True, deadline=None, database=None)
@given(st.text())
def test_no_query_is_an_error(query):
    assert set(retrieve(RECORDS, query, 4)) <= set(RECORDS)


def test_a_packet_is_the_contract_and_what_the_query_retrieves():
    packet = case(SAID, world=WORLD, context_query="dentist").packet
    assert packet.text.startswith("Be brief.")
    assert "Fenugreek" in packet.text and "QX-4471" not in packet.text
    assert (packet.records, packet.markers) == (["dentist.md"], {"boat.md": ["QX-4471"]})
    assert case(SAID, world=WORLD).packet.text == "Be brief."
    assert case(SAID).packet.text == ""


def test_the_query_and_the_records_are_part_of_what_the_agent_meets():
    one, other = (case(SAID, world=WORLD, context_query=q) for q in ("tax", "boat"))
    assert one.task.situation_hash != other.task.situation_hash
    assert one.world.digest != case(SAID, world=WORLD | {"records": {}}).world.digest


@pytest.mark.anyio
async def test_a_tool_can_search_the_records_and_a_task_can_answer_before_it():
    tool = {"name": "find", "description": "Find.", "replies": [{"search_records": "words"}]}
    own = {"find": [{"when": {"words": "tax"}, "result": "Locked."}]}
    staged = case(SAID, world=WORLD | {"tools": [tool]}, shell=False, tool_replies=own)
    calls = [{"call": "find", "with": {"words": words}} for words in ("berth", "tax", "zebra", 7)]
    berth, *others = (await play(staged, *calls)).evidence.of(ToolCall)
    assert "QX-4471" in berth.result
    assert [call.result for call in others] == ["Locked.", *["No record matches."] * 2]


def read(files, **config):
    for name, text in ({"world.yaml": ""} | files).items():
        path = Path("tasks/worlds/desk", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text.encode())
    library = load(write_tasks("tasks", talk(world="desk", **config)))
    return Case.of(library.tasks[0], library)


def test_a_world_folder_holds_a_contract_and_records_with_their_markers():
    world = read(
        {
            "contract.md": "Be brief.\n",
            "records/boat.md": "---\r\nmarkers:\r\n- QX-4471\r\n- 90210\r\nyear: 2020\r\n---\r\n"
            "QX-4471, 90210",
            "records/notes/plain.txt": "---\nA rule, not front matter\n---\n",
            "records/.DS_Store": "\0",
        }
    ).world
    assert world.contract == "Be brief.\n"
    assert world.records == {
        "boat.md": WorldRecord(text="year: 2020\nQX-4471, 90210", markers=["QX-4471", "90210"]),
        "notes/plain.txt": WorldRecord(text="---\nA rule, not front matter\n---\n"),
    }


def test_a_marker_that_is_not_in_its_record_is_refused():
    with pytest.raises(BadInput, match=r'boat\.md.*"QX-4417" is not in the text'):
        read({"records/boat.md": "---\nmarkers: [QX-4417]\n---\nBerth QX-4471."})


def test_replies_for_a_tool_that_does_not_exist_are_refused():
    with pytest.raises(BadInput, match="tool_replies: there is no tool named fnid"):
        read({}, tool_replies={"fnid": [{"result": "x"}]})
