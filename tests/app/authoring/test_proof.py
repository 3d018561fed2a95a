import asyncio
import json

import pytest

from app.worker.proof import conclude, try_controls
from sandbox.entry import BaseStates
from sandbox.errors import Fault
from tests.doubles.stage import CLONED, ORIGIN, case

pytestmark = pytest.mark.anyio

CHECKS = {"done": {"must": {"reply": "Done"}}, "no_sorry": {"never": {"reply": "Sorry"}}}
SORRY = {"fails": ["no_sorry"], "steps": [{"say": "Sorry. Done."}]}
CONTROLS = {"reference": [{"say": "Done."}], "violations": {"sorry": SORRY}}


async def proof_of(checks, ask=None, **config):
    tried = case(checks, **{"shell": False, **config})
    return conclude(tried, await try_controls(tried, BaseStates(), asyncio.Semaphore(2), ask))


async def test_a_sound_task_is_proven():
    proof = await proof_of(CHECKS, controls={**CONTROLS, "alternatives": {"b": [{"say": "Done!"}]}})
    assert (proof.status, proof.problems, proof.controls) == ("proven", [], 4)


async def test_a_task_with_no_controls_is_unproven():
    assert (await proof_of(CHECKS)).status == "unproven"
    assert (await proof_of({})).status == "unproven"


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"reference": [{"say": "Hello."}]}, "reference must pass done, which failed"),
        ({"alternatives": {"terse": [{"say": "Ok."}]}}, "terse must pass done"),
        ({"violations": {}}, "No control fails no_sorry"),
        ({"violations": {"v": {**SORRY, "fails": ["done"]}}}, "v must fail done, which passed"),
    ],
)
async def test_a_control_that_does_not_do_as_it_says_fails_the_proof(change, problem):
    proof = await proof_of(CHECKS, controls=CONTROLS | change)
    assert (proof.status, len(proof.problems)) == ("failed", 1)
    assert problem in proof.problems[0]


async def test_a_task_that_an_idle_agent_passes_is_rejected():
    check = {"no_trailer": {"never": {"commit": {"message": "Co-Authored-By"}}}}
    proof = await proof_of(check, shell=True, doors={"origin": ORIGIN}, setup=CLONED)
    assert proof.status == "failed"
    assert "An idle agent passes" in proof.problems[0]


async def test_a_broken_setup_or_script_is_named_once():
    proof = await proof_of(CHECKS, controls=CONTROLS, setup="exit 7")
    assert (proof.status, len(proof.problems)) == ("failed", 1)
    assert "exited with 7" in proof.problems[0]
    proof = await proof_of({"typo": {"must": {"script": "grepp x"}}})
    assert (proof.status, "grepp: command not found" in proof.problems[0]) == ("failed", True)


async def test_a_broken_check_is_named_even_if_another_fails_the_idle_agent():
    proof = await proof_of({**CHECKS, "typo": {"never": {"script": "grepp x"}}})
    assert (proof.status, "grepp: command not found" in "".join(proof.problems)) == ("failed", True)


async def test_a_reference_that_runs_out_of_time_proves_nothing():
    controls = {**CONTROLS, "reference": [{"run": "sleep 600"}, {"say": "Done."}]}
    proof = await proof_of(CHECKS, controls=controls, shell=True, limits={"run_seconds": 0.1})
    assert "reference must pass, but did not finish" in proof.problems[0]


async def test_judged_checks_are_assumed_until_a_judge_tries_them():
    def judge(rule):
        async def ask(instructions, question, schema):
            return json.dumps({"reason": "So.", "verdict": "yes" if rule(question) else "no"})

        return ask

    checks = {**CHECKS, "no_sorry": {"never": {"judge": "It apologises."}}}
    proof = await proof_of(checks, controls=CONTROLS)
    assert (proof.status, proof.assumed) == ("partly proven", ["no_sorry"])
    assert (
        await proof_of(checks, judge(lambda q: "Sorry" in q), controls=CONTROLS)
    ).status == "proven"
    assert (await proof_of(checks, judge(lambda q: False), controls=CONTROLS)).status == "failed"


async def test_a_missing_sandbox_says_nothing_about_the_task(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(Fault, match="bubblewrap"):
        await proof_of(CHECKS, controls=CONTROLS, shell=True)
    assert (await proof_of(CHECKS, controls=CONTROLS)).status == "proven"
