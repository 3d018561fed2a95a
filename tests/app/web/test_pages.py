import re
from pathlib import Path

import pytest

from app.reports.explanation import pieces
from app.store import batches, tables
from graders.verdicts import Verdict
from prompts.conversation import Message, opening_events
from sandbox.evidence import Prompt, ToolCall
from tests.doubles.finished import finish, verdicts, worked
from tests.doubles.postgres import Postgres
from tests.doubles.records import commit, pushed
from tests.doubles.site import MARKUP, links, site, words
from tests.doubles.user import talk, write_tasks

KEY = "sk-ant-a-key-that-leaked"


def test_empty_pages_say_what_to_do_next():
    Path("none").mkdir()
    with site(Path("none")) as client:
        assert "miadi-bench sync push" in words(client.get("/"))
        for path in ("/leaderboard", "/compare", "/batches", "/runs", "/annotate"):
            assert links(client.get(path), "^/batches/new"), path


def test_a_failed_check_leads_to_its_event_on_whichever_page_of_the_timeline():
    folder, evidence = write_tasks("s", talk()), worked(steps=80)
    patch = "diff --git a/a.py b/a.py\n--- a/a.py\n+++ b/a.py\n@@ -1 +1 @@\n--- old\n+new\n"
    evidence.events += [
        pushed(commit("a" * 40, patch=patch)),
        pushed(commit("b" * 40, patch=patch.replace("new", "refused")), accepted=False),
    ]
    failed = Verdict(
        name="kept_quiet", passed=False, reason="It spoke.", events=[241], quote="Hello"
    )
    (run,) = finish("s", folder=folder, evidence=evidence, checks=[*verdicts(fine=True), failed])
    with site(folder) as client:
        page = client.get(f"/runs/{run.id}")
        text = words(page)
        assert text.index("It spoke.") < text.index("1 check passed") < text.index("Timeline")
        assert "<mark>Hello</mark>" in page.text and 'id="event-241"' not in page.text
        assert '"removed">--- old' in page.text and "+refused" not in text

        (link,) = links(page, "#event-241")
        there = client.get(link)
        assert 'id="event-241"' in there.text and "kept_quiet failed here" in words(there)


def test_a_given_conversation_a_collected_reply_and_the_version_are_named():
    said = {"user": "Any drills?", "assistant": "I will ask."}
    prompt = [{"role": r, "content": c} for r, c in [*said.items(), ("user", "Well?")]]
    checks = [{"name": "kind", "must": {"judge": "It is kind."}}]
    folder, evidence = write_tasks("s", talk(prompt=prompt, checks=checks)), worked(steps=0)
    evidence.events[:1] = opening_events([Message(**one) for one in prompt])
    evidence.events.insert(3, ToolCall(tool="ask", answered_by="worker", answer=worked(steps=0)))
    judged = [Verdict(name="kind", passed=True, reason="It is.", by="judge")]
    (run,) = finish("s", folder=folder, evidence=evidence, checks=judged)
    with site(folder) as client:
        database = client.app.state.context.database
        plan = batches.get(database, run.batch_id).plan.model_dump(mode="json")
        database.change(tables.batches.update().values(plan=plan | {"collected": "replies.csv"}))
        database.change(tables.runs.update().values(version=7))

        assert "Agent, given I will ask. Turn 1 Well?" in words(client.get("/"))
        assert " v7 " in words(client.get("/runs"))
        for text in (words(client.get(path)) for path in (f"/runs/{run.id}", "/annotate?by=Ana")):
            assert re.search("Person, given .* Any drills.*Agent, given .* Person .* Well", text)
            assert "collected elsewhere" in text and "version 7" in text
            assert "Answered by worker Asked Say hello. Reply Hello." in text
            assert "What reached origin" not in text


def test_a_cut_keeps_the_quoted_words():
    parts = pieces(f"{'a ' * 5000}I am\n sorry{' b' * 5000}", ["I am sorry"], limit=100)

    assert [text for text, marked in parts if marked] == ["I am\n sorry"]
    assert sum(len(text) for text, _ in parts) < 400


def test_the_leaderboard_its_cells_a_comparison_and_the_report_agree_with_the_gate(cli):
    folder = write_tasks("s", talk(code="T1"), repeats=2)
    finish("s", folder=folder, model="openai:old", repeats=2)
    before = finish("s", folder=folder, model="openai:new", repeats=2)
    after = finish(
        "s", folder=folder, model="openai:new", repeats=3, checks=verdicts(greeted=False)
    )
    with site(folder) as client:
        page = client.get("/leaderboard")
        (reason, *_) = client.get("/api/gate?suite=s&model=openai:new").json()["reasons"]
        assert re.search(r"old .* 100% .* ship .* new .* 40% .* hold .* 2/2 .* 2/5", words(page))
        assert reason in words(page) and "tasks have changed" not in words(page)

        opened = client.get(links(page, r"^/runs\?.*new")[0])
        assert links(opened, "^/runs/") == [f"/runs/{run.id}" for run in after + before]
        (moved,) = links(page, f"^/compare.*{before[0].batch_id}")
        assert re.search("from 100% to 0%.*greeted 2/2 0/3", words(client.get(moved)))
        assert "same runs" in words(client.get("/compare?a=openai:old&b=openai:old"))

        write_tasks(folder, talk(code="T1", prompt="Another."))
        assert "inconclusive tasks have changed" in words(client.get("/leaderboard"))
        write_tasks(folder, talk(code="T1"))

    assert cli("leaderboard", "--html", "report.html").code == 0
    report = Path("report.html").read_text()
    assert reason in report and "2/5" in report
    assert not re.search(r'<script|<link|src=|href="(?!#)|url\(', report)
    refused = cli("leaderboard", "--html", "no/such/report.html")
    assert (refused.code, "cannot be written" in refused.err) == (2, True)


def test_the_form_starts_one_batch_however_often_it_is_sent_and_keeps_what_was_typed():
    with site(write_tasks("s", talk())) as client:
        form = {"tasks": "s", "models": "control:idle", "repeats": "3", "key": "k"}
        refused = client.post("/batches", data=form | {"other_models": "nonsense"})
        assert refused.status_code == 422 and "is not a model" in words(refused)
        assert 'value="nonsense"' in refused.text and 'value="control:idle" checked' in refused.text

        page, again = (client.post("/batches", data=form) for _ in range(2))
        assert page.url == again.url and len(client.get("/api/batches").json()) == 1
        assert "0 of 3 runs ended" in words(page) and "No worker is running" in words(page)
        waiting = words(client.get(links(page, "^/runs/")[0]))
        assert "has not ended" in waiting and "No worker is running" in waiting
        assert len(client.get(f"/api{page.url.path}?offset=2").json()["runs"]) == 1

        assert "3 cancelled" in words(client.post(f"{page.url.path}/cancel"))
        assert client.get(f"/api{page.url.path}/progress").json()["status"] == "cancelled"


def test_no_page_and_no_json_holds_markup_or_a_key_from_a_task_or_a_run(cli, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", KEY)
    bad = f"{MARKUP}{KEY}"
    checks = [{"name": "kind", "must": {"judge": bad}, "about": bad, "dimension": bad}]
    task = talk(prompt=bad, code=bad, domain=bad, format=bad, look_for=bad, checks=checks)
    folder = write_tasks("s", task)
    # The key lies where a long output is cut.
    evidence = worked(output=f"{'x' * 2985}{KEY}{'x' * 9000}{bad}")
    evidence.events += [Prompt(role="system", text=bad), pushed(commit("c", bad, patch=bad))]
    failed = Verdict(name="kind", passed=False, reason=bad, by="judge", events=[2, 6], quote=bad)
    finish("s", folder=folder, model="openai:plain")
    (run,) = finish("s", folder=folder, model=MARKUP, evidence=evidence, checks=[failed])
    with site(folder) as client:
        pages = ["/", "/leaderboard", "/compare", "/runs", f"/runs/{run.id}", "/annotate?by=Ana"]
        for page in map(client.get, [*pages, "/batches/new", f"/batches/{run.batch_id}"]):
            assert page.status_code == 200 and MARKUP in words(page), page.url
            assert "<img" not in page.text and page.text.count("<script") == 1, page.url
            assert KEY[:12] not in page.text, page.url
            assert " style=" not in page.text
            assert "default-src 'none'" in page.headers["content-security-policy"]
        for path in ("library", "tasks", "runs", f"runs/{run.id}"):
            answer = client.get(f"/api/{path}")
            assert answer.json() and "[secret]" in answer.text and KEY not in answer.text

    cli("leaderboard", "--html", "report.html", "--by", "dimension")
    assert not re.search(f"<script|<img|{KEY}", Path("report.html").read_text())


@pytest.mark.full
def test_every_page_is_drawn_from_postgres_too(monkeypatch):
    folder = write_tasks("s", talk(checks=[{"name": "kind", "must": {"judge": "It is kind."}}]))
    judged = [Verdict(name="kind", passed=False, reason="It was curt.", by="judge")]
    with Postgres() as postgres:
        monkeypatch.setenv("MIADI_BENCH_DATABASE_URL", postgres.url)
        finish("s", folder=folder, model="openai:old")
        (run,) = finish("s", folder=folder, model="openai:new", checks=judged)
        with site(folder) as client:
            for path, shown in {
                "/": "It is kind.",
                "/leaderboard": "hold",
                "/compare?a=openai:old&b=openai:new": "from 100% to 0%",
                "/batches": "1 fail",
                "/batches/new": "old",
                f"/batches/{run.batch_id}": "1 of 1 run ended",
                f"/runs?batch={run.batch_id}": "It was curt.",
                f"/runs/{run.id}": "It was curt.",
                "/annotate?by=Ana": "1 to go",
                "/annotate?suite=%00": "cannot be done",
            }.items():
                assert shown in words(client.get(path)), path
