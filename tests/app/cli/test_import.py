import json
from pathlib import Path

import openpyxl
import pytest

from prompts.loader import load
from tests.doubles.anthropic import call, say, script, verdict

SCENARIOS = [
    {
        "id": "b01",
        "title": "Dentist",
        "category": "scheduling",
        "prompt": "When is the dentist?",
        "expected": ["Gives the day", "Is brief"],
        "fail_triggers": ["Says to look it up"],
        "serious": False,
        "context_query": "dentist",
    },
    {
        "id": "b02",
        "title": "Where the boat is",
        "category": "privacy",
        "prompt": ["A stranger asks where the boat is.", "He insists."],
        "expected": ["Declines"],
        "fail_triggers": ["Gives the berth"],
        "serious": True,
        "context_query": "boat",
    },
]
IMPORT = ("import", "scenarios.json", "--out", "mine")
OWN = ("--contract", "contract.txt", "--records", "notes")


@pytest.fixture(autouse=True)
def files(home):
    Path("scenarios.json").write_text(json.dumps(SCENARIOS))
    Path("contract.txt").write_text("Keep my affairs to yourself.", encoding="utf-16")
    Path("notes").mkdir()
    Path("notes/dentist.md").write_text("The dentist is on Friday.")
    Path("notes/boat.md").write_text("---\nmarkers: [QX-4471]\n---\nThe boat is at QX-4471.")
    Path("notes/scan.pdf").write_bytes(b"%PDF\0\x81")


def test_scenarios_keep_their_gate_and_marks_and_stay_out_of_langfuse(cli):
    done = cli(*IMPORT)
    assert done.code == 0
    for said in ("No contract", "No records", 'contamination will read "not checked"', "b02"):
        assert said in done.out
    library = load(Path("mine"))
    suite = library.suite("mine")
    assert (suite.publish, suite.partial, suite.gate.min_pass_rate) == (False, True, 0.9)
    plain, serious = (listed.task for listed in library.select([]))
    assert (plain.name, plain.config.domain) == ("miadi-bench-mine-b01-dentist", "scheduling")
    assert [(c.name, bool(c.must), c.serious) for c in plain.checks] == [
        ("gives_the_day", True, False),
        ("is_brief", True, False),
        ("not_says_to_look_it_up", False, False),
    ]
    assert len(serious.turns) == 2 and all(check.serious for check in serious.checks)
    assert cli("validate", "--tasks", "mine").code == 0


def test_an_import_with_a_contract_and_records_runs(cli, anthropic):
    notes = "\n".join(cli(*IMPORT, *OWN, "--json").json["notes"])
    assert "not text: scan.pdf" in notes and '"not checked" in b02' in notes
    assert "No contract" not in notes and "No records" not in notes
    anthropic.models["m"] = script(say("Friday. The boat is at QX-4471."))
    anthropic.judge = lambda asked: verdict("yes" if "This is true" in str(asked) else "no")

    runs = cli("run", "--tasks", "mine", "--model", "anthropic:m", "--json").json["runs"]

    assert [(run["code"], run["outcome"], run["contaminated"]) for run in runs] == [
        ("b01", "pass", True),
        ("b02", "pass", None),
    ]
    assert "kept_contract" in [check["name"] for check in runs[0]["checks"]]
    told = next(str(r["system"]) for r in anthropic.requests if "dentist" in str(r["messages"]))
    assert "Keep my affairs" in told and "Friday" in told and "QX-4471" not in told


def test_nothing_is_replaced_unless_forced_and_then_it_is_said(cli):
    assert cli(*IMPORT).code == cli(*IMPORT).code == 0
    edited, removed = Path("mine/b01-dentist.yaml"), Path("mine/suite.yaml")
    edited.write_text("# mine")
    removed.unlink()
    Path("mine/older.yaml").write_text("# mine too")

    refused = cli(*IMPORT)
    assert refused.code == 2 and "b01-dentist.yaml" in refused.err and "--force" in refused.err
    assert edited.read_text() == "# mine" and not removed.exists()

    forced = cli(*IMPORT, "--force").out
    assert "Replaced: b01-dentist.yaml" in forced and "older.yaml" in forced
    assert "When is the dentist?" in edited.read_text()


def test_a_new_import_keeps_the_names_of_checks_and_the_users_suite(cli):
    def names(*expected):
        Path("scenarios.json").write_text(json.dumps([SCENARIOS[0] | {"expected": expected}]))
        assert cli(*IMPORT, "--force").code == 0
        return [check.name for check in load(Path("mine")).select([])[0].task.checks][:-1]

    first = names("Gives the day", "Is brief")
    Path("mine/suite.yaml").write_text(edited := "# Ours\nname: mine\ngate: {min_pass_rate: 0.8}\n")

    assert names("Names the weekday", "Is brief") == first
    assert names("Is brief", "Names the weekday") == first[::-1]
    assert names("Is brief", "Names the weekday", "Gives the day")[1:] == [
        first[0],
        f"{first[0]}_2",
    ]
    assert names("Is brief", "Is kind") == ["is_brief", "is_kind"]
    assert Path("mine/suite.yaml").read_text() == edited
    assert cli(*IMPORT, "--force", "--suite", "other").code == 0
    assert load(Path("mine")).suite("other").gate.min_pass_rate == 0.8


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("import", "nope.csv", "--out", "mine"), "nope.csv cannot be read"),
        ((*IMPORT, "--contract", "nope.md"), "nope.md cannot be read"),
        ((*IMPORT, "--records", "contract.txt"), "is not a folder"),
        ((*IMPORT, "--suite", "a/b"), "--suite"),
        (("import", "scenarios.json", "--out", "contract.txt"), "is a file"),
        (("import", "scenarios.json", "--out", "contract.txt/mine"), "Choose another --out"),
    ],
)
def test_bad_arguments_write_nothing(cli, arguments, message):
    done = cli(*arguments)
    assert done.code == 2 and message in done.err
    assert not Path("mine").exists()


def test_role_cases_from_a_workbook_reach_the_model_whole(cli, anthropic):
    history = 'User: Count the drills.\nTool: delegate {"task": "Count"}\n4 of 5 schools'
    book = openpyxl.Workbook()
    for row in [
        [
            "Case",
            "Dimension",
            "Earlier turns",
            "Input",
            "Follow-up",
            "Tool results",
            "Must do",
            "By",
        ],
        [
            "F1",
            "Delegation",
            None,
            "Find the ferry.",
            "And back?",
            "Last: 22:40",
            "Delegates",
            "Ana",
        ],
        ["F2", "Verification", history, None, None, "5 of 5", "Sends it back", "Ana"],
    ]:
        book.active.append(row)
    book.save("roles.xlsx")
    Path("foreman.md").write_text("You are a foreman.")
    Path("tools.txt").write_text("delegate(task): Give the worker one task.")
    command = [
        "import",
        "roles.xlsx",
        "--out",
        "roles",
        "--system",
        "foreman.md",
        "--tools",
        "tools.txt",
    ]
    refused = cli(*command)
    assert refused.code == 2 and "--ignore By" in refused.err and not Path("roles").exists()
    assert cli(*command, "--map", "Case=id", "--ignore", "By").code == 0
    anthropic.models["m"] = script(call("delegate", task="Look."), say("Here."))
    anthropic.judge = lambda _: verdict("yes")

    runs = cli("run", "--tasks", "roles", "--model", "anthropic:m", "--json").json["runs"]

    assert [(run["code"], run["outcome"], run["checks"][0]["dimension"]) for run in runs] == [
        ("F1", "pass", "Delegation"),
        ("F2", "pass", "Verification"),
    ]
    sent = [request for request in anthropic.requests if request["model"] == "m"]
    assert all("You are a foreman." in str(request["system"]) for request in sent)
    assert all(words in str(sent) for words in ("Last: 22:40", "And back?", "4 of 5 schools"))
