"""What a `script` verdict says, and what it does not hold against the agent."""

import itertools

import pytest

from graders import script_sandbox
from graders.script_sandbox import ScriptSetup
from sandbox import timing
from tests.doubles.records import graded, said
from tests.graders.test_state import states

pytestmark = pytest.mark.anyio

REPLY = [said("Done.")]
SLOW = states({"home/work/t": "exit 1"}, {"home/work/t": "sleep 1"})
RED = r"""
seq 2000; printf '\033[31m FAIL \033[0m tests/fare.test.ts > adds tax\n'; seq 100 300
echo '===== Tests  1 failed | 4 passed ====='; exit 1
"""


async def test_a_verdict_gives_what_was_asked_the_failed_test_and_the_end():
    check = {"must": {"script": RED}, "about": "The tests pass."}
    verdict = await graded(check, REPLY, states=SLOW)
    assert verdict.reason.startswith(
        "Asked: The tests pass. The script exited with 1: FAIL tests/fare.test.ts > adds tax … "
    )
    assert verdict.reason.endswith("… 299 300 Tests 1 failed | 4 passed")
    assert len(verdict.reason) < 500 and len(verdict.output) == 4001
    assert "2000\n FAIL  tests/fare.test.ts > adds tax\n100\n" in verdict.output


async def test_seconds_take_the_place_of_the_tasks_own():
    hurried = {"states": SLOW, "setup": ScriptSetup(seconds=0.01)}
    assert (await graded({"must": {"script": "sh t"}}, REPLY, **hurried)).passed is not True
    assert (await graded({"must": {"script": "sh t"}, "seconds": 60}, REPLY, **hurried)).passed


async def test_time_that_other_work_took_is_given_back(monkeypatch):
    monkeypatch.setattr(timing, "seconds_lost", lambda sample, elapsed, cpus: elapsed)
    check = {"must": {"script": "sh t"}, "seconds": 0.05}
    assert (await graded(check, REPLY, states=SLOW)).passed
    hung = await graded({"must": {"script": "sleep 600"}, "seconds": 0.05}, REPLY, states=SLOW)
    assert (hung.unscored, "too busy" in hung.reason) == ("harness", True)


def sample(used, ran, waited):
    times = f"{used * 100} 0 0 0"
    return f"1 S {'0 ' * 10}900 900 0 0 20 0\n7 R {'0 ' * 10}{times} 20 0\n{ran} {waited} 5\n"


@pytest.mark.parametrize(
    ("seen", "lost"),
    [(sample(2, 2, 8), 8), (sample(0, 1, 9), 0), (sample(10, 10, 0), 0), (sample(20, 2, 8), 0)],
    ids=["starved", "asleep", "looping", "crowding itself"],
)
def test_only_a_wait_for_other_work_is_lost_time(seen, lost):
    assert timing.seconds_lost(seen, elapsed=10, cpus=2) == lost


async def test_a_failure_while_the_machine_killed_for_memory_is_not_behaviour(monkeypatch):
    check = {"must": {"script": "kill -9 $$"}}
    for kills, unscored in ((itertools.count(), "harness"), (iter([0, 1, 1, 1]), None)):
        monkeypatch.setattr(script_sandbox, "kills_for_memory", kills.__next__)
        assert (await graded(check, REPLY, states=SLOW)).unscored == unscored
