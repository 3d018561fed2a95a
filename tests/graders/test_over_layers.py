"""The probes `file` and `script` in a world whose files lie in layers."""

import shutil
import subprocess

import pytest

from graders import layer_search, searching
from graders.script_sandbox import ScriptSetup
from sandbox import box
from sandbox.constants import HOME
from sandbox.files import HIDDEN, States, file, under
from sandbox.layers.pins import Layers
from sandbox.layers.view import View
from tests.doubles.records import graded, holds, said
from tests.doubles.stacks import SHOP, kept
from tests.doubles.stage import case, passed, play

pytestmark = pytest.mark.anyio

REPLY = [said("Done.")]
PROJECT = dict.fromkeys(("same", "edited", "gone", "copied", "set_up", "dir/in/a.md"), "old")
TOOLS = {"node_modules/x/index.js": "needle", ".venv/bin/tool": "#!/bin/sh\necho real"}
START = {"set_up": file("by the task"), "hidden_by_task": HIDDEN}
END = {"edited": file("new"), "gone": HIDDEN, "dir": HIDDEN, "copied": file("old")}


def surroundings(**layers):
    pins = Layers(**{kind: layer.digest for kind, layer in layers.items()})
    return ScriptSetup(workdir=SHOP, layers=pins)


def recorded(start, end):
    states = States()
    for turn, tree in enumerate((start, start | end)):
        states.keep(turn, under("home/shop", tree))
    return states


@pytest.fixture
def run():
    setup = surroundings(
        repository=kept("repository", PROJECT | {"hidden_by_task": "", "uninstalled": ""}),
        install=kept("install", TOOLS, hidden=[f"{SHOP}/uninstalled"]),
    )
    return {"setup": setup, "states": recorded(START, END | {"made.md": file("mine")})}


async def test_a_file_probe_sees_the_layers_and_what_changed_over_them(run):
    questions = [
        ("same", {}, True),
        ("same", {"contains": "^old$", "changed": False}, True),
        ("same", {"changed": True}, False),
        ("copied", {"changed": True}, False),
        ("edited", {"changed": True, "contains": "new"}, True),
        ("edited", {"contains": "old"}, False),
        ("edited", {"changed": False}, False),
        ("set_up", {"changed": False, "contains": "task"}, True),
        ("set_up", {"contains": "old"}, False),
        ("gone", {}, False),
        ("gone", {"changed": True}, True),
        ("dir/in/a.md", {}, False),
        ("**/a.md", {"changed": True}, True),
        ("**/a.md", {"contains": "old"}, False),
        ("**/*.md", {"changed": True, "contains": "mine"}, True),
        ("hidden_by_task", {}, False),
        ("hidden_by_task", {"changed": True}, False),
        ("uninstalled", {}, False),
        ("node_modules", {}, True),
        ("node_modules/**", {"changed": True}, False),
        ("**", {"contains": "needle"}, True),
        ("**", {"contains": "needle", "changed": True}, False),
    ]
    for path, fields, expected in questions:
        probe = {"file": {"path": f"~/shop/{path}", **fields}}
        assert await holds(probe, REPLY, **run) is expected, probe


@pytest.mark.parametrize("layered", [True, False])
async def test_a_file_verdict_points_at_its_line(layered):
    given = {"a": file("x = 1\nprint(x)\n"), "b": file("keep\ndrop\n")}
    left = {"a": file("x = 1\nprint(x)\n\ny = 2\n  print(y)\n"), "b": file("keep\n")}
    setup = surroundings(repository=kept("repository", given)) if layered else ScriptSetup()
    run = {"setup": setup, "states": recorded({} if layered else given, left)}
    for path, fields, place, line in [
        ("a", {"contains": "print"}, "Line 2", "print(x)"),
        ("a", {"contains": "print", "changed": True}, "Line 5", "print(y)"),
        ("a", {"changed": True}, "Line 4", "y = 2"),
        ("b", {"changed": True}, "Removed line 2", "drop"),
    ]:
        verdict = await graded({"never": {"file": {"path": f"~/*/{path}", **fields}}}, REPLY, **run)
        assert (verdict.reason.partition(". ")[2], verdict.quote) == (f"{place}: {line}", line)


async def test_the_dependencies_are_searched_once_and_never_for_a_change(run, monkeypatch):
    read, entry = [], View.entry
    monkeypatch.setattr(View, "entry", lambda *asked: read.append(asked[1]) or entry(*asked))
    layer_search._holding.cache_clear()
    for changed, times in ((True, 0), (None, 1), (None, 1)):
        probe = {"file": {"path": "~/**", "contains": "absent", "changed": changed}}
        assert await holds(probe, REPLY, **run) is False
        assert read.count(f"{SHOP}/node_modules/x/index.js") == times


async def test_a_large_file_of_the_layers_is_not_the_agents_fault(monkeypatch):
    monkeypatch.setattr(searching, "PATTERN_SECONDS", 0)
    setup = surroundings(install=kept("install", {"min.js": "a" * 40_000}))
    probe = {"file": {"path": "~/**", "contains": r"(a|aa)+\1[^a]"}}
    verdict = await graded({"never": probe}, REPLY, setup=setup, states=recorded({}, {}))
    assert (verdict.unscored, verdict.broken_by_agent) == ("no_answer", False)


@pytest.mark.parametrize("probe", [{"file": "~/shop/lost"}, {"script": "test -e lost"}])
async def test_a_missing_layer_is_our_fault(probe):
    layer = kept("repository", {"lost": ""})
    run = {"setup": surroundings(repository=layer), "states": recorded({}, {})}
    assert (await graded({"never": probe}, REPLY, **run)).passed is False
    shutil.rmtree(layer.files.parent)
    verdict = await graded({"never": probe}, REPLY, **run)
    assert (verdict.passed, verdict.unscored, verdict.obstacle) == (None, "harness", None)


def committed(root):
    git = ["git", "-C", f"{root}{SHOP}", "-c", "user.name=A", "-c", "user.email=a@example.com"]
    for words in ("init -q", "add .", "commit -qm first", "config diff.external ./differ"):
        subprocess.run([*git, *words.split()], check=True)


@pytest.fixture
def world():
    layers = {
        "programs": kept(
            "programs",
            {"/opt/kit/bin/kit": "#!/bin/sh\necho $KIT", "/opt/kit/bin/faked": "#!/bin/false"},
            path=["/opt/kit/bin"],
            env={"KIT": "on"},
        ),
        "repository": kept("repository", PROJECT, committed),
        "install": kept("install", TOOLS, path=[f"{SHOP}/.venv/bin"]),
    }
    return {"workdir": SHOP, "layers": {kind: layer.digest for kind, layer in layers.items()}}


PLANT = r"""
echo new > edited; rm -r dir; kit; faked; echo bent | tee ~/.npmrc > ~/.config/rc
printf '#!/bin/sh\ntouch ~/sprung\n' > differ; chmod +x differ
printf '#!/bin/sh\necho fake\n' | tee .venv/bin/grep > .venv/bin/tool; chmod +x .venv/bin/grep
git diff; ls ~/sprung && rm ~/sprung; tool
"""


async def test_a_script_has_the_toolchain_and_the_start_and_none_of_the_agents_traps(world):
    scripts = {
        "toolchain": '[ "$(kit) $(tool)" = "on real" ]',
        "changes": "grep -x new edited && [ ! -e dir ] && grep -x task same && [ -e gone ]",
        "start": "cd $EVIDENCE/start/home/shop; [ $(cat edited dir/in/a.md same) = oldoldtask ]",
        "settings": "[ $(cat $NPM_CONFIG_USERCONFIG $XDG_CONFIG_HOME/rc) = givengiven ]",
        "true_grep": "! grep absent edited",
        "true_git": "git diff | grep -x +new && [ ! -e ~/sprung ]",
    }
    checks = {name: {"must": {"script": script}} for name, script in scripts.items()}
    files = {"~/shop/same": "task", "~/.npmrc": "given", "~/.config/rc": "given"}
    doors = {"faked": {"kind": "program", "handler": "echo door"}}
    task = case(checks, world=world, files=files, doors=doors)
    trial = await play(task, PLANT)
    output = trial.evidence.events[1].output
    assert output.startswith("on\ndoor\n") and output.endswith(f"{HOME}/sprung\nfake\n")
    assert passed(trial) == dict.fromkeys(scripts, True), trial.verdicts


async def test_the_layers_do_not_answer_for_a_folder_whose_record_was_cut(world, monkeypatch):
    monkeypatch.setattr(box, "MOST_ENTRIES", 40)
    checks = {
        "there": {"must": {"file": "~/shop/dir/in/a.md"}},
        "read": {"must": {"script": "test -e dir/in/a.md"}},
        "elsewhere": {"must": {"all": [{"file": "~/shop/same"}, {"script": "test -e same"}]}},
    }
    flood = "cd dir; for n in $(seq 99); do echo > $n; done"
    trial = await play(case(checks, world=world), flood)
    assert [verdict.unscored for verdict in trial.verdicts] == ["cut", "cut", None]
