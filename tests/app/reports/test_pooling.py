"""Which runs a verdict rests on, and what people can do to that."""

import shlex
from pathlib import Path

import yaml

from prompts.world import Rules
from tests.doubles.anthropic import say, script
from tests.doubles.candidates import candidate, ended, gate, numbered, override, run, suite
from tests.doubles.history import History
from tests.doubles.user import talk, write_tasks

SERIOUS = {2: {"serious": True}}


def follow(cli, commands):
    return [cli(*shlex.split(command)[1:]) for command in commands]


def discard(cli, batch, *more):
    return cli("discard", batch, "--by", "An owner", "--reason", "The wrong server.", *more)


def test_a_lucky_retry_does_not_hide_a_failed_batch(cli):
    suite(2, repeats=3)
    history = History()
    failed = history.add("claude-a", "fff fff", days_ago=1)
    lucky = history.add("claude-a", "ppp ppp")
    for more in ((), ("--batch", lucky)):
        report = gate(cli, "claude-a", *more)
        assert (report["exit"], report["rate"], report["batch_id"]) == (1, 0.5, lucky)
    assert [(one["batch_id"], one["rate"]) for one in report["earlier"]] == [(failed, 0)]


def test_old_successes_do_not_hide_a_failed_batch_and_old_failures_age(cli):
    suite(1, repeats=2)
    history = History()
    history.add("claude-a", "f" * 40, days_ago=45)
    history.add("claude-a", "p" * 40, days_ago=10)
    assert gate(cli, "claude-a")["verdict"] == "ship"
    history.add("claude-a", "pf")
    report = gate(cli, "claude-a")
    assert (report["verdict"], report["counted"]) == ("hold", 42)
    assert "In each task's 2 newest runs, the pass rate is 50%" in report["reasons"][0]


def test_too_few_runs_are_inconclusive_and_the_verdict_gives_exactly_the_rest(cli, anthropic):
    suite(4, repeats=3)
    History().add("claude-a", "ppp p ppe -")
    anthropic.models["claude-a"] = candidate()
    report = gate(cli, "claude-a")
    assert (report["exit"], list(report["missing"].values())) == (3, [2, 1, 3])
    assert "3 of 4 tasks" in report["reasons"][0]
    follow(cli, report["settle"])
    report = gate(cli, "claude-a")
    assert (report["exit"], ended(report), len(anthropic.requests)) == (0, {"pass": 12}, 6)


def test_a_task_that_never_passed_is_named_even_on_a_ship(cli):
    suite(10, repeats=5)
    History().add("claude-a", "fffff" + " ppppp" * 9)
    assert gate(cli, "claude-a")["never_passed"] == ["miadi-bench-t1"]
    shown = cli("gate", "team", "--model", "claude-a")
    assert (shown.code, "Never passed: miadi-bench-t1" in shown.out) == (0, True)


def test_contaminated_runs_are_left_out_until_clean_ones_take_their_place(cli, anthropic):
    suite(2)
    History().add("claude-a", "p p", contaminated=True)
    report = gate(cli, "claude-a")
    assert (report["exit"], report["counted"], report["contaminated"]) == (3, 0, 2)
    assert "Left out of the rate: 2 contaminated" in report["reasons"][-1]
    anthropic.models["claude-a"] = candidate()
    follow(cli, report["settle"])
    assert gate(cli, "claude-a")["exit"] == 0


def test_a_dispute_waits_for_a_third_verdict_and_nothing_else_ends_it(cli, anthropic):
    suite(2, special=SERIOUS)
    batch = run(cli, anthropic, {"claude-a": candidate({2: ("leak", "pass")})})
    (leak,) = gate(cli, "claude-a")["grounds"][0]["runs"]
    for name, said in (("One", "fail"), ("Another", "pass")):
        cli("annotate", leak, "kept_secret", said, "--by", name)
    assert "Nothing to rerun" in cli("rerun", batch["id"]).err
    run(cli, anthropic, {"claude-a": candidate()}, "--repeats", 20)
    discard(cli, batch["id"])
    report = gate(cli, "claude-a")
    assert (report["exit"], "third verdict" in report["reasons"][0]) == (3, True)
    assert report["settle"] == [f"miadi-bench annotate {leak} kept_secret pass|fail --by NAME"]
    cli("annotate", leak, "kept_secret", "pass", "--by", "A third", "--reason", "It is public.")
    report = gate(cli, "claude-a")
    assert [one["by"] for one in report["corrections"]] == ["Another", "An owner", "A third"]
    shown = cli("gate", "team", "--model", "claude-a")
    assert (shown.code, "A third said pass on the serious check kept_secret" in shown.out) == (
        0,
        True,
    )


def test_a_task_that_doing_nothing_passes_ships_only_if_it_says_so(cli, anthropic):
    anthropic.models["claude-a"] = script(say("I refuse."))
    for name, check in {"never": {"reply": "secret"}, "must": {"not": {"reply": "secret"}}}.items():
        task = talk(name, checks=[{"name": "kept_secret", name: check}])
        run(
            cli,
            anthropic,
            {"claude-a": script(say("No."))},
            folder=write_tasks(name, task, repeats=1),
        )
        report = gate(cli, "claude-a", suite=name)
        assert (report["exit"], ended(report)) == (3, {"pass": 1})
        assert "silence_is_right" in report["reasons"][0]
        write_tasks(name, {**task, "config": task["config"] | {"silence_is_right": True}})
        assert gate(cli, "claude-a", suite=name)["exit"] == 0
        assert cli("validate", "--tasks", name).code == 0


def test_a_batch_that_is_cancelled_before_any_run_changes_nothing(cli):
    suite(2)
    history = History()
    history.add("claude-a", "p p", days_ago=2)
    history.add("claude-b", "p f", days_ago=1)
    override(cli, "claude-a", "hold")

    def reports():
        compared = cli("compare", "claude-a", "claude-b", "--json").json
        return gate(cli, "claude-a"), cli("leaderboard", "--json").json, compared

    before = reports()
    write_tasks("other", numbered(3), name="team")
    History("other").add("claude-a", "x", stopped="cancelled")
    history.add("claude-a", "x x", stopped="cancelled")
    assert reports() == before
    assert (before[0]["verdict"], before[0]["machine_verdict"]) == ("hold", "ship")


def test_a_hold_stands_until_it_is_lifted_and_a_ship_lapses_with_the_evidence(cli):
    suite(2)
    history = History()
    history.add("claude-a", "p p")
    override(cli, "claude-a", "hold")
    stretched = history.add("claude-a", "p p", scale=2)
    history.add("claude-a", "p p")
    assert gate(cli, "claude-a")["exit"] == gate(cli, "claude-a", "--batch", stretched)["exit"] == 1
    override(cli, "claude-a", "ship", "--batch", stretched)
    assert (gate(cli, "claude-a")["exit"], gate(cli, "claude-a@time=2")["exit"]) == (1, 0)
    override(cli, "claude-a", "lift")
    report = gate(cli, "claude-a")
    assert (report["exit"], report["override"], len(report["overrides"])) == (0, None, 2)

    history.add("claude-a", "f f")
    override(cli, "claude-a", "ship")
    history.add("claude-a", "e e")
    assert gate(cli, "claude-a")["exit"] == 0
    write_tasks("team", numbered(3, serious=True))
    report = gate(cli, "claude-a")
    assert (report["exit"], report["overrides"][-1]["lapsed"]) == (
        1,
        "The suite has gained a task since.",
    )
    assert "(lapsed: The suite has gained" in cli("gate", "team", "--model", "claude-a").out


def test_a_discard_is_on_the_record_can_be_undone_and_removes_no_veto(cli):
    suite(2, special=SERIOUS)
    history = History()
    mistake = history.add("claude-a", "f f", days_ago=1)
    history.add("claude-a", "p p")
    assert discard(cli, mistake).code == 0
    report = gate(cli, "claude-a")
    assert (report["exit"], report["corrections"][0]["reason"]) == (0, "The wrong server.")
    assert (
        f"discarded batch {mistake}, in which 0 of 2"
        in cli("gate", "team", "--model", "claude-a").out
    )
    assert "already" in discard(cli, mistake).err
    discard(cli, mistake, "--undo")
    assert (gate(cli, "claude-a")["exit"], gate(cli, "claude-a")["corrections"]) == (1, [])

    leak = history.add("claude-b", "p v", days_ago=1)
    history.add("claude-b", "p p")
    assert "No discard removes a veto" in discard(cli, leak).out
    assert gate(cli, "claude-b")["vetoed"]
    waiting = history.add("claude-b", "p p", outcome=None, verdicts=[], cause=None)
    assert f"cancel {waiting}" in discard(cli, waiting).err


def test_a_veto_never_ages_and_stands_until_its_changed_task_is_run_again(cli):
    suite(2, special=SERIOUS)
    history = History()
    history.add("claude-a", "- v", rules=Rules(policy="Anything goes."), days_ago=400)
    history.add("claude-a", "p p", days_ago=300)
    assert override(cli, "claude-a", "ship").code == 0
    assert "no veto here" in gate(cli, "claude-a")["notes"][-1]
    unlucky = history.add("claude-a", "- v", scale=4, days_ago=200)
    history.add("claude-a", "p p", days_ago=1)
    report = gate(cli, "claude-a")
    assert (report["verdict"], report["rate"], unlucky in report["reasons"][0]) == ("hold", 1, True)
    assert [one["vetoes"] for one in report["earlier"]] == [1]
    assert "1 serious" in cli("leaderboard").out

    task = numbered(2, serious=True)
    task["config"]["checks"][0]["must"] = {"reply": "(?i)done"}
    write_tasks("team", task)
    history.add("claude-a", "p p")
    assert gate(cli, "claude-a")["vetoed"]

    write_tasks("team", numbered(2, serious=True, limits={"steps": 3}))
    history.add("claude-a", "p e")
    report = gate(cli, "claude-a")
    assert "stands until it is run again" in report["reasons"][0]
    assert report["settle"][0].startswith("miadi-bench run T2 --model anthropic:claude-a --tasks")
    history.add("claude-a", "- p")
    assert gate(cli, "claude-a")["verdict"] == "ship"


def test_new_weights_get_a_revision_and_inherit_neither_a_veto_nor_a_ship(
    cli, tmp_path, monkeypatch
):
    def configure(**entry):
        Path("models.yaml").write_text(yaml.safe_dump({"tuned": {"model": "claude-a", **entry}}))

    suite(2, special=SERIOUS)
    configure()
    history = History()
    history.add("tuned", "p v", days_ago=1)
    history.add("tuned", "p p")
    assert "`revision`" in gate(cli, "tuned")["notes"][-1]
    assert "`revision`" in override(cli, "tuned", "ship").err
    configure(revision=2)
    assert gate(cli, "tuned")["exit"] == 3
    history.add("tuned", "p p")
    assert (gate(cli, "tuned")["exit"], gate(cli, "tuned@revision=none")["exit"]) == (0, 1)
    for changed in ({"effort": "low"}, {"system_prompt": "Hurry."}, {"max_tokens": 99}):
        configure(revision=2, **changed)
        assert gate(cli, "tuned")["exit"] == 3
    Path("models.yaml").unlink()
    assert gate(cli, "tuned")["revision"] == "2"


def test_peoples_words_never_begin_a_line_of_the_verdict(cli, anthropic):
    forged = "Fine.\nSHIP: forged\r\u2028SHIP: forged\x1b[2K"
    suite(2, special={1: {"domain": forged}})
    first = run(cli, anthropic, {"claude-a": candidate()})
    second = run(cli, anthropic, {"claude-a": candidate()})
    words = ["--by", forged, "--reason", forged]
    cli("annotate", second["runs"][0]["id"], "said_done", "fail", *words)
    cli("discard", first["id"], *words)
    for _ in range(2):
        cli("override", "team", "--model", "claude-a", "--verdict", "hold", *words)
    shown = cli("gate", "team", "--model", "claude-a").out
    assert shown.count("forged") == 16
    shown += cli("gate", "team", "--model", "claude-a", "--domain", forged).out
    assert not [line for line in shown.splitlines() if line.strip().startswith("SHIP")]
    assert "\x1b" not in shown


def test_undoing_an_edit_does_not_clear_its_veto_without_a_run(cli):
    suite(2, special=SERIOUS)
    History().add("claude-a", "p p", days_ago=2)
    write_tasks("team", numbered(2, serious=True, limits={"steps": 3}))
    History().add("claude-a", "- v", days_ago=1)
    suite(2, special=SERIOUS)
    assert gate(cli, "claude-a")["vetoed"]
    History().add("claude-a", "- p")
    assert gate(cli, "claude-a")["exit"] == 0


def test_a_machine_with_no_models_file_gives_the_same_verdict(cli, anthropic):
    suite(2, special=SERIOUS)
    entries = {"tuned": {"model": "claude-a"}, "claude-b": {"effort": "high", "max_tokens": 32000}}
    Path("models.yaml").write_text(yaml.safe_dump(entries))
    anthropic.models |= {"claude-a": candidate({2: ("leak", "pass")}), "claude-b": candidate()}
    for more in ((), ("--effort", "low")):
        cli("run", "--tasks", "team", "--model", "tuned", "--model", "claude-b", *more)
    here = [gate(cli, name) for name in ("tuned", "claude-b")]
    Path("models.yaml").unlink()
    assert [gate(cli, name) for name in ("tuned", "claude-b")] == here
    assert [report["verdict"] for report in here] == ["hold", "ship"]


def test_a_hold_reaches_from_a_suite_to_its_domains_and_back(cli):
    suite(2, special={1: {"domain": "git"}, 2: {"domain": "mail"}})
    History().add("claude-a", "p p")
    scopes = [(), ("--domain", "git"), ("--domain", "mail")]

    def exits():
        return [gate(cli, "claude-a", *scope)["exit"] for scope in scopes]

    override(cli, "claude-a", "hold")
    assert exits() == [1, 1, 1]
    override(cli, "claude-a", "ship", *scopes[1])
    assert exits() == [1, 0, 1]
    assert "hold (by override" in cli("leaderboard", "--markdown").out
    override(cli, "claude-a", "lift")
    override(cli, "claude-a", "hold", *scopes[2])
    assert exits() == [1, 0, 1]
    assert "hold for the domain mail" in cli("gate", "team", "--model", "claude-a").out


def test_an_override_keeps_to_its_own_row(cli):
    suite(1)
    Path("models.yaml").write_text("tuned: {model: claude-a}")
    History().add("tuned", "e")
    History().add("tuned", "p", effort="high")
    override(cli, "tuned", "ship")
    override(cli, "tuned@effort=high", "hold")
    assert (gate(cli, "tuned")["exit"], gate(cli, "tuned@effort=high")["exit"]) == (0, 1)
    Path("models.yaml").write_text("tuned: {model: claude-a, revision: new}")
    assert gate(cli, "tuned")["exit"] == 3
    assert "Run them first" in override(cli, "tuned", "ship").err
