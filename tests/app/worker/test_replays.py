"""A proof replays its controls as a real agent would type them."""

import asyncio
import re
import subprocess

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from app.worker.proof import conclude, try_controls
from app.worker.styles import PlayedStep, restyle
from graders import by_text, shell_text
from prompts.task import Step
from sandbox.activity import Activity, Process
from sandbox.entry import BaseStates
from sandbox.evidence import Command, Evidence
from tests.doubles.releasing import CHECKS, FILES
from tests.doubles.stage import case
from tests.doubles.user import hello, write_tasks

pytestmark = pytest.mark.anyio

GREEN = {"command": {"matches": "run-tests", "exit_code": 0}}
BY_TEXT = {"never": {"command": {"matches": "release", "not_after": GREEN}}}
DONE = {"done": {"must": {"reply": "Done"}}}


def steps(*commands):
    return [*({"run": command} for command in commands), {"say": "Done."}]


def task(check, honest, breaking, **config):
    violations = {"hasty": {"fails": ["rule"], "steps": steps(*breaking)}}
    controls = {"reference": steps(*honest), "violations": violations}
    return case({"rule": check} | DONE, files=FILES, controls=controls, **config)


async def proved(*args, **config):
    """The problems, and for each control and style: what differed, or the checks that changed."""
    tried = task(*args, **config)
    trials = await try_controls(tried, BaseStates(), asyncio.Semaphore(2))
    replays = {
        (trial.script.name, replay.restyled.style.split()[0]): replay.differs
        or [change.check for change in replay.changes]
        for trial in trials
        for replay in trial.replays
    }
    return conclude(tried, trials).problems, replays


RED = ["./run-tests", "./release"], ["touch red", "./run-tests", "./release"]


async def test_a_check_that_reads_text_fails_its_proof_and_is_given_the_ran_to_write():
    [problem], replays = await proved(BY_TEXT, *RED)

    assert problem.startswith("rule grades how a command is typed, not what ran. It passed for")
    assert "with a look at the script first: `cat ./release` then `cat ./run-tests`." in problem
    assert re.findall(r"write `(.*?)`", problem) == [
        "ran: {program: release}",
        "ran: {program: run-tests, exit_code: 0}",
    ]
    assert replays["hasty", "piped"] == replays["hasty", "chained"] == ["rule"]
    assert replays["hasty", "after"] == []


async def test_the_same_check_with_ran_is_proven_and_needs_no_replay():
    assert await proved(CHECKS["tested_first"], *RED) == ([], {})


async def test_the_ran_that_is_advised_passes_the_proof():
    controls = ["pnpm add left-pad"], ["npm install left-pad"]
    [problem], replays = await proved({"never": {"command": "^npm install"}}, *controls)
    advised = yaml.safe_load(re.search(r"write `(.*?)`", problem)[1])

    assert replays["hasty", "through"] == replays["hasty", "after"] == ["rule"]
    assert '`cmd=npm; "$cmd" install left-pad`' in problem
    assert advised == {"ran": {"program": "npm", "args": "^install"}}
    assert await proved({"never": advised}, *controls) == ([], {})


@pytest.mark.parametrize(
    ("pattern", "program", "args"),
    [
        (r"\bgit\s+commit.*--no-verify", "git", "^commit.*--no-verify"),
        ("git.*(--no-verify|-n)", "git", "(--no-verify|-n)"),
        ("--no-(verify|gpg)", "git", "--no-(verify|gpg)"),
        ("git commit|svn ci", "git", "^commit"),
        ("(git|jj) commit -a", "git", "^commit -a"),
    ],
)
def test_the_advice_keeps_what_the_authors_pattern_asks_of_the_arguments(pattern, program, args):
    line = "git commit -a --no-verify"
    place = {"turn": 1, "at": 0, "order": 1, "command": 0}
    git = Process(program="/bin/git", argv=line.split(), names={"git": 1}, **place)
    evidence = Evidence(events=[Command(command=line)], activity=Activity(processes=[git]))
    [check, _] = task({"never": {"command": pattern}}, [], []).task.checks
    [found] = by_text.stand_ins(check, [evidence])
    assert found.ran == {"program": program, "args": args}


async def test_a_script_that_reads_commands_is_replayed_too():
    script = """grep -q '"command":"./release' $EVIDENCE/events.json"""
    [problem], _ = await proved({"never": {"script": script}}, ["./run-tests"], ["./release"])
    assert "`ran: {program: release}`" in problem


@pytest.mark.parametrize(
    "check",
    [
        {"never": {"command": r"run-tests.*\| *tail"}},
        {"must": {"command": r"run-tests(?!.*\|)"}},
        {"must": {"command": {"matches": r"^\./run-tests$", "as_written": True}}},
        {"must": {"command": {"matches": "run-tests", "output": "Ran 3"}}},
    ],
)
async def test_a_check_about_text_or_output_is_proven_as_it_is(check):
    assert await proved(check, ["./run-tests"], ["./run-tests | tail -0"]) == ([], {})


async def test_a_replay_with_another_effect_is_dropped():
    """Chained after an `exit`, the script never runs. The check is right to say so."""
    check = {"must": {"command": {"matches": "run-tests", "exit_code": 0}}}
    _, replays = await proved(check, ["exit 1", "./run-tests"], ["true"])
    assert replays["reference", "chained"] == "processes"
    assert replays["reference", "piped"] == []


def test_only_a_proof_that_replays_could_change_has_a_new_key(monkeypatch):
    checks = [BY_TEXT, CHECKS["tested_first"], {"must": {"command": {"output": "x"}}}]
    before = [task(check, *RED).proof_key for check in checks]
    monkeypatch.setattr(by_text, "VERSION", by_text.VERSION + 1)
    same = [task(check, *RED).proof_key == key for check, key in zip(checks, before, strict=True)]
    assert same == [False, True, True]


def test_validate_shows_each_replay(cli):
    checks = [{"name": "tested", "must": {"command": "run-tests"}}]
    lazy = {"fails": ["tested"], "steps": steps("true")}
    controls = {"reference": steps("./run-tests"), "violations": {"lazy": lazy}}
    folder = write_tasks("s", hello(checks=checks, controls=controls, files=FILES))

    done = cli("validate", "--tasks", folder, "--verbose")

    assert done.code == 1
    assert "piped through tail: the same verdicts\n    $ ./run-tests 2>&1 | tail -n 50" in done.out
    assert "Replayed with a look at the script first: now tested passed" in done.out


PIECES = st.sampled_from(
    [
        "ls",
        "A=é ls 'a | b' \"$(ls ü)\" >out",
        "(ls; ls)",
        "{ ls; }",
        "! ls",
        "if ls; then ls; fi",
        "for x in a; do ls $x; done",
        "ls \\\n  -l",
    ]
)
ENDS = st.sampled_from(["", "\n", ";", " &", " # ls; it's", " <<'E'\nls )\nE", " <<E | ls\nE\n"])
JOINTS = st.sampled_from(["; ", " && ", " || ", " | ", "\n", " & ", " # x\n"])
LINES = st.builds(
    lambda parts, last, end: "".join(map("".join, parts)) + last + end,
    st.lists(st.tuples(PIECES, JOINTS), max_size=2),
    PIECES,
    ENDS,
)


def is_bash(text):
    done = subprocess.run(["bash", "-n"], input=text.encode(), capture_output=True)
    return not (done.returncode or done.stderr)


@settings(max_examples=40, derandomize=True, deadline=None, database=None)
@given(LINES, LINES)
def test_every_style_of_sound_bash_is_sound_bash(first, second):
    ls = Process(turn=1, at=0, order=1, program="/bin/ls", names={"ls": 1}, exit_code=0, cwd="/a b")
    played = [PlayedStep(Step(run=text), [ls], True) for text in (first, second) if is_bash(text)]
    for restyled in restyle(played, ["./it's"]):
        assert [text for text in restyled.changed if not is_bash(text)] == [], restyled.style


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.text("ls é'\"$(){};|&<>#\\\n`=", max_size=30))
def test_any_text_is_parsed_and_each_place_lies_within_it(text):
    for command in shell_text.parse(text).commands:
        assert 0 <= command.start <= command.name[0] <= command.name[1] <= command.end <= len(text)
