"""Tasks read from Langfuse."""

import json

import pytest

from app.settings import Settings
from app.worker.source import at_version, open_library, with_versions
from prompts.case import Case
from sandbox.errors import BadInput, NotFound
from tests.doubles.langfuse.common import Answer
from tests.doubles.team import NAME, bench


def library(label=None):
    return open_library(Settings.load(), None, label=label)


def test_a_worker_with_only_keys_gets_the_same_task_and_gate(langfuse, folder):
    folder.edit("repeats: 2", "gate: {min_task_rate: 0.6}\nrepeats: 2", "suite.yaml")
    chat = "[{role: system, content: Be brief.}, {role: user, content: Hi}]"
    folder.add("team/two turns", prompt=chat)
    folder.sync("push")
    files, held = open_library(Settings.load(), folder.path), library()
    assert [one.task for one in held.select([])] == [one.task for one in files.select([])]
    assert held.suites == files.suites and held.suite("greetings").gate.min_task_rate == 0.6


def test_a_label_decides_and_newer_versions_are_named(langfuse, folder):
    folder.sync("push")
    langfuse.save_in_ui(NAME, "Draft.")
    langfuse.save_in_ui("miadi-bench-draft", "Hi.", labels=[], look_for="It greets.")
    done = bench("tasks", "--json")
    assert [task["version"] for task in json.loads(done.out)] == [1]
    assert "using version 1, but version 2 is newer" in done
    assert "no version is labelled production: miadi-bench-draft" in done
    assert library("latest").select(["X1"])[0].task.prompt == "Draft."
    assert at_version(Settings.load(), None, "x1", 2).tasks[0].task.prompt == "Draft."
    with pytest.raises(NotFound, match="has no version 9"):
        at_version(Settings.load(), None, NAME, 9)
    with pytest.raises(NotFound, match="exactly one task"):
        at_version(Settings.load(), None, "greetings", 1)


def test_a_new_look_for_over_old_checks_draws_a_warning_until_they_change(langfuse, folder):
    folder.sync("push")
    langfuse.save_in_ui(NAME, look_for="The reply is in French.")
    langfuse.save_in_ui(NAME, "Salue-moi.", labels=["production"])
    assert "look_for has changed since version 1" in bench("tasks")
    checks = [{"name": "greeted", "must": {"reply": "Bonjour"}}]
    langfuse.save_in_ui(NAME, checks=checks, labels=["production"])
    assert "look_for has changed" not in bench("tasks")


@pytest.mark.parametrize(
    ("prompt", "config", "said"),
    [
        ("Hi.", {}, "config.look_for: is required"),
        ("Hi.", [1], "version 1: config: "),
        ([{"type": "placeholder", "name": "history"}], {"look_for": "x"}, "one user message"),
        ("@@@langfusePrompt:name=a|label=production@@@", {"look_for": "x"}, "links to another"),
    ],
)
def test_a_broken_prompt_is_named_and_hides_no_other(langfuse, folder, prompt, config, said):
    folder.sync("push")
    langfuse.save_in_ui("miadi-bench-bad", prompt)["config"] = config
    done = bench("tasks")
    assert NAME in done.out and "miadi-bench-bad, version 1" in done and said in done
    assert len(library().select(["greetings"])) == 1
    with pytest.raises(BadInput, match="miadi-bench-bad"):
        library().select(["miadi"])


def test_a_broken_gate_is_never_replaced_by_the_default(langfuse, folder):
    folder.sync("push")
    langfuse.datasets["greetings"]["metadata"]["miadi_bench_suite"]["gate"] = {"min_pass_rate": 9}
    with pytest.raises(BadInput, match=r"dataset greetings.*min_pass_rate"):
        library().select(["X1"])


def test_files_never_stand_in_for_a_langfuse_that_is_down(langfuse, folder, monkeypatch):
    assert "sync push" in bench("tasks", code=2)
    monkeypatch.setenv("LANGFUSE_BASE_URL", "http://127.0.0.1:9")
    done = bench("tasks", code=4)
    assert "cannot be reached" in done and "--tasks DIR" in done and not done.out
    assert NAME in bench("tasks", "--tasks", folder.path)


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (Answer(200, "<html>Sign in"), "does not answer as a recent Langfuse"),
        (Answer(301, "", {"Location": "https://elsewhere.example"}), "moved to"),
        (Answer(200, "fine"), "unreadable"),
        (Answer(200, {"data": 1}), "unreadable"),
    ],
)
def test_something_else_at_the_address_is_explained(langfuse, answer, said):
    langfuse.fail("GET", answer, times=9)
    assert said in bench("tasks", code=4)


@pytest.mark.parametrize("address", ["http://:1", "http://127.0.0.1:x", "http://127.0.0.1:99999"])
def test_a_malformed_address_is_refused(langfuse, monkeypatch, address):
    monkeypatch.setenv("LANGFUSE_BASE_URL", address)
    assert "LANGFUSE_BASE_URL is not an address" in bench("tasks", code=2)


def test_a_teams_own_world_is_found_through_a_setting(langfuse, folder, monkeypatch):
    (folder.path / "worlds/shop").mkdir(parents=True)
    (folder.path / "worlds/shop/world.yaml").write_text("{}")
    folder.edit("shell: false", "shell: false\n  world: shop")
    assert "MIADI_BENCH_WORLDS" in folder.sync("push")
    with pytest.raises(BadInput, match="MIADI_BENCH_WORLDS"):
        Case.of(library().tasks[0], library())
    monkeypatch.setenv("MIADI_BENCH_WORLDS", str(folder.path))
    assert Case.of(library().tasks[0], library()).world.name == "shop"


def test_a_file_has_a_version_only_if_langfuse_holds_the_same_content(langfuse, folder):
    def version():
        files = open_library(Settings.load(), folder.path)
        return with_versions(Settings.load(), files, files.tasks)[0].version

    assert version() is None
    folder.sync("push")
    langfuse.save_in_ui(NAME, "Draft.")
    assert version() == 1
    folder.edit("Say hello.", "Wave.")
    assert version() is None
