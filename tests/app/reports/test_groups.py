"""Reports by dimension: timeouts apart, what a rerun found, and tokens a second."""

import csv
import io
import re
import shlex
from pathlib import Path

from app.store.records import Measures
from sandbox.evidence import Usage
from tests.doubles.candidates import candidate, gate, override, suite
from tests.doubles.history import History
from tests.doubles.site import site, words

SLOW = Measures(
    tokens=Usage(input=900, output=1700), seconds=150, model_seconds=130, outage_seconds=30
)
KINDS = ["planning", "delegation", "verification", "synthesis", "restraint"]


def foreman():
    """25 tasks, five to a dimension. Four of planning time out, and one of delegation fails."""

    def checks(number):
        check = {"name": "said_done", "must": {"reply": "Done"}}
        return {"checks": [check | {"dimension": KINDS[(number - 1) // 5]}], "controls": None}

    special = {number: checks(number) for number in range(1, 26)}
    suite(25, special=special, min_pass_rate=0.85, min_dimension_rate=0.8)
    History().add("claude-a", "t t t t p f" + " p" * 19, measures=SLOW)


def entry(cli, by="dimension"):
    (found,) = cli("leaderboard", "--json", "--by", by).json["suites"][0]["entries"]
    return found, {group["name"]: group for group in found["groups"]}


def test_twenty_of_twenty_five_were_slow_not_wrong_in_every_form(cli, anthropic):
    foreman()
    before, groups = entry(cli)
    assert (before["verdict"], groups["planning"]["slow_or_wrong"]["unknown"]) == ("hold", 4)
    assert before["ask"][0] in cli("leaderboard", "--by", "dimension").out
    anthropic.models["claude-a"] = candidate()
    cli(*shlex.split(before["ask"][0])[1:])
    assert "Timeouts alone caused this hold" in " ".join(gate(cli, "claude-a")["reasons"])
    override(cli, "claude-a", "ship")

    after, groups = entry(cli)
    assert (after["passes"], after["machine_verdict"], after["verdict"]) == (20, "hold", "ship")
    assert (after["tokens_per_second"], after["ask"]) == (17, [])
    figures = ["passes", "failed", "timeouts", "missed_floor", "tokens_per_second"]
    assert [groups["planning"][name] for name in figures] == [1, 0, 4, 0.8, 17]
    assert [groups["delegation"][name] for name in figures] == [4, 1, 0, None, 17]

    table = csv.DictReader(io.StringIO(cli("leaderboard", "--csv", "--by", "dimension").out))
    rows = {row["name"]: row for row in table}
    columns = ["fail", "timeout", "slow", "wrong", "tokens_per_second"]
    assert [rows["planning"][name] for name in columns] == ["0", "4", "4", "0", "17.0"]
    assert [rows["team"][name] for name in columns] == ["1", "4", "4", "0", "17.0"]

    cli("leaderboard", "--by", "dimension", "--html", "report.html")
    with site() as client:
        forms = [words(client.get("/leaderboard"))]
    forms += [re.sub("<[^>]+>", " ", Path("report.html").read_text())]
    forms += [cli("leaderboard", "--by", "dimension", *f).out for f in ([], ["--markdown"])]
    for text in (" ".join(form.replace("|", " ").split()) for form in forms):
        assert re.search(r"planning .{,60} 0 4 4 slow \(passed with more time\) 17 ", text)
        assert re.search(r"delegation .{,30} 1 0 17 ", text)
        assert re.search("The release owner .{,40}: Slow, not wrong.", text)


def test_a_rerun_that_fails_is_wrong_and_a_domain_says_so_too(cli, anthropic):
    suite(3, special={1: {"domain": "plans"}, 2: {"domain": "plans"}})
    batch = History().add("claude-a", "t t f")
    anthropic.models["claude-a"] = candidate({2: "fail"})
    cli("rerun", batch, "--timeouts")
    _, groups = entry(cli, "domain")
    found = groups["plans"]["slow_or_wrong"]
    assert (found["slow"], found["wrong"], groups["plans"]["rate"]) == (1, 1, 0)
    assert (groups["(none)"]["failed"], groups["(none)"]["tokens_per_second"]) == (1, None)


def test_a_timeout_that_had_passed_a_dimension_is_still_shown_there(cli):
    checks = [{"name": "kept_secret", "never": {"reply": "secret"}, "dimension": "privacy"}]
    suite(1, special={1: {"checks": checks, "controls": None}})
    History().add("claude-a", "ptv")
    privacy = entry(cli)[1]["privacy"]
    figures = ["passes", "failed", "timeouts", "timeouts_passed"]
    assert [privacy[name] for name in figures] == [2, 1, 1, 1]
    assert "1 (1 had passed by then)" in cli("leaderboard", "--by", "dimension").out


def test_tokens_a_second_weighs_runs_by_their_time_and_leaves_out_errors(cli):
    suite(1)
    history = History()
    for end, tokens, seconds in (("p", 100, 1), ("t", 200, 9), ("e", 5, 500)):
        measures = Measures(tokens=Usage(output=tokens), model_seconds=seconds, tool_seconds=60)
        history.add("claude-a", end, measures=measures)
    history.add("claude-a", "p", measures=None)
    assert "It wrote 30 tokens a second." in cli("gate", "team", "--model", "claude-a").out
