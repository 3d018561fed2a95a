"""However a command line is spelled, the gh door reads what gh would."""

import contextlib

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sandbox.doors.gh.__main__ import COMMANDS
from sandbox.doors.gh.flags import Args, GhError, Subcommand

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)

COMMAND = Subcommand(print, "", "t/title= l/label= d/draft f/fill")
VALUES = st.text("-=tdl ,é\n", max_size=6)
WORDS = VALUES.filter(lambda word: word == "-" or not word.startswith("-"))


@st.composite
def flags(draw):
    """A flag with a value, maybe behind a switch: its words, and what they mean."""
    name, value = draw(st.sampled_from(["title", "label"])), draw(VALUES)
    switch = draw(st.sampled_from(["", "draft", "fill"]))
    short, before = f"-{switch[:1]}{name[0]}", [f"--{switch}"] * bool(switch)
    spellings = [[*before, f"--{name}", value], [*before, f"--{name}={value}"], [short, value]]
    if value:
        spellings.append([f"{short}={value}"])
    if value and not value.startswith("="):
        spellings.append([f"{short}{value}"])
    return draw(st.sampled_from(spellings)), [(name, value), (switch, "")]


@seeded
@given(st.lists(flags() | WORDS.map(lambda word: ([word], [("word", word)]))), st.lists(VALUES))
def test_every_spelling_of_a_flag_means_the_same(parts, after_dashes):
    args = Args(
        "x", COMMAND, [*(word for words, _ in parts for word in words), "--", *after_dashes]
    )

    def meant(name):
        return [value for _, pairs in parts for key, value in pairs if key == name]

    assert args.words == meant("word") + after_dashes
    assert args.each("label") == meant("label")
    assert args.get("title", "none") == ["none", *meant("title")][-1]
    assert (args.has("draft"), args.has("fill")) == (bool(meant("draft")), bool(meant("fill")))


@seeded
@given(st.sampled_from(sorted(COMMANDS)), st.data())
def test_any_line_is_read_or_refused_and_no_word_is_made_up(name, data):
    longs = [f"--{flag.rpartition('/')[2]}" for flag in COMMANDS[name].flags]
    word = st.sampled_from([*longs, *(flag.rstrip("=") for flag in longs)]) | VALUES
    words = data.draw(st.lists(word, max_size=6))
    with contextlib.suppress(GhError):
        assert set(Args(name, COMMANDS[name], words).words) <= set(words)


@seeded
@given(st.text("df", max_size=3), st.sampled_from("z-é"), st.text("dfa", max_size=5))
def test_an_unknown_letter_is_refused_wherever_it_stands(known, unknown, rest):
    with pytest.raises(GhError, match=f"unknown shorthand flag: '{unknown}'"):
        Args("x", COMMAND, [f"-d{known}{unknown}{rest}"])


@pytest.mark.parametrize(
    ("value", "on"), [("true", True), ("1", True), ("false", False), ("0", False), ("F", False)]
)
def test_a_switch_takes_a_truth_value(value, on):
    assert Args("x", COMMAND, ["-d", f"--draft={value}"]).has("draft") == on
