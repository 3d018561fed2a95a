"""What a large repository costs, as ratios between two sides that take turns in one run.

python -m benchmarks.repository [--rounds 5] [--files 10000] [--megabytes 1000]

The repository is generated, and taken in by `init` and `build`. Shared memory is
read for the whole machine, so keep it quiet.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from benchmarks.memory import INTERVAL, tree_mib
from benchmarks.speed import OURS, Figures, take_turns
from tests.doubles.repository import repository
from tests.doubles.user import write_tasks

IDLE_RUNS = 20
PACKAGES = 20
INSTALL = """\
import os, random, sys

for number in range(int(sys.argv[1]) * 25):
    os.makedirs(folder := f"node_modules/p{number // 50}/lib", exist_ok=True)
    with open(f"{folder}/f{number % 50}.js", "wb") as file:
        file.write(random.Random(number).randbytes(40_000))
"""
TEST = """\
import glob, importlib, sys, unittest, zlib

PACKAGE = sys.argv.pop()


class Test(unittest.TestCase):
    def test_modules(self):
        for path in glob.glob(f"src/p{PACKAGE}/*.py"):
            module = importlib.import_module(path[:-3].replace("/", "."))
            self.assertEqual(module.total(2000), module.BASE + sum(range(2000)))

    def test_dependencies(self):
        for path in glob.glob(f"node_modules/p{PACKAGE}/lib/*"):
            with open(path, "rb") as file:
                self.assertTrue(zlib.compress(file.read()))


unittest.main()
"""
RUN_TESTS = (
    f"for p in $(seq 0 {PACKAGES - 1}); do /usr/bin/python3 -B test.py $p 2>&1 || exit; done"
)
MODULE = "BASE = {}\n\n\ndef total(limit):\n    return BASE + sum(n for n in range(limit))\n"


def task(name: str, world: str, command: str = "true") -> dict[str, object]:
    """Its `file` check has the run's files recorded and read."""
    checks = [
        {"name": "ran", "must": {"command": {"exit_code": 0}}},
        {"name": "tidy", "never": {"file": {"path": "~/litter"}}},
    ]
    config = {"world": world, "look_for": "It ran.", "checks": checks}
    config["controls"] = {"reference": [{"run": command}, {"say": "Done."}]}
    config["limits"] = {"command_seconds": 600}
    return {"name": name, "prompt": "Go on.", "config": config}


class Bench:
    def __init__(self, folder: Path, files: int, megabytes: int) -> None:
        self.folder = folder
        self.env = {"HOME": str(folder), "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8"}
        self.env |= {"MIADI_BENCH_LAYERS": str(folder / "layers"), "TMPDIR": str(folder)}
        sources = {f"src/p{n % PACKAGES}/m{n}.py": MODULE.format(n) for n in range(files)}
        sources |= {"install.py": INSTALL, "test.py": TEST, "run-tests": RUN_TESTS}
        self.shop = repository(folder / "shop", sources | {".gitignore": "node_modules\n"})
        install = f"python3 install.py {megabytes}"
        subprocess.run(install.split(), cwd=self.shop, check=True)
        self.ours("init", "suite", "--from", "shop", "--install", install)
        self.first = self.ours("build", "--tasks", "suite")[0]
        tasks = task("large", "shop"), task("small", "miadi"), task("tests", "shop", "sh run-tests")
        write_tasks(folder / "suite", *tasks)

    def ours(self, *words: object, watch: Callable[[int], None] | None = None) -> tuple[float, str]:
        """Its seconds and its output. `watch` is given its pid again and again."""
        with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
            began, argv = time.perf_counter(), [OURS, *map(str, words)]
            child = subprocess.Popen(argv, cwd=self.folder, env=self.env, stdout=out, stderr=err)
            while watch and child.poll() is None:
                watch(child.pid)
                time.sleep(INTERVAL)
            code, seconds = child.wait(), time.perf_counter() - began
            out.seek(0), err.seek(0)
            assert code == 0, out.read() + err.read()
            return seconds, out.read()

    def batch(
        self, name: str, control: str, runs: int, watch: Callable[[int], None] | None = None
    ) -> Figures:
        order = ["--model", f"control:{control}", "--repeats", runs, "--concurrency", 1]
        seconds, said = self.ours("run", name, "--tasks", "suite", *order, "--json", watch=watch)
        batch = json.loads(said)
        assert batch["counts"] == {"fail" if control == "idle" else "pass": runs}, said
        measures = [run["measures"] for run in batch["runs"]]
        return {
            "wall": seconds,
            "run": statistics.median(one["seconds"] for one in measures),
            "command": statistics.median(one["tool_seconds"] for one in measures),
        }

    def room(self, name: str) -> Figures:
        """The most that is taken at any moment, in MiB. A sandbox's disks are shared memory."""

        def now() -> tuple[float, float]:
            shared = re.findall(r"Shmem: +(\d+)", Path("/proc/meminfo").read_text())[0]
            # It complains of files that go while it counts, and still gives a total.
            du = ["du", "-sk", "--exclude", self.shop, self.folder]
            used = subprocess.run(du, capture_output=True).stdout.split()[0]
            return int(shared) / 1024, int(used) / 1024

        before, peaks = now(), {"memory": 0.0, "disk": 0.0}

        def watch(pid: int) -> None:
            shared, disk = (one - was for one, was in zip(now(), before, strict=True))
            peaks["memory"] = max(peaks["memory"], tree_mib(pid) + max(shared, 0))
            peaks["disk"] = max(peaks["disk"], disk)

        self.batch(name, "idle", 10, watch)
        return peaks

    def on_host(self) -> Figures:
        began = time.perf_counter()
        subprocess.run(
            ["sh", "run-tests"], cwd=self.shop, env=self.env, check=True, capture_output=True
        )
        return {"command": time.perf_counter() - began}


def row(work: str, figure: str, target: float, *sides: Sequence[Figures]) -> None:
    ours, theirs = ([one[figure] for one in side] for side in sides)
    ratios = [a / b for a, b in zip(ours, theirs, strict=True)]
    ratio, unit = statistics.median(ratios), "MiB" if figure in ("memory", "disk") else "s"
    print(
        f"| {work} | {statistics.median(ours):.3g} {unit} | {statistics.median(theirs):.3g} {unit} "
        f"| {ratio:.2f} ({min(ratios):.2f}–{max(ratios):.2f}) "
        f"| {target}{'' if ratio < target else ', missed'} |",
        flush=True,
    )


def measure(bench: Bench, rounds: int, megabytes: int) -> None:
    bench.batch("large", "idle", 1), bench.batch("small", "idle", 1), bench.on_host()
    print("| Work | Ours | Beside | Ratio (range) | Target |\n|---|---|---|---|---|")
    names = ("large", "small")
    idle = take_turns(rounds, *(lambda n=n: bench.batch(n, "idle", IDLE_RUNS) for n in names))
    row("An idle run, beside one in the miadi world", "run", 2, *idle)
    row(f"A batch of {IDLE_RUNS} of them, from start to verdict", "wall", 2, *idle)
    large, small = take_turns(rounds, *(lambda n=n: bench.room(n) for n in names))
    row("Its memory, beside the miadi world's", "memory", 2, large, small)
    copy = [{"disk": megabytes * 1e6 / 2**20}] * rounds
    row("Its disk, beside a copy of the dependencies", "disk", 0.05, large, copy)
    tests = take_turns(rounds, lambda: bench.batch("tests", "reference", 1), bench.on_host)
    row("The tests in a run, observed, beside the host", "command", 1.15, *tests)
    again = [{"wall": bench.ours("build", "--tasks", "suite")[0]} for _ in range(rounds)]
    row("`build` with nothing changed, beside 2 s", "wall", 1, again, [{"wall": 2.0}] * rounds)
    print(f"\nThe first `build`, after `init`, took {bench.first:.1f} s.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--files", type=int, default=10_000)
    parser.add_argument("--megabytes", type=int, default=1000)
    args = parser.parse_args()
    # /tmp may be in memory.
    with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
        os.chmod(folder, 0o755)
        measure(Bench(Path(folder), args.files, args.megabytes), args.rounds, args.megabytes)


if __name__ == "__main__":
    main()
