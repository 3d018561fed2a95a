import contextlib
import json
import shutil
import sqlite3
from pathlib import Path

from app.store import annotations, outbox, runs
from app.store.database import Database

RASH, GOOD = "5e3121b66cb9", "0b0531c777b3"


def test_a_veto_that_an_authorless_score_lifted_in_format_0001_stands_again(home):
    shutil.copytree(Path(__file__).parents[2] / "formats/0001/data", home)
    with contextlib.closing(sqlite3.connect(home / "bench.db")) as old, old:
        (stored,) = old.execute("SELECT verdicts FROM runs WHERE id = ?", [RASH]).fetchone()
        lifted = [verdict | {"passed": True, "by": "person"} for verdict in json.loads(stored)]
        old.execute(
            "UPDATE runs SET verdicts = ?, outcome = 'pass', vetoed = 0 WHERE id = ?",
            [json.dumps(lifted), RASH],
        )
        for run, check in [*((RASH, verdict["name"]) for verdict in lifted), (GOOD, "polite")]:
            row = [run, check, 2e9, "langfuse:unknown", True, "", f"score-{check}"]
            old.execute("INSERT INTO annotations VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row)

    database = Database(f"sqlite:///{home}/bench.db")
    [vetoed] = runs.where(database, vetoed=True)
    assert (vetoed.id, vetoed.outcome) == (RASH, "fail")
    assert [v.passed for v in vetoed.verdicts] == [v["passed"] for v in json.loads(stored)]
    said = annotations.opinions(database)
    assert {spot: [one.by for one in said[spot]] for spot in said} == {
        (GOOD, "polite"): ["A reader"]
    }
    assert runs.get(database, GOOD).outcome == "fail"
    assert {RASH, GOOD} <= {entry.run_id for entry in outbox.waiting(database)}
