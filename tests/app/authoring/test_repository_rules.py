"""Rules that stand in a repository's layer: listed, loaded, drafted for and taken out."""

import json
import shutil
from pathlib import Path

import pytest

from prompts.built import Built
from prompts.loader import load
from sandbox.constants import HOME
from sandbox.layers.store import LayerStore
from sandbox.layers.view import View
from tests.doubles.anthropic import bash, say, script
from tests.doubles.drafts import FARES, answers
from tests.doubles.repository import FILES, commit, git, repository
from tests.doubles.stacks import kept
from tests.doubles.user import hello, write_tasks

RULE = "Never push to `main` on a Friday."
SKILL = "---\ndescription: Cut a release.\n---\n\n- Always tag a release before you announce it.\n"
MORE = {
    "docs/style.md": "- Never write a price without its currency.\n",
    "kit/ship/SKILL.md": SKILL,
}
LOOK = """git status --short; git fetch -q; git log --format=%s origin/main; echo ---
git cat-file --batch-all-objects --batch | grep -aci friday; grep -c Friday CLAUDE.md"""


@pytest.fixture
def tern(cli):
    source = repository(files=FILES | {"notes.txt": f"Noor says: {RULE} Or else.\n"})
    (source / "notes.txt").unlink()
    (source / ".claude").mkdir()
    (source / ".claude/skills").symlink_to("../kit")
    (source / "AGENTS.md").symlink_to("CLAUDE.md")
    commit(source, MORE | {"CLAUDE.md": FILES["CLAUDE.md"] + "\nSee @docs/style.md\n"})
    git(source, "commit", "-q", "--allow-empty", "-m", f"Remind everyone: {RULE.lower()}")

    def made(**config):
        done = cli("init", "s", "--from", source)
        assert done.code == 0, done.err
        for task in Path("s").glob("t[0-9]*.yaml"):
            task.unlink()
        write_tasks("s", hello(**{"world": "tern", "rules": [RULE], "setup": None} | config))

    made.source = source
    return made


def ablate(cli, *more):
    given = "--model", "claude-m", "--tasks", "s", "--repeats", 1
    return cli("rules", "ablate", "CLAUDE.md:10", *given, *more)


def test_they_are_listed_once_and_a_lost_layer_does_not_read_as_lost_rules(tern, cli):
    tern()
    found = cli("rules", "coverage", "--tasks", "s", "--strict", "--json")
    files = {rule["file"] for rule in found.json["rules"]}
    assert files == {f"tern:~/tern/{path}" for path in ("CLAUDE.md", *MORE)}
    assert (found.code, found.json["covered"], found.json["stale"]) == (0, 1, [])

    digest = load(Path("s")).world_named("tern")[0].layers.repository
    shutil.rmtree(LayerStore.local().folder / digest)
    lost = cli("rules", "coverage", "--tasks", "s", "--strict")
    assert lost.code > 1 and "miadi-bench build" in lost.err


def test_an_ablated_rule_is_in_no_prompt_file_or_commit_and_git_status_is_clean(
    tern, cli, anthropic
):
    tern(controls=None)
    anthropic.models["claude-m"] = script(bash(LOOK), say("Done."))
    done = ablate(cli)
    assert done.code == 0, done.err

    seen = {}
    for request in (one for one in anthropic.requests if len(one["messages"]) > 1):
        system = json.dumps(request["system"])
        assert "without its currency" in system and "Cut a release." in system
        seen["Friday" in system] = request["messages"][-1]["content"][0]["content"]
    assert f"Remind everyone: {RULE.lower()}\nWork\nWork\n---\n4\n1" in seen[True]
    assert seen[False].startswith("Remind everyone:\nWork\nWork\n---\n0\n0")


def test_what_would_give_it_away_or_break_the_task_is_refused(tern, cli, anthropic):
    anthropic.models["claude-m"] = None
    commit(tern.source, {"hook.py": f"print('{RULE}')\n"})
    tern()
    assert "could still read the rule in ~/tern/hook.py." in ablate(cli, "--dry-run").err

    head = git(tern.source, "rev-parse", "--short", "HEAD").strip()
    write_tasks("s", hello(world="tern", rules=[RULE], setup=f"git show {head}"))
    assert f"names the commit {head}" in ablate(cli, "--dry-run").err


@pytest.mark.full
def test_an_install_cannot_make_git_status_tell_which_side_it_is(tern, cli, anthropic):
    anthropic.models["claude-m"] = None
    tern()
    folder = Path("s/worlds/tern")
    built, store = Built.read(folder), LayerStore.local()
    below = View(store.stack([built.layers.repository]))

    def after_install(*paths):
        left = {f"{HOME}/tern/{path}": below.get(f"{HOME}/tern/{path}") for path in paths}
        pins = built.layers.model_copy(update={"install": kept("install", left).digest})
        built.model_copy(update={"layers": pins}).write(folder)
        return ablate(cli, "--dry-run")

    assert after_install(".git/index").code == 0
    assert "`git status` would show CLAUDE.md." in after_install("CLAUDE.md").err


@pytest.mark.full
def test_a_drafter_is_shown_the_repositorys_rules_and_files(tern, cli, anthropic, monkeypatch):
    monkeypatch.setenv("MIADI_BENCH_JUDGE", "none")
    tern()
    anthropic.models["claude-writer"], anthropic.judge = None, answers(FARES)
    done = cli("rules", "draft", "CLAUDE.md:8", "--model", "claude-writer", "--tasks", "s")
    assert done.code == 0, done.err
    asked = json.dumps(anthropic.judged[0]["messages"])
    assert "lacks this rule" not in done.err
    assert all(text in asked for text in ("~/tern/fares.txt", "adult 12", "without its currency"))
