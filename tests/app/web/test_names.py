import re

from graders.verdicts import Verdict
from tests.doubles.finished import finish
from tests.doubles.site import site, words
from tests.doubles.user import talk, until, write_tasks

JUDGED = [{"name": "kind", "must": {"judge": "It is kind."}}]
CURT = [Verdict(name="kind", passed=False, reason="It was curt.", by="judge")]


def offered(page, name):
    """The options of a list, with the chosen one starred."""
    (options,) = re.findall(rf'(?s)<select[^>]* name="{name}".*?</select>', page.text)
    return [v + "*" * bool(on) for v, on in re.findall(r'value="([^"]+)"( selected)?', options)]


def library():
    return write_tasks(
        "team",
        talk("one", code="T1", domain="consent", checks=JUDGED),
        talk("two", code="T2", domain="voice"),
        talk("twin", code="T2", domain="care", suite="other"),
        talk("unrun", code="T3", suite="new"),
    )


def test_runs_are_filtered_by_any_name_that_run_takes_and_a_wrong_one_is_named():
    folder = library()
    (one, _) = finish("team", folder=folder, model="anthropic:claude-a")
    finish("other", folder=folder, model="openai:b")
    with site(folder) as client:
        for query, tasks in {
            "task=t1": ["one"],
            "task=ONE": ["one"],
            "task=T2": ["twin", "two"],
            "task=T2&suite=Team": ["two"],
            "model=claude-a&outcome=PASS": ["one", "two"],
            "model=OpenAI:B": ["twin"],
            f"batch={one.batch_id}&task=+T1+": ["one"],
            "task=T3": [],
            "suite=new": [],
        }.items():
            assert [run["task"] for run in client.get(f"/api/runs?{query}").json()] == tasks, query
            page = client.get(f"/runs?{query}")
            assert page.status_code == 200 and f" {len(tasks)} run" in words(page), query

        page = client.get("/runs?suite=TEAM&task=T1&model=claude-a")
        assert offered(page, "suite") == ["other", "team*"]
        assert offered(page, "task") == ["one*", "two"]
        assert offered(page, "model") == ["anthropic:claude-a*", "openai:b"]
        for name in ("task", "suite", "model", "outcome", "batch"):
            page = client.get(f"/runs?{name}=nope")
            assert page.status_code == 404
            assert re.search(f"(?i)no (such )?{name}[^.]* nope", words(page)), name
            assert client.get(f"/api/runs?{name}=nope").json() == []


def test_the_library_takes_names_in_any_case_and_offers_only_the_suites_domains():
    with site(library()) as client:
        assert offered(client.get("/"), "domain") == ["care", "consent", "voice"]
        page = client.get("/?suite=Team&domain=CONSENT")
        assert offered(page, "domain") == ["consent*", "voice"] and "1 task from" in words(page)
        for query, message in {
            "suite=tema": "No such suite: tema. Choose from: team",
            "suite=team&domain=care": "No such domain in team: care.",
        }.items():
            page = client.get(f"/?{query}")
            assert page.status_code == 404 and message in words(page)


def test_annotating_takes_the_same_names_and_never_calls_a_wrong_one_finished():
    folder = library()
    (run,) = finish("one", folder=folder, checks=CURT)
    finish("other", folder=folder)
    with site(folder) as client:
        for query in ("suite=Team", f"batch={run.batch_id}"):
            assert "1 to go" in words(client.get(f"/annotate?by=Ana&{query}"))
            assert client.get(f"/api/annotations/pending?by=Ana&{query}").json()["left"] == 1
        assert offered(client.get("/annotate?suite=Team"), "suite") == ["other", "team*"]
        for query, message in {
            "suite=tema": "No such suite: tema",
            "batch=nope": "no batch nope",
            "suite=other": "This suite has no judged check",
        }.items():
            text = words(client.get(f"/annotate?by=Ana&{query}"))
            assert message in text and "graded them all" not in text


def test_a_prompt_written_in_langfuse_goes_by_the_code_in_its_name_and_asks_to_be_adopted(langfuse):
    langfuse.save_in_ui("miadi-bench-b1-finish-line", "Fix it.", look_for="It is pushed.")
    with site() as client:
        text = until(lambda: "Fix it." in (text := words(client.get("/"))) and text)
        assert "B1 finish-line not adopted" in text and "sync adopt" in text
        assert "version 1" in text and "proof failed" not in text
        assert client.get("/runs?task=b1").status_code == 200
