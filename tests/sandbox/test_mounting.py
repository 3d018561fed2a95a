"""Layers in a box: what is seen where, and that no run reaches a layer itself."""

import asyncio
import contextlib
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

from sandbox import files, spilling
from sandbox.box import open_box
from sandbox.constants import HOME
from sandbox.errors import SandboxUnavailable
from sandbox.layers.layer import Layer, LayerInfo
from sandbox.layout import Layout
from tests.doubles.layers_by_hand import layer, tiny_image
from tests.doubles.stage import until

pytestmark = pytest.mark.anyio

SOURCE = Path(__file__).parents[2]
WORK = {f"{HOME}/work/a": "a", f"{HOME}/work/src/b": "b"}


@contextlib.asynccontextmanager
async def shell(*layers, **layout):
    async with open_box(Layout(layers=layers, **layout)) as box:

        async def sh(command):
            return (await box.run(["/bin/bash", "-c", command])).text.strip()

        sh.box = box
        yield sh


async def test_upper_layers_win_and_hide_and_our_own_files_win_over_all():
    lower = {"/opt/t/kept": "1", "/opt/t/new": "1", "/opt/t/gone/x": "1", "/opt/t/remade/x": "1"}
    upper = {"/opt/t/new": "2", "/opt/t/remade/y": "2", "/opt/t/ours": "2", "/opt/t/bound": "2"}
    hidden = ["/opt/t/gone", "/opt/t/gone/x", "/opt/t/remade/"]
    layers = layer(lower, "programs"), layer(upper, "install", hidden=hidden)
    system, binds = {"/opt/t/ours": files.file("3")}, {"/opt/t/bound": Path("/bin/true")}
    async with shell(*layers, system=system, binds=binds) as sh:
        seen = await sh("cd /opt/t; ./bound && grep -r . --exclude=bound | sort")
        assert seen.split() == ["kept:1", "new:2", "ours:3", "remade/y:2"]


async def test_programs_lie_at_their_own_paths_beside_the_hosts():
    places = ["/home/alice/.nvm", "/root/.pyenv", "/opt/a,b:c", "/usr/local/bin", "/usr/src/x"]
    places += ["/usr/share", "/usr/bin", "/etc/alternatives", f"{HOME}/.cache", "/tmp/tools"]
    paths = {f"{place}/our-tool": f"#!/bin/sh\necho {place}" for place in places}
    async with shell(layer(paths | {"/lib/x": "", "/bin/x": ""}, "programs")) as sh:
        assert (await sh(";".join(paths))).split() == places
        assert await sh("git --version && echo 1 | awk '{print}' && touch /tmp/a")
        assert await sh("ls -A /usr/local /usr/src | xargs") == "/usr/local: bin /usr/src: x"
        for place in places[:-2]:
            assert "Read-only" in await sh(f"touch {place}/our-tool"), place


async def test_an_image_takes_the_place_of_the_hosts_programs_and_its_links_divert_nothing():
    assert os.path.exists("/usr/bin/awk") and os.path.exists("/usr/share")
    assert (tiny_image().files / "tmp").is_symlink()
    async with shell(tiny_image(), layer(WORK)) as sh:
        assert await sh("ls /usr/bin/awk /usr/share /etc/alternatives 2>/dev/null") == ""
        assert await sh("cat /etc/issue; id -un; grep -c localhost /etc/hosts") == "Tinydev\n1"
        assert await sh("stat -fc %T /proc /tmp /dev/shm /run/shell | xargs") == (
            "proc tmpfs tmpfs tmpfs"
        )


async def test_a_link_in_place_of_the_home_folder_leads_nowhere():
    async with shell(layer({"/home": "-> /usr", "/usr/dev/x": ""}), layer({HOME: "-> /usr"})) as sh:
        assert await sh("touch ~/a; ls -A ~") == "a"


async def test_a_run_changes_no_layer_and_finds_no_way_to_one():
    made = layer(WORK | {"/opt/tool": "tool"})

    def held():
        stats = {path: path.lstat() for path in made.files.rglob("*")}
        return {path: (s.st_mode, s.st_mtime, s.st_ctime_ns) for path, s in stats.items()}

    before = held()
    async with shell(made) as sh:
        assert await sh("echo x >> work/a; chmod 0 work/a; rm -r work/src; ls work") == "a"
        assert "Read-only" in await sh("echo x >> /opt/tool")
        assert await sh(f"ls -d /stage /../stage ~/upper ~/../upper {made.files} 2>/dev/null") == ""
        assert made.digest not in await sh("cat /proc/self/mountinfo")
        assert await sh("umount -l ~ 2>/dev/null || ls /proc/1/cwd/ 2>/dev/null || echo no") == "no"
    assert held() == before
    async with shell(made) as sh:
        assert await sh("cat work/a work/src/b") == "ab"


async def test_layers_take_none_of_the_disk_and_seem_one_device():
    async with shell(layer(WORK | {f"{HOME}/big": "x" * (3 << 20)}), disks={HOME: 1}) as sh:
        assert await sh("wc -c < big; touch new; stat -c %d . new big | uniq | wc -l") == (
            f"{3 << 20}\n1"
        )
        assert await sh("head -c 900K /dev/zero > new && sleep 0.3; wc -c < new") == str(900 << 10)


async def test_tmp_is_as_large_as_a_larger_home():
    async with shell(disks={HOME: 300}) as sh:
        assert await sh("df -m --output=size /tmp | tail -1") == "300"


async def test_a_file_of_the_home_can_be_opened_from_outside_and_no_other():
    async with shell(layer(WORK | {"/opt/tool": "tool"})) as sh:
        await sh("echo -n new > work/new; ln -s /opt/tool work/link")
        for name, content in (("a", b"a"), ("new", b"new")):
            with open(await sh.box.open(f"{HOME}/work/{name}"), "rb") as opened:
                assert opened.read() == content
        assert await sh("cat work/link") == "tool"
        assert await sh.box.open(f"{HOME}/work/link") is None


async def test_a_second_disk_can_show_the_same_folder_and_without_one_it_is_read_only():
    disks, shows = {HOME: 1, "/then": 1, "/then/home": 1}, {"/then/home": HOME}
    async with shell(layer(WORK), disks=disks, shows=shows) as sh:
        assert await sh("rm work/a; echo -n 2 >> /then/home/work/a; cat /then/home/work/a") == "a2"
        assert await sh.box.dump(HOME) == {"work/a": files.HIDDEN}
    async with shell(layer(WORK), disks={"/srv/doors": 1}) as sh:
        assert await sh("cat work/a") == "a"
        assert "Read-only" in await sh("touch work/a")


@pytest.mark.parametrize("address", ["127.0.0.2", "192.0.2.7"])
async def test_a_low_port_can_be_served_though_no_command_has_a_capability(address, pins):
    def greet(_, writer):
        writer.write(b"hello")
        writer.close()

    layers = [tiny_image()] if "image" in pins else [layer(WORK)] if pins else []
    async with shell(*layers, hosts={"forge": address}, low_ports=True) as sh:
        async with await asyncio.start_server(greet, sock=await sh.box.listen(address, 443)):
            assert await sh("cat < /dev/tcp/forge/443") == "hello"
        assert await sh("grep -h ^Cap /proc/{1,self}/status | grep -c '[1-9a-f]0*$'") == "0"
        assert await sh("tail -n +3 /proc/net/dev | cut -d: -f1") == "lo"


async def test_a_layer_that_cannot_be_mounted_starts_no_box():
    unfit = Layer("0" * 32, Path("/proc/sys"), LayerInfo("programs"))
    with pytest.raises(SandboxUnavailable, match=r"mount an overlay.*local disk"):
        async with shell(unfit):
            pytest.fail("A box opened.")


def spilled(made):
    return list(made.files.parents[1].glob("miadi-bench-run-*"))


async def test_on_an_old_kernel_the_disk_is_the_hosts_and_still_has_a_size(old_kernel):
    made = layer(WORK)
    async with shell(made, disks={HOME: 2}) as sh:
        assert (
            await sh("rm -r work/src; mkdir work/src; head -c 1M /dev/zero > a; ls work/src") == ""
        )
        [folder] = spilled(made)
        assert (folder / "upper/a").stat().st_size == 1 << 20
        for hog in (
            "for n in 1 2 3; do head -c 1M /dev/zero > b$n; done",
            "exec 3>b1 4>b2; rm b1 b2; head -c 1M /dev/zero >&3; head -c 1M /dev/zero >&4",
            "mkdir b; fallocate -l 9M b/1; chmod 0 b/1 b",
        ):
            result = await sh.box.run(["/bin/bash", "-c", f"{hog}; sleep 40"])
            assert (result.exit_code, result.timed_out) == (137, False), hog
            assert int(await sh("chmod -R u+rwx ~; cat a b* b/* 2>/dev/null | wc -c")) <= 2 << 20
            assert await sh("rm -rf b*; mkdir -pm0 c; sleep 0.3; wc -c < a") == str(1 << 20)
    await until(lambda: not folder.exists())


KILLED = """
import asyncio, sys
from sandbox import spilling
from sandbox.box import open_box
from sandbox.layers.store import LayerStore
from sandbox.layout import Layout

async def main():
    spilling.memory_will_do = lambda: False
    async with open_box(Layout(layers=[LayerStore.local().get(sys.argv[1])])) as box:
        print((await box.run(["/bin/mkdir", "-m0", "made"])).exit_code, flush=True)
        await asyncio.sleep(600)

asyncio.run(main())
"""


async def test_that_folder_goes_with_a_killed_harness():
    made = layer(WORK)
    argv = [sys.executable, "-c", KILLED, made.digest]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, cwd=SOURCE) as harness:
        try:
            assert harness.stdout.readline() == b"0\n"
            [folder] = [one for one in spilled(made) if (one / "upper/made").exists()]
        finally:
            harness.kill()
    await until(lambda: not folder.exists())


async def test_what_a_power_cut_left_is_removed_and_a_folder_in_use_is_not(tmp_path):
    with spilling.scratch(tmp_path) as used:
        left = used.with_name("miadi-bench-run-left")
        left.mkdir()
        os.chown(left, used.stat().st_uid, -1)
        for folder in (used, left):
            os.utime(folder, (time.time() - 3600,) * 2)
        with spilling.scratch(tmp_path):
            await until(lambda: not left.exists())
        assert used.exists()
