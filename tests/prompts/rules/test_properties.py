"""What holds for any rule file, and for any front matter."""

import textwrap
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.rule_files import SHAPES, of_size
from prompts import markdown
from prompts.loader import bundled
from prompts.rules.coverage import coverage
from prompts.rules.editing import edit_text
from prompts.rules.files import in_paths
from prompts.rules.parse import parse
from prompts.rules.reader import as_shown, imports

seeded = settings(max_examples=80, derandomize=True, deadline=None, database=None)

WORDS = st.lists(st.sampled_from(["push", "main", "café", "l’été", "tests", "v2"]), min_size=2)
RULES = st.lists(WORDS.map(lambda w: f"Never {' '.join(w)}."), min_size=1, max_size=5, unique=True)
MARKS = st.sampled_from(["- ", "* ", "1. ", "• ", "- [ ] ", "> ", ""])
HIDDEN = "Never show @hidden.md."
FILLERS = st.sampled_from(
    ["", "## Git", "***", f"```\n{HIDDEN}\n```", f"~~~\n{HIDDEN}\n~~~", f"<!--\n{HIDDEN}\n-->"]
)
OPENINGS = st.sampled_from(["", "\ufeff", "# Rules\n", f"---\nname: {HIDDEN}\n---\n"])
PIECES = [*"\n\n\n\r\t >-*#|`:@\\[]()\0\x85\u2028", "---\n", "```", "<!--", "-->", "<b>", "1. "]
PIECES += ["Never go", "Earned 2026-13-01", "Earned 2026-01-02.", "type: feedback\n", "|-|-|\n"]


@st.composite
def rule_files(draw):
    rules, blocks = draw(RULES), []
    for rule in rules:
        mark = draw(MARKS)
        indent = mark if mark == "> " else " " * len(mark)
        wrapped = textwrap.fill(rule, draw(st.integers(12, 80)), break_long_words=False)
        blocks += [draw(FILLERS), mark + wrapped.replace("\n", f"\n{indent}")]
    text = draw(OPENINGS) + "\n\n".join(blocks) + "\n"
    return rules, text.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


def counted(text):
    return [rule for rule in parse(text, "CLAUDE.md") if rule.counted]


@seeded
@given(rule_files())
def test_each_rule_is_found_on_its_lines_however_the_file_is_laid_out(made):
    rules, text = made
    found, lines = counted(text), text.splitlines()

    assert [rule.text for rule in found] == rules
    for rule in found:
        assert "Never" in lines[rule.line - 1]
        assert lines[rule.end - 1].endswith(rule.text.split()[-1])
    assert imports(text) == []


@seeded
@given(rule_files(), st.data())
def test_removing_or_rewording_a_rule_leaves_the_others(made, data):
    rules, text = made
    chosen = data.draw(st.sampled_from(counted(text)))

    for wording in (None, "Always ask."):
        wanted = [wording if rule == chosen.text else rule for rule in rules]
        left = counted(edit_text(text, chosen, wording))
        assert [rule.text for rule in left] == list(filter(None, wanted))


@settings(seeded, max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_any_text_is_read_and_no_rule_lies_outside_it(text):
    lines = text.replace("\r\n", "\n").replace("\r", "\n").count("\n") + 1
    assert all(1 <= rule.line <= lines and rule.end <= lines for rule in parse(text, "a.md"))
    assert len(as_shown(text)) <= len(text)
    assert len(imports(text)) <= text.count("@")


@seeded
@given(WORDS.map(": ".join), st.sampled_from(["old", ">\n  old\n  words", "'old'"]), st.text())
def test_a_field_is_read_back_and_nothing_else_changes(value, old, body):
    text = f"---\nmeta:\n  description: inner\ndescription: {old}\ntype: x\n---\n{body}"
    front_matter, after = markdown.split_front_matter(
        markdown.with_field(text, "description", value)
    )

    assert (markdown.field(front_matter, "description"), after) == (value, body)
    others = markdown.without_field(front_matter, "description")
    assert others == "meta:\n  description: inner\ntype: x\n"


@pytest.mark.full
@pytest.mark.parametrize("shape", SHAPES)
def test_a_megabyte_of_any_shape_is_read_to_its_end(shape):
    text = f"{of_size(shape, 1_000_000)}\n\n# The end\n\nNever skip the last line.\n"
    Path("CLAUDE.md").write_text(text)

    rules = in_paths([Path("CLAUDE.md")])

    assert len(text) >= 1_000_000 and len(rules) > 1
    assert (rules[-1].text, rules[-1].line) == ("Never skip the last line.", text.count("\n"))
    assert coverage(bundled(), rules[-500:]).rules[-1].text == rules[-1].text
