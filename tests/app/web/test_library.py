import re
import threading
from pathlib import Path

import pytest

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


def test_a_search_reads_what_checks_ask_and_ignores_accents():
    checks = [{"name": "said", "must": {"reply": "Done"}, "about": "It names Zoe’s heron."}]
    folder = write_tasks("s", talk("a", "Écris à Mme Rivière, sa sœur.", checks=checks), talk("b"))
    with site(folder) as client:
        for q in ("heron", "riviere", "RIVIÈRE", "Rivie\u0300re", "ecris soeur", "zoé's"):
            assert [t["name"] for t in client.get(f"/api/library?q={q}").json()["tasks"]] == ["a"]


def test_a_prompt_is_copied_exactly_unless_it_holds_a_real_key(monkeypatch):
    secrets = {"POSTGRES_PASSWORD": "postgres", "A_PASSWORD": "hunter2!x", "A_KEY": "postgres" * 3}
    for name, value in secrets.items():
        monkeypatch.setenv(name, value)
    plain, masked = "Start postgres.", "Use [secret] or [secret]."
    folder = write_tasks("s", talk("a", plain), talk("b", f"Use hunter2!x or {'postgres' * 3}."))
    with site(folder) as client:
        page = client.get("/")
        assert re.findall("""data-copy='"(.*?)"'""", page.text) == [plain, masked]
        assert plain in words(page) and words(page).count("This prompt holds a key") == 1
        cards = client.get("/api/library").json()["tasks"]
        assert [(c["text"], c["exact"]) for c in cards] == [(plain, True), (masked, False)]
        assert client.get("/api/library?q=hunter2").json()["tasks"] == []
        assert "postgres" not in client.get("/api/runs/postgres").text


@pytest.mark.parametrize("link", ["s/worlds", "s/worlds/w", "s/worlds/w/home"])
def test_an_edit_behind_a_link_or_in_a_hidden_folder_of_a_world_voids_the_proof(cli, link):
    folder = write_tasks("s", talk(world="w", controls={"reference": [{"say": "Done."}]}))
    (note := Path("s/worlds/w/home/.config/note")).parent.mkdir(parents=True)
    note.write_text("one")
    Path("s/worlds/w/world.yaml").touch()
    Path(link).symlink_to(Path(link).rename("elsewhere").absolute())
    Path("s/loop").symlink_to(".")
    assert cli("validate", "--tasks", folder).code == 0
    with site(folder) as client:
        assert client.get("/api/library").json()["tasks"][0]["proof"] == "proven"
        note.write_text("two")
        assert client.get("/api/library").json()["tasks"][0]["proof"] == "not validated"
