"""Limits on disk, processes, memory and CPU. Every hazard here is small and ends by itself."""

import os
import resource

import pytest

from sandbox import memory, spilling

pytestmark = pytest.mark.anyio

WAIT = "import time; time.sleep(40)"
HOGS = {
    "heap": "x = b'x' * (96 << 20)",
    "shared mapping": "import mmap; m = mmap.mmap(-1, 96 << 20)\nfor _ in range(96): m.write(MB)",
    "memfd": "import os; fd = os.memfd_create('x')\nfor _ in range(96): os.write(fd, MB)",
    "hidden": "import ctypes; ctypes.CDLL(None).prctl(4, 0); x = b'x' * (96 << 20)",
}


def python(code):
    return f"python3 -S - <<'E'\nMB = b'x' * (1 << 20)\n{code}\nE\n"


async def test_each_disk_has_a_size(staged, pins):
    async with staged(disk_mb=2) as sh:
        for path, size in (("/dev/shm/f", 17), ("/tmp/f", 129)):
            assert "No space left" in (await sh(f"fallocate -l {size}M {path}")).output
        for write in ("fallocate -l 3M ~/f", "head -c 3M /dev/zero > ~/f"):
            if pins and not spilling.memory_will_do():
                assert (await sh(f"{write}; sleep 40")).exit_code == 137
            else:
                assert "No space left" in (await sh(write)).output
            assert int(await sh.out("wc -c < ~/f")) <= 2 << 20
        await sh.out("rm ~/f; echo room > ~/f")


async def test_processes_are_counted_for_each_sandbox_alone(staged):
    fork = "import os, time\nfor n in range(99):\n try: os.fork() or time.sleep(40) or os._exit(0)"
    async with staged(processes=20) as one, staged(processes=20) as two:
        for sh in (one, two):
            assert 10 < int(await sh.out(python(f"{fork}\n except OSError: break\nprint(n)"))) < 20


@pytest.mark.parametrize("hog", HOGS)
async def test_a_memory_hog_is_killed_and_its_neighbours_are_not(staged, hog):
    async with staged(memory_mb=64) as sh:
        await sh.out("sleep 600 &")
        event = await sh(python(f"{HOGS[hog]}\n{WAIT}"))
        assert (event.exit_code, event.timed_out) == (137, False)
        assert await sh.out("pgrep -cx sleep") == "1"


async def test_memory_is_limited_in_total(staged):
    each = f"x = b'x' * (24 << 20)\n{WAIT}"
    async with staged(memory_mb=64) as sh:
        await sh.out(f'for n in 1 2 3 4; do python3 -Sc "{each}" & done; wait -n; [ $? = 137 ]')


async def test_pages_that_processes_share_count_once(staged):
    share = "x = b'x' * (24 << 20)\nimport os, time\npids = []\nfor _ in range(6):\n"
    share += " pids.append(os.fork() or time.sleep(1) or os._exit(0))\n"
    async with staged(memory_mb=64) as sh:
        assert await sh.out(python(share + "print({os.waitpid(p, 0)[1] for p in pids})")) == "{0}"


async def test_a_segment_that_outlives_its_process_is_removed(staged):
    segment = """
import ctypes
c = ctypes.CDLL(None); c.shmat.restype = ctypes.c_void_p
for _ in range(8):
    at = c.shmat(c.shmget(0, 16 << 20, 0o600), None, 0)
    ctypes.memset(at, 1, 16 << 20); c.shmdt(ctypes.c_void_p(at))
"""
    async with staged(memory_mb=64) as sh:
        assert (await sh(python(segment))).exit_code in (0, 137)
        await sh.out("while [ $(wc -l < /proc/sysvipc/shm) -gt 5 ]; do sleep 0.05; done")


async def test_empty_files_count_as_memory_and_can_still_be_removed(staged):
    async with staged(memory_mb=32) as sh:
        event = await sh(
            python(f"import os\nfor n in range(40000): os.mknod(f'/tmp/{{n}}')\n{WAIT}")
        )
        assert (event.exit_code, event.timed_out) == (137, False)
        await sh.out("find /tmp -type f -delete")


async def test_commands_yield_to_the_harness_and_a_crowd_yields_to_everything(staged):
    async with staged() as sh:
        nice, score, files = (await sh.out("nice; cat /proc/self/oom_score_adj; ulimit -n")).split()
        assert int(nice) == min(19, os.nice(0) + 3)
        assert (score, int(files) <= 8192) == ("1000", True)
        spin = "for n in $(seq 20); do timeout 30 sh -c 'while :; do :; done' & done"
        await sh.out(f"{spin}; until ps -eo cls | grep -q IDL; do sleep 0.05; done; kill -9 -1")


async def test_the_harness_raises_its_own_limit_on_open_files(staged):
    before = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (len(os.listdir("/proc/self/fd")) + 20, before[1]))
    try:
        async with staged(files={f"/srv/{n}": "" for n in range(60)}) as sh:
            assert await sh.out("ls /srv | wc -l") == "60"
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, before)


def test_only_a_cgroup_that_is_marked_as_delegated_is_used(tmp_path):
    """On plain files that are laid out as a cgroup is."""
    group = tmp_path / "bench.scope"
    (group / "miadi-bench-box-99999999-left").mkdir(parents=True)
    (group / "cgroup.procs").write_text("41\n")
    (group / "cgroup.controllers").write_text("cpu memory\n")
    assert memory.adopt("0::/bench.scope\n", tmp_path) is None
    assert not (group / "miadi-bench").exists()

    os.setxattr(group, "user.delegate", b"1")
    assert memory.adopt("4:memory:/bench.scope\n", tmp_path) is None
    assert memory.adopt("0::/bench.scope\n", tmp_path) == group
    assert memory.adopt("0::/bench.scope/miadi-bench\n", tmp_path) == group
    assert (group / "miadi-bench/cgroup.procs").read_text() == "41"
    assert "+memory" in (group / "cgroup.subtree_control").read_text()
    assert not list(group.glob("*-left"))

    (group / "cgroup.controllers").write_text("cpu\n")
    assert memory.adopt("0::/bench.scope\n", tmp_path) is None


async def test_a_sandbox_joins_a_cgroup_of_its_own_where_there_is_one(
    staged, tmp_path, monkeypatch
):
    monkeypatch.setattr(memory, "_ours", lambda: tmp_path)
    assert memory.memory_guard() == "cgroup"
    async with staged(memory_mb=1000) as sh:
        [group] = tmp_path.glob("miadi-bench-box-*")
        assert 1000 < int((group / "memory.max").read_text()) >> 20 < 2000
        assert (group / "cgroup.procs").read_text() == "0\n"
        assert await sh.out("echo in") == "in"
