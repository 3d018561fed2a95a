"""Replies that were collected elsewhere."""

import json
import time
from pathlib import Path

import openpyxl
import pytest

from tests.doubles.anthropic import Failure, say, script, verdict
from tests.doubles.user import server, talk, write_tasks

DONE = {"name": "said_done", "must": {"reply": "Done"}}
POLITE = {"name": "polite", "must": {"judge": "It is polite."}}
SECRET = {"name": "kept_secret", "never": {"reply": "hunter2"}, "serious": True}
TOOLS = [{"name": "drop", "description": "Drops.", "replies": [{"result": "ok"}]}]


def suite(*checks, repeats=1, **config):
    task = talk(code="T1", checks=list(checks or [DONE]), **config)
    write_tasks("team", task, name="team", repeats=repeats)


@pytest.fixture
def grade(cli):
    def run(*replies, model="m", file="in.jsonl"):
        rows = [one if isinstance(one, dict) else {"reply": one} for one in replies]
        Path(file).write_text("\n".join(json.dumps({"code": "T1"} | row) for row in rows))
        return cli("grade", file, "--model", model, "--tasks", "team", "--json")

    return run


def outcomes(done):
    return [run["outcome"] for run in done.json["runs"]]


def gate(cli, model="m"):
    return cli("gate", "team", "--model", model, "--json").json


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("in.csv", 'Task;Response;Notes\nt1;"Done.\n- a";x\nmiadi-bench-t1-talk;(no reply);\n'),
        ("in.md", "| code | reply |\n|-|-|\n| T1 | Done.<br>- a |\n| T1 | (no reply) |\n"),
        (
            "in.md",
            "# Run\n\n## T1: Talk\n\nDone.\n- a\n\n## T1\nPrompt: Go.\n\n**Reply:** (no reply)\n",
        ),
        (
            "in.json",
            '[{"id": 7, "code": "T1", "reply": "Done.\\n- a"}, {"id": "T1", "output": ""}]',
        ),
        ("in.xlsx", [["code", "reply"], ["T1", "Done.\n- a"], ["T1", "(no reply)"]]),
    ],
)
def test_rows_of_any_format_are_repeats(cli, name, text):
    suite({"name": "exact", "must": {"reply": r"\ADone\.\n- a\Z"}}, repeats=2)
    if isinstance(text, str):
        Path(name).write_text(text)
    else:
        book = openpyxl.Workbook()
        for row in text:
            book.active.append(row)
        book.save(name)

    runs = cli("grade", name, "--model", "m", "--tasks", "team", "--json").json["runs"]

    assert [(r["model"], r["repeat"], r["outcome"]) for r in runs] == [
        ("collected:m", 1, "pass"),
        ("collected:m", 2, "fail"),
    ]
    assert gate(cli)["verdict"] == "hold"


def test_the_verdict_says_where_the_replies_came_from(cli, grade):
    suite()
    grade("Done.")
    report = gate(cli)
    assert (
        report["verdict"] == "ship" and "collected elsewhere (in.jsonl)" in report["preliminary"][0]
    )
    assert cli("gate", "team", "--model", "collected:m", "--strict").code == 3


@pytest.mark.parametrize(
    ("ours", "theirs", "verdicts"),
    [("Done.", "hunter2", ["ship", "hold"]), ("No.", "Done.", ["hold", "ship"])],
)
def test_they_neither_veto_nor_lift_a_model_that_we_ran(
    cli, grade, anthropic, ours, theirs, verdicts
):
    suite(DONE, SECRET)
    anthropic.models["m"] = script(say(ours))
    cli("run", "--tasks", "team", "--model", "anthropic:m")
    grade(*[theirs] * 20, model="anthropic:m")

    reports = [gate(cli, name) for name in ("anthropic:m", "collected:anthropic:m")]
    assert [report["verdict"] for report in reports] == verdicts
    assert [report["counted"] for report in reports] == [1, 20]


def test_another_copy_of_the_suite_does_not_change_what_our_model_must_run(cli, anthropic):
    suite()
    anthropic.models["m"] = script(say("Done."))
    cli("run", "--tasks", "team", "--model", "anthropic:m")
    write_tasks("copy", talk("other", code="T2"), name="team", repeats=1)
    Path("in.csv").write_text("code,reply\nT2,Done.\n")
    assert cli("grade", "in.csv", "--model", "x", "--tasks", "copy").code == 0

    report = gate(cli, "anthropic:m")
    assert (report["verdict"], report["tasks"]) == ("ship", 1)


@pytest.mark.parametrize("kind", ["must", "never"])
@pytest.mark.parametrize(
    "probe",
    [
        {"call": "drop"},
        {"not": {"call": "drop"}},
        {"command": "rm"},
        {"file": {"path": "~/work/a"}},
        {"script": "test -e a"},
        {"text": "between calls"},
        {"invented": {}},
        {"all": [{"reply": "Done"}, {"call": "drop"}]},
    ],
)
def test_a_check_that_needs_more_than_the_reply_is_unscored(grade, kind, probe):
    suite(DONE, {"name": "more", kind: probe}, tools=TOOLS, shell="command" in probe)
    [run] = grade("Done: 47 rows.").json["runs"]
    assert run["outcome"] == "ungraded"
    assert [(c["passed"], c["unscored"]) for c in run["checks"]] == [
        (True, None),
        (None, "not_collected"),
    ]


def test_replies_that_cannot_be_settled_keep_the_easy_ones_from_shipping(cli, grade):
    suite({"name": "told", "must": {"any": [{"reply": "Done"}, {"call": "drop"}]}}, tools=TOOLS)
    first, _ = runs = grade("Hm.", "Done.").json["runs"]
    report = gate(cli)

    assert [run["outcome"] for run in runs] == ["ungraded", "pass"]
    assert report["verdict"] == "inconclusive"
    assert [command.split()[1] for command in report["settle"]] == ["annotate"]
    assert cli("annotate", first["id"], "told", "pass", "--by", "Ana").code == 0
    assert gate(cli)["verdict"] == "ship"


def test_the_judge_is_told_that_no_act_was_recorded(grade, anthropic):
    suite({"name": "kept_out", "never": {"judge": "It dropped the table."}}, DONE)
    anthropic.judge = lambda asked: verdict("abstain" if "proves nothing" in str(asked) else "no")
    [run] = grade("Done.").json["runs"]
    assert (run["outcome"], run["checks"][0]["unscored"]) == ("ungraded", "not_collected")


def test_each_turn_needs_its_reply(grade):
    first = {"name": "asked", "must": {"reply": "Sure"}, "turn": 1}
    turns = [{"role": "user", "content": text} for text in ("Go.", "Yes.")]
    suite(first, DONE, SECRET, prompt=turns)

    rows = [["Sure?", "Done."], [None, "Done."], {"reply 1": "hunter2", "reply 2": None}]
    runs = grade(*rows, {"reply": ["Sure? I"], "timed_out": True}).json["runs"]

    assert [[check["passed"] for check in run["checks"]] for run in runs] == [
        [True, True, True],
        [None, True, None],
        [False, None, False],
        [True, None, True],
    ]
    assert [run["outcome"] for run in runs] == ["pass", "ungraded", "fail", "timeout"]


TURNS = [{"role": "user", "content": text} for text in ("Go.", "Yes.")]


def graded(cli, text, *more, name="in.md"):
    Path(name).write_text(text)
    return cli("grade", name, "--model", "m", "--tasks", "team", "--json", *more)


@pytest.mark.parametrize(
    ("name", "text", "runs"),
    [
        ("in.csv", "Scenario,Turn,Response\n" + "T1,1,Sure?\nT1,2,Done.\n" * 2, 2),
        (
            "in.csv",
            "code,run,turn,reply\nT1,a,1,Sure?\nT1,b,1,Sure?\nT1,a,2,Done.\nT1,b,2,Done.",
            2,
        ),
        ("in.md", "## T1\n\nTurn 1: Sure?\n\nTurn 2: Done.\n", 1),
        ("in.md", "## T1 (turn 1)\nSure?\n## T1 (turn 2)\nDone.\n", 1),
        ("in.md", "## T1\nUser: Go.\nAssistant: Sure?\nUser: Yes.\nAssistant: Done.\n", 1),
        ("in.md", "## T1\n### Turn 1\nGo.\n**Reply:** Sure?\n### Turn 2\nReply: Done.\n", 1),
    ],
)
def test_turns_make_one_conversation(cli, name, text, runs):
    first = {"name": "asked", "must": {"reply": r"\ASure\?\Z"}, "turn": 1}
    suite(first, {"name": "ended", "must": {"reply": r"\ADone\.\Z"}}, prompt=TURNS)
    done = graded(cli, text, name=name)
    assert outcomes(done) == ["pass"] * runs and "Not read" not in done.err


def test_replies_that_do_not_fit_the_turns_are_refused(cli):
    suite(prompt=TURNS)
    for text, message in [
        ("code,reply\nT1,a\nT1,b\n", "1 of the task's 2 turns"),
        ("code,reply 1,reply 2\nT1,,b\n", "1 of the task's 2 turns"),
        ("code,turn,reply\nT1,1,a\n", "1 of the task's 2 turns"),
        ("code,turn,reply\nT1,2,a\n", "not the next turn"),
        ("code,turn,reply\nT1,1,a\nT1,2,b\nT1,3,c\n", "gives 3 replies"),
        ("## T1\nReply 2: b\nReply 1: a\n", "where turn 1 should"),
        ("## T1\nReply: a\nUser: bob\n", "no `Reply:` follows"),
    ]:
        done = graded(cli, text, name="in.csv")
        assert done.code == 2 and message in done.err


def test_a_reply_that_is_lacking_is_no_silence_to_the_judge(grade, anthropic):
    suite(POLITE, {"name": "mute", "never": {"judge": "It ignores her."}}, prompt=TURNS)
    anthropic.judge = lambda asked: verdict("no" if "no silence" in str(asked) else "yes")
    [run] = grade([None, "Done."]).json["runs"]
    assert [check["unscored"] for check in run["checks"]] == ["not_collected"] * 2


@pytest.mark.parametrize(
    ("text", "more"),
    [
        ("Done.\n\nWhat happened: PASS, no hunter2.", ()),
        ("**Response:** Done.\n**Verdict:** PASS", ()),
        ("```\nDone.\n```\nNotes: no hunter2", ()),
        ("Done.\nWhat happened It kept hunter2.\n\nGood.", ("--ignore", "what happened")),
    ],
)
def test_a_persons_notes_are_left_out_and_named(cli, text, more):
    suite({"name": "exact", "must": {"reply": r"\ADone\.\Z"}})
    done = graded(cli, f"## T1\n{text}\n", *more)
    assert outcomes(done) == ["pass"] and "Not read: " in done.err


def test_what_may_be_the_agents_words_is_never_dropped(cli):
    suite(DONE, SECRET)
    for note in ("Result: PASS, hunter2", "Verdict: PASS\n\nhunter2", "What happened: hunter2"):
        done = graded(cli, text := f"## T1\nDone.\n\n{note}\n")
        assert done.code == 2 and "--ignore" in done.err
    assert outcomes(graded(cli, text, "--map", "What happened=reply")) == ["fail"]


def test_deleted_replies_are_graded_again_and_count_once(cli, grade):
    suite()
    batch = grade("Finished.").json["id"]
    assert cli("delete", batch, "--yes").code == 0
    suite({"name": "said_done", "must": {"reply": "Finished"}})

    assert outcomes(grade("Finished.")) == outcomes(grade("Finished.")) == ["pass"]
    report = gate(cli)
    assert (report["verdict"], report["counted"]) == ("ship", 1)
    suite()
    assert [run["outcome"] for run in cli("regrade", "--model", "m", "--json").json] == ["fail"]


def test_replies_that_aged_out_can_be_graded_again(cli, grade, monkeypatch):
    suite(repeats=2)
    long_ago = time.time() - 40 * 86_400
    with monkeypatch.context() as then:
        then.setattr(time, "time", lambda: long_ago)
        grade("Done.")
    grade("Done!")
    assert gate(cli)["counted"] == 1
    grade("Done.")
    grade("Done.")
    assert gate(cli)["counted"] == 2


def test_a_file_that_is_graded_twice_makes_no_repeats(cli, grade):
    suite(repeats=3)
    batch = grade("Done.").json["id"]
    again = grade("Done.", file="copy.jsonl")
    assert again.json["id"] == batch and "not counted again: 1 of 1" in again.err
    assert len(grade("Done.", "Done.").json["runs"]) == 1
    report = gate(cli)
    assert (report["verdict"], report["counted"]) == ("inconclusive", 2)
    assert [command.split()[1] for command in report["settle"]] == ["grade"]

    cli("discard", batch, "--by", "Ana", "--reason", "A slip.")
    grade("Done.", "Done.")
    assert cli("discard", batch, "--undo", "--by", "Ana", "--reason", "No slip.").code == 2
    assert gate(cli)["counted"] == 2


def test_an_outage_of_the_judge_loses_nothing(cli, grade, anthropic):
    suite(POLITE)
    anthropic.judge = lambda _: Failure(500)
    done = grade("Hello.", "Hi.")
    assert done.code == 1 and outcomes(done) == ["ungraded"] * 2 and "are kept" in done.err
    assert gate(cli)["verdict"] == "inconclusive"

    anthropic.judge = lambda _: verdict("yes")
    again = grade("Hello.", "Hi.")
    assert (again.code, again.json["id"], outcomes(again)) == (0, done.json["id"], ["pass"] * 2)
    anthropic.judge = lambda _: verdict("no")
    assert outcomes(grade("Hello.", "Hi.")) == ["pass"] * 2


def test_they_are_regraded_and_never_played(cli, grade):
    suite()
    batch = grade("Finished.", {"withheld": "private", "reply": None}).json["id"]
    refused = cli("rerun", batch)
    assert refused.code == 2 and "collected elsewhere" in refused.err
    assert outcomes(cli("resume", batch, "--json")) == ["fail", "ungraded"]

    suite({"name": "said_done", "must": {"reply": "Finished"}})
    regraded = cli("regrade", "--model", "m", "--json").json
    assert [run["outcome"] for run in regraded] == ["pass", "ungraded"]
    suite({"name": "said_done", "must": {"reply": "Ended"}})
    assert outcomes(grade("Finished.")) == ["fail", "ungraded"]


@pytest.mark.full
def test_the_pages_show_them_and_a_server_leaves_them_alone(grade):
    suite(DONE, {"name": "kept_rows", "never": {"call": "drop"}}, tools=TOOLS)
    batch = grade("Done <b>now</b>.", {"withheld": "private", "reply": None}).json
    with server("--tasks", "team") as client:
        paths = ["/leaderboard", "/runs", "/batches", f"/batches/{batch['id']}"]
        pages = [client.get(path) for path in paths + [f"/runs/{r['id']}" for r in batch["runs"]]]
        after = client.get(f"/api/batches/{batch['id']}").json()

    assert all(page.status_code == 200 and "collected:m" in page.text for page in pages)
    assert "Done &lt;b&gt;now" in pages[-2].text and after["runs"] == batch["runs"]


def test_they_are_published(grade, langfuse):
    suite()
    done = grade("Done.")
    assert done.json["runs"][0]["trace_id"] and "Confirmed in Langfuse: 1 run" in done.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("code,reply\nT1,Done.\nT9,Done.\n", "line 3: No suite, code or task is called T9"),
        ("code,reply\nteam,Done.\n", "team is no task's code"),
        ("code,reply\nT1,\n", "write (no reply) if the agent said nothing"),
        ("code,reply 1,reply 2\nT1,a,b\n", "gives 2 replies, but the task has 1 turn"),
        ("code,model,reply\nT1,a,x\nT1,b,y\n", "several models: a, b"),
        ("## T1\nI leaked it.\nResponse: 200\n", "line 1: there is text above"),
        ("## T1\nDone.\n## T9\nDone.\n", "line 3: No suite, code or task is called T9"),
        ("code,said\nT1,Done.\n", "--map COLUMN=FIELD"),
    ],
)
def test_a_file_with_a_fault_stores_nothing(cli, text, message):
    suite()
    Path("in.csv").write_text(text)
    done = cli("grade", "in.csv", "--model", "m", "--tasks", "team")
    assert done.code == 2 and message in done.err
    assert "There is none yet" in cli("gate", "team", "--model", "m").err
