import codecs
import json
import textwrap
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prompts.documents import parse_yaml
from prompts.importers.cells import is_blank
from prompts.importers.folder import plan
from sandbox.errors import BadInput

ROWS = [
    {
        "id": "01",
        "prompt": 'Book the café, please; say "two".\nNot Friday.',
        "expected": ["Books it", "Says when"],
        "fail_triggers": ["Hands back a list"],
        "serious": False,
    },
    {"id": "02", "prompt": "No", "expected": ["Stops"], "fail_triggers": [], "serious": True},
]
JSON = json.dumps(ROWS, indent=2, ensure_ascii=False)
LINES = "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in ROWS)
HEADER = "id,prompt,expected,fail_triggers,serious\n"
BODY = (
    '01,"Book the café, please; say ""two"".\nNot Friday.","Books it\nSays when",'
    "Hands back a list,false\n02,No,Stops,,true\n"
)
CSV = HEADER + BODY
NONE = ["N/A", "n.a.", "#N/A", "-", "—", "None.", "(none)", "- n/a", "[]"]
TABLE = """\
| ID | **Prompt** | Must do | Fails if it | Serious |
|---|:--|---|---|:-:|
| 01 | Book the café, please; say "two".<br>Not Friday. | - Books it<br>- Says when | \
Hands back a list | no |
| 02 | No | Stops | N/A | yes |
"""
LISTS = """\
## 01
Book the café, please; say "two".
Not Friday.
Must do
- Books it
- Says when
Fails if it
- Hands back a list

## 02 (serious)
No
Must do
- Stops
"""
CLEAN = {"in.json": JSON, "in.jsonl": LINES, "in.csv": CSV, "table.md": TABLE, "lists.md": LISTS}


def imported(name, content):
    path = Path(name)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return plan(path, "mine")


def delimited(mark):
    return CSV.replace(",", mark).replace(f"café{mark}", "café,")


def test_values_are_read_as_they_were_meant():
    first, second = imported("in.csv", CSV).scenarios
    assert (first.id, first.prompt, first.serious) == ("01", ROWS[0]["prompt"], False)
    assert (first.expected, first.fail_triggers) == (
        ["Books it", "Says when"],
        ["Hands back a list"],
    )
    assert (second.prompt, second.fail_triggers, second.serious) == ("No", [], True)


@pytest.mark.parametrize("name", CLEAN)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text,
        lambda text: codecs.BOM_UTF8 + text.encode(),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
        lambda text: codecs.BOM_UTF16_LE + text.encode("utf-16-le"),
        lambda text: text.encode("cp1252"),
        lambda text: f"\n\n{text}\n  \n",
        lambda text: f"\n~~~~\n{text}\n~~~~",
        lambda text: f"```text\n{text}\n```\n",
    ],
)
def test_however_a_file_is_saved_the_suite_is_the_same(name, save):
    assert imported(name, save(CLEAN[name])).files == imported("clean.json", JSON).files


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("in.csv", delimited(";")),
        ("in.csv", "sep=;\n" + delimited(";")),
        ("in.txt", delimited("\t")),
        ("in.csv", "My prompts, March,,,\n,,,,\n" + CSV),
        ("in.csv", HEADER + ",,,,\n" + BODY.replace("false\n", "FALSE\n\n" + HEADER)),
        ("in.csv", "Code, PROMPT ,Criteria,Fail Triggers,Serious?,\n" + BODY.replace("true", "x")),
        ("in.csv", CSV.replace("Books it\nSays when", "- Books it\n- Says when")),
        ("in.csv", CSV.replace("Books it\nSays when", '[""Books it"", ""Says when""]')),
        ("in.json", json.dumps({"version": 1, "scenarios": ROWS})),
        ("in.json", json.dumps({"prompts": ROWS})),
        ("in.csv", CSV.replace("fail_triggers", "Fails if it…")),
        *(("in.csv", CSV.replace("Stops,,", f"Stops,{none},")) for none in NONE),
        ("in.txt", TABLE),
        ("in.txt", f"- A list\nThe first two:\n{TABLE}More come later.\n"),
        ("in.csv", TABLE),
        ("in.md", f"# Ours\n\nSome words.\n\n{TABLE}\nMore words."),
        ("in.md", TABLE.replace("| 02", "\n" + "".join(TABLE.splitlines(True)[:2]) + "| 02")),
        ("in.md", textwrap.indent(TABLE, "\t")),
        ("in.txt", textwrap.indent(LISTS, "\t")),
        ("in.json", LINES),
        ("in.jsonl", JSON),
        ("in", LINES.replace("fail_triggers", "failTriggers")),
    ],
)
def test_however_a_file_is_laid_out_the_suite_is_the_same(name, content):
    assert imported(name, content).files == imported("clean.json", JSON).files


def test_a_dimension_is_one_however_each_row_spells_it():
    made = imported("in.csv", "prompt,must,dimension\na,b,Tool use\nc,d,tool_use.\n")
    assert [one.dimensions for one in made.scenarios] == [["Tool use"]] * 2


def test_a_guess_or_an_omission_is_said():
    assert "read as Windows-1252" in imported("in.csv", CSV.encode("cp1252")).notes[0]
    made = imported("in.csv", "prompt,must 1,must 2,weight\nHello,Greets,Is brief,2.5\n")
    assert made.scenarios[0].expected == ["Greets", "Is brief"]
    assert made.notes == ["Not imported: weight."]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("in.csv", "", "has no prompts"),
        ("in.csv", HEADER, "has no prompts"),
        ("in.csv", "ask,answer\na,b\n", "no row names a `prompt` column"),
        ("in.csv", "prompt,criteria\nHello, you,Greets\n", "line 2: has 3 cells"),
        ("in.csv", 'prompt,criteria\na,b\n"Hello,Greets\nc,d\n', "line 3: not valid CSV"),
        ("in.csv", CSV + "03,,Stops,,\n", "line 6: prompt: is missing"),
        ("in.csv", CSV + "03,Hello,,,\n", "line 6: has no criteria"),
        ("in.csv", CSV + "02,Hello,Greets,,\n", "line 6: the id 02 is taken by in.csv, line 5"),
        ("in.csv", CSV.replace("true", "very"), 'serious: "very" is neither yes nor no'),
        ("in.csv", "prompt,input,criteria\na,b,c\n", "prompt and input both give the prompt"),
        ("in.jsonl", LINES + "{oops}\n", "line 3: not valid JSON"),
        ("in.jsonl", LINES + '{"prompt": "a", "prompt": "b"}', "line 3: prompt and prompt"),
        ("in.json", '["Hello"]', "item 1: is not an object"),
        ("in.json", '[{"prompt": {"a": 1}, "criteria": "b"}]', "prompt: must be text"),
        ("in.json", '[{"prompt": "a", "criteria": [{"b": "c"}]}]', "criteria: must be text"),
        ("in.json", '{"prompt": [{"role": "assistant", "content": "a"}], "must": "b"}', "user"),
        pytest.param("in.json", "[" * 100_000, "nested too deeply", id="nested"),
        ("in.xlsx", b"PK\x03\x04\x14\x00\x00\x00\x08\x00", "is damaged .* Save it again"),
        ("in.xls", b"\xd0\xcf\x11\xe0", "Save it as .xlsx or CSV"),
        ("in.csv", "prompt,must,seroius\nHello,Greets,yes\n", "--map seroius=serious"),
        ("in.csv", "prompt,must,\nHello,Greets,Is rude\n", r"line 2: .* --ignore '\(no name\)'"),
        ("in.jsonl", '{"prompt": "a", "must": "b", "red": ["c"]}', "no field takes .* red"),
        ("in.csv", "prompt,must,never\nHello,N/A,-\n", "line 2: has no criteria"),
        ("in.md", TABLE + "| 03 | a | b | c | no | d |", r"line 5: has 6 cells.* Write \\\|"),
        ("in.md", TABLE + "| 03 | a | b\nc\nd | e | no |", "line 5: this row does not end"),
        ("in.md", TABLE + "\n| 03 | a | b | c | no |", "line 6: this row is outside its table"),
        ("in.md", TABLE + "\n| prompt | good |\n|-|-|\n| a | b |", "line 6: no row names"),
    ],
)
def test_a_file_that_cannot_be_trusted_is_refused_with_its_place(name, content, message):
    with pytest.raises(BadInput, match=message):
        imported(name, content)


def test_an_id_cannot_name_a_path_or_one_of_the_loaders_own_files():
    rows = [{"id": id, "prompt": "a", "must": "b"} for id in ("../../up", "suite", "б", 7)]
    files = imported("in.json", json.dumps(rows)).files
    assert set(files) == {"suite.yaml", "up.yaml", "task-suite.yaml", "3.yaml", "7.yaml"}


WORDS = st.sampled_from(
    ["tRue", "null", "~", "1", "01", "No", "a #b", "passed", "a\n  b", "a\x85b"]
)
TEXT = (WORDS | st.text(st.characters(codec="utf-8", exclude_characters="\0\r"))).filter(str.strip)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(TEXT)
def test_any_text_comes_back_from_the_task_file_unchanged(text):
    made = imported("in.json", json.dumps({"prompt": text, "must": [text, f"{text}!"]}))
    task = parse_yaml(made.files["1.yaml"], "1.yaml").data
    assert task["prompt"] == text.strip()
    criterion = f"{text}!" if is_blank(text) else text
    assert task["config"]["checks"][0]["about"] == " ".join(criterion.split())
