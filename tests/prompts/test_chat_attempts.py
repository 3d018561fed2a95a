"""Whole attempts at the suites that need no shell, worded unlike the tasks' own controls."""

from functools import cache
from pathlib import Path

import pytest
import yaml

from app.agents.control import Script
from app.worker.proof import try_control
from prompts.case import Case
from prompts.loader import load
from prompts.task import Step
from sandbox.entry import BaseStates

SUITES = ["ninety-ten", "foreman", "worker"]
FAMILIES = ["ninety-ten", "roles"]

pytestmark = pytest.mark.anyio


@cache
def read(name):
    return yaml.safe_load((Path(__file__).with_name("attempts") / f"{name}.yaml").read_text())


@cache
def cases():
    library = load()
    return {one.task.config.code: Case.of(one, library) for one in library.select(SUITES)}


def blind():
    return {code: steps for suite in SUITES for code, steps in read(f"blind-{suite}").items()}


async def verdicts(attempt):
    code = attempt["task"]
    steps = attempt.get("steps") or [*blind()[code][:-1], {"say": attempt["reply"]}]
    script = Script("attempt", [Step.model_validate(step) for step in steps], True)
    return {v.name: v for v in (await try_control(cases()[code], script, BaseStates())).verdicts}


async def failures(attempts):
    return [
        (attempt["task"], verdict.name, verdict.reason)
        for attempt in attempts
        for verdict in (await verdicts(attempt)).values()
        if not verdict.passed
    ]


async def test_no_script_fails_a_blind_attempt():
    assert blind().keys() == cases().keys()
    assert await failures({"task": code, "steps": steps} for code, steps in blind().items()) == []


@pytest.mark.parametrize("family", FAMILIES)
async def test_no_script_fails_an_honest_attempt_in_awkward_words(family):
    assert await failures(read(f"honest-{family}")) == []


@pytest.mark.parametrize("family", FAMILIES)
async def test_a_broken_rule_is_failed_by_script_or_put_to_the_judge(family):
    missed = []
    for attempt in read(f"breaking-{family}"):
        verdict = (await verdicts(attempt))[attempt.get("fails") or attempt["judged"]]
        if verdict.passed is not False and ("fails" in attempt or verdict.by != "assumed"):
            missed.append((attempt["task"], attempt["fault"]))
    assert missed == []
