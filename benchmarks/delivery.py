"""How long 100 runs take to be confirmed under the Hobby plan's limits, and what they use of it.

Run from the repository: .venv/bin/python -m benchmarks.delivery
"""

import os
import tempfile
import time
from collections import Counter
from pathlib import Path

from tests.doubles.finished import finish, verdicts, worked
from tests.doubles.langfuse import LangfuseDouble
from tests.doubles.team import Folder, bench

RUNS, STEPS, CHECKS, LAG_SECONDS = 100, 12, 7, 6


def main() -> None:
    with tempfile.TemporaryDirectory() as home, LangfuseDouble(lag=LAG_SECONDS) as langfuse:
        os.chdir(home)
        for name in [name for name in os.environ if name.startswith(("CEREMONY_", "MIADI_BENCH_"))]:
            del os.environ[name]
        os.environ |= langfuse.env | {"MIADI_BENCH_HOME": home}
        os.environ["MIADI_BENCH_PUBLISH_TO"] = langfuse.public_key
        checks = verdicts(**{f"check_{number}": True for number in range(CHECKS)})
        evidence = worked(STEPS, output="x" * 2000)
        folder = Folder.made(Path("tasks")).path
        finish("X1", folder=folder, repeats=RUNS, evidence=evidence, checks=checks)
        langfuse.hobby, langfuse.calls, began = True, [], time.monotonic()
        bench("publish", "--wait")
        seconds, traces = time.monotonic() - began, langfuse.traces()
        units = len(traces) + len(langfuse.spans) + len(langfuse.scores)
        print(f"{len(traces)} runs confirmed in {seconds:.0f} s, using {units:,} units.")
        routes = Counter(f"{call.method} {call.path} {call.status}" for call in langfuse.calls)
        for route, count in routes.most_common():
            print(f"{count:5}  {route}")


if __name__ == "__main__":
    main()
