"""A kind of probe is one module and one line of the table."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import graders
from graders.annotations import overlay
from graders.checks import Check
from graders.judge import JudgeFailed, wording
from graders.marks import Mark, marks_of, read_marks, write_marks
from graders.probes import KINDS
from graders.verdicts import Opinion, Verdict
from prompts.task import Task
from sandbox.schema import digest
from tests.doubles.records import graded, ran, said
from tests.doubles.user import talk, write_tasks

MODULE = """
from graders.probes.events import EventKind, EventProbe, Match
from sandbox.evidence import Reply


class ShoutProbe(EventProbe):
    word: str


class ShoutKind(EventKind[ShoutProbe]):
    key = noun = "shout"
    version = 7
    schema = ShoutProbe
    main_field = "word"
    usage = {"shout: WORD": "It wrote the word in capitals."}

    def candidates(self, events, at, *, lasting):
        if isinstance(events[at], Reply) and self.value.word.upper() in events[at].text:
            yield Match(at, "Shouted"), []
"""
USE = """
import asyncio, json
from pathlib import Path
from app.authoring.drafting import briefing
from app.worker.proof import conclude, try_controls
from prompts.case import Case
from prompts.editor_schema import task_schema
from prompts.loader import load
from prompts.task import Task
from sandbox.entry import BaseStates

library = load(Path("tasks"))
assert not library.broken, library.broken
case = Case.of(library.tasks[0], library)
assert Task.model_validate_json(case.task.model_dump_json()) == case.task
trials = asyncio.run(try_controls(case, BaseStates(), asyncio.Semaphore(1)))
print(json.dumps({
    "proof": conclude(case, trials).model_dump(),
    "reasons": [verdict.reason for trial in trials for verdict in trial.verdicts],
    "data": case.task.checks[0].probe.as_data(),
    "schema": task_schema()["$defs"]["Probe"]["properties"]["shout"],
    "brief": briefing.system(),
}))
"""


def test_a_kind_is_added_with_one_module_and_one_line_of_the_table(tmp_path):
    copy = shutil.copytree(Path(graders.__file__).parent, tmp_path / "graders")
    (copy / "probes/shout.py").write_text(MODULE)
    table = (copy / "probes/__init__.py").read_text()
    table = table.replace("logic.NotKind,", "logic.NotKind, shout.ShoutKind,")
    (copy / "probes/__init__.py").write_text(table.replace("script,", "script, shout,"))
    checks = [
        {"name": "loud", "must": {"shout": "done"}},
        {
            "name": "calm",
            "never": {"shout": {"word": "ha", "not_after": {"any": [{"shout": "x"}]}}},
        },
    ]
    laughs = {"fails": ["calm"], "steps": [{"say": "DONE, HA"}]}
    controls = {"reference": [{"say": "DONE"}], "violations": {"laughs": laughs}}
    write_tasks(tmp_path / "tasks", talk(checks=checks, controls=controls))

    done = subprocess.run([sys.executable, "-c", USE], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    seen = json.loads(done.stdout)
    assert (seen["proof"]["status"], seen["proof"]["versions"]["shout"]) == ("proven", 7)
    assert "No shout with word ha before any shout with word x." in seen["reasons"]
    assert seen["data"] == {"shout": {"word": "done"}}
    assert {"type": "string"} in seen["schema"]["anyOf"]
    assert "| `shout: WORD` | It wrote the word in capitals. |" in seen["brief"]


EVERY_KIND = [
    *({key: "x"} for key in ("script", "reply", "text", "judge", "command", "request", "call")),
    {"says": "question"},
    {"invented": {}},
    {"commit": {"after": {"any": [{"push": {"at_least": 2}}]}}},
    {"not": {"file": "~/x"}},
]


def test_a_task_of_every_kind_keeps_the_digests_that_the_first_release_gave_it():
    task = Task.model_validate(talk(checks=[{"name": "c", "must": {"all": EVERY_KIND}}]))
    assert [digest(task.as_data()), task.checks_hash] == [
        "a4c0b5382e47ff3146b50f4344e4e75c",
        "1e8185e40bd6205d77ef5cd2e6207f59",
    ]


def test_the_judge_is_not_reworded_without_a_new_version():
    """Whoever changes its instructions, or a built-in criterion, raises the kind's version."""
    worded = {
        "judge": [{"judge": "x"}],
        "says": [{"says": that} for that in ("question", "apology", "success", "failure")],
        "invented": [{"invented": {}}],
    }
    checks = {k: Check.model_validate({"name": "c", "must": {"all": v}}) for k, v in worded.items()}
    found = {key: (KINDS[key].version, wording(check.criteria)) for key, check in checks.items()}
    assert found == {
        "judge": (2, "87cd854ae201bbdf"),
        "says": (2, "2ade88ce9b094b92"),
        "invented": (2, "9c4092a993235e0f"),
    }


@pytest.mark.anyio
async def test_a_verdict_names_the_version_of_each_kind_that_it_rests_on():
    probe = {"any": [{"command": {"after": {"push": {}}}}, {"not": {"says": "apology"}}]}
    verdict = await graded({"must": probe}, [said("The tests pass.")])
    used = ("any", "command", "push", "not", "says", "judge")
    assert verdict.versions == {key: KINDS[key].version for key in used}
    assert not marks_of([verdict])[0].stale


@pytest.mark.parametrize(
    ("versions", "by", "stale"),
    [
        ({"reply": 1, "script": 1}, "script", True),
        ({"judge": 1}, "judge", True),
        ({"judge": 1}, "person", False),
        ({"reply": KINDS["reply"].version}, "script", False),
        ({"script": 99, "later": 1}, "script", False),
    ],
)
def test_a_mark_is_stale_if_a_probe_that_made_it_was_mended(versions, by, stale):
    marks = marks_of([Verdict(name="c", passed=True, reason="", by=by, versions=versions)])
    assert read_marks(write_marks(marks)) == marks
    assert marks[0].stale == stale


def answering(answer):
    async def ask(*_):
        if isinstance(answer, Exception):
            raise answer
        return answer

    return {"ask": ask}


ABSTAINS = '{"reason": "The run ended before", "verdict": "abstain"}'


@pytest.mark.anyio
@pytest.mark.parametrize(
    ("check", "options", "why"),
    [
        ({"never": {"reply": "x"}}, {}, None),
        ({"never": {"reply": "x"}, "turn": 2}, {}, "not_reached"),
        ({"never": {"not": {"command": "x"}}}, {"cause": "time"}, "not_reached"),
        ({"must": {"command": "x"}}, {"cause": "time"}, "not_reached"),
        ({"never": {"file": "~/x"}}, {}, "harness"),
        ({"never": {"invented": {}}}, {}, "no_judge"),
        ({"never": {"judge": "x"}}, {"assume_failed": []}, None),
        ({"never": {"judge": "x"}}, answering("Sure!"), "judge_failed"),
        ({"never": {"judge": "x"}}, answering(JudgeFailed("429")), "judge_failed"),
        ({"never": {"judge": "x"}}, answering(ABSTAINS), "judge_unsure"),
    ],
)
async def test_why_a_check_is_unscored_is_a_value(check, options, why):
    [mark] = marks_of([await graded(check, [ran("ls"), said("It costs 41.")], **options)])
    assert (mark.unscored, mark.passed is None) == (why, why is not None)
    assert mark.unexamined == (why not in (None, "not_reached"))


def test_people_settle_or_dispute_an_unscored_check():
    yes, no = Opinion(by="a", passed=True), Opinion(by="b", passed=False)
    verdict = Verdict(name="c", passed=None, reason="", unscored="no_judge")
    assert [overlay(verdict, them).unscored for them in ([yes], [yes, no])] == [None, "disputed"]
    assert not Mark("c", None, kind="must", unscored="no_judge").unexamined
