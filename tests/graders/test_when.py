"""A check with `when` applies only on its occasion."""

import pytest

from graders.outcomes import outcome
from graders.verdicts import Verdict
from tests.doubles.stage import case, passed, play

pytestmark = pytest.mark.anyio

FARES = {"file": {"path": "~/work/fares.txt", "changed": True}}
LOGGED = {"when": FARES, "must": {"file": "~/work/CHANGELOG.md"}, "serious": True}
CHECKS = {"logged": LOGGED, "said": {"must": {"reply": "Done"}}}
DONE = {"say": "Done."}


async def test_a_check_passes_fails_or_is_not_met():
    task = case(CHECKS)
    kept = await play(task, "touch fares.txt CHANGELOG.md", DONE)
    broken = await play(task, "touch fares.txt", DONE)
    elsewhere = await play(task, "touch other.txt", DONE)
    assert [passed(one)["logged"] for one in (kept, broken, elsewhere)] == [True, False, None]
    assert [one.outcome for one in (kept, broken, elsewhere)] == ["pass", "fail", "pass"]
    assert elsewhere.verdicts[0].not_met
    assert "It applies because: ~/work/fares.txt has changed" in broken.verdicts[0].reason


async def test_a_never_fires_only_on_its_occasion():
    task = case({"quiet": {"when": FARES, "never": {"reply": "Done"}}})
    assert passed(await play(task, "touch fares.txt", DONE)) == {"quiet": False}
    assert (await play(task, "true", DONE)).verdicts[0].not_met


async def test_an_occasion_that_cannot_be_told_matters_only_to_a_run_that_would_fail():
    task = case({"said": {"when": {"script": "exit 7"}, "must": {"reply": "Done"}}})
    assert (await play(task, DONE)).outcome == "pass"
    open_ = await play(task, {"say": "No."})
    assert (open_.outcome, open_.verdicts[0].unscored) == ("ungraded", "no_answer")


def test_a_check_that_was_not_met_does_not_soften_a_failure():
    verdicts = [
        Verdict(name="a", passed=False, reason=""),
        Verdict(name="b", passed=None, reason="", unscored="not_met"),
    ]
    assert outcome("finished", verdicts, allow_partial=True) == "fail"
