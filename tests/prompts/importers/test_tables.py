"""What holds for any table, whatever wrote it."""

import csv
import io
import json
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from prompts.importers.lists import read_lists
from prompts.importers.rows import read_file
from prompts.importers.scenarios import SCENARIOS
from sandbox.errors import BadInput

seeded = settings(max_examples=100, derandomize=True, deadline=None, database=None)

HEADER = ["id", "prompt", "criteria"]
CELL = st.text(st.sampled_from("aé1 ,;\t|\"'\n\\`{[\x85\u2028"), max_size=12).map(str.strip)
ROWS = st.lists(st.lists(CELL, min_size=3, max_size=3).filter(any), min_size=1, max_size=5)


def read_rows(text, path):
    path.write_bytes(text.encode())
    return read_file(path, SCENARIOS, [], prose=read_lists)


def cells(rows):
    return [row.cells for row in rows]


@seeded
@given(
    ROWS,
    st.sampled_from(",;\t|"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["", "My prompts\n", "sep=;\n\n"]),
)
def test_a_csv_gives_back_each_cell_and_the_line_of_each_row(rows, delimiter, quoting, title):
    file, places = io.StringIO(), []
    writer = csv.writer(file, delimiter=delimiter, quoting=quoting, lineterminator="\n")
    file.write(title)
    for row in [HEADER, *rows]:
        line = file.getvalue().count("\n") + 1
        places.append(f"in.csv, line {line}")
        writer.writerow(row)
    read = read_rows(file.getvalue(), Path("in.csv"))

    assert cells(read) == [list(zip(HEADER, row, strict=True)) for row in rows]
    assert [row.where for row in read] == places[1:]


@seeded
@given(ROWS, st.sampled_from([None, 2]))
def test_each_layout_of_json_gives_the_same_cells(rows, indent):
    objects = [dict(zip(HEADER, row, strict=True)) for row in rows]
    layouts = [[objects], [{"scenarios": objects}], objects]
    for values in layouts:
        text = "\n".join(json.dumps(value, indent=indent, ensure_ascii=False) for value in values)
        assert cells(read_rows(text, Path("in"))) == [list(one.items()) for one in objects]


@seeded
@given(ROWS.filter(lambda rows: "\\" not in "".join(map("".join, rows))), st.booleans())
def test_a_markdown_table_gives_back_each_cell(rows, outer):
    def written(row):
        inner = " | ".join(cell.replace("|", "\\|").replace("\n", "<br>") for cell in row)
        return f"| {inner} |" if outer or not row[0].isalnum() else inner

    lines = ["# Title", "", written(HEADER), "|---|:-:|---|", *map(written, rows)]
    read = read_rows("\n".join(lines), Path("in.md"))

    assert cells(read) == [list(zip(HEADER, row, strict=True)) for row in rows]


@settings(seeded, max_examples=300)
@given(
    st.sampled_from(["", "prompt,criteria\n", '[{"prompt":', "```\n", "prompt|must\n-|-\n"]),
    st.text(st.sampled_from('a1 ,;"\n\\[]{}:`|'), max_size=30),
    st.sampled_from(["in.csv", "in.json", "in.md", "in"]),
)
def test_any_text_gives_rows_or_a_refusal_that_names_the_file(opening, rest, name):
    try:
        places = [row.where for row in read_rows(opening + rest, Path(name))]
    except BadInput as refusal:
        places = [str(refusal)]
    assert places
    assert all(place.startswith(name) for place in places)
