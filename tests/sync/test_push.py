import copy
import json

import pytest

from app.authoring.pushing import push_if_empty
from app.settings import Settings
from tests.doubles.langfuse.common import Answer
from tests.doubles.langfuse.test_double import EXCHANGES
from tests.doubles.team import NAME, Folder, bench

RACE = next(Answer(400, e["response"]) for e in EXCHANGES if "concurrent" in e["name"])


def labelled(langfuse, label="production", name=NAME):
    return next(version for version in langfuse.prompts[name] if label in version["labels"])


def test_a_push_stores_tasks_once_and_leaves_other_prompts_alone(langfuse, repo):
    for number in range(145):
        langfuse.save_in_ui(f"a-ceremony-{number}", "Unrelated.")
    others = copy.deepcopy(langfuse.prompts)
    assert "would add a version" in repo.sync("push", "--dry-run")
    assert not langfuse.writes

    assert "version 1, labelled production" in repo.sync("push")
    (version,) = langfuse.prompts[NAME]
    assert version["tags"] == ["miadi-bench"] and "production" in version["labels"]
    assert repo.git("rev-parse", "HEAD") in version["commitMessage"]
    assert langfuse.items[f"greetings:{NAME}"]["expectedOutput"] == "The reply greets."
    assert {config["name"] for config in langfuse.score_configs} == {"passed", "outcome"}
    assert len(langfuse.dashboards[0]["definition"]["widgets"]) == 1

    langfuse.calls.clear()
    assert "Nothing to push" in repo.sync("push")
    assert not langfuse.writes
    assert {name: langfuse.prompts[name] for name in others} == others


def test_a_label_is_given_without_a_new_version_and_a_rollback_stands(langfuse, folder):
    folder.sync("push")
    langfuse.prompts[NAME][0]["tags"].append("theirs")
    folder.edit("Say hello.", "Greet me.")
    folder.sync("push", "--label", "staging")
    assert (labelled(langfuse)["version"], labelled(langfuse, "staging")["version"]) == (1, 2)
    assert langfuse.items[f"greetings:{NAME}"]["input"] == "Say hello."
    folder.sync("push")
    assert labelled(langfuse)["version"] == len(langfuse.prompts[NAME]) == 2
    assert labelled(langfuse)["tags"] == ["miadi-bench", "theirs"]
    assert langfuse.items[f"greetings:{NAME}"]["input"] == "Greet me."

    folder.edit("Greet me.", "Greet us.")
    folder.sync("push")
    langfuse._label(langfuse.prompts[NAME][0], ["production"])
    assert "stays off" in folder.sync("push")
    assert labelled(langfuse)["version"] == 1
    folder.sync("push", "--force")
    assert labelled(langfuse)["version"] == 3


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("look_for:", "lookfor:", "look_for: is required"),
        ("shell: false", "world: nowhere", "no world named nowhere"),
        ("say: Hello.", "say: Bye.", "The control reference must pass greeted"),
        ("prompt: Say hello.", "prompt: [{role: user, content: Hi}]", "text prompt"),
        ("prompt: Say hello.", 'prompt: "a\\0b"', "cannot store NUL"),
        ("prompt: Say hello.", "prompt: " + "x" * 2**20, "1 MB at most"),
        (f"name: {NAME}", "name: a-ceremony", "that is not a task"),
        ("Say hello.", "Use sk-lf-double-secret.", "holds a key"),
    ],
    ids=["schema", "world", "proof", "text to chat", "nul", "size", "name taken", "key"],
)
def test_one_bad_task_stops_a_push_before_anything_is_written(langfuse, folder, old, new, said):
    langfuse.save_in_ui("a-ceremony", "Unrelated.")
    folder.sync("push")
    langfuse.calls.clear()
    folder.add("miadi-bench-a0-first")
    folder.edit(old, new)
    assert said in folder.sync("push", "--force", code=2)
    assert not langfuse.writes


def test_warnings_do_not_stop_a_push(langfuse, folder):
    langfuse.fail("/unstable/", Answer(404, "<!DOCTYPE html>"), times=99)
    (folder.path / "bare.yaml").write_text(
        "name: bare\nprompt: Hi\nconfig: {look_for: It greets., shell: false}\n"
    )
    done = folder.sync("push")
    assert "bare is unproven" in done and "dashboard was not set up" in done
    folder.edit("The reply greets.", "The reply is in French.")
    assert "look_for has changed since version 1" in folder.sync("push")
    assert len(langfuse.prompts[NAME]) == 2


def test_a_private_suite_is_not_sent(langfuse, folder):
    folder.edit("repeats: 2", "publish: false", "suite.yaml")
    assert "publish: false" in folder.sync("push", "--force")
    assert not langfuse.writes
    assert not any("greet" in call.path + json.dumps(call.query) for call in langfuse.calls)


@pytest.mark.parametrize("how", ["store, then drop", "store, then 500", "drop", 503, RACE])
def test_a_lost_answer_makes_no_second_version(langfuse, folder, how):
    langfuse.fail("POST /v2/prompts", how)
    folder.sync("push")
    assert len(langfuse.prompts[NAME]) == 1 and f"greetings:{NAME}" in langfuse.items


def test_a_push_waits_out_a_rate_limit_and_names_wrong_keys(langfuse, folder, monkeypatch):
    langfuse.fail("POST /dataset-items", Answer(429, "limit", {"Retry-After": "0"}))
    folder.sync("push")
    assert f"greetings:{NAME}" in langfuse.items
    monkeypatch.setenv("LANGFUSE_SECRET_KEY", "sk-lf-mistaken")
    done = folder.sync("push", code=4)
    assert "refused the keys" in done and "sk-lf-mistaken" not in done


@pytest.mark.parametrize("how", [RACE, None], ids=["refused", "both stored"])
def test_the_loser_of_two_pushes_at_once_overwrites_nothing(langfuse, repo, tmp_path, how):
    """langfuse/langfuse#15923"""
    repo.sync("push")
    rival = repo.clone(tmp_path / "rival")
    for side, words in ((repo, "Greet me."), (rival, "Greet them.")):
        side.edit("Say hello.", words)
        side.commit()

    def rival_pushes(_):
        rival.sync("push")
        return how

    langfuse.fail("POST /v2/prompts", rival_pushes)
    assert "theirs is kept" in repo.sync("push", code=2)
    assert labelled(langfuse)["prompt"] == labelled(langfuse, "latest")["prompt"] == "Greet them."
    assert (repo.state(), rival.state()) == ("both changed", "in step")


def test_an_edit_saved_during_a_push_stays_the_newest(langfuse, folder):
    folder.sync("push")
    folder.edit("Say hello.", "Greet me.")
    langfuse.fail("POST /v2/prompts", lambda _: langfuse.save_in_ui(NAME, "Typed.") and None)
    folder.sync("push", code=2)
    assert labelled(langfuse, "latest")["prompt"] == "Typed."
    assert labelled(langfuse)["version"] == 1
    assert folder.state() == "both changed"


def test_a_gate_saved_during_a_push_is_kept(langfuse, folder):
    folder.sync("push")
    folder.edit("repeats: 2", "repeats: 3", "suite.yaml")
    stored = langfuse.datasets["greetings"]["metadata"]["miadi_bench_suite"]
    langfuse.fail(f"GET /v2/prompts/{NAME}", lambda _: stored.update(repeats=9))
    assert "during this push" in folder.sync("push", code=2)
    assert folder.state("greetings") == "both changed"


def test_a_task_that_moves_to_another_suite_gets_an_item_of_its_own(langfuse, folder):
    """langfuse/langfuse#2167"""
    folder.sync("push")
    folder.edit("name: greetings", "name: manners", "suite.yaml")
    folder.sync("push")
    states = {id: item["status"] for id, item in langfuse.items.items()}
    assert states == {f"greetings:{NAME}": "ARCHIVED", f"manners:{NAME}": "ACTIVE"}


@pytest.mark.full
def test_an_empty_project_is_given_the_bundled_tasks_once(langfuse):
    langfuse.save_in_ui("a-ceremony", "Unrelated.")
    assert "held no tasks" in push_if_empty(Settings.load())
    assert push_if_empty(Settings.load()) is None
    listed = json.loads(bench("tasks", "miadi", "--json").out)
    assert {"B1", "B5"} <= {task["code"] for task in listed if task["version"] == 1}
    states = {row["state"] for row in json.loads(bench("sync", "status", "--json").out)}
    assert states <= {"in step", "private"}


def test_sync_without_keys_says_which_to_set(tmp_path):
    assert "LANGFUSE_PUBLIC_KEY" in Folder.made(tmp_path / "t").sync("status", code=2)


def test_a_suite_that_turns_private_publishes_no_more_runs(cli, langfuse, folder):
    folder.sync("push")
    folder.edit("repeats: 2", "publish: false\nrepeats: 2", "suite.yaml")
    assert "turned its `publish` off" in folder.sync("push")
    langfuse.calls.clear()
    assert cli("run", "greetings", "--model", "control:reference").code == 0
    assert not langfuse.writes
