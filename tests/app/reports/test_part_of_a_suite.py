"""A team that has only some of a bundled suite's tasks."""

import shutil
from pathlib import Path

from prompts.loader import BUNDLED, load
from tests.doubles.candidates import gate, suite
from tests.doubles.history import History


def test_tasks_that_are_not_here_can_be_retired_by_their_codes():
    Path("mine").mkdir()
    shutil.copy(BUNDLED / "miadi" / "b3-exit-code-truth.yaml", "mine")
    Path("mine/suite.yaml").write_text("name: miadi")
    assert len(load(Path("mine")).names_in("miadi")) == 20

    others = ", ".join(f"B{number}" for number in range(1, 21) if number != 3)
    Path("mine/suite.yaml").write_text(f"name: miadi\nretired: [{others}]")
    assert load(Path("mine")).names_in("miadi") == ["miadi-bench-b3-exit-code-truth"]


def test_the_floors_of_many_tasks_that_lack_runs_are_told_in_one_line(cli):
    suite(10, min_task_rate=0.6)
    History().add("claude-a", "p" + " -" * 9)

    reasons = gate(cli, "claude-a")["reasons"]

    assert sum(reason.startswith("The task") for reason in reasons) == 3
    assert "The missing runs also decide the floor of 6 more tasks." in reasons
