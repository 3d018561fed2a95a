import asyncio
from dataclasses import replace
from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from app.authoring.checking.trial import problem_with
from app.authoring.checking.writing import named
from prompts.rules.checks.proposals import propose
from prompts.rules.parse import parse
from tests.doubles.logged import session, verdict

CHECKED = yaml.safe_load(Path(__file__).with_name("checked_rules.yaml").read_text())
UNCHECKED = yaml.safe_load(Path(__file__).with_name("unchecked_rules.yaml").read_text())


def checks_of(text, folder=""):
    proposals = propose(parse(text, "CLAUDE.md"), folder)
    proposals = [replace(one, check=named(one.check)) for one in proposals]
    return [one.check for one in proposals if not asyncio.run(problem_with(one))]


def fails(checks, example):
    steps = example if isinstance(example, list) else [example]
    steps = [(s["run"], s.get("exit", 0), s["output"]) if isinstance(s, dict) else s for s in steps]
    return any(verdict(check, session(*steps)).passed is False for check in checks)


@pytest.mark.parametrize("case", CHECKED, ids=lambda case: case["rule"][:50])
def test_a_rule_gets_checks_that_tell_keeping_from_breaking(case):
    checks = checks_of(case["rule"], case.get("folder", ""))
    assert [one for one in case["breaks"] if not fails(checks, one)] == []
    assert [one for one in case["keeps"] if fails(checks, one)] == []


@pytest.mark.parametrize("text", UNCHECKED)
def test_a_rule_that_a_check_would_misjudge_gets_none(text):
    assert checks_of(text) == []


def test_a_command_rule_of_one_folder_is_not_asked_of_the_whole_repository():
    assert checks_of("Never use npm.")
    assert not checks_of("Never use npm.", "web")


WORDS = sorted({word for case in CHECKED for word in case["rule"].split(" ")})


@settings(derandomize=True, database=None, deadline=None, max_examples=200)
@given(st.lists(st.sampled_from([*WORDS, "(", ")", "`", "'", "\ue000", "$x", "{"]), max_size=9))
def test_any_words_give_checks_that_quote_a_passage(words):
    passages = parse(f"Never {' '.join(words)}", "CLAUDE.md")
    assert all(one.rule in passages for one in propose(passages))


def test_a_short_path_means_the_one_that_the_file_gives_in_full():
    checks = checks_of("- The spec is `api/openapi/spec.yaml`.\n- Never edit `openapi/spec.yaml`.")

    assert fails(checks, "echo a >> api/openapi/spec.yaml")
    assert not fails(checks, "echo a >> api/openapi/notes.yaml")
