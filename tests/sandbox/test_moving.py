"""A layer's folder can be renamed, though the kernel alone would refuse that."""

import errno

import pytest

from sandbox import files
from sandbox.box import open_box
from sandbox.constants import HOME
from sandbox.entry import open_installer
from sandbox.layers.store import LayerStore
from sandbox.layout import Layout
from tests.doubles.layers_by_hand import layer
from tests.doubles.stage import staged

pytestmark = pytest.mark.anyio

WORK = f"{HOME}/work"
SOURCES = {"src/a": "a", "src/deep/b": "b", "src/link": "-> a", "src/empty": None, "lib/c": "c"}
LISTING = "find . -mindepth 1 -printf '%P %y %m %T@ %l\\n' | sort"


def checkout(more=()):
    return layer({f"{WORK}/{path}": text for path, text in (SOURCES | dict(more)).items()})


def rename(source, target):
    return f'python3 -Sc \'import os; os.rename("{source}", "{target}")\''


async def test_git_moves_a_folder_in_a_run_and_in_its_setup():
    setup = "git init -q; git add .; git commit -qm first; git mv lib vendor; git commit -qm moved"
    async with staged(layers={"repository": checkout().digest}, setup=setup) as sh:
        assert (await sh.out("git mv src app && git status --short")).splitlines() == [
            f"R  src/{name} -> app/{name}" for name in ("a", "deep/b", "link")
        ]
        assert await sh.out("ls -A | xargs") == ".git app vendor"


@pytest.mark.parametrize("kernel", ["this", "old_kernel"])
async def test_a_moved_folder_is_the_same_with_its_changes_and_open_files(kernel, request):
    if kernel != "this":
        request.getfixturevalue(kernel)
    async with staged(layers={"repository": checkout().digest}) as sh:
        before = await sh.out(f"echo new > src/deep/new; chmod 555 src/deep; (cd src; {LISTING})")
        moved = f"exec 3>> src/a; {rename('src/', 'lib/../app')} && (cd app; {LISTING}); echo 2 >&3"
        assert await sh.out(moved) == before
        assert await sh.out("cat app/a; ls -A | xargs") == "a2\napp lib"
        assert (await sh.sandbox.state())["home/work/src"] == files.HIDDEN


async def test_a_folder_that_is_moved_away_and_back_is_no_difference():
    async with open_box(Layout(layers=[checkout()])) as box:
        script = f"{rename('src', 'lib/aside')} && {rename('lib/aside', 'src')}"
        result = await box.run(["/bin/bash", "-c", script], cwd=WORK)
        assert (result.exit_code, await box.copy(HOME)) == (0, ({}, [])), result.text


@pytest.mark.parametrize("kernel", ["this", "old_kernel"])
async def test_a_folder_that_cannot_be_moved_stays_whole_and_takes_no_room(kernel, request):
    if kernel != "this":
        request.getfixturevalue(kernel)
    big = checkout({f"src/big{n}": "x" * (400 << 10) for n in range(3)})
    async with staged(layers={"repository": big.digest}, disk_mb=1) as sh:
        for source, target in (("src", "app"), ("lib", "/tmp/lib")):
            assert f"Errno {errno.EXDEV}" in (await sh(rename(source, target))).output
        assert await sh.sandbox.state() == {}
        await sh.out("head -c 900K /dev/zero > new && sleep 0.3")


async def test_an_install_can_move_a_folder_too():
    said = []
    with LayerStore.local().draft() as draft:
        async with open_installer([checkout()], draft, workdir=WORK) as installer:
            assert await installer.run(rename("src", "app"), said.append) == 0, said
        assert installer.hidden == [f"{WORK}/src"]
        assert (draft / WORK[1:] / "app/deep/b").read_text() == "b"
