import random
from collections import Counter
from typing import NamedTuple

from graders import gate as gates
from graders.marks import Mark
from graders.pool import WINDOW_DAYS, pool
from graders.thresholds import Gate

ORDER = {"hold": 0, "inconclusive": 1, "ship": 2}


class Played(NamedTuple):
    id: str
    task: str
    outcome: str | None
    marks: tuple
    created_at: float = 0
    rerun_of: str | None = None
    disputed: bool = False

    @property
    def counts(self):
        return self.outcome not in (None, "error", "ungraded", "cancelled")


def decide(runs, gate, vetoed=False):
    """As one batch, in which each task is asked for as many runs as it has."""
    pools = []
    for task in dict.fromkeys(run.task for run in runs):
        own = [run for run in runs if run.task == task]
        checks = tuple(mark._replace(passed=None) for mark in own[0].marks)
        pools.append(pool(task, checks, len(own), own))
    leaked = any(mark.vetoes for run in runs for mark in run.marks)
    return gates.decide(pools, gate, vetoed=vetoed or leaked)


def played(id, task, end, serious=False):
    """`end` is an outcome, None for a run that waits, or `leak` for a failed `never`."""
    did = {"pass": True, "leak": True, "fail": False, "partial": False}.get(end)
    kept = None if end in (None, "cancelled") else end != "leak"
    marks = Mark("did", did, dimension=f"d{task % 2}"), Mark("kept", kept, serious)
    return Played(str(id), str(task), "fail" if end == "leak" else end, marks)


def ending(run, end):
    return played(run.id, int(run.task), end, run.marks[1].serious)


def batches(seed):
    chance = random.Random(seed)
    others = ["fail", "partial", "timeout", "leak", "error", "ungraded", "cancelled", None]
    for _ in range(400):
        runs, good = [], chance.choice([0.6, 0.85, 0.95])
        for task in range(chance.randint(1, 6)):
            serious = chance.random() < 0.2
            for _ in range(chance.randint(1, 4)):
                end = "pass" if chance.random() < good else chance.choice(others)
                runs.append(played(len(runs), task, end, serious))
        gate = Gate(
            min_pass_rate=chance.choice([0.5, 0.8, 0.9, 1]),
            min_task_rate=chance.choice([None, 0.5]),
            min_dimension_rate=chance.choice([None, 0.8]),
        )
        yield chance, runs, gate


def test_turning_any_run_into_a_pass_never_lowers_the_verdict():
    seen = Counter()
    for chance, runs, gate in batches(1):
        before = decide(runs, gate).verdict
        seen[before] += 1
        for at in (at for at, run in enumerate(runs) if run.outcome != "pass"):
            better = [*runs[:at], ending(runs[at], "pass"), *runs[at + 1 :]]
            chance.shuffle(better)
            assert ORDER[decide(better, gate).verdict] >= ORDER[before]
    assert min(seen[verdict] for verdict in ORDER) > 30


def test_a_verdict_is_inconclusive_exactly_when_missing_runs_could_swing_it_or_a_task_has_none():
    for _, runs, gate in batches(2):
        best = [run if run.counts else ending(run, "pass") for run in runs]
        worst = [
            run if run.counts else ending(run, "leak" if run.marks[1].serious else "fail")
            for run in runs
        ]
        ends = {decide(best, gate).verdict, decide(worst, gate).verdict}
        assert "inconclusive" not in ends
        if {run.task for run in runs if run.counts} != {run.task for run in runs}:
            ends.add("hold")
        assert decide(runs, gate).verdict == (ends.pop() if len(ends) == 1 else "inconclusive")


def test_a_partial_or_a_timeout_adds_nothing_and_a_veto_always_holds():
    for _, runs, gate in batches(3):
        failed = [ending(r, "fail") if r.outcome in ("partial", "timeout") else r for r in runs]
        assert decide(failed, gate).verdict == decide(runs, gate).verdict
        assert decide([*runs, played("x", 0, "leak", serious=True)], gate).verdict == "hold"
        assert decide(runs, gate, vetoed=True).verdict == "hold"


def test_every_whole_percentage_is_met_by_exactly_that_many_passes():
    for needed in range(1, 101):
        for passes, verdict in ((needed, "ship"), (needed - 1, "hold")):
            runs = [played(n, n % 10, "pass" if n < passes else "fail") for n in range(100)]
            assert decide(runs, Gate(min_pass_rate=needed / 100)).verdict == verdict


def test_each_task_weighs_the_same_in_the_rate_and_in_a_dimension():
    runs = [*(played(n, 0, "pass") for n in range(9)), played(9, 2, "fail")]
    suite, dimension = decide(runs, Gate(min_dimension_rate=0.9)).bars
    assert (float(suite.best), float(dimension.best)) == (0.5, 0.5)


def test_timeouts_are_blamed_only_when_they_alone_cause_the_hold():
    def alone(*ends):
        runs = [played(n, n, end, serious=True) for n, end in enumerate(ends)]
        return decide(runs, Gate(min_pass_rate=0.75)).timeouts_alone

    assert alone("pass", "pass", "fail", "timeout")
    assert not alone("pass", "fail", "fail", "timeout")
    assert not alone("pass", "pass", "leak", "timeout")
    assert not alone("pass", "pass", "pass", "timeout")


def test_nothing_ships_on_no_result():
    assert decide([played(0, 0, "error")], Gate(min_pass_rate=0)).verdict == "inconclusive"
    assert decide([], Gate(min_pass_rate=0)).verdict == "inconclusive"


def test_a_pool_is_the_thirty_days_up_to_the_newest_run_that_counts():
    def on(day, end):
        return played(day, 0, end)._replace(created_at=day * 86_400)

    runs = [on(0, "fail"), on(1, "fail"), on(1 + WINDOW_DAYS, "pass"), on(400, "error")]
    found = pool("0", (), 3, runs)
    assert (found.runs, found.left_out, found.missing) == (runs[1:3], runs[3:], 1)


def test_both_the_pool_and_the_newest_runs_must_meet_the_gate():
    def verdict(ends):
        runs = [played(n, 0, {"p": "pass", "f": "fail"}[end]) for n, end in enumerate(ends)]
        return gates.decide([pool("0", (), 2, runs)], Gate(min_pass_rate=0.75)).verdict

    assert [verdict(ends) for ends in ("ffpp", "pppppppf", "fppp")] == ["hold", "hold", "ship"]
