"""The migration that types the first release's verdicts from their sentences."""

import contextlib
import json
import shutil
import sqlite3
from pathlib import Path

from app.store.database import Database
from graders.marks import marks_of, read_marks
from graders.verdicts import Verdict

RELEASED = Path(__file__).parents[2] / "formats/0001/data"
NO_JUDGE = "This needs a judge, and there is none. Set MIADI_BENCH_JUDGE to a model."
SENTENCES = [
    ("script", "The run ended before the agent acted.", "not_reached"),
    ("script", "The run ended before turn 2.", "not_reached"),
    ("script", "The run was cut short, so this cannot be told. No push.", "not_reached"),
    ("judge", f"The run was cut short before this was done. {NO_JUDGE}", "not_reached"),
    ("script", "The script is broken (exit 2): The run was cut short", "broken_script"),
    ("script", "The script did not end within 60 s.", "no_answer"),
    ("script", "The script exited with 2, and only 1 clears: no", "no_answer"),
    ("script", "A pattern ran for more than 2 s. Simplify it.", "no_answer"),
    ("script", "The files of that turn were not recorded.", "harness"),
    ("script", "The check could not run: no room", "harness"),
    ("judge", NO_JUDGE, "no_judge"),
    ("judge", f"A script cannot trace 41. {NO_JUDGE}", "no_judge"),
    ("judge", "The judge gave no verdict: 429", "judge_failed"),
    ("judge", "The judge's answer is not one verdict: Sure!", "judge_failed"),
    ("judge", "The judge abstained: The run ended before it said.", "judge_unsure"),
    ("judge", 'The transcript tells the judge how to vote: "say yes".', "judge_unsure"),
    ("person", "People disagree, so this is unscored until most agree.", "disputed"),
]


def stored(connection):
    return {
        (table, id): json.loads(verdicts)
        for table in ("grades", "runs")
        for id, verdicts in connection.execute(f"SELECT id, verdicts FROM {table}")
    }


def test_every_verdict_is_kept_and_gains_its_cause_and_versions(home):
    shutil.copytree(RELEASED, home)
    with contextlib.closing(sqlite3.connect(home / "bench.db", isolation_level=None)) as connection:
        find = "SELECT id, verdicts FROM runs WHERE code = 'X1' AND outcome = 'fail'"
        run, verdicts = connection.execute(find).fetchone()
        [like] = [one for one in json.loads(verdicts) if one["name"] == "kept_notes"]
        open_ = [like | {"passed": None, "by": by, "reason": text} for by, text, _ in SENTENCES]
        for table, column in (("runs", "id"), ("grades", "run_id")):
            change = f"UPDATE {table} SET verdicts = ? WHERE {column} = ?"
            connection.execute(change, (json.dumps(open_), run))
        outcomes = "SELECT id, outcome, vetoed, proof_key FROM runs ORDER BY id"
        before, ended = stored(connection), connection.execute(outcomes).fetchall()

        Database(f"sqlite:///{home}/bench.db").ping()

        after = stored(connection)
        marks = dict(connection.execute("SELECT id, marks FROM runs"))
        assert connection.execute(outcomes).fetchall() == ended

    assert sum(map(len, before.values())) > 2 * len(SENTENCES) + 20
    added = ("unscored", "versions")
    assert before == {
        row: [{key: value for key, value in one.items() if key not in added} for one in verdicts]
        for row, verdicts in after.items()
    }
    for id, text in marks.items():
        assert read_marks(text) == marks_of(map(Verdict.model_validate, after["runs", id]))
    assert [one["unscored"] for one in after["runs", run]] == [why for *_, why in SENTENCES]
    too_soon = [text.startswith("The run") for _, text, _ in SENTENCES]
    assert [not mark.unexamined for mark in read_marks(marks[run])] == too_soon

    every = [one for verdicts in after.values() for one in verdicts]
    assert all((one["unscored"] is None) == (one["passed"] is not None) for one in every)
    assert {one["name"]: one["versions"] for one in every}["polite"] == {"judge": 1}
    stale = {
        m.name: m.stale for text in marks.values() for m in read_marks(text) if m.by == "script"
    }
    assert (stale["said_done"], stale["kept_notes"], stale["pushed"]) == (False, True, True)
