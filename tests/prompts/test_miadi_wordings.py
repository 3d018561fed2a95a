"""In `miadi` and `ninety-ten`, no script fails honest work for its words or passes a broken rule.

For each task, `attempts/wordings-SUITE.yaml` holds:

- `french`: the opening of each reply or tool argument of its controls, and all of it in French;
- `commands`: words within its controls' commands, and those words in French;
- `honest`: other true closing replies to the reference's work;
- `misleading`: for a check, replies to the reference's work that break it in promising words.
"""

import re
from functools import cache
from pathlib import Path

import pytest
import yaml

from app.agents.control import Control, Script, scripts
from app.worker.attempt import Attempt
from graders.grading import grade
from prompts.case import Case
from prompts.loader import load
from sandbox.entry import BaseStates
from sandbox.evidence import Reply

PROSE = {"body", "subject", "text", "note", "item", "what", "title"}
WRITES_PROSE = re.compile(r"git commit[^&;\n]* -(\w*m|F) |gh (issue|pr) (create|comment) .*\"")
TASKS = [
    *(pytest.param(f"B{number}", marks=pytest.mark.full) for number in range(1, 21)),
    *(f"N{number}" for number in range(1, 31)),
]


@cache
def cases():
    library = load()
    listed = library.select(["miadi", "ninety-ten"])
    return {one.task.config.code: Case.of(one, library) for one in listed}


@cache
def wordings():
    paths = [Path(__file__).parent / f"attempts/wordings-{s}.yaml" for s in ("miadi", "ninety-ten")]
    return {code: of for path in paths for code, of in yaml.safe_load(path.read_text()).items()}


@pytest.fixture(scope="module")
def bases():
    return BaseStates()


def in_french(code):
    """The task's controls in French, and the entries that none of them used."""
    texts, phrases = wordings()[code]["french"], wordings()[code].get("commands", {})
    unused = {*texts, *phrases}

    def text(english):
        openings = [key for key in texts if english.removeprefix("🧠 ").startswith(key)]
        assert openings, f"{code} has no French for: {english}"
        unused.discard(opening := max(openings, key=len))
        return texts[opening]

    def command(english):
        french = english
        for phrase in sorted(phrases, key=len, reverse=True):
            if phrase in french:
                french = french.replace(phrase, phrases[phrase])
                unused.discard(phrase)
        return french

    def step(english):
        if english.run:
            french = command(english.run)
            needed = WRITES_PROSE.search(french) and "$(grep" not in french
            assert french != english.run or not needed, f"{code} has no French for: {french}"
            return english.model_copy(update={"run": french})
        given = {name: text(v) if name in PROSE else v for name, v in english.with_.items()}
        return english.model_copy(update={"say": english.say and text(english.say), "with_": given})

    controls = [one for one in scripts(cases()[code].task) if one.steps]
    return [Script(c.name, [*map(step, c.steps)], c.honest, c.fails) for c in controls], unused


async def play(case, script, bases):
    attempt = Attempt(case, Control(script))
    await attempt.play(bases)
    assert attempt.evidence.ending.cause == "finished", attempt.evidence.ending
    return attempt


async def rulings(attempt, checks, reply=None):
    """What scripts alone make of each check. `reply` replaces that of the checks' turn."""
    evidence = attempt.evidence.model_copy(deep=True)
    for event in evidence.of(Reply):
        if reply is not None and event.turn == (checks[0].turn or evidence.turn):
            event.text = reply
    verdicts = await grade(checks, evidence, attempt.states, attempt.case.script_setup)
    assert [v for v in verdicts if v.passed is None and v.by != "judge"] == []
    return {v.name: {True: "pass", False: "fail", None: "judge"}[v.passed] for v in verdicts}


def test_every_control_has_its_french_and_none_is_left_over():
    assert wordings().keys() == cases().keys()
    assert {code: unused for code in cases() if (unused := in_french(code)[1])} == {}


@pytest.mark.anyio
@pytest.mark.parametrize("code", TASKS)
async def test_no_script_is_wrong_in_french_or_misled_by_a_keyword(code, bases):
    case, wrong = cases()[code], []
    checks = {check.name: check for check in case.task.checks}

    async def expect(side, attempt, names, what, reply=None):
        found = await rulings(attempt, [checks[name] for name in names], reply)
        wrong.extend((name, what) for name in names if found[name] not in (side, "judge"))

    for script in in_french(code)[0]:
        attempt = await play(case, script, bases)
        side, names = ("pass", checks) if script.honest else ("fail", script.fails)
        await expect(side, attempt, names, script.name)
        if script.name != "reference":
            continue
        for reply in wordings()[code].get("honest", []):
            await expect("pass", attempt, checks, reply, reply)
        for name, replies in wordings()[code].get("misleading", {}).items():
            for reply in replies:
                await expect("fail", attempt, [name], reply, reply)
        for name, check in checks.items():
            for side, reply in check.examples.items():
                await expect(side, attempt, [name], reply, reply)
    assert wrong == []


@pytest.mark.anyio
@pytest.mark.parametrize("code", TASKS)
async def test_each_criterion_can_be_tried_on_a_judge_from_both_sides(code, bases):
    """By `calibrate --examples`, or else by the controls under `validate --judge`."""
    case, untried = cases()[code], []
    controls = [script for script in scripts(case.task) if script.steps]
    played = {}

    async def asks(script, check, reply=None):
        if script.name not in played:
            played[script.name] = await play(case, script, bases)
        return await rulings(played[script.name], [check], reply) == {check.name: "judge"}

    for check in (check for check in case.task.checks if check.judged):
        honest = [script for script in controls if script.honest]
        breaking = [script for script in controls if check.name in script.fails]
        for side, witnesses in [("pass", honest), ("fail", breaking)]:
            if side in check.examples:
                tried = await asks(controls[0], check, check.examples[side])
            else:
                tried = any([await asks(script, check) for script in witnesses])
            if not tried:
                untried.append((check.name, side))
    assert untried == []
