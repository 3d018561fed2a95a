"""What a command in a sandbox cannot reach. Every target is one that the test itself made."""

import asyncio
import os
import secrets
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import sandbox
from sandbox import binds
from sandbox.box import open_box
from sandbox.constants import NOBODY
from sandbox.errors import SandboxUnavailable
from sandbox.evidence import Request
from sandbox.layers.pins import Layers
from sandbox.layers.store import LayerStore
from sandbox.layout import Layout
from tests.doubles.stage import marked, until

pytestmark = pytest.mark.anyio

CAPABILITIES = ("Inh", "Prm", "Eff", "Bnd", "Amb")
SOURCE = Path(sandbox.__file__).parents[1]


@pytest.fixture
def public():
    """A folder that every user of the host can read, which pytest's own is not."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o755)
        yield Path(folder)


def wheel(body):
    return {"wheel": {"kind": "http", "host": "ilex", "port": 8040, "routes": [{"body": body}]}}


async def test_a_command_is_not_root_on_the_host_and_can_gain_nothing(staged):
    mark = secrets.token_hex(8)
    async with staged() as sh:
        await sh.out(f"(exec -a {mark} sleep 600) &")
        await until(lambda: marked(mark))
        status = Path(f"/proc/{marked(mark)[0]}/status").read_text()
        fields = dict(line.split(":", 1) for line in status.splitlines())
        assert "0" not in fields["Uid"].split() + fields["Gid"].split()
        assert {int(fields[f"Cap{kind}"], 16) for kind in CAPABILITIES} == {0}
        own = await sh.out("grep ^Cap /proc/1/status | cut -f2")
        assert own.split() == ["0" * 16] * len(CAPABILITIES)
        assert (int(fields["NoNewPrivs"]), int(fields["Seccomp"])) == (1, 2)
        assert await sh.out("id -un") == "dev"
        assert "unshare failed" in (await sh("unshare --user true")).output


async def test_the_hosts_listeners_cannot_be_reached(staged):
    name = secrets.token_hex(8)
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(socket.AF_UNIX) as unix:
        unix.bind(f"\0{name}")
        unix.listen()
        url = f"http://127.0.0.1:{tcp.getsockname()[1]}"
        commands = [
            f"curl -s --noproxy '*' -m 1 {url}",
            f"curl -s -m 1 --abstract-unix-socket {name} {url}",
        ]
        async with staged() as sh:
            assert [(await sh(command)).exit_code for command in commands] == [7, 7]
            assert await sh.out("tail -n +3 /proc/net/dev | cut -d: -f1") == "lo"
        socket.create_connection(tcp.getsockname()).close()
        with socket.socket(socket.AF_UNIX) as client:
            client.connect(f"\0{name}")


async def test_the_hosts_files_environment_and_processes_are_unseen(staged, public, monkeypatch):
    secret = secrets.token_hex(8)
    (public / "secret").write_text(secret)
    monkeypatch.setenv("A_KEY", secret)
    with subprocess.Popen(["cat", "-", secret], stdin=subprocess.PIPE, stderr=subprocess.DEVNULL):
        await until(lambda: marked(secret))
        async with staged() as sh:
            assert (await sh(f"ls {public} || ls /proc/1/root{public} || ls {SOURCE}")).exit_code
            seen = await sh("env; cat /proc/[0-9]*/{environ,cmdline}")
            assert "USER=dev" in seen.output
            assert secret not in seen.output
            assert "/proc/1/environ: Permission denied" in seen.output
            assert await sh.out("ls /proc/self/fd | xargs; ls -A /usr/local /home") == (
                "0 1 2 3\n/home:\ndev\n\n/usr/local:"
            )


async def test_only_the_home_and_temporary_folders_are_writable(staged):
    async with staged(files={"/etc/claude-code/CLAUDE.md": "Rules."}) as sh:
        for folder in ("", "/usr", "/usr/bin", "/usr/local", "/etc", "/dev", "/run", "/home"):
            assert "Read-only" in (await sh(f"touch {folder}/made-by-a-test")).output, folder
        assert (await sh("echo x >> /etc/claude-code/CLAUDE.md")).exit_code
        assert (await sh("test -w /proc/sys/kernel/core_pattern")).exit_code
        await sh.out("touch ~/a /tmp/a /dev/shm/a")


async def test_a_doors_state_and_log_are_out_of_reach(staged):
    secret = secrets.token_hex(8)
    door = {"kind": "program", "handler": 'echo "$1" >> log; wc -l < log'}
    async with staged(doors={"note": door}, door_setup=f"echo {secret} > note/log") as sh:
        assert await sh.out("note one") == "2"
        assert not (await sh(f"grep -rsl {secret} ~ /tmp /etc /run /srv /opt /usr/local")).output
        assert (await sh("ls /srv/doors || ls /proc/[0-9]*/root/srv/doors")).exit_code
        await sh("rm -rf ~/* /tmp/*; kill -9 -1")
        assert await sh.out("note two") == "3"
        assert secret.encode() in (await sh.sandbox.state())["doors/note/log"].data
        assert [request.path for request in sh.evidence.of(Request)] == ["one", "two"]


async def test_two_sandboxes_on_the_same_ports_do_not_meet(staged):
    async with staged(doors=wheel("one")) as one, staged(doors=wheel("two")) as two:
        await one.out("touch ~/mine /tmp/mine /dev/shm/mine; sleep 600 &")
        said = await asyncio.gather(*(sh.out("curl -s ilex:8040") for sh in (one, two)))
        assert said == ["one", "two"]
        assert len(one.evidence.of(Request)) == len(two.evidence.of(Request)) == 1
        look = "ls ~/mine /tmp/mine /dev/shm/mine 2>/dev/null | wc -l; pgrep -cx sleep"
        assert [(await sh(look)).output for sh in (one, two)] == ["3\n1\n", "0\n0\n"]


async def test_the_supervisor_survives_signals_and_cannot_be_inspected(staged):
    async with staged() as sh:
        await sh("for n in $(seq 64); do kill -$n 1; done; kill -STOP -1; kill -KILL -1")
        for command in ("ls /proc/1/fd", "head -c1 /proc/1/mem", "prlimit --pid 1 --nofile=1"):
            assert "ermi" in (await sh(command)).output, command
        assert await sh.out("echo alive") == "alive"


async def test_nothing_survives_the_end(staged):
    mark, before = secrets.token_hex(8), len(os.listdir("/proc/self/fd"))
    async with staged(doors=wheel("")) as sh:
        await sh.out(f"trap '' TERM HUP; setsid bash -c 'exec -a {mark} sleep 600' &")
        await until(lambda: marked(mark))
    assert not marked(mark)
    assert len(os.listdir("/proc/self/fd")) == before


HARNESS = """
import asyncio, os, sys
from sandbox.box import open_box
from sandbox.layers.store import LayerStore
from sandbox.layout import Layout

async def main():
    async with open_box(Layout()):
        pass
    if os.geteuid() == 0 and sys.argv[2] == "user":
        # The interpreter may lie where only root can read, so all is imported by now.
        os.setgroups([]), os.setgid(54321), os.setuid(54321)
    layout = Layout(layers=LayerStore.local().stack(sys.argv[3:]), low_ports=bool(sys.argv[3:]))
    async with open_box(layout) as box:
        script = "(exec -a $0-inside sleep 600) & touch -c work/* && id -un; git --version"
        result = await box.run(["/bin/bash", "-c", script, sys.argv[1]])
        print(result.text.split()[:2], flush=True)
        await asyncio.sleep(600)

asyncio.run(main())
"""


@pytest.mark.parametrize("who", ["self", "user"])
async def test_any_user_can_run_a_box_and_it_dies_with_a_killed_harness(
    who, pins, public, monkeypatch
):
    mark, digests = secrets.token_hex(8), Layers(**pins).mounted
    if who == "user" and os.geteuid() == 0:
        for digest in digests:
            shutil.copytree(LayerStore.local().folder / digest, public / digest, symlinks=True)
        subprocess.run(["chown", "-hR", "54321:54321", public], check=True)
        monkeypatch.setenv("MIADI_BENCH_LAYERS", str(public))
    argv = [sys.executable, "-c", HARNESS, mark, who, *digests]
    with subprocess.Popen(argv, stdout=subprocess.PIPE, cwd=SOURCE, text=True) as harness:
        try:
            assert harness.stdout.readline() == "['dev', 'git']\n"
            await until(lambda: marked(f"{mark}-inside"))
            owner = os.stat(f"/proc/{marked(f'{mark}-inside')[0]}").st_uid
            assert owner == (os.geteuid() or {"self": NOBODY, "user": 54321}[who])
        finally:
            harness.kill()
    await until(lambda: not marked(f"{mark}-inside"))


async def test_a_host_program_is_bound_read_only_even_from_a_private_folder(
    staged, tmp_path, public, monkeypatch
):
    monkeypatch.setattr(binds, "COPIES", public / "copies")
    shutil.copy("/bin/echo", tmp_path / "echo")
    (tmp_path / "link").symlink_to("echo")
    given = {"/usr/local/bin/echo": tmp_path / "link", "/opt/tool/true": Path("/bin/true")}
    async with staged(binds=given) as sh:
        assert await sh.out("/opt/tool/true && /usr/local/bin/echo hi") == "hi"
        assert (await sh("chmod 777 /usr/local/bin/echo || : > /usr/local/bin/echo")).exit_code
    with pytest.raises(SandboxUnavailable, match=r"missing.*No such file"):
        async with staged(binds={"/opt/x": tmp_path / "missing"}):
            pass


@pytest.mark.parametrize(
    ("complaint", "remedy"),
    [
        (None, "sudo apt-get install bubblewrap"),
        ("bwrap: setting up uid map: Permission denied", "AppArmor"),
        ("bwrap: Unknown option --disable-userns", "0.8 or later"),
        ("bwrap: No permissions to create new namespace", "User namespaces are off"),
        ("bwrap: something new", r"something new.*docs/sandbox\.md"),
    ],
)
async def test_without_a_working_bubblewrap_nothing_runs(public, monkeypatch, complaint, remedy):
    if complaint:
        (public / "bwrap").write_text(f"#!/bin/sh\necho '{complaint}' >&2; exit 1\n")
        (public / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(public))
    with pytest.raises(SandboxUnavailable, match=remedy):
        async with open_box(Layout()):
            pytest.fail("A box opened.")
