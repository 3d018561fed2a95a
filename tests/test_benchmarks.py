"""The benchmarks' measure of memory, on process trees of a known size."""

import os
import subprocess
import sys
from contextlib import contextmanager

from pytest import approx

from benchmarks.memory import peak_mib, tree_mib

HOLD = "import os, subprocess, sys, threading; held = b'x' * (100 << 20)\n"
WAIT = "print(flush=True); sys.stdin.read()\n"
# Beside its 100 MiB, each interpreter takes a few.
SLACK = 30


@contextmanager
def running(program):
    """From when it prints a line. Closing its input ends it."""
    command = [sys.executable, "-S", "-c", program]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        yield process


def parent_of(program):
    """It starts the child from a thread, as asyncio and thread pools do."""
    command = [sys.executable, "-S", "-c", program]
    return f"{HOLD}threading.Thread(target=subprocess.run, args=[{command!r}]).start()"


def test_children_and_grandchildren_are_added():
    with running(parent_of(parent_of(HOLD + WAIT))) as process:
        assert tree_mib(process.pid) == approx(300, abs=SLACK)


def test_pages_that_a_fork_shares_count_once_and_its_own_are_added():
    program = f"{HOLD}if os.fork(): os.wait()\nelse: own = b'y' * (100 << 20); {WAIT}"
    with running(program) as process:
        assert tree_mib(process.pid) == approx(200, abs=SLACK)


def test_a_child_between_vfork_and_exec_does_not_count_its_parent_again(tmp_path):
    """`posix_spawn` opens files before `exec`, and a named pipe keeps it waiting there."""
    first, second = (str(tmp_path / name) for name in "ab")
    os.mkfifo(first), os.mkfifo(second)
    opens = [(os.POSIX_SPAWN_OPEN, 9, pipe, os.O_RDONLY, 0) for pipe in (first, second)]
    spawn = f"os.posix_spawn('/bin/true', ['true'], {{}}, file_actions={opens}); os.wait()"

    with running(f"{HOLD}print(flush=True); {spawn}") as process, open(first, "w"):
        try:
            with open(f"/proc/{process.pid}/task/{process.pid}/children") as children:
                reported = tree_mib(int(children.read()))
            together = tree_mib(process.pid)
        finally:
            open(second, "w").close()

    assert reported == approx(100, abs=SLACK)
    assert together == approx(100, abs=SLACK)


def test_the_peak_is_kept_after_the_memory_is_freed():
    brief = f"{HOLD}import time; time.sleep(1)"
    program = f"{parent_of(brief)}; threading.enumerate()[-1].join(); __import__('time').sleep(0.3)"
    with subprocess.Popen([sys.executable, "-S", "-c", program]) as process:
        assert peak_mib(process) == approx(200, abs=SLACK)

    assert process.returncode == 0
