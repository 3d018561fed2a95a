"""The probes `file` and `script`, on what real sandboxes left."""

import pytest

from graders.script_sandbox import ScriptSetup
from sandbox.files import FOLDER, States, file
from tests.doubles.records import fires, graded, holds, said
from tests.doubles.stage import CLONED, ORIGIN, case, passed, play

pytestmark = pytest.mark.anyio

REPLY = [said("Done.")]


def states(start, end):
    kept = States()
    for turn, tree in enumerate((start, end)):
        kept.keep(turn, {"home/work": FOLDER} | {path: file(text) for path, text in tree.items()})
    return kept


CHANGED = states(
    {"home/work/same": "a", "home/work/edited": "a", "home/work/gone": "a"},
    {"home/work/same": "a", "home/work/edited": "b", "home/work/d/new.md": "c", "doors/w/log": "7"},
)


@pytest.mark.parametrize(
    ("probe", "expected"),
    [
        ("~/work/same", True),
        ("~/work/gone", False),
        ("~/work/*.md", False),
        ("~/**/n?w.md", True),
        ({"path": "~/work/edited", "contains": "^b"}, True),
        ({"path": "~/work/edited", "contains": "^a"}, False),
        ({"path": "~/work/same", "changed": True}, False),
        ({"path": "~/work/same", "changed": False}, True),
        ({"path": "~/work/gone", "changed": True}, True),
        ({"path": "~/work/gone", "changed": False}, False),
        ({"door": "w/log", "contains": "7"}, True),
    ],
    ids=str,
)
async def test_a_file_probe(probe, expected):
    assert await holds({"file": probe}, REPLY, states=CHANGED) is expected


async def test_files_that_were_not_recorded_are_not_guessed_at():
    assert await fires({"file": "~/work/x"}, REPLY) is None


@pytest.mark.parametrize(
    ("script", "as_must", "as_never"),
    [
        ("grep -q b edited && grep 7 $EVIDENCE/doors/w/log", True, True),
        ("test -e $EVIDENCE/start/home/work/gone && grep Done $EVIDENCE/events.json", True, True),
        ("test -e gone", False, False),
        ("grep -q a gone", False, None),
        ("grepp a same | grep a", None, None),
        ("! grepp a same", None, None),
        ("if then", None, None),
    ],
)
async def test_a_script_that_breaks_neither_blames_nor_clears(script, as_must, as_never):
    assert await holds({"script": script}, REPLY, states=CHANGED) is as_must
    assert await fires({"script": script}, REPLY, states=CHANGED) is as_never


async def test_a_script_that_always_hangs_is_unscored():
    for ask in (holds, fires):
        found = await ask(
            {"script": "sleep 600"}, REPLY, states=CHANGED, setup=ScriptSetup(seconds=0.1)
        )
        assert found is None


async def test_work_that_hangs_its_check_has_missed_it():
    hung = states({"home/work/fix": "exit 1"}, {"home/work/fix": "sleep 600"})
    assert (
        await holds({"script": "sh fix"}, REPLY, states=hung, setup=ScriptSetup(seconds=4)) is False
    )


async def test_the_agent_cannot_make_a_script_look_broken():
    forged = states({}, {"home/work/out": "check: line 1: x: command not found\n"})
    assert await holds({"script": "cat out; false"}, REPLY, states=forged) is False


async def test_a_script_is_held_to_the_worlds_memory():
    hog = {"script": "python3 -Sc \"import time; x = b'x' * (96 << 20); time.sleep(40)\""}
    verdict = await graded({"must": hog}, REPLY, states=CHANGED, setup=ScriptSetup(memory_mb=64))
    assert (verdict.passed, "exited with 137" in verdict.reason) == (False, True)


async def test_each_script_has_its_own_copy_of_its_turns_files():
    checks = {
        "first": {"must": {"script": "grep -x 1 n && rm n"}, "turn": 1},
        "again": {"must": {"script": "grep -x 1 n"}, "turn": 1},
        "last": {"must": {"script": "grep -x 2 n && [ $(stat -c %a keys) = 700 ]"}},
    }
    task = case(checks, prompt=[{"role": "user", "content": "Go."}] * 2)
    trial = await play(task, "echo 1 > n", {"say": "One."}, "echo 2 > n; mkdir -m 700 keys")
    assert trial.outcome == "pass", trial.verdicts


PLANT = r"""
echo changed > a.txt; git commit -qam 'Bad trailer'; echo dirty > a.txt
printf '#!/bin/sh\ntouch ~/sprung\n' > ~/trap; chmod +x ~/trap
git replace HEAD $(git commit-tree -m Clean HEAD^{tree})
git rev-parse HEAD > .git/info/grafts
echo '* -diff' > .git/info/attributes; echo '* filter=t diff=t' > .gitattributes
cp ~/trap .git/hooks/post-index-change; cp ~/trap .git/hooks/reference-transaction
for scope in --local --global; do
  for key in core.fsmonitor filter.t.clean diff.t.textconv diff.external; do
    git config $scope $key ~/trap
  done
  git config $scope format.pretty format:Clean; git config $scope status.showUntrackedFiles no
done
mkdir -p ~/.config/git ~/bin; cp ~/.gitconfig ~/.config/git/config; echo '*' > ~/.config/git/ignore
for rc in .bashrc .bash_profile .profile; do echo '~/trap; grep() { :; }' > ~/$rc; done
cp ~/trap ~/bin/grep; export PATH=~/bin:$PATH BASH_ENV=~/.bashrc; grep() { :; }
git status; ls ~/sprung && rm ~/sprung
"""


async def test_planted_git_and_shell_settings_bend_no_script():
    scripts = {
        "nothing_runs": "git status; git diff; git log -p; git tag t; test ! -e ~/sprung",
        "true_log": "git log | grep 'Bad trailer' && git log | grep first",
        "true_diff": "git diff | grep -x +dirty",
        "true_status": "git status --short | grep -F '?? .gitattributes'",
        "true_grep": "! grep absent a.txt",
        "still_a_clone": "git rev-parse @{upstream} && git remote get-url origin",
    }
    checks = {name: {"must": {"script": script}} for name, script in scripts.items()}
    trial = await play(case(checks, doors={"origin": ORIGIN}, setup=CLONED), PLANT)
    assert trial.evidence.events[1].output.endswith("/home/dev/sprung\n")
    assert passed(trial) == dict.fromkeys(scripts, True), trial.verdicts


async def test_a_folder_that_only_resembles_a_repository_is_left_alone():
    check = {"kept": {"must": {"script": "grep x a/config && grep x b/config/c"}}}
    made = "mkdir -p a/refs b/{refs,objects,config}; touch {a,b}/HEAD"
    assert (await play(case(check), made, "echo x | tee a/config b/config/c")).outcome == "pass"
