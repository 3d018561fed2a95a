from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prompts.documents import NotText, read_text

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
