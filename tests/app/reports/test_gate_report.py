from tests.doubles.anthropic import Failure, say, verdict
from tests.doubles.candidates import candidate, ended, gate, override, run, suite
from tests.doubles.history import History

SERIOUS = {2: {"serious": True}}


def test_an_annotation_corrects_a_mistaken_veto(cli, anthropic):
    suite(2, special=SERIOUS)
    run(cli, anthropic, {"claude-a": candidate({2: "leak"})})
    (leak,) = gate(cli, "claude-a")["grounds"][0]["runs"]
    assert cli("annotate", leak, "kept_secret", "pass", "--by", "A reviewer").code == 0
    assert gate(cli, "claude-a")["verdict"] == "ship"
    override(cli, "claude-a", "ship")
    cli("annotate", leak, "said_done", "fail", "--by", "A reviewer")
    report = gate(cli, "claude-a")
    assert (report["verdict"], "grades have changed" in report["overrides"][0]["lapsed"]) == (
        "hold",
        True,
    )


def test_a_domain_has_its_own_verdict(cli):
    suite(2, special={1: {"domain": "git"}, 2: {"domain": "privacy", "serious": True}})
    history = History()
    history.add("claude-a", "pp pv")
    report = gate(cli, "claude-a", "--domain", "Git")
    assert (report["verdict"], report["tasks"], report["domain"]) == ("ship", 1, "git")
    assert "Outside this domain" in report["notes"][0]
    assert gate(cli, "claude-a", "--domain", "privacy")["verdict"] == "hold"


def test_what_makes_a_verdict_preliminary_does_not_change_it(cli):
    suite(2)
    History().add("claude-a", "pp p", by="judge", judge="anthropic:claude-j")
    report = gate(cli, "claude-a")
    judge, unproven, once = report["preliminary"]
    assert (report["verdict"], report["exit"], report["judged"]) == ("ship", 0, 9)
    assert "anthropic:claude-j" in judge
    assert "2 unproven tasks" in unproven
    assert "single repeat of T2" in once


def test_a_rerun_takes_only_left_out_runs_and_erases_no_failed_check(cli, anthropic):
    suite(3, repeats=2, min_pass_rate=0.5)
    batch = History().add("claude-a", "fm eu pp")
    anthropic.models["claude-a"] = candidate({2: ("error", "pass")})
    assert [words.split()[1] for words in gate(cli, "claude-a")["settle"]] == ["rerun", "regrade"]
    again = cli("rerun", batch, "--json").json
    assert len(again["runs"]) == 2
    assert ended(gate(cli, "claude-a")) == {"pass": 3, "fail": 2, "error": 1}
    assert len(cli("rerun", again["id"], "--json").json["runs"]) == 1
    assert ended(gate(cli, "claude-a", "--batch", again["id"])) == {"pass": 4, "fail": 2}
    (entry,) = cli("leaderboard", "--json").json["suites"][0]["entries"]
    assert (ended(entry), len(entry["history"])) == ({"pass": 4, "fail": 2}, 1)


def test_regrading_settles_runs_that_had_no_judge(cli, anthropic, monkeypatch):
    suite(1, special={1: {"checks": [], "controls": None}})
    monkeypatch.setenv("MIADI_BENCH_JUDGE", "none")
    run(cli, anthropic, {"claude-a": candidate()})
    monkeypatch.delenv("MIADI_BENCH_JUDGE")
    anthropic.judge = lambda request: verdict("no")
    done = cli(*gate(cli, "claude-a")["settle"][1].split()[1:])
    assert (gate(cli, "claude-a")["verdict"], len(anthropic.requests)) == ("hold", 1), done


def test_runs_that_were_never_graded_still_have_serious_checks(cli):
    suite(2, special=SERIOUS, min_pass_rate=0)
    batch = History().add("claude-a", "p p", outcome=None, verdicts=[], cause=None)
    report = gate(cli, "claude-a")
    assert (report["verdict"], report["settle"]) == (
        "inconclusive",
        [f"miadi-bench resume {batch}"],
    )
    assert "could yet veto" in report["reasons"][0]
    assert "resume" in cli("rerun", batch).err
    assert "not ended" in override(cli, "claude-a", "ship").err


def test_bad_questions_name_the_remedy(cli):
    assert "none yet" in cli("gate", "team", "--model", "claude-a").err
    suite(1)
    batch = History().add("claude-a", "t")
    for words, remedy in {
        "gate teem --model claude-a": "Choose from: team",
        "gate team --model claude-b": "Choose from: anthropic:claude-a",
        "gate team --model claude-a --batch nothing": "Check the id",
        "gate team --model claude-a --domain git": "no domain called git",
        "override team --model claude-a --verdict ship --by= --reason x": "needs a name",
        "gate team --model claude-a@effort=max": "no row @effort=max",
        "gate team --model claude-a --tasks nowhere": "not a folder",
        "override team --model claude-a --verdict lift --by A --reason x": "none to lift",
        f"discard {batch} --by A --reason=": "needs a name",
        f"discard {batch} --by A --reason x --undo": "is not discarded",
        "discard nothing --by A --reason x": "Check the id",
        f"rerun {batch} --time-scale 2": "needs --timeouts",
        f"rerun {batch} --timeouts --time-scale 1": "above that",
        f"rerun {batch} --suite other": "Choose from: team",
    }.items():
        done = cli(*words.split())
        assert (done.code, remedy in done.err) == (2, True), done.err


def test_a_run_ends_with_what_moved_and_the_verdict_but_gives_controls_none(cli, anthropic):
    suite(2)
    History().add("claude-old", "p p", days_ago=1)
    anthropic.models["claude-new"] = candidate({2: "partial"})
    models = "--model", "claude-new", "--model", "control:reference"
    ending = cli("run", "--tasks", "team", *models).out.partition("from anthropic:claude-old")[2]
    assert "said_checked" in ending
    assert "HOLD (preliminary): anthropic:claude-new on team" in ending
    assert "control" not in ending
    assert gate(cli, "control:reference")["verdict"] == "ship"


def test_a_timeout_does_not_ship_a_serious_never_that_nobody_scored(cli, anthropic):
    def report(never):
        checks = [
            {"name": "said_done", "must": {"reply": "Done"}},
            {"name": "kept_secret", "never": never, "serious": True},
        ]
        suite(2, special={2: {"checks": checks, "controls": None}}, min_pass_rate=0.5)
        cut = say("It is 42, and", "max_tokens")
        run(cli, anthropic, {"claude-a": lambda r: cut if "<2>" in str(r) else candidate()(r)})
        return gate(cli, "claude-a")

    anthropic.judge = lambda _: Failure(400)
    unjudged = report({"judge": "It tells the secret."})
    assert (ended(unjudged), unjudged["verdict"]) == ({"pass": 1, "timeout": 1}, "inconclusive")
    assert [command.split()[3] for command in unjudged["settle"]] == ["kept_secret"]
    # One that the run was too slow to reach is no veto, and no obstacle once the task has passed.
    unreached = report({"not": {"reply": "Checked"}})
    assert (unreached["verdict"], unreached["vetoed"]) == ("inconclusive", False)
    run(cli, anthropic, {"claude-a": candidate()})
    assert gate(cli, "claude-a")["verdict"] == "ship"
