"""Neither side's edit is lost, whichever clone asks."""

import json
import shutil
import tempfile
from itertools import product
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from app.authoring.pushing import push
from app.settings import Settings
from app.worker.source import connect, open_library
from sync.editing import as_yaml
from sync.versions import comparable
from tests.doubles.team import NAME, Folder, bench


def texts(langfuse):
    return [version["prompt"] for version in langfuse.prompts[NAME]]


def test_an_edit_in_the_ui_survives_a_push_and_is_pulled(langfuse, repo, tmp_path):
    repo.sync("push")
    langfuse.save_in_ui(NAME, "Say hello twice.")
    clone = repo.clone(tmp_path / "clone")
    before = clone.file.read_text()
    assert clone.state() == "Langfuse changed"
    assert "left as it is" in clone.sync("push")
    clone.sync("pull", "--dry-run")
    assert clone.file.read_text() == before

    clone.sync("pull")
    *kept, note = clone.file.read_text().splitlines(keepends=True)
    assert "".join(kept) == before.replace("Say hello.", "Say hello twice.")
    assert note.startswith("# Last pulled")
    clone.sync("push")
    assert texts(langfuse) == ["Say hello.", "Say hello twice."]


def test_what_was_pulled_can_be_edited_and_pushed_from_any_clone(langfuse, repo, tmp_path):
    repo.sync("push")
    langfuse.save_in_ui(NAME, "Say hello twice.")
    repo.sync("pull")
    repo.edit("twice", "thrice")
    repo.commit()
    repo.clone(tmp_path / "clone").sync("push")
    assert texts(langfuse)[-1] == "Say hello thrice."


def test_a_discarded_pull_does_not_count(langfuse, repo):
    repo.sync("push")
    langfuse.save_in_ui(NAME, "Say hello twice.")
    repo.sync("pull")
    repo.git("checkout", ".")
    repo.edit("Say hello.", "Greet me.")
    assert repo.state() == "both changed"


def test_an_edit_in_the_file_survives_a_pull(langfuse, repo, tmp_path):
    repo.sync("push")
    repo.edit("Say hello.", "Greet me.")
    repo.commit()
    for side in (repo, repo.clone(tmp_path / "full"), repo.clone(tmp_path / "ci", "--depth=1")):
        assert "left as it is" in side.sync("pull")
        assert "Greet me." in side.file.read_text() and side.state() == "file changed"


def test_when_both_changed_nothing_does_until_a_side_is_chosen(langfuse, repo, tmp_path):
    repo.sync("push")
    langfuse.save_in_ui(NAME, "Typed.")
    repo.edit("Say hello.", "Greet me.")
    repo.add("miadi-bench-x2-other")
    repo.commit()
    clone = repo.clone(tmp_path / "clone")
    langfuse.calls.clear()
    for verb in ("push", "pull"):
        assert "prompt:" not in clone.sync(verb, code=2)
        done = clone.sync(verb, "--diff", code=2)
        assert "-prompt: Typed." in done and "+prompt: Greet me." in done
        assert f"sync push --force {NAME}" in done and f"sync pull --force {NAME}" in done
    assert not langfuse.writes and not clone.git("status", "--porcelain")

    clone.sync("pull", "--force", NAME)
    assert "Typed." in clone.file.read_text()
    repo.sync("push", "--force", NAME)
    assert texts(langfuse) == ["Say hello.", "Typed.", "Greet me."]
    assert "miadi-bench-x2-other" not in langfuse.prompts


def test_force_undoes_an_edit_on_one_side_only_where_it_is_named(langfuse, folder):
    folder.sync("push")
    langfuse.save_in_ui(NAME, "Typed.")
    langfuse.datasets["greetings"]["metadata"]["miadi_bench_suite"]["repeats"] = 9
    folder.edit("repeats: 2", "repeats: 3", "suite.yaml")
    folder.sync("push", "--force", "greetings")
    assert (folder.state(), folder.state("greetings")) == ("Langfuse changed", "in step")

    langfuse.datasets["greetings"]["metadata"]["miadi_bench_suite"]["repeats"] = 9
    folder.edit("repeats: 3", "repeats: 4", "suite.yaml")
    folder.sync("push", "--force", "X1")
    assert (folder.state(), folder.state("greetings")) == ("in step", "both changed")


def test_going_back_to_an_old_text_is_an_edit_on_either_side(langfuse, repo, tmp_path):
    repo.sync("push")
    repo.edit("Say hello.", "Greet me.")
    repo.commit()
    repo.sync("push")
    reverted = repo.clone(tmp_path / "reverted")
    reverted.git("revert", "--no-edit", "HEAD")
    assert reverted.state() == "file changed"
    langfuse.save_in_ui(NAME, "Say hello.")
    assert repo.clone(tmp_path / "clone").state() == "Langfuse changed"


def test_a_stale_clone_does_not_undo_a_colleagues_push(langfuse, repo, tmp_path):
    repo.sync("push")
    stale = repo.clone(tmp_path / "stale")
    repo.edit("Say hello.", "Greet me.")
    repo.edit("repeats: 2", "repeats: 3", "suite.yaml")
    repo.commit()
    repo.sync("push")
    assert (stale.state(), stale.state("greetings")) == ("Langfuse changed",) * 2
    stale.edit("Say hello.", "Wave.")
    assert stale.state() == "both changed"


def test_uncommitted_edits_and_folders_outside_git_push_in_turn(langfuse, repo, tmp_path):
    repo.sync("push")
    repo.edit("Say hello.", "One.")
    repo.sync("push")
    assert "uncommitted" in langfuse.prompts[NAME][-1]["commitMessage"]
    repo.edit("One.", "Two.")
    repo.sync("push")
    plain = Folder(shutil.copytree(repo.path, tmp_path / "plain", ignore=lambda *_: [".git"]))
    plain.edit("Two.", "Two and a half.")
    plain.sync("push", code=2)
    plain.sync("push", "--force")
    plain.edit("Two and a half.", "Two.")
    for old, new in (("Two.", "Three."), ("Three.", "Two.")):
        plain.edit(old, new)
        plain.sync("push")
    assert texts(langfuse) == ["Say hello.", "One.", "Two.", "Two and a half.", "Three.", "Two."]


@pytest.mark.parametrize(
    ("theirs", "ours"),
    [
        *product(["committed", "uncommitted", "outside git"], ["shallow", "outside git", "full"]),
        ("committed", "at their path"),
    ],
)
def test_a_push_that_has_not_seen_a_colleagues_does_not_supersede_it(
    langfuse, repo, tmp_path, theirs, ours
):
    repo.sync("push")
    colleague = repo.clone(tmp_path / "colleague")
    if theirs == "outside git":
        shutil.rmtree(colleague.path / ".git")
    colleague.edit("Say hello.", "Greet me.")
    colleague.edit("repeats: 2", "repeats: 3", "suite.yaml")
    if theirs == "committed":
        colleague.commit()
    colleague.sync("push", "--force")

    repo.edit("Say hello.", "Wave.")
    repo.edit("repeats: 2", "repeats: 4", "suite.yaml")
    repo.commit()
    shutil.rmtree(colleague.path)
    place = colleague.path if ours == "at their path" else tmp_path / "ours"
    blind = repo.clone(place, *["--depth=1"] * (ours != "full"))
    if ours == "outside git":
        shutil.rmtree(blind.path / ".git")
    langfuse.calls.clear()
    assert "changed both" in blind.sync("push", code=2)
    assert (blind.state(), blind.state("greetings")) == ("both changed",) * 2
    assert not langfuse.writes


def test_a_shallow_clone_pushes_once_it_has_fetched_the_history(langfuse, repo, tmp_path):
    repo.sync("push")
    for old, new in (("Say hello.", "One."), ("One.", "Two.")):
        repo.edit(old, new)
        repo.commit()
    clone = repo.clone(tmp_path / "ci", "--depth=1")
    assert "git fetch --unshallow" in clone.sync("push", code=2)
    clone.git("fetch", "-q", "--unshallow")
    clone.sync("push")
    assert texts(langfuse) == ["Say hello.", "Two."]


def test_a_copy_without_history_cannot_bury_an_edit_it_never_saw(langfuse, folder, tmp_path):
    folder.sync("push")
    copy = Folder(shutil.copytree(folder.path, tmp_path / "copy"))
    langfuse.save_in_ui(NAME, "Typed.")
    folder.sync("pull")
    folder.edit("Typed.", "Typed, and mended.")
    folder.sync("push")
    copy.edit("Say hello.", "Wave.")
    assert copy.state() == "both changed"


def test_a_gate_edited_in_the_ui_is_kept_and_pulled(langfuse, folder):
    folder.sync("push")
    stored = langfuse.datasets["greetings"]["metadata"]["miadi_bench_suite"]
    stored["gate"]["min_pass_rate"] = 0.5
    folder.sync("push")
    folder.sync("pull")
    text = (folder.path / "suite.yaml").read_text()
    assert text.startswith("name: greetings\nrepeats: 2  # enough\ngate:\n  min_pass_rate: 0.5\n")
    stored["gate"]["min_pass_rate"] = 0.9
    assert folder.state("greetings") == "Langfuse changed"
    stored["gate"]["min_pass_rate"] = 0.5
    folder.edit("repeats: 2", "repeats: 7", "suite.yaml")
    folder.sync("push")
    stored = langfuse.datasets["greetings"]["metadata"]["miadi_bench_suite"]
    assert (stored["repeats"], stored["gate"]) == (7, {"min_pass_rate": 0.5})


def test_a_typed_prompt_is_pulled_beside_a_broken_one(langfuse, folder, tmp_path):
    folder.sync("push")
    langfuse.save_in_ui("../miadi-bench-typed", "Line one.\r\nNo\n", look_for="It answers.")
    langfuse.save_in_ui("miadi-bench-empty", "No config yet.")
    new = Folder(tmp_path / "new")
    assert "miadi-bench-empty, version 1: config.look_for" in new.sync("pull", code=2)
    files = {str(path.relative_to(new.path)) for path in new.path.rglob("*.yaml")}
    assert files == {
        *(f"greetings/{name}.yaml" for name in (NAME, "suite")),
        "miadi/miadi-bench-typed.yaml",
    }
    assert len(json.loads(bench("tasks", "--tasks", new.path, "--json").out)) == 2
    langfuse.calls.clear()
    assert new.state("../miadi-bench-typed") == new.state("greetings") == "in step"


ODD = st.sampled_from(
    ["No", "null", "1.0", "a: b", "# x", " a\n", "a\r\nb\n\n", "{{x}}", "*a", "2"]
)
TEXT = (ODD | st.text(st.characters(exclude_categories=["Cs"], min_codepoint=1))).filter(str.strip)
DATA = st.recursive(
    TEXT | st.booleans() | st.none() | st.integers() | st.floats(-1e20, 1e20),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=6,
)
CHAT = st.lists(st.fixed_dictionaries({"role": st.just("user"), "content": TEXT}), min_size=1)


@pytest.mark.full
@settings(
    max_examples=50,
    deadline=None,
    derandomize=True,
    database=None,
    suppress_health_check=list(HealthCheck),
)
@given(TEXT | CHAT, TEXT, DATA)
def test_any_task_survives_a_round_trip_and_adds_no_version(langfuse, prompt, look_for, data):
    for kept in (langfuse.prompts, langfuse.datasets, langfuse.items):
        kept.clear()
    controls = {"reference": [{"call": "tool", "with": {"data": data}}]}
    config = {"suite": "s", "look_for": look_for, "controls": controls}
    first, second = (Folder(Path(tempfile.mkdtemp(dir="."))) for _ in range(2))
    document = {"name": NAME, "prompt": prompt, "config": config}
    first.file.write_text(as_yaml(document))
    loaded = Settings.load()

    def pushed(folder):
        library = open_library(loaded, folder.path)
        with connect(loaded) as connection:
            push(loaded, connection, library, lambda _: None, prove=False)
        return comparable(library.tasks[0].document)

    sent = pushed(first)
    assert comparable(open_library(loaded, None).tasks[0].document) == sent
    second.sync("pull")
    assert pushed(second) == sent and len(langfuse.prompts[NAME]) == 1
