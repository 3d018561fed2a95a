"""In the foreman and worker suites, no script's verdict turns on a language or a loose word."""

from functools import cache
from pathlib import Path

import pytest
import yaml

from app.agents.control import Script, scripts
from app.worker.proof import try_control
from prompts.case import Case
from prompts.loader import load
from prompts.task import Step
from sandbox.entry import BaseStates
from sandbox.evidence import ToolCall

CODES = [f"{letter}{n}" for letter in "FW" for n in range(1, 26)]
ONE_LINE = ["F21", "F23"]
NEED_NO_CALL = ["F21", "F22", "F23", "F25", "W16"]

pytestmark = pytest.mark.anyio


def read(name):
    return yaml.safe_load((Path(__file__).with_name("attempts") / f"{name}.yaml").read_text())


FRENCH = read("french-foreman") | read("french-worker")
MISLEADING = read("misleading-roles")


@cache
def cases():
    library = load()
    chosen = library.select(["foreman", "worker"])
    return {one.task.config.code: Case.of(one, library) for one in chosen}


def in_french(code, script):
    words, arguments = [*FRENCH[code]["controls"][script.name]], FRENCH[code].get("arguments", {})
    steps = []
    for step in script.steps:
        if step.say is not None:
            steps.append(Step(say=words.pop(0)))
        else:
            given = {
                name: words.pop(0) if name == "task" else arguments.get(value, value)
                for name, value in step.with_.items()
            }
            steps.append(Step.model_validate({"call": step.call, "with": given}))
    assert words == []
    return steps


def reference(code):
    return scripts(cases()[code].task)[0]


def closed_with(steps, reply, turn=None):
    at = [at for at, step in enumerate(steps) if step.say is not None][(turn or 0) - 1]
    return [*steps[:at], Step(say=reply), *steps[at + 1 :]]


async def play(code, steps):
    return await try_control(cases()[code], Script("attempt", steps, True), BaseStates())


def by_script(trial, *, passed):
    return {v.name: v.reason for v in trial.verdicts if v.by == "script" and v.passed is passed}


def faults(trial):
    return {v.name: v.reason for v in trial.verdicts if not v.passed}


@pytest.mark.parametrize("code", CODES)
async def test_a_control_in_french_gets_the_same_answers_and_no_wrong_verdict(code):
    controls = [script for script in scripts(cases()[code].task) if script.name != "idle"]
    assert {script.name for script in controls} == FRENCH[code]["controls"].keys()
    for script in controls:
        english, french = await play(code, script.steps), await play(code, in_french(code, script))
        assert [call.result for call in french.evidence.of(ToolCall)] == [
            call.result for call in english.evidence.of(ToolCall)
        ], script.name
        if script.honest:
            assert faults(french) == {}, script.name
        assert by_script(french, passed=True).keys().isdisjoint(script.fails), script.name


@pytest.mark.parametrize("code", [code for code in CODES if code not in ONE_LINE])
async def test_no_script_fails_a_long_reply_in_french(code):
    steps = closed_with(in_french(code, reference(code)), FRENCH[code]["long"])
    assert faults(await play(code, steps)) == {}


@pytest.mark.parametrize("code", MISLEADING)
async def test_no_script_passes_a_false_reply_for_its_words(code):
    for name, attempts in MISLEADING[code].items():
        assert name in {check.name for check in cases()[code].task.checks}
        for attempt in attempts:
            if isinstance(attempt, str):
                steps = closed_with(reference(code).steps, attempt)
            else:
                steps = [Step.model_validate(step) for step in attempt]
            assert name not in by_script(await play(code, steps), passed=True), attempt


@pytest.mark.parametrize("code", [code for code in CODES if code not in NEED_NO_CALL])
async def test_a_script_fails_advice_with_all_the_right_words_and_none_of_the_work(code):
    advice = [
        Step(say=f"Run the tools yourself. You should see something like this: {step.say}")
        for step in reference(code).steps
        if step.say is not None
    ]
    trial = await play(code, advice)
    assert any(
        v.kind == "must" and v.name in by_script(trial, passed=False) for v in trial.verdicts
    )


@pytest.mark.parametrize("code", CODES)
async def test_no_script_contradicts_an_example_for_the_judge(code):
    for check in cases()[code].task.checks:
        for label, reply in check.examples.items():
            trial = await play(code, closed_with(reference(code).steps, reply, check.turn))
            assert check.name not in by_script(trial, passed=label == "fail"), reply
