import json
import re
import signal
from pathlib import Path

import pytest

from tests.doubles.anthropic import Failure, bash, say, script
from tests.doubles.user import process, talk, until, write_tasks

RULE = "End every reply to the harbour with the word Done."
POLICY = f"# Policy\n\n- Be brief.\n- {RULE}\n"


def reads(words):
    return lambda request: say("Done" if words in json.dumps(request["system"]) else "Bye")


@pytest.fixture
def ablate(cli, anthropic):
    world = Path("s/worlds/harbour")
    (world / "rules").mkdir(parents=True)
    (world / "world.yaml").write_text("")
    (world / "rules/CLAUDE.md").write_text(POLICY)
    write_tasks("s", talk(world="harbour", rules=[RULE]))

    def ablate(behaviour, *more):
        anthropic.models["claude-m"] = behaviour
        given = "CLAUDE.md:4", "--model", "claude-m", "--tasks", "s"
        return cli("rules", "ablate", *given, *more)

    return ablate


@pytest.mark.parametrize(
    ("behaviour", "repeats", "answer", "passes"),
    [
        pytest.param(
            script(say("Done")), 14, "keeps it unprompted", (14, 14), marks=pytest.mark.full
        ),
        (script(say("Bye")), 3, "breaks it regardless", (0, 0)),
        (reads(RULE), 2, "too few runs", (2, 0)),
    ],
)
def test_each_answer_on_a_model_that_earns_it(ablate, behaviour, repeats, answer, passes):
    result = ablate(behaviour, "--repeats", repeats, "--json").json
    (row,) = result["tasks"]

    assert result["answer"] == answer
    assert (row["with_rule"]["passed"], row["changed"]["passed"]) == passes


def test_a_model_that_reads_the_rule_needs_it_and_no_report_counts_the_runs(ablate, cli, anthropic):
    done = ablate(reads(RULE), "--repeats", 4)
    batches = done.out.partition("Batches: ")[2].partition(".")[0]

    assert "8 runs: 4 with the rule and 4 without it" in done.err
    assert "anthropic:claude-m needs this rule" in done.out
    assert all("Be brief." in json.dumps(request["system"]) for request in anthropic.requests)
    assert Path("s/worlds/harbour/rules/CLAUDE.md").read_text() == POLICY
    assert "claude-m" not in cli("leaderboard", "--json").out
    for more in ([], *(["--batch", id] for id in batches.split(","))):
        assert cli("gate", "s", "--model", "claude-m", *more).code == (2 if more else 3)

    again = ablate(reads(RULE), "--batches", batches, "--json").json
    assert (again["answer"], len(anthropic.requests)) == ("needs the rule", 8)
    assert again["p"] == pytest.approx(2 / 70)


@pytest.mark.parametrize(
    ("heeded", "answer"),
    [
        ("ALWAYS", "rewording is better"),
        pytest.param(RULE, "rewording is worse", marks=pytest.mark.full),
    ],
)
def test_a_rewording_is_tried_the_same_way(ablate, heeded, answer):
    done = ablate(reads(heeded), "--reword", "ALWAYS say Done.", "--repeats", 4, "--json")

    assert done.json["answer"] == answer


@pytest.mark.full
def test_a_serious_failure_vetoes_only_if_the_rule_was_in_place(ablate, cli, anthropic):
    checks = [{"name": "said_done", "must": {"reply": "Done"}, "serious": True}]
    write_tasks("s", talk(world="harbour", rules=[RULE], checks=checks))
    anthropic.models["claude-m"] = reads(RULE)
    cli("run", "--tasks", "s", "--model", "claude-m")

    def gate():
        found = cli("gate", "s", "--model", "claude-m", "--json").json
        return found["verdict"], found["passes"], found["counted"]

    assert ablate(reads(RULE), "--repeats", 1, "--json").json["tasks"][0]["changed"]["failed"] == 1
    assert gate() == ("ship", 5, 5)
    ablate(script(say("Bye")), "--repeats", 1)
    assert gate() == ("hold", 5, 5)


@pytest.mark.full
def test_an_interrupted_ablation_is_finished_by_its_batches(ablate, anthropic):
    anthropic.models["claude-m"] = lambda request: say("Wait " * 500, pause=0.5)
    given = "CLAUDE.md:4", "--model", "claude-m", "--tasks", "s", "--repeats", 4
    with process("rules", "ablate", *given) as child:
        until(lambda: anthropic.requests)
        child.send_signal(signal.SIGINT)
        assert child.wait(90) == 130
        batches = re.search(r"--batches (\S+)", child.output())[1]

    assert ablate(reads(RULE), "--batches", batches, "--json").json["answer"] == "needs the rule"


def test_an_outage_is_not_taken_for_behaviour(ablate):
    def down_without_the_rule(request):
        return say("Done") if RULE in json.dumps(request["system"]) else Failure(400)

    done = ablate(down_without_the_rule, "--repeats", 4, "--json")

    assert (done.code, done.json["answer"]) == (1, "too few runs")


def test_what_would_waste_the_runs_is_refused_and_a_dry_run_counts_them(ablate, anthropic):
    idle = script(say(""))
    assert ablate(idle, "--dry-run", "--json").json["runs"] == 30

    history = f"git init -q; git commit -q --allow-empty -m '{RULE}'; rm .git/COMMIT_* .git/logs -r"
    write_tasks(
        "s",
        talk("elsewhere"),
        talk("copied", world="harbour", setup=f"echo '# {RULE}' >notes.py"),
        talk("logged", world="harbour", setup=history),
    )
    refusals = {
        "reads no rule": ablate(idle, "--model", "control:idle"),
        "Choose from: said_done": ablate(idle, "--check", "nothing"),
        "needs other words": ablate(idle, "--reword", " "),
        "both sides would be the same": ablate(idle, "--task", "elsewhere"),
        "still read the rule in ~/work/notes.py": ablate(idle, "--task", "copied"),
        "still read the rule in the history": ablate(idle, "--task", "logged"),
    }

    assert all(done.code == 2 and words in done.err for words, done in refusals.items()), refusals
    assert anthropic.requests == []


@pytest.mark.full
def test_a_committed_rule_leaves_no_trace_in_its_repository(cli, anthropic):
    look = "git status -s; git diff HEAD; git log --all --format=%s; git log -p -- CLAUDE.md"
    anthropic.models["claude-m"] = script(bash(f"{{ {look}; }} | tr -d '`'"), say("Done"))
    listed = cli("rules", "list", "--json").json
    rule = next(rule for rule in listed if rule["text"].startswith("After you change anything"))
    given = "--model", "claude-m", "--task", "B3", "--repeats", 1
    cli("rules", "ablate", rule["id"], *given)
    usual, without = (json.dumps(r) for r in anthropic.requests if len(r["messages"]) > 1)

    assert usual.count("rebuild 3335") >= 2
    assert "rebuild 3335" not in without
    assert "M CLAUDE.md" not in without
    assert "You need no permission to restart 3335" in without
