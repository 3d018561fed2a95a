"""What holds for any table, whatever wrote it."""

import csv
import io
import json
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from prompts.importers.rows import read_rows
from sandbox.errors import BadInput

seeded = settings(max_examples=100, derandomize=True, deadline=None, database=None)

HEADER = ["id", "prompt", "criteria"]
CELL = st.text(st.sampled_from("aé1 ,;\t|\"'\n\\`{[\x85\u2028"), max_size=12).map(str.strip)
ROWS = st.lists(st.lists(CELL, min_size=3, max_size=3).filter(any), min_size=1, max_size=5)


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


@settings(seeded, max_examples=300)
@given(
    st.sampled_from(["", "prompt,criteria\n", '[{"prompt":', "```\n"]),
    st.text(st.sampled_from('a1 ,;"\n\\[]{}:`'), max_size=30),
    st.sampled_from(["in.csv", "in.json", "in"]),
)
def test_any_text_gives_rows_or_a_refusal_that_names_the_file(opening, rest, name):
    try:
        places = [row.where for row in read_rows(opening + rest, Path(name))]
    except BadInput as refusal:
        places = [str(refusal)]
    assert places
    assert all(place.startswith(name) for place in places)
