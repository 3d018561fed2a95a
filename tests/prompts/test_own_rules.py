import re

import pytest

from prompts.own_rules import gather
from prompts.world import Rules
from sandbox.errors import BadInput
from tests.doubles.team import Folder

SKILL = "---\nname: ship\ndescription: Shipping\n---\nSteps"


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return str(root)


def project(folder):
    return f"projects/{re.sub('[^A-Za-z0-9]', '-', str(folder))}"


def test_only_rule_files_are_taken_from_a_config_folder(tmp_path):
    here = project(tmp_path)
    beside = [".credentials.json", "settings.json", "projects/-a/talk.jsonl", "plans/plan.md"]
    beside += ["skills/ship/.env", "skills/ship/token.txt", f"{here}/memory/keys.json"]
    beside += ["projects/-other/memory/MEMORY.md", f"{here}-2/memory/feedback_b.md"]
    own = {
        "CLAUDE.md": "Policy, and @more.md but not @settings.json",
        "more.md": "More",
        "rules/git.md": "Git, with hunter2-hunter2",
        "skills/ship/SKILL.md": SKILL,
        "memory/MEMORY.md": "- [A](feedback_a.md): first",
        "memory/feedback_a.md": "A",
        f"{here}/memory/feedback_a.md": "description: second",
    }
    folder = write(tmp_path / ".claude", own | dict.fromkeys(beside, "SECRET"))
    (tmp_path / ".claude/skills/ship/link.md").symlink_to(tmp_path / ".claude/.credentials.json")
    rules, said = gather([folder], ["hunter2-hunter2"])

    assert rules == Rules(
        policy=f"{own['CLAUDE.md']}\n\nMore\n\nGit, with [removed]",
        skills={"ship/SKILL.md": SKILL},
        memories={
            "feedback_a.md": "A",
            "feedback_a_2.md": "description: second",
            "MEMORY.md": "- [A](feedback_a.md): first\n- [feedback_a](feedback_a_2.md): second\n",
        },
        personal=True,
    )
    assert f"projects other than {tmp_path} (2)" in " ".join(said)
    assert "policy (CLAUDE.md, more.md, rules/git.md); skills (ship); memories (" in said[0]
    assert gather([str(tmp_path)], ["hunter2-hunter2"])[0] == rules


def test_a_subfolder_or_a_worktree_has_the_memories_of_its_repository(tmp_path, monkeypatch):
    repo = Folder.made(tmp_path / "my.shop", git=True)
    repo.git("worktree", "add", "-q", tmp_path / "branch")
    (repo.path / "api").mkdir()
    memories = {f"{project(repo.path)}/memory/a.md": "A", "projects/-other/memory/b.md": "B"}
    config = write(tmp_path / ".claude", memories)

    def taken(path, **options):
        return set(gather([path], **options)[0].memories) - {"MEMORY.md"}

    with pytest.raises(BadInput, match=f"only that of {tmp_path} counts"):
        taken(config)
    assert taken(config, repository=repo.path) == {"a.md"}
    assert taken(f"{config}/projects/-other/memory") == {"b.md"}
    for folder in (repo.path / "api", tmp_path / "branch"):
        monkeypatch.chdir(folder)
        assert taken(config) == taken(f"{config}/projects") == {"a.md"}


def test_several_paths_add_up_and_nothing_is_taken_twice(tmp_path):
    etc = write(tmp_path / "etc", {"CLAUDE.md": "One", "feedback_x.md": "X", "README.md": "No"})
    write(tmp_path, {"team.md": "Two", "ship/SKILL.md": SKILL})
    paths = [etc, f"{etc}/CLAUDE.md", str(tmp_path / "team.md"), str(tmp_path / "ship")]
    rules, said = gather(paths)

    assert rules.policy == "One\n\nTwo"
    assert (list(rules.skills), list(rules.memories)) == (
        ["ship/SKILL.md"],
        ["feedback_x.md", "MEMORY.md"],
    )
    assert said[1].endswith("nothing new.")


@pytest.mark.parametrize(
    ("paths", "complaint"),
    [
        (["absent"], "there is no"),
        (["settings.json"], "holds no rules"),
        (["."], "holds no rules"),
        (["none", "."], "stands alone"),
    ],
)
def test_what_holds_no_rules_is_refused(tmp_path, paths, complaint):
    write(tmp_path, {"settings.json": "{}"})
    with pytest.raises(BadInput, match=complaint):
        gather(paths)
