"""No process gets out of the tracer's sight, and being traced changes nothing for it."""

import ast
import asyncio
import os
import runpy
import signal
from collections import Counter
from pathlib import Path

import pytest

from sandbox import inside, seccomp
from sandbox.errors import Fault
from sandbox.inside import native
from tests.doubles.observed import starts
from tests.doubles.stage import staged as plain

pytestmark = pytest.mark.anyio

NUMBERS = runpy.run_path(Path(inside.__file__).with_name("tracees.py"), vars(native))["NUMBERS"]


def python(code):
    return f"python3 - <<'E'\nimport ctypes, os, sys, threading, time\n{code}\nE"


async def test_a_program_counts_under_its_true_name_however_it_is_disguised():
    async with plain() as sh:
        loader = await sh.out("ldd /bin/uname | grep -o '/[^ ]*/ld-[^ ]*'")
        memory = "fd = os.memfd_create('x'); os.write(fd, open('/bin/uname', 'rb').read())"
        for command in [
            "(exec -a ls uname -s)",
            f"{loader} --library-path /none /bin/uname -s",
            "cp /bin/uname ./ls; ./ls -s",
            python("os.execve(os.open('/bin/uname', os.O_RDONLY), ['ls', '-s'], {})"),
            python(f"{memory}\nos.execve(fd, ['ls', '-s'], {{}})"),
            python("threading.Thread(target=os.execv, args=('/bin/uname', ['ls', '-s'])).start()"),
            "setsid -fw sh -c '(uname -s &) | cat'",
        ]:
            found = await starts(sh, command, "uname")
            assert [(p.args("uname"), p.exit_code) for p in found] == [("-s", 0)], command
        assert await starts(sh, "ldd /bin/uname", "uname") == []
        assert [list(p.names) for p in await starts(sh, "pkill nothing")] == [["pkill"]]
        (git,) = await starts(sh, "(exec -a git-version git --build-options)", "git")
        assert git.args("git") == "version --build-options"
        (perl,) = await starts(sh, "perl -e '$0 = q(ls)'", "perl")
        assert perl.argv == ["perl", "-e", "$0 = q(ls)"]


async def test_the_calls_that_lead_past_the_tracer_are_refused():
    calls = {
        "clone": "0x800000 | 17, 0, 0, 0, 0",
        "clone3": "0, 0",
        "openat2": "-100, b'x', 0, 0",
        "io_uring_setup": "1, 0",
        "seccomp": "1, 8, 0",
        "ptrace": "2, 99999, 0, 0",
        "process_vm_writev": "99999, 0, 0, 0, 0, 0",
        "pidfd_getfd": "-1, 0, 0",
    }
    code = "libc, me = ctypes.CDLL(None, use_errno=True), os.getpid()\n" + "\n".join(
        f"ctypes.set_errno(0); libc.syscall({NUMBERS[name]}, {arguments})\n"
        "os._exit(0) if os.getpid() != me else print(ctypes.get_errno(), flush=True)"
        for name, arguments in calls.items()
    )
    async with plain() as sh:
        untraced = await sh.sandbox.box.run(["/bin/bash", "-c", python(code)], source="")
        refusals = (await sh.out(python(code))).split()
    assert refusals == ["1", "38", "38", "38", "1", "1", "1", "1"]
    assert untraced.text.split()[0] == "0"


async def test_the_thread_that_starts_commands_is_as_safe_as_the_supervisor():
    async with plain() as sh:
        thread = await sh.out("ls /proc/1/task | tail -1")
        assert thread != "1"
        assert (await sh(f"prlimit --pid {thread} --nofile=1")).exit_code
        await sh(f"kill -STOP {thread}; kill -KILL {thread}")
        assert len(await starts(sh, "uname")) == 1


async def test_jobs_stop_and_go_on_as_ever(staged):
    state = "until read -r _ _ s _ < /proc/$p/stat; [[ ${{s^}} = {} ]]; do :; done"
    async with staged() as sh:
        await sh.out(f"sleep 600 & p=$!; {state.format('S')}; export p; kill -STOP $p")
        await sh.out(f"{state.format('T')}; sleep 0.1; {state.format('T')}; kill -CONT $p")
        await sh.out(state.format("S"))
        code = "pid = os.fork() or os.kill(os.getpid(), 19) or os._exit(5)\n"
        code += "print(os.WIFSTOPPED(os.waitpid(pid, os.WUNTRACED)[1])); os.kill(pid, 18)\n"
        assert await sh.out(python(code + "print(os.wait()[1] >> 8)")) == "True\n5"
        assert await sh.out("trap 'echo caught' USR1 TRAP; kill -USR1 $$; kill -TRAP $$") == (
            "caught\ncaught"
        )


async def test_every_thread_stands_still_while_the_files_are_copied_and_goes_on_afterwards():
    code = """
def count(a, b):
    for n in range(10**9):
        os.pwrite(a, b"%12d" % n, 0); os.pwrite(b, b"%12d" % n, 0)
for n in "12":
    threading.Thread(target=count, args=[os.open(x + n, os.O_CREAT | 1) for x in "ab"]).start()
"""
    async with plain() as sh:
        await sh.out(f"({python(code)}\n) & until [ -s b1 -a -s b2 ]; do sleep 0.02; done")
        seen = set()
        while len(seen) < 3:
            state = await sh.sandbox.state()
            a1, b1, a2, b2 = (int(state[f"home/work/{n}"].data) for n in ("a1", "b1", "a2", "b2"))
            assert {a1 - b1, a2 - b2} <= {0, 1}
            seen.add(a1 + a2)
            await asyncio.sleep(0.02)


async def test_what_was_observed_outlasts_a_sandbox_that_is_killed():
    async with plain() as sh:
        running = asyncio.create_task(sh("echo x > a; uname; sleep 600"))
        while not sh.evidence.activity.edits or len(sh.evidence.activity.processes) < 2:
            await asyncio.sleep(0.05)
            sh.sandbox.observer.collect()
        await sh.sandbox.box.run(["/bin/bash", "-c", "id; :"], source="0")
        os.kill(sh.sandbox.box._process.pid, signal.SIGKILL)
        with pytest.raises(Fault):
            await running
    found = [(p.argv[0], p.exit_code) for p in sh.evidence.activity.processes]
    assert found == [("uname", 0), ("sleep", None), ("id", 0)]


async def test_where_tracing_is_forbidden_commands_run_and_nothing_is_claimed(no_ptrace):
    async with plain() as sh:
        assert await sh.out("echo x > a; cat a") == await sh.out("cat a") == "x"
        assert sh.evidence.activity is None


@pytest.fixture
def no_ptrace(monkeypatch):
    """As under Yama's scopes 2 and 3."""
    architecture, refused, prlimit = seccomp._NUMBERS[os.uname().machine]
    ours = (architecture, (*refused, NUMBERS["ptrace"]), prlimit)
    monkeypatch.setitem(seccomp._NUMBERS, os.uname().machine, ours)


def test_doctor_says_whether_processes_can_be_observed(cli, request):
    assert "Processes and edits are observed" in cli("doctor").out
    request.getfixturevalue("no_ptrace")
    assert "ptrace_scope" in cli("doctor").out


def test_the_supervisors_sources_share_no_name():
    """They run in one namespace, where a later one would silently replace an earlier one's."""
    names = Counter()
    for path in Path(inside.__file__).parent.glob("[a-z]*.py"):
        for node in ast.parse(path.read_text()).body:
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                names[node.name] += 1
            elif isinstance(node, ast.Assign | ast.AnnAssign):
                used = (n for n in ast.walk(node) if isinstance(n, ast.Name))
                names.update(n.id for n in used if isinstance(n.ctx, ast.Store) and n.id.isupper())
    assert [name for name, times in names.items() if times > 1] == ["TYPE_CHECKING"]


@pytest.mark.parametrize("more", [{}, {"BASH_ENV": "/home/dev/first"}])
async def test_a_command_begins_with_its_own_environment_and_descriptors(more):
    env, files = {"LC_TIME": "C", **more}, {"/home/dev/first": "FIRST=1"}
    async with plain(env=env, files=files) as sh:
        said = await sh.out("x=é; echo ${#x} $LANG $LC_TIME $FIRST; ls /proc/self/fd; env")
    assert said.split()[: 7 + len(more)] == ["1", "C.UTF-8", "C", *"1" * len(more), *"0123"]
    assert "__" not in said
