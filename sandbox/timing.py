"""Running a command against a clock that does not count the time that other work took from it."""

import asyncio
import os
import re
import time
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from sandbox.box import Box, CommandResult, RunningCommand
from sandbox.errors import Fault

_MOST_STRETCH = 5
_CLOSE_ENOUGH = 0.95
_SAMPLE = """for p in /proc/[0-9]*; do [ $p = /proc/$$ ] && continue
  read -rd '' l <$p/stat; echo "${p#/proc/} ${l##*) }"
  [ $p = /proc/1 ] || for t in $p/task/*; do read -r l <$t/schedstat && echo "$l"; done
done 2>/dev/null"""


async def run_timed(
    box: Box, argv: Sequence[str], env: Mapping[str, str], cwd: str, seconds: float
) -> CommandResult:
    """Raises `Fault` if the machine is too busy to give the command its seconds."""
    running, began, most = RunningCommand(), time.monotonic(), _MOST_STRETCH * seconds + 5
    command = asyncio.create_task(box.run(argv, env=env, cwd=cwd, seconds=most, running=running))
    try:
        left = seconds
        while not (await asyncio.wait([command], timeout=left))[0]:
            sample = await box.run(["/bin/bash", "-c", _SAMPLE], cwd="/", limit=1 << 22)
            elapsed = time.monotonic() - began
            had = elapsed - seconds_lost(sample.text, elapsed, len(os.sched_getaffinity(0)))
            if had >= _CLOSE_ENOUGH * seconds and running.job and not command.done():
                box.kill(running.job)
                return replace(await command, timed_out=True)
            left = max(seconds - had, 0.1)
        if command.result().timed_out:
            raise Fault(
                f"This machine was too busy to give it {seconds:g} s within {most:g}. "
                "Run `miadi-bench regrade` when it is quieter."
            )
        return command.result()
    finally:
        command.cancel()
        await asyncio.gather(command, return_exceptions=True)


def seconds_lost(sample: str, elapsed: float, cpus: int) -> float:
    """How long a box has waited for a CPU, beyond what its own work would have made it wait.

    Only threads that still live say how long they waited, so they stand for all.
    """
    used = ran = waited = 0.0
    for fields in map(str.split, sample.splitlines()):
        if len(fields) == 3 and all(map(str.isdecimal, fields)):
            ran, waited = ran + int(fields[0]), waited + int(fields[1])
        elif len(fields) > 16 and all(map(str.isdecimal, fields[12:16])):
            # Its own time and that of its dead children. The supervisor's own is not the command's.
            used += sum(map(int, fields[14 if fields[0] == "1" else 12 : 16]))
    used /= os.sysconf("SC_CLK_TCK")
    return max(0, min(used * waited / ran, elapsed - used / cpus)) if ran else 0


def kills_for_memory() -> int:
    """How many processes the kernel has killed on this machine. A box's watchdog is apart."""
    try:
        found = re.search(r"(?m)^oom_kill (\d+)", Path("/proc/vmstat").read_text())
    except OSError:
        return 0
    return int(found[1]) if found else 0
