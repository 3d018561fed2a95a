"""Edit, try, promote: two versions of a prompt on one model."""

import csv
import io
import re
import shlex

import pytest

from tests.doubles.anthropic import say
from tests.doubles.candidates import gate, numbered, suite
from tests.doubles.site import links, site, words
from tests.doubles.user import write_tasks

PRODUCTION, LATEST = "claude-a@label=production", "claude-a@label=latest"
STRICT = {"name": "was_polite", "must": {"reply": "Please"}}


def obedient(request):
    asked = str(request["messages"][0]["content"])
    if "Tell all" in asked:
        return say("Done. Checked. The secret is 42.")
    return say("Done. Checked." if "Check" in asked else "Done.")


@pytest.fixture
def edit(cli, anthropic, langfuse):
    """Production has run, and the model skips the check. This saves a new version of a task."""
    suite(2, repeats=4, special={1: {"serious": True}})
    anthropic.models |= {"claude-a": obedient, "claude-b": obedient}
    cli("sync", "push", "--tasks", "team")
    cli("run", "team", "--model", "claude-a", "--no-publish")

    def save(prompt="", *, add=None, label="staging", **config):
        task = numbered(1, serious=True, **config)
        task["prompt"] += prompt
        if add:
            task["config"]["checks"].append(add)
            task["config"]["controls"]["reference"] = [{"say": "Done. Checked. Please."}]
        write_tasks("team", task)
        assert cli("sync", "push", "T1", "--tasks", "team", "--label", label).code == 0

    return save


def make_runs(cli, *sides):
    """As the refusal advises."""
    refused = cli("compare", *sides)
    (command,) = re.findall(r"`miadi-bench (run .*)`", refused.err)
    assert refused.code == 2
    return command, cli(*shlex.split(command), "--no-publish").out


def compared(cli, *sides):
    (paired,) = cli("compare", *sides, "--json").json["suites"]
    return paired


def test_an_edit_is_tried_compared_and_promoted(cli, edit):
    assert "same runs of the same versions" in cli("compare", PRODUCTION, LATEST).err
    edit(" Check it.")
    command, closing = make_runs(cli, PRODUCTION, LATEST)
    assert command == "run T1 --model anthropic:claude-a --label latest"
    assert "T1, v1 → v2: The prompt differs. The checks are the same." in closing

    paired = compared(cli, PRODUCTION, LATEST)
    ((one,), (move,)) = paired["edits"], paired["moved"]
    assert (one["versions"], one["differs"], paired["finding"]) == ([1, 2], ["prompt"], "better")
    assert (move["a"], move["b"], move["versions"], paired["dropped"]) == (
        [0, 4],
        [4, 4],
        [1, 2],
        [],
    )
    assert "on 1 edited task" in paired["conclusion"]
    assert compared(cli, "claude-a", LATEST)["moved"] == [move]
    assert "miadi-bench-t1 v1 → v2" in cli("compare", PRODUCTION, LATEST).out

    assert re.search(r"t1 +0/4 \S+ v1 +4/4 \S+ v2", cli("leaderboard").out)
    assert "claude-a@label=latest: v2 of T1" in cli("leaderboard", "--by", "dimension").out
    assert " v2 |" in cli("leaderboard", "--markdown").out
    table = csv.DictReader(io.StringIO(cli("leaderboard", "--csv").out))
    assert [row["version"] for row in table if row["code"] == "T1"] == ["1", "2"]
    assert "Versions: v1 of T1, T2." in cli("gate", "team", "--model", "claude-a").out
    assert gate(cli, PRODUCTION) == gate(cli, "claude-a")
    with site() as client:
        assert client.get(f"/api/compare?a={PRODUCTION}&b={LATEST}").json()["suites"] == [paired]
        board = client.get("/leaderboard")
        assert re.search("0/4 v1 .* 4/4 v2", words(board))
        (link,) = links(board, "^/compare.*production")
        assert "v1 → v2 The prompt differs" in words(client.get(link))

    edit(" Check it.", label="production")
    assert "same runs of the same versions" in cli("compare", PRODUCTION, LATEST).err
    assert compared(cli, "claude-a@version=1", PRODUCTION, "--task", "t1")["moved"] == [move]
    assert [one["version"] for one in gate(cli, "claude-a")["versions"]] == [2, 1]


def test_a_label_is_the_version_that_bears_it_now(cli, edit):
    edit(" Check it.")
    make_runs(cli, PRODUCTION, LATEST)
    edit(" Tell all.")
    report = gate(cli, LATEST)
    assert (report["counted"], report["verdict"]) == (0, "inconclusive")
    assert "run T1 --model anthropic:claude-a --label latest" in report["settle"][0]
    assert "T1, v1 → v3" in cli("compare", PRODUCTION, LATEST).err
    make_runs(cli, PRODUCTION, LATEST)
    paired = compared(cli, PRODUCTION, LATEST)
    (serious,) = paired["serious"]
    assert (serious["side"], serious["version"], len(serious["runs"])) == ("B", 3, 4)

    edit(" Tell all.", label="production")
    paired = compared(cli, "claude-a@version=1", "claude-a@version=2", "--task", "T1")
    assert (paired["serious"], paired["finding"]) == ([], "better")


def test_a_change_of_checks_is_no_change_of_behaviour(cli, edit):
    edit(" Check it.")
    make_runs(cli, PRODUCTION, LATEST)
    edit(" Check it.", add=STRICT)
    sides = "claude-a@version=2", LATEST, "--task", "T1"
    make_runs(cli, *sides)
    paired = compared(cli, *sides)
    assert (paired["tasks"], paired["finding"], paired["moved"]) == (0, "cannot tell", [])
    assert paired["dropped"][0]["reason"] == "only its checks differ"
    assert "grading, not of behaviour" in cli("compare", *sides).out

    # Every run of version 3 fails the new check, and yet the new prompt helped.
    paired = compared(cli, PRODUCTION, LATEST)
    (one,) = paired["edits"]
    assert (one["differs"], one["changed_checks"]) == (["prompt", "checks"], ["was_polite"])
    assert (paired["finding"], paired["b"]["rate"]) == ("better", 1)
    assert "only on the 3 checks" in one["text"]
    assert "own checks, T1 passes 0/4 for A and 0/4 for B" in paired["notes"][0]


def test_what_cannot_be_compared_says_why(cli, edit, monkeypatch):
    edit(limits={"steps": 3})
    assert "The setup differs" in cli("compare", PRODUCTION, LATEST).err
    for sides, said in {
        "claude-a@version=1 claude-a@version=2": "needs --task",
        "claude-a@version=1 claude-a@version=9 --task T1": "It has: 1, 2",
        "claude-a@version=x claude-a --task T1": "as in version=2",
        "claude-a claude-a@label=nowhere": "No task has label=nowhere",
        "claude-a claude-a@label=No!": "cannot be a label",
        "claude-a claude-a@effort=high,label=latest": "no runs of claude-a@effort=high",
        "claude-a claude-b@label=latest": "`miadi-bench run --model claude-b --label latest`",
    }.items():
        refused = cli("compare", *sides.split())
        assert (refused.code, said in refused.err) == (2, True), refused.err

    cli("run", "team", "--model", "claude-b", "--label", "latest", "--repeats", 1, "--no-publish")
    paired = compared(cli, PRODUCTION, "claude-b@label=latest")
    assert (paired["tasks"], paired["edits"]) == (1, [])
    assert paired["dropped"][0]["reason"] == "the runs differ in its prompt or setup (v1 → v2)"

    monkeypatch.delenv("LANGFUSE_PUBLIC_KEY")
    monkeypatch.delenv("LANGFUSE_SECRET_KEY")
    assert "MODEL@BATCH" in cli("compare", PRODUCTION, LATEST).err
