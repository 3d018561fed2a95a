"""Which tasks a verdict is about: the whole suite, as it stands."""

import shlex
import shutil
from pathlib import Path

from prompts.loader import BUNDLED
from tests.doubles.candidates import candidate, ended, gate, numbered, run, suite
from tests.doubles.history import History
from tests.doubles.user import write_tasks


def follow(cli, commands):
    return [cli(*shlex.split(command)[1:]) for command in commands]


def rows(cli):
    (board,) = cli("leaderboard", "--json").json["suites"]
    return {e["terms"]: (e["passes"], e["counted"]) for e in board["entries"]}


def test_a_task_that_is_added_or_edited_must_be_run(cli, anthropic):
    suite(2)
    run(cli, anthropic, {"claude-a": candidate()})
    write_tasks("team", numbered(1, limits={"steps": 3}), numbered(3, serious=True))
    report = gate(cli, "claude-a", "--strict")
    assert (report["verdict"], report["tasks"]) == ("inconclusive", 3)
    assert "tasks that were edited: miadi-bench-t1" in report["changed"][0]
    asked = len(anthropic.requests)
    follow(cli, report["settle"])
    assert (gate(cli, "claude-a")["verdict"], len(anthropic.requests)) == ("ship", asked + 2)


def test_regrade_carries_runs_over_a_change_to_the_checks_alone(cli, anthropic):
    suite(2)
    run(cli, anthropic, {"claude-a": candidate({2: "partial"})})
    task = numbered(2)
    del task["config"]["checks"][1]
    write_tasks("team", task)
    report, asked = gate(cli, "claude-a"), len(anthropic.requests)
    assert (report["verdict"], "regrade" in report["changed"][0]) == ("inconclusive", True)
    follow(cli, report["settle"][:1])
    assert (gate(cli, "claude-a")["verdict"], len(anthropic.requests)) == ("ship", asked)


def test_the_gate_is_the_suites_as_it_stands(cli):
    suite(2)
    History().add("claude-a", "p f")
    write_tasks("team", name="team", repeats=1, gate={"min_pass_rate": 0.5})
    assert gate(cli, "claude-a")["verdict"] == "ship"


def test_a_task_that_has_run_leaves_only_by_being_retired(cli, anthropic):
    suite(3)
    run(cli, anthropic, {"claude-a": candidate({3: "fail"})})
    shutil.copytree("team", "copy")
    Path("copy/miadi-bench-t3.yaml").unlink()
    run(cli, anthropic, {"claude-a": candidate()}, folder="copy")
    assert gate(cli, "claude-a", "--tasks", "team")["verdict"] == "hold"
    report = gate(cli, "claude-a")
    assert (report["verdict"], "`retired`" in " ".join(report["reasons"])) == ("hold", True)

    for folder in ("copy", "team"):
        write_tasks(folder, name="team", repeats=1, retired=["t3"])
        report = gate(cli, "claude-a", "--tasks", folder)
        assert (report["verdict"], report["tasks"]) == ("ship", 2)
        assert "that were retired: miadi-bench-t3" in report["changed"][0]
    assert len(run(cli, anthropic, {"claude-a": candidate()})["runs"]) == 2
    assert len(run(cli, anthropic, {"claude-a": candidate()}, "T3")["runs"]) == 1


def test_a_discard_does_not_take_a_vetoed_task_out_of_the_suite(cli):
    suite(2, special={2: {"serious": True}})
    leak = History().add("claude-a", "p v")
    Path("team/miadi-bench-t2.yaml").unlink()
    History().add("claude-a", "p")
    cli("discard", leak, "--by", "An owner", "--reason", "Inconvenient.")
    assert gate(cli, "claude-a")["vetoed"]


def test_a_task_that_cannot_be_read_is_still_part_of_the_suite(cli):
    suite(2)
    History().add("claude-a", "p p")
    Path("team/miadi-bench-t2.yaml").write_text("name: [")
    report = gate(cli, "claude-a")
    assert (report["exit"], "unreadable: miadi-bench-t2" in report["reasons"][1]) == (3, True)


def test_where_the_suite_cannot_be_read_the_verdict_is_on_the_last_run_and_marked(cli, anthropic):
    suite(2, repeats=2)
    run(cli, anthropic, {"claude-a": candidate()})
    assert gate(cli, "claude-a", "--strict")["exit"] == 0
    shutil.rmtree("team")
    report = gate(cli, "claude-a", "--strict")
    assert (report["verdict"], report["exit"]) == ("ship", 3)
    assert "may have changed" in report["preliminary"][0]


def test_one_task_of_a_bundled_suite_is_not_the_suite(cli, langfuse):
    Path("miadi").mkdir()
    shutil.copy(BUNDLED / "miadi" / "b3-exit-code-truth.yaml", "miadi")
    cli("run", "--tasks", "miadi", "--model", "control:reference", "--repeats", 1)
    report = gate(cli, "control:reference", suite="miadi")
    assert (report["exit"], "1 of 20 tasks" in report["reasons"][0]) == (3, True)

    assert cli("sync", "push", "B3").code == 0
    cli("run", "miadi", "--model", "control:reference", "--repeats", 4)
    for listed in (True, False):
        report = gate(cli, "control:reference", suite="miadi")
        assert (report["exit"], ended(report)) == (3, {"pass": 5})
        assert ("1 of 20 tasks" in report["reasons"][0], "Langfuse" in report["source"]) == (
            True,
            True,
        )
        assert report["settle"][0] == "miadi-bench sync push miadi"
        # As the first release left it.
        assert bool(langfuse.datasets["miadi"]["metadata"].pop("miadi_bench_tasks", None)) is listed


def test_a_teams_suite_in_langfuse_knows_the_tasks_that_were_not_pushed(cli, anthropic, langfuse):
    suite(3)
    anthropic.models["claude-a"] = candidate()
    cli("sync", "push", "T1", "--tasks", "team")
    cli("run", "team", "--model", "claude-a")
    report = gate(cli, "claude-a")
    assert (report["exit"], "1 of 3 tasks" in report["reasons"][0]) == (3, True)
    write_tasks("team", name="team", repeats=1, retired=["miadi-bench-t3"])
    Path("team/miadi-bench-t3.yaml").unlink()
    assert cli("sync", "push", "--tasks", "team").code == 0
    follow(cli, gate(cli, "claude-a")["settle"])
    assert ended(gate(cli, "claude-a", "--strict")) == {"pass": 2}


def test_a_draft_is_a_row_of_its_own_until_it_is_promoted(cli, anthropic, langfuse):
    suite(2, repeats=3, special={2: {"serious": True}}, min_pass_rate=0.5)
    anthropic.models["claude-a"] = candidate({1: ("pass", "fail", "fail")})
    cli("sync", "push", "--tasks", "team")
    cli("run", "team", "--model", "claude-a")
    before = gate(cli, "claude-a")

    stricter = {"name": "team", "repeats": 3, "gate": {"min_pass_rate": 1}}
    write_tasks("team", numbered(2, serious=True, limits={"steps": 3}), **stricter)
    assert "left as it is" in cli("sync", "push", "--tasks", "team", "--label", "staging").out
    anthropic.models["claude-a"] = candidate({2: "leak"})
    drafted = cli("run", "T2", "--model", "claude-a", "--label", "latest").out
    assert "HOLD (preliminary): anthropic:claude-a@label=latest" in drafted
    cli("run", "T2", "--model", "claude-a", "--version", 2, "--repeats", 1)
    assert rows(cli) == {"": (4, 6), "label=latest": (0, 3), "version=2": (0, 1)}
    assert gate(cli, "claude-a") | {"notes": []} == before
    assert before["verdict"] == "ship"
    names = cli("compare", "claude-a", "claude-a@label=latest", "--json").json
    assert (names["a"], names["b"]) == ("anthropic:claude-a", "anthropic:claude-a@label=latest")

    cli("sync", "push", "T2", "--tasks", "team")
    assert (rows(cli), gate(cli, "claude-a")["vetoed"]) == ({"": (1, 7)}, True)
    assert gate(cli, "claude-a@label=latest") == gate(cli, "claude-a")


def test_what_is_tried_from_files_is_a_draft_of_a_suite_in_langfuse(cli, anthropic, langfuse):
    suite(2, special={2: {"serious": True}})
    anthropic.models["claude-a"] = candidate()
    cli("sync", "push", "--tasks", "team")
    cli("run", "team", "--model", "claude-a")
    write_tasks("team", numbered(2, serious=True, limits={"steps": 3}), numbered(3))
    run(cli, anthropic, {"claude-a": candidate({2: "leak", 3: "fail"})})
    report = gate(cli, "claude-a")
    assert (report["verdict"], report["tasks"]) == ("ship", 2)
    assert "give it as --tasks" in report["changed"][-1]
    assert gate(cli, "claude-a", "--tasks", "team")["vetoed"]


def test_another_models_run_from_a_looser_copy_moves_no_verdict(cli):
    suite(2)
    History().add("claude-a", "p f", days_ago=1)
    shutil.copytree("team", "copy")
    write_tasks("copy", name="team", repeats=1, gate={"min_pass_rate": 0.1})
    History("copy").add("claude-b", "p p")
    assert gate(cli, "claude-a")["verdict"] == "hold"
    (board,) = cli("leaderboard", "--json").json["suites"]
    assert [entry["verdict"] for entry in board["entries"]] == ["ship", "hold"]
    assert "different places" in board["notes"][0]


def test_nothing_ships_on_a_suite_file_with_a_typo(cli):
    suite(2)
    History().add("claude-a", "p p")
    write_tasks("team", numbered(3), name="team", gate={"min_pas_rate": 0.9})
    report = gate(cli, "claude-a")
    assert (report["exit"], "min_pas_rate" in report["reasons"][0]) == (3, True)
