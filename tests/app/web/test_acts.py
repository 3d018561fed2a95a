"""What the command line can do, over HTTP and from the forms."""

import html
import json
import re
import threading
from pathlib import Path

import pytest

from app.store import batches, jobs, tables
from tests.app.worker.watching import Ledger, Turnstile
from tests.doubles.anthropic import say, script, verdict
from tests.doubles.candidates import candidate, run, suite
from tests.doubles.history import History
from tests.doubles.site import MARKUP, links, site, words
from tests.doubles.team import NAME, Folder
from tests.doubles.user import talk, until, write_tasks

ANA = {"by": "Ana"}
ORDER = {"tasks": ["s"], "models": ["control:idle"], "repeats": 1}
JUDGED = [{"name": "was_kind", "must": {"judge": "The reply is kind."}}]


def ended(client, accepted):
    assert accepted.status_code == 202, accepted.text

    def over():
        job = client.get(accepted.headers["location"]).json()
        return job["status"] in ("done", "failed") and job

    return until(over)


def refusal(answer, status=422):
    assert answer.status_code == status, answer.text
    return answer.json()["detail"]


def test_a_batch_takes_only_rules_that_the_server_offers(cli, anthropic, monkeypatch):
    anthropic.models["claude-x"] = script(say("Done."))
    for name in ("team", "more", "private"):
        Path(f"{name}.md").write_text(f"- THE-{name}-RULE")
    monkeypatch.setenv("MIADI_BENCH_RULE_SETS", "ours=team.md, ours=more.md")
    folder, order = write_tasks("s", talk()), ORDER | {"models": ["claude-x"]}
    with site(folder) as client:
        assert client.get("/api/rule-sets").json() == ["none", "ours"]
        for path in ("private.md", str(Path("private.md").absolute()), ".", "../ours"):
            said = refusal(client.post("/api/batches", json=order | {"rules": path}))
            assert "Choose from: none, ours" in said
        noted = {"rules": "Ours", "note": MARKUP, "by": " Ana "}
        id = client.post("/api/batches", json=order | noted).json()["id"]
        bare = client.post("/api/batches", json=order | {"rules": "none"}).json()["id"]
        line = client.get(f"/api/batches/{id}/progress").json()
        assert (line["rules"], line["note"], line["by"]) == ("ours", MARKUP, "Ana")
        for page in (client.get("/batches"), client.get(f"/batches/{id}")):
            assert MARKUP in words(page) and "by Ana" in words(page) and "<img" not in page.text

    served, without = (cli("resume", one, "--json").json["runs"][0] for one in (id, bare))
    first, second = (request.get("system", "") for request in anthropic.requests)
    assert "THE-team-RULE" in first and "THE-more-RULE" in first and "RULE" not in second
    flags = ["--model", "claude-x", "--repeats", 1, "--note", "By name.", "--by", "Bo", "--json"]
    typed = cli("run", "--tasks", folder, "--rules", "ours", *flags).json
    assert typed["runs"][0]["rules_digest"] == served["rules_digest"] != without["rules_digest"]
    plan = batches.get(Ledger().database, typed["id"]).plan
    assert (plan.note, plan.by, plan.rule_set) == ("By name.", "Bo", "ours")


@pytest.mark.parametrize("text", ["team.md", "none=team.md", "a b=team.md", "a="])
def test_a_set_of_rules_needs_a_name_and_a_path(cli, monkeypatch, text):
    monkeypatch.setenv("MIADI_BENCH_RULE_SETS", text)
    done = cli("tasks")
    assert done.code == 2 and "MIADI_BENCH_RULE_SETS" in done.err and "NAME=PATH" in done.err


def test_a_rerun_takes_the_left_out_runs_and_links_to_its_batch(cli, anthropic):
    folder = suite(3)
    first = run(cli, anthropic, {"claude-x": candidate({2: ["error", "pass"], 3: "fail"})})["id"]
    path = f"/api/batches/{first}/rerun"
    with site(folder) as client:
        assert "by" in refusal(client.post(path, json={"by": " "}))
        assert "no timeout" in refusal(client.post(path, json=ANA | {"timeouts": True}))
        new = client.post(path, json=ANA | {"note": "It was down."}).json()
        assert [one["code"] for one in new["runs"]] == ["T2"]
        assert "No worker is running" in refusal(client.post(path, json=ANA))

        again, original = client.get("/api/batches").json()
        assert (again["selection"], again["rerun"]["of"], again["by"]) == (["T2"], first, "Ana")
        assert (original["selection"], original["reruns"]) == (["team"], [new["id"]])
        listing = words(client.get("/batches"))
        assert f"T2 {new['id']}" in listing and f"team {first}" in listing
        assert links(client.get(f"/batches/{first}"), f"^/batches/{new['id']}$")
        assert links(client.get(f"/batches/{new['id']}"), f"^/batches/{first}$")
    assert cli("resume", new["id"], "--json").json["counts"] == {"pass": 1}


def test_an_override_is_signed_and_gets_past_no_veto_nor_unseen_runs():
    folder, history = suite(2, special={1: {"serious": True}}), History()
    history.add("claude-x", "p f")
    history.add("claude-leaky", "v p")
    order = {"suite": "team", "model": "claude-x", "verdict": "ship", "reason": "Slow."} | ANA
    with site(folder) as client:

        def gate():
            return client.get("/api/gate", params={"suite": "team", "model": "claude-x"}).json()

        def override(**changes):
            return client.post("/api/overrides", json=order | changes)

        seen = {"runs_digest": gate()["runs_digest"]}
        history.add("claude-x", "f f")
        assert "have changed" in refusal(override(**seen), 409)
        assert "reason" in refusal(override(reason=" "))
        assert "veto" in refusal(override(model="claude-leaky"))
        assert gate()["verdict"] == "hold"
        assert override().json()["override"]["by"] == "Ana" and gate()["verdict"] == "ship"

        page = client.post("/gate", data=order | {"verdict": "lift", "reason": MARKUP, "by": "Bo"})
        assert "Bo lifted an override" in words(page) and "<img" not in page.text
        assert gate()["verdict"] == "hold" and 'value="Bo"' in page.text
        refused = client.post("/gate", data=order | {"model": "claude-leaky"})
        assert refused.status_code == 422 and 'value="Slow."' in refused.text


def test_a_batch_is_discarded_and_put_back():
    folder, history = suite(2), History()
    history.add("claude-x", "p p")
    id, why = history.add("claude-x", "f f"), ANA | {"reason": "The wrong server."}
    with site(folder) as client:

        def verdict_now():
            return client.get("/api/gate?suite=team&model=claude-x").json()["verdict"]

        assert client.post(f"/api/batches/{id}/discard", json=why).json()["runs"] == 2
        assert verdict_now() == "ship" and "discarded" in words(client.get("/batches"))
        assert "Ana discarded this batch" in words(client.get(f"/batches/{id}"))
        twice = client.post(f"/batches/{id}", data=why | {"act": "discard"})
        assert twice.status_code == 422 and "discarded already" in words(twice)
        client.post(f"/batches/{id}", data=why | {"act": "discard", "undo": "True"})
        assert verdict_now() == "hold"
        refusal(client.post("/api/batches/nope/discard", json=why), 404)


def judged_batch(cli, anthropic, repeats):
    anthropic.models["claude-x"] = script(say("Hello."))
    folder = write_tasks("s", talk(checks=JUDGED))
    flags = ["--model", "claude-x", "--repeats", repeats, "--json"]
    return folder, cli("run", "--tasks", folder, *flags).json["id"]


def test_a_regrade_is_refused_at_once_or_done_as_a_job(cli, anthropic):
    folder, id = judged_batch(cli, anthropic, 2)
    anthropic.judge = lambda request: verdict("no", MARKUP)
    with site(folder) as client:

        def regrade(**more):
            return client.post("/api/regrades", json=ANA | {"batch": id} | more)

        def counts():
            return client.get(f"/api/batches/{id}").json()["counts"]

        assert id in refusal(regrade(batch=None))
        assert "folder" in refusal(regrade(folder="/"))
        refusal(regrade(batch="nope"), 404)
        assert "is not a model" in ended(client, regrade(judge="nonsense"))["problem"]
        tried = ended(client, regrade(dry_run=True))
        assert (len(tried["results"]), counts()) == (2, {"pass": 2})
        page = client.get(f"/jobs/{tried['id']}")
        assert "was_kind pass → fail" in words(page) and "<img" not in page.text

        hidden = re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', page.text)
        real = client.post(f"/batches/{id}", data={k: html.unescape(v) for k, v in hidden} | ANA)
        until(lambda: client.get(f"/api{real.url.path}").json()["status"] == "done")
        assert counts() == {"fail": 2} and "Regrade by Ana" in words(client.get(f"/batches/{id}"))

        write_tasks("s", talk(prompt="Another.", checks=JUDGED))
        assert "its prompt" in refusal(regrade())


def test_a_long_regrade_holds_up_no_request_and_the_next_server_finishes_it(cli, anthropic):
    folder, id = judged_batch(cli, anthropic, 3)
    judge, order = Turnstile(allowed=2), ANA | {"batch": id}
    anthropic.judge = lambda request: judge(request) and verdict("no")
    with site(folder) as client:
        accepted = client.post("/api/regrades", json=order)
        until(lambda: client.get(accepted.headers["location"]).json()["done"] == 2)
        assert client.post("/api/regrades", json=order).json()["id"] == accepted.json()["id"]

    asked = len(anthropic.judged)
    anthropic.judge = lambda request: verdict("no")
    with site(folder) as client, site(folder):
        job = ended(client, accepted)
        assert (job["status"], job["done"], job["total"], len(job["results"])) == ("done", 3, 3, 3)
        assert client.get(f"/api/batches/{id}").json()["counts"] == {"fail": 3}
    assert len(anthropic.judged) == asked + 1
    judge.allow()
    until(lambda: not any("in_thread" in one.name for one in threading.enumerate()))


def test_the_servers_folder_is_pushed_pulled_and_tried_as_a_draft(langfuse):
    folder = Folder.made(Path("greetings"))
    with site(folder.path) as client:

        def state():
            rows = client.get("/api/sync").json()["rows"]
            return next(row["state"] for row in rows if row["name"] == NAME)

        def sync(act, **more):
            return client.post(f"/api/sync/{act}", json=ANA | more)

        assert "folder" in refusal(sync("pull", folder="/tmp"))
        assert "Only a push" in refusal(sync("pull", label="staging"))
        assert ended(client, sync("push", dry_run=True))["lines"] and state() == "only in files"
        assert ended(client, sync("push"))["status"] == "done" and state() == "in step"
        assert "nope" in ended(client, sync("adopt", tasks=["nope"]))["problem"]

        langfuse.save_in_ui(NAME, "Say hello twice.")
        assert "Say hello twice." in words(client.get("/sync?diff=true"))
        page = client.post("/sync/pull", data=ANA | {"tasks": NAME})
        until(lambda: client.get(f"/api{page.url.path}").json()["status"] == "done")
        assert "Say hello twice." in folder.file.read_text()
        assert "Pull by Ana" in words(client.get("/sync"))

    with site() as client:
        assert "serve --tasks" in refusal(client.post("/api/sync/pull", json=ANA))
        Path(".env").write_text(f"MIADI_BENCH_WORLDS={folder.path}")
        assert "Nothing to pull." in ended(client, client.post("/api/sync/pull", json=ANA))["lines"]
        form = {"other_tasks": "X1", "models": "control:idle", "repeats": "1"}
        for more, shown in (({"label": "latest"}, "v2"), ({"version": "1"}, "v1"), ({}, "v1")):
            page = words(client.post("/batches", data=form | more))
            assert f"greet {shown}" in page and all(f"{k}={v}" in page for k, v in more.items())


def test_a_sync_whose_server_stopped_is_not_done_later(langfuse):
    database, folder = Ledger().database, Folder.made(Path("greetings"))
    asked = {"kind": "push", "by": "Ana", "request": ANA | {"force": True}}
    jobs.add(database, jobs.Job(id="j", created_at=1, progress=jobs.JobProgress(), **asked))
    database.change(tables.jobs.update().values(held_until=0))
    with site(folder.path) as client:
        assert "ask again" in until(lambda: client.get("/api/jobs/j").json()["problem"])
        assert "only in files" in json.dumps(client.get("/api/sync").json())


def test_without_langfuse_a_sync_says_what_to_set():
    with site(write_tasks("s", talk())) as client:
        assert "restart" in refusal(client.post("/api/sync/push", json=ANA))
        assert "LANGFUSE_PUBLIC_KEY" in words(client.get("/sync"))


def test_a_form_that_is_sent_again_says_so_once_and_keeps_any_name_of_a_task():
    with site(write_tasks("s", talk(code="T1"))) as client:
        first, again = (client.post("/batches", data=ORDER | {"key": "k"}) for _ in range(2))
        assert "No new batch" in words(again)
        assert "No new batch" not in words(first) + words(client.get(again.url))
        form = client.get(links(again, "^/batches/new")[0]).text
        assert 'name="other_tasks" value="T1"' in form and 'value="control:idle" checked' in form
