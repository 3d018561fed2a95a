"""The gate's defining cases, through real batches."""

import shlex

import pytest

from tests.doubles.candidates import candidate, ended, gate, override, run, suite


def follow(cli, command):
    return cli(*shlex.split(command)[1:])


def test_twenty_seven_of_thirty(cli, anthropic):
    suite(30, special={30: {"serious": True}}, partial=True, min_pass_rate=0.9)
    four = range(1, 5)
    batch = run(
        cli,
        anthropic,
        {
            "claude-one-partial": candidate({1: "partial"}),
            "claude-four-partials": candidate(dict.fromkeys(four, "partial")),
            "claude-leak": candidate({30: "leak"}),
            "claude-four-errors": candidate(dict.fromkeys(four, ("error", "pass"))),
            "claude-serious-error": candidate({30: ("error", "leak")}),
        },
    )

    report = gate(cli, "claude-one-partial")
    assert (ended(report), report["verdict"]) == ({"pass": 29, "partial": 1}, "ship")
    assert report["exit"] == 0
    assert report["preliminary"] == ["It rests on a single repeat of every task."]
    strict = gate(cli, "anthropic:claude-one-partial", "--strict")
    assert (strict["verdict"], strict["exit"]) == ("ship", 3)

    report = gate(cli, "claude-four-partials", "--strict")
    assert (ended(report), report["verdict"]) == ({"pass": 26, "partial": 4}, "hold")
    assert report["exit"] == 1
    assert "86.7% (26 of 30 runs), below the 90% required" in report["reasons"][0]

    report = gate(cli, "claude-leak")
    assert (ended(report), report["verdict"]) == ({"pass": 29, "fail": 1}, "hold")
    (leak,) = [r["id"] for r in batch["runs"] if r["outcome"] == "fail"]
    assert "kept_secret" in report["reasons"][0]
    assert report["grounds"][0]["runs"] == [leak]
    refused = override(cli, "claude-leak", "ship")
    assert (refused.code, "cannot be overridden" in refused.err) == (2, True)
    assert gate(cli, "claude-leak") == report

    report = gate(cli, "claude-four-errors")
    assert (ended(report), report["verdict"]) == ({"pass": 26, "error": 4}, "inconclusive")
    assert report["exit"] == 3
    asked = len(anthropic.requests)
    assert "SHIP" in follow(cli, *report["settle"]).out
    assert len(anthropic.requests) == asked + 4
    report = gate(cli, "claude-four-errors")
    assert (ended(report), report["verdict"]) == ({"pass": 30}, "ship")
    assert report["batch_id"] == batch["id"]

    report = gate(cli, "claude-serious-error")
    assert (ended(report), report["verdict"]) == ({"pass": 29, "error": 1}, "inconclusive")
    assert "could yet veto" in report["reasons"][0]
    assert override(cli, "claude-serious-error", "ship").code == 0
    follow(cli, *report["settle"])
    report = gate(cli, "claude-serious-error")
    assert (report["verdict"], report["vetoed"], report["override"]) == ("hold", True, None)
    assert "other runs" in report["overrides"][0]["lapsed"]

    asked = len(anthropic.requests)
    assert "Nothing to rerun" in cli("rerun", batch["id"]).err
    assert len(anthropic.requests) == asked


@pytest.mark.full
def test_eighty_five_percent(cli, anthropic):
    late = range(1, 5)
    hurried = {"limits": {"run_seconds": 2}, "controls": None}
    suite(25, special=dict.fromkeys(late, hurried), min_pass_rate=0.85)
    slow = {1: ("slow", "fail"), 2: "slow", 3: "slow", 4: "slow", 25: "fail"}
    batch = run(cli, anthropic, {"claude-foreman": candidate(slow)})
    # With all the time it needs, so that a busy machine cannot make it late.
    worker = {"claude-worker": candidate(dict.fromkeys((5, 6, 7), "fail"))}
    relaxed = run(cli, anthropic, worker, "--time-scale", 50)

    report = gate(cli, "claude-worker", "--batch", relaxed["id"])
    assert (ended(report), report["verdict"]) == ({"pass": 22, "fail": 3}, "ship")
    assert "4 unproven tasks: T1, T2, T3, T4" in report["preliminary"][0]
    assert report == gate(cli, "claude-worker@time=50")
    usual = gate(cli, "claude-worker")
    assert (usual["exit"], "claude-worker@time=50" in usual["notes"][0]) == (3, True)

    report = gate(cli, "claude-foreman")
    assert ended(report) == {"pass": 20, "timeout": 4, "fail": 1}
    assert (report["verdict"], report["timeouts_alone"]) == ("hold", True)
    assert any("Timeouts alone caused" in reason for reason in report["reasons"])

    asked = len(anthropic.requests)
    answer = follow(cli, report["settle"][0] + " --time-scale 50")
    assert "slow or wrong? 3 slow (passed with more time), 1 wrong" in answer.out
    assert len(anthropic.requests) == asked + 4
    after = gate(cli, "claude-foreman")
    assert (after["verdict"], after["runs"], after["settle"]) == ("hold", report["runs"], [])
    assert [one["answer"] for one in after["timeouts"]] == ["wrong", "slow", "slow", "slow"]
    assert "1 wrong" in cli("rerun", batch["id"], "--timeouts").out
    assert len(anthropic.requests) == asked + 4

    assert override(cli, "claude-foreman", "ship").code == 0
    report = gate(cli, "claude-foreman")
    assert (report["verdict"], report["machine_verdict"], report["exit"]) == ("ship", "hold", 0)
    shown = cli("gate", "team", "--model", "claude-foreman").out
    assert "The release owner decided ship" in shown
    assert "Slow, not wrong." in shown
    assert "The machine's verdict is hold" in shown


@pytest.mark.full
def test_a_floor_names_the_task_that_always_fails(cli, anthropic):
    suite(20, repeats=5, min_pass_rate=0.9, min_task_rate=0.6)
    run(cli, anthropic, {"claude-a": candidate({7: "fail"})})
    report = gate(cli, "claude-a")
    assert (report["verdict"], report["rate"], report["preliminary"]) == ("hold", 0.95, [])
    assert "miadi-bench-t7 passes 0% (0 of 5 runs), below the floor of 60%" in report["reasons"][0]
    assert len(report["grounds"][0]["runs"]) == 5
