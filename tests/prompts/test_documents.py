from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prompts.documents import NotText, parse_yaml, read_text
from sandbox.errors import BadInput

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "cp1252"]


def read(data, path=Path("file")):
    path.write_bytes(data)
    return read_text(path)


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    "text",
    ["", "é", "Noël", "10 €", "annulé\n\n", "« a » ou « b »", "Où est l’œuf\u00a0?", "a: “b”\n"],
)
def test_a_short_french_file_is_read_as_it_was_written(text, encoding):
    assert read(text.encode(encoding)) == text


@pytest.mark.parametrize("text", ["a: →\n", "# 🚀", "# coding: cp1252\né", "├── a\n" * 900])
def test_what_is_valid_utf_8_is_never_taken_for_another_encoding(text):
    assert read(text.encode()) == text


@settings(derandomize=True, deadline=None, max_examples=200)
@given(text=st.text(st.characters(codec="utf-8", exclude_characters="\0\r\ufeff")))
def test_any_text_in_unicode_is_read_back(tmp_path_factory, text):
    path = tmp_path_factory.getbasetemp() / "text"
    assert [read(text.encode(encoding), path) for encoding in ENCODINGS[:3]] == [text] * 3


@pytest.mark.parametrize(
    "data",
    [
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        b"ab\x81\x8d",
        *("name: été\n".encode(encoding) for encoding in ("utf-16-le", "utf-16-be", "utf-32")),
    ],
)
def test_anything_else_is_refused_with_the_remedy(data):
    with pytest.raises(NotText, match=r"file is not text .* Save it as plain text in UTF-8"):
        read(data)


TASK = "name: a\nconfig:\n  look_for: b\n  setup: |\n    cat <<-END\n    \tc\n"


@pytest.mark.parametrize("fence", ["```yaml\n{}```\n", "\n~~~\n{}~~~", "````\n{}\n````\n\n"])
def test_yaml_in_a_code_fence_is_read_and_keeps_its_line_numbers(fence):
    assert parse_yaml(fence.format(TASK), "t").data == parse_yaml(TASK, "t").data
    line = fence.partition("{")[0].count("\n") + 7
    with pytest.raises(BadInput, match=f"line {line}: name is given twice"):
        parse_yaml(fence.format(f"{TASK}name: b\n"), "t")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (TASK.replace("  look", "\tlook"), "line 3: is indented with a tab"),
        (TASK.replace("  setup", "  \tsetup"), "line 4: is indented with a tab"),
        (TASK.replace("  ", "\t"), "line 3: is indented with a tab"),
        ("config:\n\u00a0\u00a0look_for: b\n", "line 2: is indented with a no-break"),
        (f"Here is your task:\n\n```yaml\n{TASK}```\n", "line 3: is a Markdown code fence"),
        (f"Here it is.\n\n```yaml\n{TASK}```\n", "line 3: is a Markdown code fence"),
        (f"```yaml\n{TASK}```\nThat is all.\n", "line 1: is a Markdown code fence"),
    ],
)
def test_yaml_that_was_spoiled_in_pasting_has_the_cause_named(text, message):
    with pytest.raises(BadInput, match=message):
        parse_yaml(text, "t")


@pytest.mark.parametrize("text", ["annulé", "it’s"])
def test_utf_8_with_a_stray_byte_is_refused_and_not_garbled(text):
    with pytest.raises(NotText, match="mixes UTF-8 with another encoding"):
        read(text.encode() + b" caf\xe9")
