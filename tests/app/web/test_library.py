import threading

from app.web import task_cache
from tests.doubles.site import links, site, words
from tests.doubles.user import hello, talk, until, write_tasks


def settled(client):
    return until(
        lambda: (found := client.get("/api/library").json())["refreshing"] is False and found
    )


def test_cards_are_searched_filtered_and_paged_and_follow_their_files(cli):
    reference = {"reference": [{"say": "Done."}]}
    two = talk(
        "miadi-bench-t2-bye", "Say goodbye.", code="T2", domain="manners", controls=reference
    )
    folder = write_tasks("s", hello(), talk(code="T10", suite="other"), two)
    with site(folder) as client:

        def codes(**query):
            return [t["code"] for t in client.get("/api/library", params=query).json()["tasks"]]

        text = words(client.get("/?q=greeting"))
        for shown in ("X1", "files", hello()["config"]["look_for"], "58 characters", "kept_notes"):
            assert shown in text
        assert "T2" not in text and "not validated" in text
        assert codes() == ["T10", "T2", "X1"]
        assert codes(suite="s") == ["T2", "X1"]
        assert codes(domain="manners") == codes(q="GOODBYE say") == ["T2"]
        assert "No task matches" in words(client.get("/?q=zebra"))

        first = client.get("/api/tasks?limit=2")
        assert (len(first.json()), first.headers["x-total-count"]) == (2, "3")
        last = client.get(first.links["next"]["url"])
        assert ([task["code"] for task in last.json()], [*last.links]) == (["X1"], ["prev"])

        cli("validate", "T2", "--tasks", folder)
        proofs = [task["proof"] for task in client.get("/api/library").json()["tasks"]]
        assert proofs == ["unproven", "proven", "not validated"]

        write_tasks(folder, hello(prompt="Edited."))
        (folder / "broken.yaml").write_text("name: broken")
        text = words(client.get("/"))
        assert "Edited." in text and "1 task cannot be read" in text


def test_the_last_known_list_outlives_langfuse_and_a_restart(langfuse, monkeypatch):
    monkeypatch.setattr(task_cache, "FRESH_SECONDS", 3600)
    langfuse.save_in_ui("miadi-bench-t1-talk", "Say that it is done.", look_for="It says so.")
    with site() as client:
        (card,) = settled(client)["tasks"]
        assert card["version"] == 1 and "production" in card["labels"]
        (edit,) = links(client.get("/"), "/prompts/")
        assert edit.endswith("/prompts/miadi-bench-t1-talk?version=1")

    asked, may_answer = threading.Event(), threading.Event()

    def hang(call):
        asked.set()
        may_answer.wait(90)
        return 403

    langfuse.fail("GET", hang, times=1000)
    with site() as client:
        client.get("/")
        assert asked.wait(90)
        assert "Say that it is done." in words(client.get("/"))
        assert client.get("/api/library").json()["refreshing"]

        may_answer.set()
        assert settled(client)["problem"]
        text = words(client.get("/"))
        assert "This is the last known list, read" in text and " ago" in text
        assert "Say that it is done." in text

        langfuse.faults.clear()
        langfuse.save_in_ui("miadi-bench-t1-talk", "Say it anew.", labels=["production"])
        monkeypatch.setattr(task_cache, "FRESH_SECONDS", 0)
        until(lambda: "Say it anew." in words(client.get("/")))
        monkeypatch.setattr(task_cache, "FRESH_SECONDS", 3600)
        assert settled(client)["problem"] is None
