"""A disk over layers behaves as a plain one, and its copy holds what differs and no more."""

import contextlib
import os
import subprocess
import tempfile
from pathlib import Path

import pytest
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from sandbox import box as boxes
from sandbox import files
from sandbox.box import open_box
from sandbox.constants import HOME, NOBODY
from sandbox.files import FOLDER, HIDDEN, FileEntry
from sandbox.layers.layer import Layer, LayerInfo
from sandbox.layout import Layout
from tests.doubles.layers_by_hand import layer, write

pytestmark = pytest.mark.anyio

PATHS = st.lists(st.sampled_from(["a", "b", "a.é"]), min_size=1, max_size=3).map("/".join)
LOWER = {"a/a/a": "1", "a/a/b": "2", "a/b": "1", "a/a.é": "-> a", "b": "2", "a.é/b": None}
CHANGES = [
    *("rm -rf {0}", "mkdir -p {0}", "printf 1 > {0}", "printf 3 >> {0}", "mv -T {0} {1}"),
    *("rm -rf {0}; mkdir -p {0}/a", "rm -rf {0}; printf 2 > {0}", "rm -rf {0}; ln -s a {0}"),
    *("chmod 555 {0}", "chmod 700 {0}", "cp -a {0} t; rm -rf {0}; mv -T t {0}", "ln -f {0} {1}"),
]
STEPS = st.lists(st.builds(str.format, st.sampled_from(CHANGES), PATHS, PATHS), max_size=8)
LISTING = "find . -mindepth 1 -printf '%p %y %m %l ' -type f -exec cat {} ';' -printf '\\0' -o \
-printf '\\0' | sort -z"


async def sh(box, command):
    return (await box.run(["/bin/bash", "-c", command])).text


@pytest.fixture(scope="module")
def lower():
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        top = Path(folder, "layer/files")
        write(top / HOME[1:], LOWER)
        if os.geteuid() == 0:
            subprocess.run(["chown", "-hR", f"{NOBODY}:{NOBODY}", folder], check=True)
        yield Layer("0" * 32, top, LayerInfo("repository"))


def entry(text):
    if text is None:
        return FOLDER
    return FileEntry(b"l", 0o777, data=text[3:].encode()) if "->" in text else files.file(text)


def timeless(tree):
    return {path: one._replace(mtime=0) for path, one in tree.items()}


@settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=30,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(STEPS)
@example(["rm -rf a; mkdir -p a/a", "printf 2 > a/a/b"])
@example(["rm -rf a; ln -s a.é a", "rm b; mkdir -p b/a", "chmod 555 b b/a"])
@example(["rm a/a.é; mkdir a/a.é; printf 1 > a/a.é/a", "rm -r a.é; printf 1 > a.é"])
async def test_a_copy_is_the_difference_and_loading_it_gives_the_same_disk(lower, steps):
    async with contextlib.AsyncExitStack() as stack:
        plain, layered, again = [
            await stack.enter_async_context(open_box(Layout(layers=layers)))
            for layers in ([], [lower], [lower])
        ]
        await plain.load(HOME, {path: entry(text) for path, text in LOWER.items()})
        before = timeless(await plain.dump(HOME))
        for box in (plain, layered):
            await sh(box, "\n".join(steps))
        after, (copy, lacks) = timeless(await plain.dump(HOME)), await layered.copy(HOME)
        wanted = {path: one for path, one in after.items() if before.get(path) != one}
        for path in before.keys() - after.keys():
            if "/" not in path or after.get(os.path.dirname(path), HIDDEN).kind == b"d":
                wanted[path] = HIDDEN
        touched = {path for path in copy if before.get(path) == timeless(copy)[path]}
        assert {copy[path].kind for path in touched} <= {b"f"}
        assert ({p: e for p, e in timeless(copy).items() if p not in touched}, lacks) == (
            wanted,
            [],
        )
        await again.load(HOME, copy)
        assert await again.dump(HOME) == copy
        assert len({await sh(box, LISTING) for box in (plain, layered, again)}) == 1


@pytest.mark.parametrize("kernel", ["this", "old_kernel"])
async def test_what_is_put_back_as_it_was_is_no_difference_but_a_touch_is(
    kernel, request, monkeypatch
):
    if kernel != "this":
        request.getfixturevalue(kernel)
    monkeypatch.setattr(boxes, "MOST_ENTRIES", 20)
    packages = {f"{HOME}/node_modules/p{n}/index.js": f"{n}" for n in range(30)}
    made = layer(packages | {f"{HOME}/node_modules/.bin/p": "-> ../p1", f"{HOME}/main.c": "c"})
    async with open_box(Layout(layers=[made])) as box:
        script = "cp -r node_modules /tmp; rm -r node_modules; cp -r /tmp/node_modules ."
        assert await sh(box, f"{script}; find node_modules -type f -newer main.c | wc -l") == "30\n"
        assert await box.copy(HOME) == ({}, [])
        await sh(box, "touch -d @2000000000 main.c; printf 9 > node_modules/p1/index.js")
        copy = await box.dump(HOME)
        assert copy.pop("main.c") == FileEntry(b"f", 0o644, 2 * 10**18, b"c")
        assert timeless(copy) == {"node_modules/p1/index.js": files.file("9")}
        await sh(box, "rm -r node_modules/p*")
        assert (await box.copy(HOME))[1] == [("entries", "node_modules")]


async def test_a_tree_is_loaded_over_whatever_is_there():
    held = {"target": "kept", "link": "-> target", "folder/deep/x": "", "file": "", "remade/x": ""}
    held |= {"docs": "-> real", "real/x": "", "sealed/x": "", "twin": "kept", "piped": ""}
    async with open_box(Layout(layers=[layer({f"{HOME}/{p}": t for p, t in held.items()})])) as box:
        assert not await sh(
            box, "chmod 0 folder/deep; chmod 400 sealed/x; chmod 500 sealed; ln twin t"
        )
        tree = dict.fromkeys(("link", "folder", "file/x", "remade/y", "docs/y"), files.file("new"))
        tree |= {"sealed/x": files.file("new"), "t": files.file("new"), "piped": FileEntry(b"o")}
        await box.load(HOME, tree | {"remade": HIDDEN, "absent/x": HIDDEN, "target/x": HIDDEN})
        assert (await sh(box, "grep -r . | sort; ls remade; stat -c %a sealed")).split() == [
            *("file/x:new", "folder:new", "link:new", "real/y:new", "remade/y:new"),
            *("sealed/x:new", "t:new", "target:kept", "twin:kept", "y", "500"),
        ]
        assert await sh(box, "ls -d absent piped 2>/dev/null") == ""
