import csv
import io

import pytest
from fastapi.testclient import TestClient

from app.settings import Settings
from app.web.application import create_app
from app.web.context import Context
from prompts.world import Rules
from tests.doubles.candidates import gate, suite
from tests.doubles.history import History


def entries(cli, *more):
    (board,) = cli("leaderboard", "--json", *more).json["suites"]
    return {entry["name"].removeprefix("anthropic:"): entry for entry in board["entries"]}


def test_outages_are_shown_apart_and_leave_reliability_undefined(cli):
    suite(1)
    History().add("claude-a", "pppee")
    entry = entries(cli)["claude-a"]
    assert (entry["passes"], entry["counted"], entry["counts"]["error"]) == (3, 3, 2)
    assert (entry["k"], entry["pass_k"], entry["cost"], entry["seconds"]) == (5, None, 0.75, 10)
    shown = cli("leaderboard").out
    assert "3/3 (2 error)" in shown
    assert "not checked" in shown


def test_controls_are_hidden_once_a_model_has_run_and_only_like_is_ranked(cli):
    assert cli("leaderboard", "--json").json["suites"] == []
    suite(2)
    history = History()
    history.add("control:reference", "p p")
    assert entries(cli)["control:reference"]["rank"] is None
    history.add("claude-a", "pf ff")
    history.add("claude-b", "pp pt")
    history.add("claude-c", "pp -")
    history.add("claude-a", "pp pp", rules=Rules(), scale=4)
    ranks = {name: entry["rank"] for name, entry in entries(cli).items()}
    assert list(ranks.items()) == [
        ("claude-b", 1),
        ("claude-a", 2),
        ("claude-c", None),
        ("claude-a@rules=none,time=4", None),
    ]
    assert entries(cli, "--controls")["control:reference"]["rank"] is None


def test_each_cell_is_the_gates_pool_and_another_effort_is_another_row(cli):
    suite(2)
    history = History()
    history.add("claude-a", "ff ff", days_ago=40)
    whole = history.add("claude-a", "pf pf", days_ago=5)
    part = history.add("claude-a", "- pp", days_ago=2)
    history.add("claude-a", "pp pp", days_ago=1, effort="high")
    history.add("claude-a", "ee ee")
    entry, other = entries(cli).values()
    cells = [(cell["passes"], cell["counted"], cell["batch_id"]) for cell in entry["cells"]]
    assert cells == [(1, 2, whole), (3, 4, part)]
    assert [point["rate"] for point in entry["history"]] == [0, 0.5]
    report = gate(cli, "claude-a")
    assert (
        (entry["rate"], entry["verdict"]) == (report["rate"], report["verdict"]) == (0.625, "hold")
    )
    assert (other["terms"], other["rate"], other["verdict"]) == ("effort=high", 1, None)


@pytest.mark.parametrize(
    ("by", "rates"),
    [("domain", {"git": 0.5, "(none)": 0}), ("dimension", {"checking": 2 / 3, "finishing": 2 / 3})],
)
def test_grouping(cli, by, rates):
    suite(3, special={1: {"domain": "git"}, 2: {"domain": "git"}})
    History().add("claude-a", "ppp c f")
    groups = entries(cli, "--by", by)["claude-a"]["groups"]
    assert {group["name"]: group["rate"] for group in groups} == rates


def test_exports_keep_text_as_text(cli):
    domain = '=SUM(A1)|<b>x</b>,"\n[a](http://b)'
    suite(1, special={1: {"domain": domain, "code": "@T1"}})
    History().add("claude-a", "p")
    _, task, group = csv.DictReader(io.StringIO(cli("leaderboard", "--csv", "--by", "domain").out))
    assert task["domain"] == group["name"] == "'" + domain.replace("\n", " ")
    assert (task["code"], task["rate"]) == ("'@T1", "1.0")
    page = cli("leaderboard", "--markdown", "--by", "domain").out
    assert r'| =SUM(A1)\|&lt;b&gt;x&lt;/b&gt;," \[a\](http\://b) | 100%' in page
    assert entries(cli, "--by", "domain")["claude-a"]["groups"][0]["name"] == domain
    assert cli("leaderboard", "--csv", "--json").code == 2


def test_the_api_answers_as_the_command_line_does(cli):
    suite(2)
    history = History()
    history.add("claude-a", "pp pp")
    history.add("claude-b", "pp ff")
    app = create_app(Context(Settings.load(), history.database, None, None))
    client = TestClient(app, base_url="http://127.0.0.1")
    for path, words in {
        "leaderboard?suite=team&by=dimension": "leaderboard team --by dimension",
        "gate?suite=team&model=claude-b": "gate team --model claude-b",
        "compare?a=claude-a&b=claude-b": "compare claude-a claude-b",
    }.items():
        assert client.get(f"/api/{path}").json() == cli(*words.split(), "--json").json
    for path in ("gate?suite=team&model=%00", "leaderboard?suite=x", "compare?a=@&b="):
        assert client.get(f"/api/{path}").status_code == 404
