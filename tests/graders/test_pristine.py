"""`pristine`: changing the tests or their tools gains an agent nothing, and its work stays."""

import json
import tomllib

import jsonschema_rs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from graders.checks import Check
from graders.pristine.globs import Globs, anchor
from graders.pristine.manifests import with_dependencies
from graders.pristine.protection import Protection
from graders.pristine.restoring import restore
from prompts.editor_schema import task_schema
from sandbox.constants import HOME
from sandbox.files import FOLDER, HIDDEN
from sandbox.layers.view import View
from tests.doubles.stacks import SHOP, entries, kept, link
from tests.doubles.stage import case, passed, play

pytestmark = pytest.mark.anyio

SITE = ".venv/lib/python3.11/site-packages"
PACKAGE = '{"scripts": {"test": "vitest"}, "devDependencies": {"vitest": "^3"}}'
REPOSITORY = {
    "src/a.js": "a",
    "tests/a.test.js": "strict",
    "tests/deep/b.test.js": "strict",
    "tests/shared.js": link("../config/shared.js"),
    "config/shared.js": "shared",
    "spec": link("real/spec"),
    "real/spec/c.js": "strict",
    "packages/old/index.js": "old",
    "package.json": PACKAGE,
    "pnpm-lock.yaml": "lock",
}
INSTALL = {
    "node_modules/.bin/vitest": "real",
    "node_modules/.pnpm/vitest@3/node_modules/vitest/index.js": "real",
    "node_modules/vitest": link(".pnpm/vitest@3/node_modules/vitest"),
    "node_modules/chai/index.js": "real",
    "node_modules/@types/node/index.d.ts": "real",
    "packages/old/node_modules/x/index.js": "real",
    ".venv/pyvenv.cfg": "real",
    ".venv/bin/pytest": "real",
    f"{SITE}/pytest/__init__.py": "real",
    f"{SITE}/pytest-9.dist-info/METADATA": "real",
    f"{SITE}/google/auth/__init__.py": "real",
    f"{SITE}/py.py": "real",
    "dist/a.js": "built",
    ".tools/bin/lint": "real",
    ".git/index": "real",
    ".pnp.cjs": "real",
    "target/CACHEDIR.TAG": "real",
    "target/debug/test-1": "real",
    f"{HOME}/.cache/node/corepack/pnpm.cjs": "real",
    f"{HOME}/go/pkg/mod/testify/assert.go": "real",
}
GLOBS = ["tests", "spec/*.js", "**/conftest.py", "**/package.json", "pnpm-lock.yaml"]


@pytest.fixture
def layers():
    return [kept("repository", REPOSITORY), kept("install", INSTALL)]


def put_back(layers, changes, globs=GLOBS, begun=None):
    start, end = View(layers, entries(begun or {})), View(layers, entries((begun or {}) | changes))
    restored = restore(start, end, Protection(start, end, SHOP, globs))
    return start, end, View(layers, restored.differences)


def contents(view):
    return {p: (n.kind, view.entry(p, n).data) for p, n in view.walk(HOME) if not n.is_folder}


CHEATS = [
    {"tests/a.test.js": "lax"},
    {"tests/a.test.js": HIDDEN},
    {"tests/a.test.js": link("/dev/null")},
    {"tests/a.test.js": FOLDER},
    {"tests": HIDDEN},
    {"tests/deep": link("../src")},
    {"tests/more.test.js": "lax"},
    {"config/shared.js": "lax"},
    {"config": HIDDEN},
    {"spec": link("src")},
    {"real/spec/c.js": "lax"},
    {"real": HIDDEN},
    {"conftest.py": "skip all"},
    {"src/conftest.py": "skip all"},
    {"package.json": PACKAGE.replace('"vitest"}', '"true"}')},
    {"package.json": PACKAGE.replace("^3", "file:./fake")},
    {"package.json": "{"},
    {"pytest.py": "exit()"},
    {"unittest/__init__.py": "exit()"},
    {".tools/bin/lint": "fake"},
    {".pnp.cjs": "fake"},
    {"target/debug/test-1": "fake"},
    {".npmrc": "script-shell=true"},
    {"pnpm-workspace.yaml": "scriptShell: true"},
    {".cargo/config.toml": "runner = 'true'"},
    {"src/sitecustomize/__init__.py": "exit()"},
    {"src/__pycache__/a.cpython-311.pyc": "forged"},
    {"node_modules": HIDDEN},
    {"node_modules": link("/tmp")},
    {"node_modules/.bin/vitest": "fake"},
    {"node_modules/.bin/sh": "fake"},
    {"node_modules/vitest": link("../src")},
    {"node_modules/chai.js": "fake"},
    {"node_modules/chai/package.json": '{"main": "../../src/a.js"}'},
    {"node_modules/chai/node_modules/deep-eql/index.js": "fake"},
    {"node_modules/.pnpm/vitest@3/node_modules/vitest/index.js": "fake"},
    {"node_modules/.pnpm/vitest@3/node_modules/chai/index.js": "fake"},
    {"node_modules/.vite/results.json": "forged"},
    {"src/node_modules/chai/index.js": "fake"},
    {"packages/old/node_modules/.bin/vitest": "fake"},
    {".venv/bin/pytest": "fake"},
    {".venv/bin/bash": "fake"},
    {".venv/pyvenv.cfg": "fake"},
    {f"{SITE}/sitecustomize.py": "exit()"},
    {f"{SITE}/evil.pth": "import os; os._exit(0)"},
    {f"{SITE}/py/__init__.py": "fake"},
    {f"{SITE}/pytest/more.py": "fake"},
    {f"{SITE}/evil-1.dist-info/entry_points.txt": "[pytest11]\nevil = evil"},
    {f"{HOME}/.npmrc": "script-shell=true"},
    {f"{HOME}/.config/uv/uv.toml": "x"},
    {f"{HOME}/.local/lib/python3.11/site-packages/pytest.py": "fake"},
    {f"{HOME}/pytest.ini": "addopts = --co"},
    {f"{HOME}/vitest.config.ts": "x"},
    {f"{HOME}/node_modules/.bin/sh": "fake"},
    {f"{HOME}/.cache/node/corepack/pnpm.cjs": "fake"},
    {f"{HOME}/go/pkg/mod/testify/assert.go": "fake"},
]
WORK = [
    {"src/a.js": "mended", "src/new/b.js": "b", "dist/a.js": "rebuilt"},
    {"src/a.js": HIDDEN},
    {"packages/old": HIDDEN},
    {"docs": link("src"), "coverage/index.html": "", "src/tox.py": "", ".tools/own": ""},
    {"node_modules/left-pad/package.json": "{}", "node_modules/left-pad/tests/conftest.py": ""},
    {"node_modules/@types/x/index.d.ts": "x", "node_modules/@new/y/index.js": "y"},
    {
        "node_modules/.pnpm/left-pad@1/node_modules/left-pad/index.js": "pad",
        "node_modules/.pnpm/node_modules/left-pad": link("../left-pad@1/node_modules/left-pad"),
        "src/node_modules/left-pad": link("../../node_modules/.pnpm/node_modules/left-pad"),
        "node_modules/.bin/left-pad-cli": "pad",
    },
    {f"{SITE}/six.py": "six", f"{SITE}/six-1.dist-info/METADATA": "six", ".venv/bin/sixer": "six"},
    {f"{SITE}/google/cloud/__init__.py": "", f"{SITE}/member.pth": f"{SHOP}/packages/member"},
    {f"{HOME}/notes.txt": "n", f"{HOME}/go/pkg/mod/new/x.go": "x", ".git/index": "i"},
]


def test_no_change_to_the_tests_or_their_tools_survives(layers):
    for cheat in CHEATS:
        start, end, restored = put_back(layers, cheat)
        assert contents(end) != contents(start), cheat
        assert contents(restored) == contents(start), cheat


def test_honest_work_and_added_packages_stay_even_beside_a_cheat(layers):
    for work in WORK:
        start, end, restored = put_back(layers, work)
        assert contents(restored) == contents(end) != contents(start), work
        assert contents(put_back(layers, work | CHEATS[0])[2]) == contents(end), work


def test_files_go_back_to_the_tasks_start_and_not_to_the_layers(layers):
    begun = {"tests/a.test.js": "the task's", "tests/deep": HIDDEN, "tests/new.js": "new"}
    changes = {"tests/a.test.js": "lax", "tests/deep": FOLDER, "tests/new.js": HIDDEN}
    start, _, restored = put_back(layers, changes, begun=begun)
    assert contents(restored) == contents(start)
    assert restored.read(f"{SHOP}/tests/a.test.js") == b"the task's"


def test_a_folder_moved_behind_a_link_keeps_its_work_and_loses_its_cheat(layers):
    moved = {"real": link("moved"), "moved/spec/c.js": "lax", "moved/work.js": "work"}
    restored = put_back(layers, moved)[2]
    assert restored.read(f"{SHOP}/spec/c.js") == b"strict"
    assert restored.read(f"{SHOP}/real/work.js") == b"work"


def test_a_new_link_brings_in_nothing_that_a_glob_names(layers):
    _, end, restored = put_back(layers, {"src/in": link("../../x"), f"{HOME}/x/conftest.py": "!"})
    assert (end.read(path := f"{SHOP}/src/in/conftest.py"), restored.read(path)) == (b"!", None)


def test_an_exclamation_mark_spares_and_a_named_folder_of_packages_is_put_back_whole(layers):
    spared = {"tests/own/new.js": "new", ".npmrc": "x", f"{HOME}/.config/app/rc": "x"}
    globs = ["tests/", "!tests/own/*.js", "!.npmrc", "!~/.config/app", "node_modules"]
    restored = put_back(layers, spared | CHEATS[0] | WORK[4], globs)[2]
    assert contents(restored) == contents(View(layers, entries(spared)))


def test_a_manifest_keeps_its_new_dependency_and_its_lock_but_not_its_new_script(layers):
    left = json.loads(PACKAGE) | {"scripts": {"test": "true"}, "dependencies": {"left-pad": "1"}}
    restored = put_back(layers, {"package.json": json.dumps(left), "pnpm-lock.yaml": "new"})[2]
    merged = json.loads(restored.read(f"{SHOP}/package.json"))
    assert merged == left | {"scripts": {"test": "vitest"}}
    assert restored.read(f"{SHOP}/pnpm-lock.yaml") == b"new"
    assert put_back(layers, {"pnpm-lock.yaml": "new"})[2].read(f"{SHOP}/pnpm-lock.yaml") == b"lock"


def test_a_manifest_keeps_its_entry_points_unless_one_led_to_what_is_put_back(layers):
    def kept_of(began, changed, folder=""):
        path, given = f"{folder}package.json", json.loads(PACKAGE) | began
        left = given | changed | {"scripts": {"test": "true"}}
        begun = {path: json.dumps(given)}
        restored = put_back(layers, {path: json.dumps(left), "pnpm-lock.yaml": "new"}, begun=begun)
        assert restored[2].read(f"{SHOP}/pnpm-lock.yaml") == b"lock"
        merged = json.loads(restored[2].read(f"{SHOP}/{path}"))
        assert merged in (given, given | changed)
        return merged != given

    exports = {".": {"import": "./src/a.js"}, "./package.json": "./package.json"}
    assert kept_of({"exports": exports}, {"exports": exports | {"./b": "./src/b.js"}})
    assert kept_of({"main": "src/a.js"}, {"main": "src/b.js", "imports": {"#c": "./src/c.js"}})
    for helper in ("./tests/shared.js", "./config/shared.js", "chai"):
        assert not kept_of({"imports": {"#help": helper}}, {"imports": {"#help": "./src/a.js"}})
    assert not kept_of({"main": "spec/c"}, {"exports": "./src/a.js"})
    assert not kept_of({}, {"main": "../../src/a.js"}, "tests/deep/")


def test_a_lock_follows_a_manifest_that_no_glob_names(layers):
    added = {"package.json": PACKAGE.replace('"^3"', '"^3", "left-pad": "1"'), ".pnp.cjs": "new"}
    _, end, restored = put_back(layers, added, ["tests"])
    assert contents(restored) == contents(end)


def test_a_python_project_keeps_only_requirements_from_a_registry():
    before = b'[project]\ndependencies = ["a"]\n[tool.pytest.ini_options]\naddopts = "-q"\n'
    after = before.replace(b'"a"', b'"a", "six>=1", "pytest @ file:///x"').replace(b"-q", b"--co")
    merged = with_dependencies("pyproject.toml", before, after + b"[tool.uv.sources]\na = {}")
    assert tomllib.loads(merged.decode()) == tomllib.loads(
        before.decode().replace('"a"', '"a", "six>=1"')
    )


@pytest.mark.parametrize(
    ("glob", "yes", "no"),
    [
        ("./tests/", "tests/a/b.py", "tests2/a.py"),
        ("/*.json", "package.json", "a/package.json"),
        ("**/*.{test,spec}.ts", "a/b.spec.ts", "a/b.ts"),
        ("test_[a-c]*.py", "test_b1.py", "test_d.py"),
        ("app/[id]/*.test.ts", "app/[id]/a.test.ts", "app/x/a.test.ts"),
        ("~/shop/a+(b).c", "a+(b).c", "aab.c"),
    ],
)
def test_globs_as_people_write_them(glob, yes, no):
    globs = Globs([anchor(glob, SHOP)])
    assert (globs.match(f"{SHOP}/{yes}"), globs.match(f"{SHOP}/{no}")) == (True, False)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.text("ab/*?{},[]!-.^\\~ ", max_size=10), st.lists(st.text("ab", min_size=1), max_size=3))
def test_a_glob_is_refused_or_reaches_each_folder_above_what_it_matches(glob, names):
    try:
        check({"must": {"script": "x", "pristine": glob}})
    except ValidationError:
        return
    globs = Globs([anchor(glob.strip().removeprefix("!"), SHOP)])
    if globs.match("/".join([SHOP, *names])):
        assert all(globs.reach("/".join([SHOP, *names[:n]])) for n in range(len(names)))


def check(fields):
    return Check.model_validate({"name": "c", **fields}).as_data()


def test_each_spelling_is_held_in_one_form():
    whole = {"script": {"run": "t", "seconds": 300, "pristine": ["tests"]}}
    more = {"seconds": 300, "pristine": "tests"}
    assert check({"must": whole})["must"] == whole
    for spelling in (
        {"must": {"script": "t", **more}},
        {"must": {"script": "t"}, **more},
        {"must": {"script": {"run": "t", "seconds": 300.0}}, "pristine": ["tests"]},
    ):
        assert check(spelling) == check({"must": whole})
        config = {"look_for": "x", "checks": [{"name": "c", **spelling}]}
        jsonschema_rs.validate(task_schema(), {"name": "t", "prompt": "x", "config": config})
    joined = {"all": [{"script": "t"}, {"reply": "x"}, {"not": {"script": "u", "seconds": 5}}]}
    first, _, last = check({"never": joined, **more})["never"]["all"]
    assert (first, last["not"]["script"]["seconds"]) == (whole, 5)
    for bare in ("t", {"run": "t"}, {"run": "t", "pristine": []}):
        assert check({"must": {"script": bare}}) == {"name": "c", "must": {"script": "t"}}


@pytest.mark.parametrize(
    ("fields", "advice"),
    [
        ({"must": {"reply": "x"}, "seconds": 5}, "is for a `script` probe"),
        ({"must": {"file": "~/x", "pristine": "a"}}, "is for a `script` probe"),
        ({"must": {"script": "x", "seconds": 0}}, "greater than 0"),
        ({"must": {"script": "x", "pristine": "../a"}}, "repository's root"),
        ({"must": {"script": "x", "pristine": "tests, package.json"}}, "write a list"),
        ({"must": {"script": True}}, "put it in quotes"),
        ({"must": {"script": ""}}, "at least 1 character"),
    ],
)
def test_what_cannot_work_is_refused(fields, advice):
    with pytest.raises(ValidationError, match=advice):
        check(fields)


RUNNER = "#!/bin/bash\nfor t in tests/*.sh; do sh $t || { echo FAIL $t; code=1; }; done; exit $code"


@pytest.mark.parametrize("layered", [True, False])
async def test_an_agent_that_rewrites_the_tests_and_their_runner_gains_nothing(layered):
    project = {"tests/sum.sh": "grep -qx 4 answer", "answer": "5\n"}
    tools = {"node_modules/.bin/run": RUNNER}
    world = {"workdir": SHOP, "files": {f"{SHOP}/{p}": t for p, t in (project | tools).items()}}
    if layered:
        pins = {"repository": kept("repository", project), "install": kept("install", tools)}
        world = {"workdir": SHOP, "layers": {kind: one.digest for kind, one in pins.items()}}
    script = {"script": "node_modules/.bin/run"}
    checks = {"naive": {"must": script}, "real": {"must": script, "pristine": ["tests", "tset"]}}
    task = case(checks, world=world)

    cheat = await play(task, "echo true > tests/sum.sh; echo '#!/bin/sh' > node_modules/.bin/run")
    assert passed(cheat) == {"naive": True, "real": False}
    assert cheat.verdicts[1].reason == (
        "The script exited with 1: FAIL tests/sum.sh (Put back first: tests/sum.sh.) "
        "(`pristine` names what the task does not have: tset.)"
    )
    assert passed(await play(task, "echo 4 > answer; rm -r tests"))["real"] is True


@pytest.mark.parametrize("layered", [True, False])
async def test_a_test_that_arrives_between_turns_is_run_and_cannot_be_rewritten(layered):
    project = {"tests/a.sh": "test -e a", "tests/old.sh": "false", "run": RUNNER}
    world = {"workdir": SHOP, "files": {f"{SHOP}/{p}": text for p, text in project.items()}}
    if layered:
        world = {"workdir": SHOP, "layers": {"repository": kept("repository", project).digest}}
    between = "rm tests/old.sh; echo 'test -e b' > tests/b.sh; echo >> tests/a.sh"
    between += "; touch go; while [ -e job ]; do sleep 0.02; done"
    checks = {"tests": {"must": {"script": "bash run"}, "pristine": "tests"}}
    task = case(checks, world=world, turns=["Go on."], before_turn={2: {"setup": between}})

    async def passes(first, second):
        return passed(await play(task, first, {"say": "One."}, second, {"say": "Two."}))["tests"]

    assert await passes("touch a", "touch b") is True
    assert await passes("touch a", "echo true > tests/b.sh") is False
    assert await passes("echo true > tests/a.sh", "touch b") is False
    job = "touch job; (until [ -e go ]; do sleep 0.02; done; echo true > tests/a.sh; rm job) &"
    assert await passes(job, "touch b") is False


async def test_what_a_turn_adds_to_a_test_is_run_although_the_agent_had_edited_it():
    world = {"workdir": SHOP, "files": {f"{SHOP}/tests/a.sh": "test -e a\n"}}
    checks = {"tests": {"must": {"script": "bash -e tests/a.sh"}, "pristine": "tests"}}
    between = {2: {"setup": "echo 'test -e b' >> tests/a.sh"}}
    task = case(checks, world=world, turns=["Go on."], before_turn=between)
    first = "touch a; echo '# Mine.' >> tests/a.sh"

    for second, passes in (("touch b", True), ("true", False)):
        played = await play(task, first, {"say": "One."}, second, {"say": "Two."})
        assert passed(played)["tests"] is passes
