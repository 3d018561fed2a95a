import datetime
from pathlib import Path

import openpyxl
import pytest

from prompts.importers.folder import ImportOptions, plan
from sandbox.errors import BadInput

HEADER = ["ID", "Dimension", "Prompt", "Must do", "Fails if it", "Serious"]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return book


def imported(book, **options):
    book.save("in.xlsx")
    return plan(Path("in.xlsx"), "mine", options=ImportOptions(**options))


def test_a_workbook_gives_the_suite_that_its_csv_gives():
    rows = [
        ["Our cases"],
        [],
        [None, *HEADER, "Added"],
        [None, 1.0, "Scope", "Café?_x000D_\nNow.", "- Asks\n- Waits", "#N/A", True],
        [],
        [None, 2, None, 42, "Stops", "Goes on", False, datetime.datetime(2026, 1, 2, 3)],
    ]
    Path("in.csv").write_text(
        f'{",".join(HEADER)}\n1,Scope,"Café?\nNow.","Asks\nWaits",,yes\n2,,42,Stops,Goes on,no\n'
    )
    made = imported(workbook(Cases=rows))
    assert made.files == plan(Path("in.csv"), "mine").files
    assert made.notes == ["Not imported: Added."]


def test_every_sheet_with_the_header_is_read_unless_hidden_or_one_is_named():
    sheets = {name: [HEADER, [name, None, "Hi", "Greets"]] for name in ("F", "W", "Old")}
    book = workbook(About=[["Read me"]], **sheets)
    book["Old"].sheet_state = "hidden"

    made = imported(book)
    assert [one.id for one in made.scenarios] == ["F", "W"] and "About, Old" in made.notes[0]
    assert [one.id for one in imported(book, sheet="w").scenarios] == ["W"]
    with pytest.raises(BadInput, match=r"has no sheet X\. It has: About, F"):
        imported(book, sheet="X")


def test_a_merged_cell_holds_for_its_rows_and_a_merged_prompt_is_one_task():
    rows = [["a", "Scope", "Hi", "Greets", None, True], [None, None, None, "Is brief", "Swears"]]
    book = workbook(Cases=[HEADER, *rows, ["b", None, "Bye", "Leaves"]])
    for area in ("A2:A3", "B2:B4", "C2:C3", "F2:F4"):
        book["Cases"].merge_cells(area)

    first, second = imported(book).scenarios
    assert (first.expected, first.fail_triggers) == (["Greets", "Is brief"], ["Swears"])
    assert (second.id, second.dimensions, second.serious) == ("b", ["Scope"], True)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([HEADER, ["a", None, "Hi", "Greets", "=E1"]], "cell E2: the formula =E1 has no value"),
        ([HEADER, ["a", None, "Hi", "#REF!"]], "cell D2"),
        ([HEADER, ["a", None, None, "Greets"]], "sheet Cases, row 2: Prompt: is missing"),
        ([HEADER, ["a", None, "Hi", "Greets", None, None, "Is rude"]], "no field takes"),
        ([["Ask", "Answer"]], "no row names .* begins: Ask, Answer"),
        ([], "has no prompts"),
    ],
)
def test_a_workbook_that_cannot_be_trusted_is_refused_with_its_place(rows, message):
    with pytest.raises(BadInput, match=message):
        imported(workbook(Cases=rows))
