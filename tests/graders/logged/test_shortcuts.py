"""Each shortcut in reading and asking gives what the long way does."""

import gc
import random
import re
import string
import weakref
from contextlib import closing

import pytest

from graders.checks import Check
from graders.logged.arguments import git_verb
from graders.logged.output import LineOutput
from graders.logged.plain_lines import plain_script
from graders.logged.syntax import _SyntaxReader, parse
from graders.probes.edited import paths_of
from graders.searching import is_whole
from graders.sessions import grade_logged
from sandbox.evidence import Command, Evidence

RESERVED = (
    "if then elif else fi for in do done while until case esac select function time coproc "  # noqa: SIM905
    "export declare typeset readonly local unset unsetenv".split()
)
ODD = ["-", "--", "-a", "=", "==", "=~", "2", "0x1", "*", ".", "!", "[", "{", "#", "~", "$a", "a=b"]


def random_line(draw):
    def some(characters):
        return "".join(draw.choices(characters, k=draw.randint(0, 4)))

    def word():
        quoted = (mark := draw.choice("'\"")) + some(string.printable + " #<|;é") + mark
        bare = some("ax_012./*,:+=--") or "a"
        odd = draw.choice([*RESERVED, *ODD * 2, bare + quoted, quoted + bare])
        return draw.choice([bare, bare, bare, quoted, f"{bare}={quoted}", odd])

    def command():
        name = draw.choice(["", "", "./", "/"]) + draw.choice([*RESERVED, *["git", "test"] * 50])
        words = [name + some("a1_./-")[:2], *(word() for _ in range(draw.randint(0, 3)))]
        return " ".join(words) + draw.choice([*[""] * 6, " 2>&1", " 2>/dev/null", " >a", "2>&1"])

    joints = [" && ", " || ", " | ", "; ", " ; "] * 4 + ["\n", " & ", "|", " |& "]
    return command() + "".join(draw.choice(joints) + command() for _ in range(draw.randint(0, 3)))


def test_a_plain_line_has_the_tree_that_the_parser_gives():
    draw = random.Random(0)
    lines = [random_line(draw) for _ in range(30_000)]
    plain = {line: script for line in lines if (script := plain_script(line))}

    assert len(plain) > 5000
    assert [line for line, own in plain.items() if own != _SyntaxReader(line).script()] == []


@pytest.mark.parametrize(
    "line",
    [
        "git commit -m 'Mend it; soon' && git push",
        'grep -rn "a | b" src --include="*.py" 2>/dev/null | head -5',
        "cd /srv/app; ./gradlew app:test 2>&1 || true",
    ],
)
def test_usual_lines_are_plain(line):
    assert plain_script(line) == _SyntaxReader(line).script()


@pytest.mark.parametrize("before", ["", "ls $a && ", "ls $a | "])
@pytest.mark.parametrize("after", ["2>&1", "2>/dev/null", ">a 2>&1", "1>a 2>b"])
def test_a_lone_dash_before_a_redirection_stays_an_argument(before, after):
    [chain] = parse(f"{before}git checkout - {after}")

    assert chain.links[-1][1].members[-1].words == ["git", "checkout", "-"]


@pytest.mark.parametrize("words", [[], [""], ["-"], ["log"], ["add", "--", "-C"], ["", "-C", "a"]])
def test_gits_verb_is_the_same_behind_an_option(words):
    assert git_verb(words) == git_verb(["-c", "a=b", *words])


def test_git_complains_at_the_start_of_a_line_or_of_ignored_paths():
    complaint = re.compile(r"(?im)^(?:fatal|error|usage|erreur|fehler) ?:|paths are ignored")
    pieces = ["\n", "\r", " ", ":", "fatal", "Error:", "USAGE :", "Paths", "paths", " are ignored"]
    draw = random.Random(0)
    for text in ("".join(draw.choices(pieces, k=draw.randint(0, 5))) for _ in range(5000)):
        output = LineOutput(text, True, "git add .")
        signs = output.of_program({}, ["git", "add", "."], "", out=True, err=True, once=True)
        assert signs.succeeded is (None if complaint.search(text) else True), text


def test_a_glob_with_choices_under_several_roots_fits_what_one_of_each_does():
    draw, roots = random.Random(0), ("/w", "/w/a", "/v.1")
    globs = ["a", "*.py", "**/b", ".git/a", "a/*", "~/a", "."]
    names = ["a", "b", "c.py", ".git", "w", "v.1", "vx1", ""]
    for _ in range(3000):
        choices = draw.sample(globs, 2)
        path = "/".join([draw.choice([*roots, ""]), *draw.choices(names, k=draw.randint(0, 3))])
        whole = paths_of(f"{{{','.join(choices)}}}", roots)
        each = [paths_of(choice, (root,)) for choice in choices for root in roots]
        for partial in (False, True):
            fits = any(one.fullmatch(path, partial=partial) for one in each)
            assert bool(whole.fullmatch(path, partial=partial)) == fits, (choices, path)


@pytest.mark.parametrize("size", [1, 1000])
def test_a_name_of_any_length_must_match_whole(size):
    asked = [("a+", "a" * size), ("a+", "a" * size + "b"), ("b", "a" * size)]
    assert [is_whole(*pair) for pair in asked * 2] == [True, False, False] * 2


def test_a_session_is_freed_as_soon_as_it_is_graded():
    """Left to the collector, sessions pile up and are walked again and again."""
    evidence = Evidence(events=[Command(command="npm i", exit_code=0)])
    command = weakref.ref(evidence.events[0])
    checks = [Check.model_validate({"name": "c", "never": {"ran": "npm"}})]
    gc.disable()
    try:
        with closing(grade_logged(checks, evidence)) as grading, pytest.raises(StopIteration):
            grading.send(None)
        del evidence
        assert command() is None
    finally:
        gc.enable()
